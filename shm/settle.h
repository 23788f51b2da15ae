/* Making a run that has gone ahead agree with what has arrived since. */
#ifndef SHM_SETTLE_H
#define SHM_SETTLE_H

#include "shm/actor_state.h"

/* Acts on the inbox's news, and clears it. */
void settle_news(struct actor *actor);

/* The same during a read at `stamp`. A rerun is left to the next settle_news(). */
void settle_in_slice(struct actor *actor, uint64_t stamp);

#endif
