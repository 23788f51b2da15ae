#include "cosim/busd/daemon.h"

#include "shm/log.h"
#include "shm/stores.h"
#include "shm/wait.h"

void daemon_init(struct daemon *daemon, const struct bus *bus)
{
    *daemon = (struct daemon){.bus = *bus, .history.item_bytes = sizeof(struct bus_event)};
    inbox_init(&daemon->inbox, bus);
}

static void send_history(struct daemon *daemon, uint64_t stamp)
{
    struct queue *history = &daemon->history;
    const uint8_t *events = history->start;
    struct log_record record = {.bytes = history->next - history->start, .stamp = stamp};
    while (!log_write(&daemon->bus, BUS_HISTORY_LOG, &record, &events, history->item_bytes))
        bus_wait(&daemon->bus);
    history->next = history->start;
    if (log_is_filling(&daemon->bus, BUS_HISTORY_LOG))
        bus_wake(&daemon->bus, 1u << BUS_OBSERVER);
}

void daemon_take(struct daemon *daemon, unsigned channel, const struct bus_event *events,
                 size_t count)
{
    if (channel != BUS_CONTROL) {
        stores_apply(bus_memory(&daemon->bus, channel - BUS_MEMORY), NULL, events, count);
        return;
    }
    daemon->history_events += count;
    if (daemon->bus.segment->plan.wants_history)
        memcpy(queue_append(&daemon->history, count * sizeof *events), events,
               count * sizeof *events);
}

/* Writes to one register at one time are arbitrated here, by the order of their stamps. */
static void commit_channel(struct daemon *daemon, unsigned channel, uint64_t stamp)
{
    struct queue *queues = daemon->inbox.queues[channel];
    const struct bus_event *events;
    size_t count;
    if (channel != BUS_CONTROL)
        stores_apply_queues(bus_memory(&daemon->bus, channel - BUS_MEMORY), NULL, queues,
                            daemon->inbox.actor_count, stamp);
    else
        while ((count = queues_take_events(queues, daemon->inbox.actor_count, stamp, &events)))
            daemon_take(daemon, channel, events, count);
    for (unsigned actor = 0; actor < daemon->inbox.actor_count; actor++)
        queue_drop(&queues[actor], queues[actor].cursor);
}

void daemon_commit(struct daemon *daemon, uint64_t stamp)
{
    struct bus_segment *segment = daemon->bus.segment;
    if (segment->plan.wants_history)
        send_history(daemon, stamp);
    daemon->committed = stamp;
    shared_set(&segment->history_events, daemon->history_events);
    shared_set(&segment->committed, stamp);
    bus_wake(&daemon->bus, bus_actors(&daemon->bus));
}

void daemon_turn(struct daemon *daemon)
{
    inbox_receive(&daemon->inbox, &daemon->bus);
    uint64_t stamp =
        stamp_min(inbox_agreed(&daemon->inbox), shared_get(&daemon->bus.segment->stop));
    if (stamp > daemon->committed) {
        for (unsigned channel = 0; channel < BUS_NOTES; channel++)
            commit_channel(daemon, channel, stamp);
        daemon_commit(daemon, stamp);
        bus_wait_over(&daemon->bus);
    }
}
