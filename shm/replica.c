#include "shm/replica.h"

/* To copy an image anew costs about as much as to keep it up through a store for each so many of
 * its bytes. */
enum { BYTES_FOR_A_STORE = 16, RECENT_WINDOWS = 2 };

static uint64_t channel_due(const struct actor *actor, unsigned channel)
{
    uint64_t due = STAMP_NEVER;
    for (unsigned from = 0; from < actor->inbox.actor_count; from++)
        if (from != actor->bus.self)
            due = stamp_min(due, queue_due(&actor->inbox.queues[channel][from]));
    return due;
}

void replica_update_due(struct actor *actor)
{
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++)
        actor->due[channel] = channel_due(actor, channel);
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++) {
        struct image *image = &actor->images[memory];
        image->applied_to = stamp_min(image->applied_to, actor->due[BUS_MEMORY + memory]);
    }
}

static void apply_control(struct actor *actor, const struct bus_event *events, size_t count)
{
    uint32_t parts = parts_mark_events(actor->part_writes, events, count);
    if (stamp_actor(events->stamp) != actor->bus.self) {
        actor->inbox.known_parts &= ~parts;
        actor->lockstep.uncommitted_parts |= parts;
        actor->lockstep.uncommitted_to = events[count - 1].stamp;
    }
    actor->model.apply(actor->model.context, events, count, parts);
}

void replica_catch_up_control(struct actor *actor, uint64_t limit)
{
    struct queue *own = actor_own_queue(actor, BUS_CONTROL);
    const struct bus_event *events;
    size_t count;
    if (actor->due[BUS_CONTROL] < limit) {
        while ((count = queues_take_events(actor->inbox.queues[BUS_CONTROL],
                                           actor->inbox.actor_count, limit, &events)))
            apply_control(actor, events, count);
        actor->due[BUS_CONTROL] = channel_due(actor, BUS_CONTROL);
    } else if ((count = queues_take_events(own, 1, limit, &events))) {
        apply_control(actor, events, count);
    }
    if (own->cursor == own->next)
        actor->unapplied_parts = 0;
}

void replica_catch_up_memory(struct actor *actor, unsigned memory, uint64_t limit)
{
    struct image *image = &actor->images[memory];
    unsigned channel = BUS_MEMORY + memory;
    if (replica_is_behind(actor, channel, limit)) {
        struct undo_log *undo = actor->in_lockstep ? NULL : &image->undo;
        if (actor->due[channel] < limit) {
            stores_apply_queues(image->bytes, undo, actor->inbox.queues[channel],
                                actor->inbox.actor_count, limit);
            actor->due[channel] = channel_due(actor, channel);
        } else {
            const struct bus_event *events = NULL;
            size_t count = queues_take_events(actor_own_queue(actor, channel), 1, limit, &events);
            stores_apply(image->bytes, undo, events, count);
        }
    }
    /* The actor may yet store at the stamp of a read. */
    if (!actor->in_lockstep && limit)
        image->applied_to = stamp_max(image->applied_to, limit - 1);
}

/* The daemon may be storing to the memory while it is copied, so the copy is a mixture of moments.
 * None is later than this actor's present or earlier than its queues reach, and stores are blind:
 * applying the queues from their cursors makes it whole. */
void replica_activate(struct actor *actor, unsigned memory)
{
    struct image *image = &actor->images[memory];
    inbox_want(&actor->inbox, &actor->bus, BUS_MEMORY + memory);
    memcpy(image->bytes, bus_memory(&actor->bus, memory),
           actor->bus.segment->plan.memory_bytes[memory]);
    image->active = true;
    image_forget(image, image_moment(image));
    for (unsigned from = 0; from < actor->inbox.actor_count; from++) {
        struct queue *queue = &actor->inbox.queues[BUS_MEMORY + memory][from];
        queue->cursor = queue_find(queue, actor->inbox.stale_before);
        image_mark_stores(image, (const void *)queue->cursor, (const void *)queue->next);
    }
    for (size_t i = 0; i < actor->ahead.count; i++) {
        struct checkpoint *checkpoint = &actor->ahead.checkpoints[i];
        checkpoint->image_moments[memory] = image_moment(image);
        for (unsigned from = 0; from < actor->inbox.actor_count; from++) {
            const struct queue *queue = &actor->inbox.queues[BUS_MEMORY + memory][from];
            checkpoint->cursors[BUS_MEMORY + memory][from] = queue_place(queue, queue->cursor);
        }
    }
    actor->due[BUS_MEMORY + memory] = channel_due(actor, BUS_MEMORY + memory);
}

void replica_deactivate(struct actor *actor, unsigned memory)
{
    unsigned channel = BUS_MEMORY + memory;
    actor->images[memory].active = false;
    actor->images[memory].applied_to = 0;
    /* Lockstep looks at every store, for the parked actors that it may wake. */
    if (!actor->in_lockstep && !(actor->model.previewed >> channel & 1))
        actor->inbox.lazy |= 1u << channel;
}

/* Whether it has been kept up, unread, for more than a new copy would cost. */
static bool is_idle(struct actor *actor, unsigned memory, uint64_t floor)
{
    struct image *image = &actor->images[memory];
    const struct queue *queues = actor->inbox.queues[BUS_MEMORY + memory];
    uint64_t stores = 0;
    for (unsigned from = 0; from < actor->inbox.actor_count; from++)
        stores += queue_place(&queues[from], queues[from].next) / sizeof(struct bus_event);
    const struct bus_plan *plan = &actor->bus.segment->plan;
    /* A loop's record may still need what it read lately. */
    if (image->read_at + bus_stamp(RECENT_WINDOWS * plan->window, 0) >= floor)
        image->stores_at_read = stores;
    return stores > image->stores_at_read + plan->memory_bytes[memory] / BYTES_FOR_A_STORE;
}

static void tidy_image(struct actor *actor, unsigned memory, const struct checkpoint *oldest,
                       uint64_t floor)
{
    struct image *image = &actor->images[memory];
    if (image->active && is_idle(actor, memory, floor))
        replica_deactivate(actor, memory);
    if (image->active && !actor->in_lockstep)
        replica_catch_up_memory(actor, memory, floor);
    image_forget(image, oldest ? oldest->image_moments[memory] : image_moment(image));
}

static void tidy_queue(struct actor *actor, unsigned channel, unsigned from,
                       const struct checkpoint *oldest, uint64_t floor)
{
    struct queue *queue = &actor->inbox.queues[channel][from];
    uint8_t *keep = queue_find(queue, floor);
    if (channel != BUS_CONTROL && !actor->images[channel - BUS_MEMORY].active) {
        queue->cursor = keep;
    } else {
        uint8_t *cursor = oldest ? queue_at(queue, oldest->cursors[channel][from]) : queue->cursor;
        keep = cursor < keep ? cursor : keep;
    }
    if (queue_drop(queue, keep))
        actor->dropped_before = floor;
}

void replica_tidy(struct actor *actor, const struct checkpoint *oldest)
{
    uint64_t floor = stamp_min(actor->committed, oldest ? oldest->stamp : actor_clock(actor));
    /* A parked peer's promise is judged by the events since its clock. */
    floor = stamp_min(floor, inbox_horizon(&actor->inbox, &actor->bus));
    floor = stamp_max(floor, actor->inbox.stale_before);
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++)
        tidy_image(actor, memory, oldest, floor);
    inbox_pass_over(&actor->inbox, &actor->bus, floor);
    /* A model that never reads a register must not make the queues grow. */
    replica_catch_up_control(actor, floor);
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++)
        for (unsigned from = 0; from < actor->inbox.actor_count; from++)
            tidy_queue(actor, channel, from, oldest, floor);
}
