/* An actor in the free schedule: see turns.h. */
#ifndef SHM_FREE_H
#define SHM_FREE_H

#include "shm/actor_state.h"

/* Goes from the last stop to this one, and halts there. */
void free_run(struct actor *actor, uint64_t stop);

enum free_read {
    FREE_NO_READ, /* the model only lets time pass */
    FREE_PLAIN_READ,
    FREE_ORDERED_READ, /* which must not overtake the actor's own writes */
};

/* Call before a read. Takes the turns that are due. */
void free_read(struct actor *actor, uint64_t stamp, enum free_read read);

/* Call before a read that is one event with the write after it. */
void free_lock(struct actor *actor, uint64_t stamp);

/* The time of the next turn, if the model reads nothing. */
uint64_t free_next_turn(struct actor *actor);

/* As actor_park(), for what the filter names; the result may be in the past. */
uint64_t free_park(struct actor *actor, const struct bus_filter *filter, uint64_t limit);

#endif
