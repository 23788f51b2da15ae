/* Whether a CMD handler clears its request before it looks for work, or after. */
#ifndef COSIM_CHECK_RACE_WAKEUPS_H
#define COSIM_CHECK_RACE_WAKEUPS_H

#include "cosim/check/race/state.h"

/* A handler's read of what another CPU wrote, before its site takes it in. */
void wakeups_read(struct race *race, const struct access *read);

/* The 68000 asks for SH-2 number `index`, whose last request has been cleared. */
void wakeups_request(struct race *race, struct moment now, unsigned index);

#endif
