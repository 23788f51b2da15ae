/* In the exact schedule, actors that have just caused each other reruns are in a talk. An actor in
 * one waits for its partners before it reads what they wrote, as in lockstep, since a wait costs
 * less than a rerun. Nothing here changes a result: what a wait misses is rerun as ever. */
#ifndef SHM_TALK_H
#define SHM_TALK_H

#include "shm/actor_state.h"

/* Starts a talk with the writer of an event that has caused a rerun. */
void talk_begin(struct actor *actor, unsigned channel, const struct bus_event *cause);

/* Call before a read at `stamp`, the actor's present. */
void talk_read_parts(struct actor *actor, uint64_t stamp, uint32_t parts);
void talk_read_line(struct actor *actor, uint64_t stamp, unsigned memory, uint32_t offset);

/* Call before parking from `stamp` to `limit`. Waits a little for an event that ends the loop. */
void talk_park(struct actor *actor, uint64_t stamp, const struct bus_filter *filter,
               uint64_t limit);

#endif
