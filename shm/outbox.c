#include "shm/outbox.h"

#include "shm/log.h"
#include "shm/wait.h"

static void wake(struct actor *actor)
{
    if (actor->owed_wakes)
        bus_wake(&actor->bus, actor->owed_wakes);
    actor->owed_wakes = 0;
    actor->woke_at = actor->status.clock;
}

static void send(struct actor *actor, unsigned channel, struct log_record record,
                 const uint8_t *items)
{
    bool waited = false;
    while (!log_write(&actor->bus, bus_log(actor->bus.self, channel), &record, &items,
                      actor_own_queue(actor, channel)->item_bytes)) {
        /* The reader that we wait for may itself be waiting to write. */
        if (!inbox_receive(&actor->inbox, &actor->bus))
            outbox_wait(actor);
        waited = true;
    }
    if (waited)
        bus_wait_over(&actor->bus);
}

void outbox_send_events(struct actor *actor, uint64_t before)
{
    if (actor->ahead.retract_from != STAMP_NEVER) {
        struct log_record retraction = {true, 0, actor->ahead.retract_from};
        for (unsigned channel = 0; channel < BUS_CHANNELS; channel++)
            if (bus_channel_users(&actor->bus.segment->plan, channel) >> actor->bus.self & 1)
                send(actor, channel, retraction, NULL);
        actor->notes_clock = stamp_min(actor->notes_clock, retraction.stamp);
        actor->ahead.retract_from = STAMP_NEVER;
        actor->inbox.peers[actor->bus.self].epoch++;
    }
    /* Memory goes first, so that whoever sees a flag has the data that it announces. */
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++) {
        const struct queue *queue = actor_own_queue(actor, channel);
        const uint8_t *items = queue_at(queue, actor->sent[channel]);
        const uint8_t *end = queue_find(queue, before);
        if (items >= end)
            continue;
        actor->sent[channel] = queue_place(queue, end);
        uint64_t last = item_stamp(end - queue->item_bytes);
        send(actor, channel, (struct log_record){false, end - items, last}, items);
    }
}

void outbox_send_notes(struct actor *actor, uint64_t clock)
{
    struct queue *queue = actor_own_queue(actor, BUS_NOTES);
    if (!queue->item_bytes || (clock == actor->notes_clock && queue->next == queue->start))
        return;
    send(actor, BUS_NOTES, (struct log_record){false, queue->next - queue->start, clock},
         queue->start);
    queue->next = queue->start;
    actor->notes_clock = clock;
    if (log_is_filling(&actor->bus, bus_log(actor->bus.self, BUS_NOTES)))
        bus_wake(&actor->bus, 1u << BUS_OBSERVER);
}

void outbox_describe(const struct actor *actor, struct bus_status *status)
{
    const struct inbox *inbox = &actor->inbox;
    status->checked = actor->in_lockstep
                          ? status->clock
                          : stamp_min(status->clock, inbox_horizon(inbox, &actor->bus));
    for (unsigned from = 0; from < inbox->actor_count; from++)
        status->epochs[from] = inbox->peers[from].epoch;
}

void outbox_send_status(struct actor *actor, const struct bus_status *status)
{
    size_t bytes = status->parked_until ? sizeof *status : offsetof(struct bus_status, filter);
    if (memcmp(status, &actor->status, bytes) == 0)
        return;
    actor->status = actor->inbox.peers[actor->bus.self].status = *status;
    status_write(&actor->bus.segment->statuses[actor->bus.self], status);
    /* Even those whom the change does not concern: one that came for the status before, and found
     * the slot half written, has gone back to sleep without it. */
    actor->owed_wakes |= 1u << BUS_DAEMON | bus_actors(&actor->bus) |
                         (status->halted_at == actor->stop ? 1u << BUS_OBSERVER : 0);
    /* A wake-up is dear, so while this actor has work the sleepers hear of it only now and then. */
    if (status->clock - actor->woke_at >= bus_stamp(actor->bus.segment->plan.window / 4, 0))
        wake(actor);
}

void outbox_wait(struct actor *actor)
{
    wake(actor);
    bus_wait(&actor->bus);
}

bool outbox_wait_briefly(struct actor *actor)
{
    wake(actor);
    return bus_wait_briefly(&actor->bus);
}

void outbox_end_wait(struct actor *actor)
{
    actor->counters->hand_offs += actor->bus.wait.rounds > 0;
    bus_wait_over(&actor->bus);
}
