/* How a model reads and writes shared state, in any schedule.
 *
 * A write is only posted. The actor's copy of shared state is the fold, in order of stamp, of all
 * actors' writes, and a read brings it up to the read's stamp first. */
#ifndef SHM_ACTOR_H
#define SHM_ACTOR_H

#include "shm/free.h"
#include "shm/inline.h"
#include "shm/lease.h"
#include "shm/lockstep.h"
#include "shm/replica.h"

void actor_init(struct actor *actor, const struct bus *bus, const struct actor_model *model);

/* Receives, publishes and runs at most one slice. Returns false if it has to wait for others. */
bool actor_turn(struct actor *actor);

/* Runs the model as far as the observer asks, for ever. */
_Noreturn void actor_main(struct actor *actor);

/* Accesses later than `time` count as made at `time`. A model sets this just before a point at
 * which the observer may stop it, so that an instruction never straddles a stop. */
static inline void actor_set_ceiling(struct actor *actor, uint64_t time)
{
    actor->ceiling = time;
}

static inline uint64_t actor_stamp(const struct actor *actor, uint64_t time)
{
    return bus_stamp(stamp_min(time, actor->ceiling), actor->bus.self);
}

static inline void actor_post(struct actor *actor, unsigned channel, uint64_t time, uint32_t tag,
                              uint32_t value)
{
    uint64_t stamp = actor_stamp(actor, time);
    struct bus_event *event = queue_append(actor_own_queue(actor, channel), sizeof *event);
    *event = (struct bus_event){stamp, tag, value};
    if (channel == BUS_CONTROL)
        actor->unapplied_parts |= tag;
    else if (actor->images[channel - BUS_MEMORY].active)
        image_mark_store(&actor->images[channel - BUS_MEMORY], event);
}

/* Whether a read of these parts would make no call. */
static inline bool actor_has_parts(struct actor *actor, uint64_t time, uint32_t parts)
{
    return !actor->in_lockstep && parts != BUS_EVERY_PART &&
           replica_has_parts(actor, actor_stamp(actor, time), parts);
}

/* `awaited` are those whose changes, in lockstep, must be in the history. */
void actor_fetch_parts(struct actor *actor, uint64_t stamp, uint32_t parts, uint32_t awaited);

/* Brings these parts of the model's copy of the shared state up to date, but not as a read. With
 * BUS_EVERY_PART, it also applies the events that name no part. */
static inline void actor_catch_up(struct actor *actor, uint64_t time, uint32_t parts)
{
    if (!actor_has_parts(actor, time, parts))
        actor_fetch_parts(actor, actor_stamp(actor, time), parts, 0);
}

/* Call before reading these parts. */
ALWAYS_INLINE void actor_read_parts(struct actor *actor, uint64_t time, uint32_t parts)
{
    uint64_t stamp = actor_stamp(actor, time);
    if (!actor_has_parts(actor, time, parts))
        actor_fetch_parts(actor, stamp, parts, parts);
    parts_mark(actor->part_reads, parts, stamp);
    actor->ahead.read_parts |= parts;
    actor->loop.filter.parts |= parts;
}

/* The time by which to judge what moves by itself. In the free schedule, an actor that has heard
 * from one that is ahead must not find undone what that one has seen done. */
static inline uint64_t actor_device_time(const struct actor *actor, uint64_t time)
{
    return stamp_max(time, actor->free.seen_time);
}

/* When another's event reaches the model's inputs. In the free schedule it may have come late. */
static inline uint64_t actor_heard_at(const struct actor *actor, const struct bus_event *event)
{
    return stamp_max(stamp_time(event->stamp), actor->free.turn_at);
}

/* Whether a run of accesses may go by what the first of them has read. */
static inline bool actor_may_batch(const struct actor *actor)
{
    return !actor->in_lockstep || actor->is_free;
}

/* The model's next read and the write after it are one event. It stamps both with this time. */
static inline void actor_lock(struct actor *actor, uint64_t time)
{
    if (actor->is_free)
        free_lock(actor, actor_stamp(actor, time));
}

void actor_loop_add_line(struct actor *actor, unsigned memory, uint32_t offset);

/* Whether a read of this line would make no call. */
static inline bool actor_has_line(const struct actor *actor, unsigned memory, uint32_t offset)
{
    const struct image *image = &actor->images[memory];
    return image_line(image, offset)->stored < image->applied_to && !actor->loop.steady_until;
}

void actor_fetch_line(struct actor *actor, uint64_t stamp, unsigned memory, uint32_t offset);

/* Returns the place of `bytes` bytes, all in one line, as they are at this time. */
static inline const uint8_t *actor_read_memory(struct actor *actor, uint64_t time, unsigned memory,
                                               uint32_t offset, uint32_t bytes)
{
    uint64_t stamp = actor_stamp(actor, time);
    struct image *image = &actor->images[memory];
    if (!actor_has_line(actor, memory, offset))
        actor_fetch_line(actor, stamp, memory, offset);
    image_mark_read(image, offset, bytes, stamp, actor->committed);
    return image->bytes + offset;
}

/* The time of another's first event that has yet to be applied and changes these parts, or may;
 * `limit` if that is earlier. For a model that depends on them all the time, as on an interrupt
 * line. */
uint64_t actor_next_change(struct actor *actor, uint32_t parts, uint64_t limit);

/* Such a model has depended on these parts up to this time. */
void actor_depend(struct actor *actor, uint64_t time, uint32_t parts);

/* Call before the model's `run` or `hear` returns. `parts` are those that the lease was for. */
static inline void actor_end_lease(struct actor *actor, struct lease *lease, uint32_t parts)
{
    if (lease->until)
        actor_depend(actor, lease->used_at, parts);
    lease->until = 0;
}

/* Starts a record of what the model reads. */
void actor_loop_begin(struct actor *actor, uint64_t time);

/* Ends it, so that reads cost less. */
static inline void actor_loop_end(struct actor *actor)
{
    actor->loop.steady_until = 0;
}

/* A value just read changes by itself at this time. */
static inline void actor_loop_limit(struct actor *actor, uint64_t time)
{
    actor->loop.steady_until = stamp_min(actor->loop.steady_until, time);
}

/* The model's own writes are part of the loop, and it will post those of the passes that it skips.
 * Returns false in lockstep, where that would break the promise of actor_park(). */
static inline bool actor_loop_allow_writes(struct actor *actor)
{
    if (!actor->in_lockstep)
        actor->loop.actors &= ~(1u << actor->bus.self);
    return !actor->in_lockstep;
}

/* A time, at most `limit`, before which nothing in the record, nor `parts`, changes. The model
 * promises to post nothing before then. */
uint64_t actor_park(struct actor *actor, uint64_t time, uint32_t parts, uint64_t limit);

/* Whether the observer has the notes of this stamp from before a rerun. */
static inline bool actor_has_noted(const struct actor *actor, uint64_t stamp)
{
    return stamp < actor->ahead.rerun_to;
}

/* In the model's `restored`: the stamp from which its notes have been retracted. */
static inline uint64_t actor_rerun_stamp(const struct actor *actor)
{
    return bus_stamp(stamp_time_for(actor->ahead.rerun_to, actor->bus.self), actor->bus.self);
}

/* Returns room for notes to the observer, to be filled in order of stamp. */
static inline void *actor_add_notes(struct actor *actor, size_t bytes)
{
    return queue_append(actor_own_queue(actor, BUS_NOTES), bytes);
}

#endif
