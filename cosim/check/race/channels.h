/* Flags: who waits for each, the values that a waiter missed, and how close the others came. */
#ifndef COSIM_CHECK_RACE_CHANNELS_H
#define COSIM_CHECK_RACE_CHANNELS_H

#include "cosim/check/race/state.h"

/* The spot's channel, made if need be. NULL once there are too many. */
struct channel *channels_open(struct race *race, uint32_t spot);

/* Each of these comes before the shadow and the memory take the access in. The write is to a
 * channel. */
void channels_read(struct race *race, const struct access *read);
void channels_write(struct race *race, const struct access *write, uint32_t old);

/* `write` replaces a value of a flag, with no word from the waiter that it has seen it. */
void channels_outrun(struct race *race, const struct access *write, struct site *waiter,
                     const struct moment *read, uint32_t spot);

/* The waiter has hung for want of this value. */
void channels_confirm_miss(struct race *race, const struct loss *loss);

#endif
