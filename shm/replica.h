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

/* These apply a channel's events before `limit`. */
void replica_catch_up_control(struct actor *actor, uint64_t limit);
void replica_catch_up_memory(struct actor *actor, unsigned memory, uint64_t limit);

/* Whether a read of these parts is known to need no event that has yet to be applied. Events are
 * cheaper to apply in bulk, so they wait until one is needed. */
static inline bool replica_has_parts(struct actor *actor, uint64_t stamp, uint32_t parts)
{
    struct inbox *inbox = &actor->inbox;
    return !(parts & (actor->unapplied_parts | actor->talk_parts)) &&
           (actor->due[BUS_CONTROL] > stamp ||
            (!(parts & ~inbox->known_parts) && inbox_parts_due(inbox, parts) > stamp));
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
