#include "shm/relay.h"

#include "shm/log.h"
#include "shm/outbox.h"
#include "shm/turns.h"
#include "shm/wait.h"

bool relay_receive(struct actor *actor)
{
    struct log_reader reader;
    if (!log_read_begin(&actor->bus, BUS_RELAY_LOG, &reader))
        return false;
    while (reader.tail != reader.head) {
        struct log_record record;
        log_read(&reader, &record, sizeof record);
        log_read(&reader, queue_append(&actor->free.relay, record.bytes), record.bytes);
    }
    log_read_end(&actor->bus, &reader);
    return true;
}

static const struct bus_event *take(struct actor *actor, size_t count)
{
    struct queue *relay = &actor->free.relay;
    size_t bytes = count * sizeof(struct bus_event);
    while ((size_t)(relay->next - relay->cursor) < bytes)
        if (!relay_receive(actor))
            bus_wait(&actor->bus);
    relay->cursor += bytes;
    return (const struct bus_event *)(relay->cursor - bytes);
}

static uint32_t parts_of(const struct bus_event *events, size_t count)
{
    uint32_t parts = 0;
    for (size_t i = 0; i < count; i++)
        parts |= events[i].tag;
    return parts;
}

static void hear(struct actor *actor, struct bus_event head, const struct bus_event *events)
{
    const struct actor_model *model = &actor->model;
    struct actor_free *self = &actor->free;
    self->seen_time = stamp_max(self->seen_time, stamp_time(events[head.value - 1].stamp));
    if (stamp_actor(events->stamp) == actor->bus.self) {
        self->slice.write_start = head.stamp;
    } else {
        self->slice.latest_read = stamp_min(self->slice.latest_read, head.stamp - 1);
        if (model->previewed >> head.tag & 1)
            model->preview(model->context, head.tag, events, head.value);
    }
    if (actor->loop.steady_until &&
        turn_first_match(&actor->loop.filter, head.tag, events, head.value))
        actor->loop.steady_until = 0;
}

/* Its own events come round again, so its copy ends up as the fold of the history. */
uint64_t relay_follow(struct actor *actor, uint32_t tag, uint32_t value)
{
    const struct actor_model *model = &actor->model;
    bool has_changed = false;
    struct bus_event head;
    while (head = *take(actor, 1), head.tag != tag || head.value != value) {
        if (head.tag >= RELAY_END_OF_TURN)
            continue;
        const struct bus_event *events = take(actor, head.value);
        hear(actor, head, events);
        if (head.tag == BUS_CONTROL) {
            model->apply(model->context, events, head.value, parts_of(events, head.value));
            has_changed = true;
        } else if (actor->images[head.tag - BUS_MEMORY].active) {
            stores_apply(actor->images[head.tag - BUS_MEMORY].bytes, NULL, events, head.value);
        }
    }
    if (has_changed)
        memcpy(actor->free.folded, model->shared, model->shared_bytes);
    queue_drop(&actor->free.relay, actor->free.relay.cursor);
    outbox_end_wait(actor);
    return head.stamp;
}
