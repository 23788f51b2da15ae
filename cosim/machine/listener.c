#include "cosim/machine/listener.h"

#include "cosim/machine/gate.h"
#include "shm/log.h"

/* Small enough to stay in the host's first-level cache. */
enum { BATCH_EVENTS = 512 };

void listener_init(struct listener *listener, const struct bus *bus,
                   const struct machine_config *config)
{
    listener->observer = config->observer;
    inbox_init(&listener->notes, bus);
    adapter_shared_init(&listener->shared, config->pal);
}

void listener_free(struct listener *listener)
{
    inbox_free(&listener->notes);
}

static void merge_traces(struct listener *listener, uint64_t limit)
{
    struct queue *queues = listener->notes.queues[BUS_NOTES];
    unsigned actors = listener->notes.actor_count;
    struct trace_event batch[BATCH_EVENTS];
    size_t count = 0;
    const void *items;
    for (size_t bytes; (bytes = queues_take(queues, actors, sizeof *batch, limit, &items));) {
        const struct trace_event *event = items;
        for (const struct trace_event *end = event + bytes / sizeof *event; event < end; event++) {
            batch[count] = lane_event(event);
            if (++count == BATCH_EVENTS) {
                listener->observer.trace(listener->observer.context, batch, count);
                count = 0;
            }
        }
    }
    if (count)
        listener->observer.trace(listener->observer.context, batch, count);
}

static void pass_traces(struct listener *listener, uint64_t limit)
{
    struct queue *queues = listener->notes.queues[BUS_NOTES];
    struct lanes lanes;
    for (unsigned i = 0; i < BUS_MAX_ACTORS; i++) {
        const uint8_t *end =
            queue_due(&queues[i]) < limit ? queue_find(&queues[i], limit) : queues[i].cursor;
        lanes.cpus[i] = (struct lane){(const void *)queues[i].cursor, (const void *)end};
    }
    if (listener->observer.lanes)
        listener->observer.lanes(listener->observer.context, &lanes);
    if (listener->observer.trace)
        merge_traces(listener, limit);
    for (unsigned i = 0; i < BUS_MAX_ACTORS; i++) {
        queues[i].cursor = (uint8_t *)lanes.cpus[i].end;
        queue_drop(&queues[i], queues[i].cursor);
    }
}

static void pass_over_traces(struct listener *listener, uint64_t limit)
{
    for (unsigned i = 0; i < BUS_MAX_ACTORS; i++) {
        struct queue *queue = &listener->notes.queues[BUS_NOTES][i];
        if (queue_due(queue) < limit) {
            queue->cursor = queue_find(queue, limit);
            queue_drop(queue, queue->cursor);
        }
    }
}

static void play_until(struct listener *listener, uint64_t time)
{
    struct mars_pwm *pwm = &listener->shared.mars.pwm;
    while (mars_pwm_play(pwm, time))
        if (tap_span_has(gate_span(listener->gate), bus_stamp(pwm->played_to, 0)))
            listener->observer.sound(listener->observer.context, pwm->played_to,
                                     mars_pwm_level(pwm, 0), mars_pwm_level(pwm, 1));
}

static void follow_history(struct listener *listener, struct bus *bus)
{
    struct log_reader reader;
    if (!log_read_begin(bus, BUS_HISTORY_LOG, &reader))
        return;
    while (reader.tail != reader.head) {
        struct log_record record;
        log_read(&reader, &record, sizeof record);
        for (struct bus_event event; record.bytes > 0; record.bytes -= sizeof event) {
            log_read(&reader, &event, sizeof event);
            play_until(listener, stamp_time(event.stamp));
            adapter_shared_apply(&listener->shared, &event, 1);
        }
        play_until(listener, stamp_time(record.stamp));
    }
    log_read_end(bus, &reader);
}

void listener_pump(struct listener *listener, struct bus *bus)
{
    if (listener_traces(&listener->observer)) {
        /* Read first: a retraction of anything before it is then in the logs. */
        uint64_t committed = shared_get(&bus->segment->committed);
        inbox_receive(&listener->notes, bus);
        uint64_t limit = stamp_min(committed, inbox_horizon(&listener->notes, bus));
        struct tap_span span = gate_span(listener->gate);
        pass_over_traces(listener, stamp_min(limit, span.from));
        pass_traces(listener, stamp_min(limit, span.to));
        pass_over_traces(listener, limit);
    }
    if (listener->observer.sound)
        follow_history(listener, bus);
}
