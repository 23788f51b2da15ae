/* An actor's copy of shared state: applying events to it, and letting go of old ones. */
#ifndef SHM_REPLICA_H
#define SHM_REPLICA_H

#include "shm/actor_state.h"

/* Whether a read at `stamp`, the actor's present, has events to apply first. */
static inline bool replica_is_behind(struct actor *actor, unsigned channel, uint64_t stamp)
{
    const struct queue *own = actor_own_queue(actor, channel);
    return own->cursor < own->next || actor->due[channel] < stamp;
}

/* Applies the channel's events before `limit`. */
void replica_catch_up(struct actor *actor, unsigned channel, uint64_t limit);

/* Events are cheaper to apply in bulk, so a read leaves them unless one changes what it reads. */
static inline void replica_catch_up_parts(struct actor *actor, uint64_t stamp, uint32_t parts)
{
    if (parts == BUS_EVERY_PART || parts & actor->unapplied_parts ||
        (actor->due[BUS_CONTROL] < stamp && inbox_parts_due(&actor->inbox, parts) < stamp))
        replica_catch_up(actor, BUS_CONTROL, stamp + 1);
}

/* Call after events have arrived, or cursors have moved. */
void replica_update_due(struct actor *actor);

/* Starts and ceases to keep up an image. */
void replica_activate(struct actor *actor, unsigned memory);
void replica_deactivate(struct actor *actor, unsigned memory);

/* Lets go of events and undo records that no rerun from `oldest` or later can need. With NULL,
 * nothing will be rerun. */
void replica_tidy(struct actor *actor, const struct checkpoint *oldest);

#endif
