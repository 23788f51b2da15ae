/* A free actor's end of the daemon's relay of the history (turns.h). */
#ifndef SHM_RELAY_H
#define SHM_RELAY_H

#include "shm/actor_state.h"

/* Empties the log into the actor's own queue. Returns whether it held anything. */
bool relay_receive(struct actor *actor);

/* Applies the history up to the heading with this tag and value, which it waits for, and fills in
 * the open slice. Returns the heading's history time. */
uint64_t relay_follow(struct actor *actor, uint32_t tag, uint32_t value);

#endif
