#include "shm/inbox.h"

#include "shm/log.h"

void inbox_init(struct inbox *inbox, const struct bus *bus)
{
    const struct bus_plan *plan = &bus->segment->plan;
    *inbox = (struct inbox){.actor_count = plan->actor_count, .self = bus->self};
    for (unsigned channel = 0; channel < BUS_CHANNELS; channel++) {
        for (unsigned actor = 0; actor < BUS_MAX_ACTORS; actor++) {
            struct queue *queue = &inbox->queues[channel][actor];
            queue->item_bytes = channel == BUS_NOTES ? plan->note_bytes : sizeof(struct bus_event);
            queue_reserve(queue, sizeof(struct bus_event));
            if (bus->segment->logs[bus_log(actor, channel)].readers >> bus->self & 1)
                inbox->channels |= 1u << channel;
        }
    }
    inbox_clear_news(inbox);
}

void inbox_free(struct inbox *inbox)
{
    for (unsigned channel = 0; channel < BUS_CHANNELS; channel++) {
        for (unsigned actor = 0; actor < BUS_MAX_ACTORS; actor++)
            queue_free(&inbox->queues[channel][actor]);
        queue_free(&inbox->retracted[channel]);
    }
}

void inbox_rewind(struct inbox *inbox, uint64_t stamp)
{
    for (unsigned actor = 0; actor < BUS_MAX_ACTORS; actor++) {
        for (unsigned channel = 0; channel < BUS_CHANNELS; channel++)
            queue_clear(&inbox->queues[channel][actor]);
        inbox->peers[actor] = (struct inbox_peer){.clock = stamp};
    }
    inbox->stale_before = stamp;
    inbox->known_parts = 0;
    inbox_clear_news(inbox);
}

void inbox_clear_news(struct inbox *inbox)
{
    for (unsigned channel = 0; channel < BUS_CHANNELS; channel++) {
        inbox->retracted[channel].next = inbox->retracted[channel].start;
        inbox->untaken[channel] = STAMP_NEVER;
        for (unsigned actor = 0; actor < inbox->actor_count; actor++)
            inbox->fresh[channel][actor] = UINT64_MAX;
    }
    for (unsigned actor = 0; actor < inbox->actor_count; actor++)
        inbox->peers[actor].new_parts = 0;
    inbox->has_news = false;
}

static void note_news(struct inbox *inbox, unsigned actor, uint32_t parts)
{
    inbox->peers[actor].new_parts |= parts;
    inbox->known_parts &= ~parts;
}

/* For a control queue whose first retracted event, if that ended a series, is still in place. */
static void cut_series_short(struct inbox *inbox, unsigned actor, uint64_t stamp)
{
    struct queue *queue = &inbox->queues[BUS_CONTROL][actor];
    struct bus_event *end = (struct bus_event *)queue->next;
    if (!(end->tag & BUS_SERIES_END))
        return;
    uint64_t *fresh = &inbox->fresh[BUS_CONTROL][actor];
    *fresh = stamp_min(*fresh, queue_place(queue, queue->next));
    note_news(inbox, actor, end->tag ^ BUS_SERIES_END);
    end->stamp = bus_stamp(stamp_time_for(stamp, actor), actor);
    queue->next += sizeof *end;
}

static void retract(struct inbox *inbox, unsigned actor, unsigned channel, uint64_t stamp)
{
    struct queue *queue = &inbox->queues[channel][actor];
    uint8_t *first = queue_find(queue, stamp);
    size_t bytes = (size_t)(queue->next - first);
    if (bytes && inbox->self < BUS_MAX_ACTORS && !(inbox->lazy >> channel & 1))
        memcpy(queue_append(&inbox->retracted[channel], bytes), first, bytes);
    if (queue->cursor > first) {
        inbox->untaken[channel] = stamp_min(inbox->untaken[channel], item_stamp(first));
        queue->cursor = first;
    }
    queue->next = first;
    inbox->known_parts = 0;
    if (bytes && channel == BUS_CONTROL)
        cut_series_short(inbox, actor, stamp);
    inbox->peers[actor].epoch += channel == BUS_CONTROL;
    if (channel >= BUS_CONTROL)
        inbox->peers[actor].clock = stamp_min(inbox->peers[actor].clock, stamp);
}

static void take_items(struct inbox *inbox, unsigned actor, unsigned channel,
                       struct log_reader *reader, size_t bytes)
{
    struct queue *queue = &inbox->queues[channel][actor];
    uint64_t *fresh = &inbox->fresh[channel][actor];
    uint8_t *items = queue_append(queue, bytes);
    log_read(reader, items, bytes);
    *fresh = stamp_min(*fresh, queue_place(queue, items));
    if (channel == BUS_CONTROL && inbox->self < BUS_MAX_ACTORS)
        note_news(inbox, actor,
                  parts_mark_events(inbox->peers[actor].changes, (const void *)items,
                                    bytes / sizeof(struct bus_event)));
}

/* With `stale_only`, stops at the first record that it would have to copy. */
static bool drain(struct inbox *inbox, struct bus *bus, unsigned actor, unsigned channel,
                  bool stale_only)
{
    struct log_reader reader;
    if (!log_read_begin(bus, bus_log(actor, channel), &reader))
        return false;
    uint64_t stale_before = inbox->lazy >> channel & 1 ? inbox->stale_before : 0;
    uint64_t start = reader.tail;
    while (reader.tail != reader.head) {
        struct log_record record;
        log_read(&reader, &record, sizeof record);
        if (record.is_retraction) {
            retract(inbox, actor, channel, record.stamp);
        } else if (record.stamp < stale_before || !record.bytes) {
            log_read(&reader, NULL, record.bytes);
        } else if (stale_only) {
            reader.tail -= sizeof record;
            break;
        } else {
            take_items(inbox, actor, channel, &reader, record.bytes);
        }
        if (channel == BUS_NOTES && !record.is_retraction)
            inbox->peers[actor].clock = record.stamp;
    }
    if (reader.tail == start)
        return false;
    log_read_end(bus, &reader);
    inbox->has_news |= !stale_only;
    return true;
}

/* The control log comes first, as it is written last: whoever has a flag or a retraction from it
 * then has what goes with that. */
static bool drain_all(struct inbox *inbox, struct bus *bus, unsigned actor)
{
    bool any = false;
    for (unsigned channel = BUS_CHANNELS; channel-- > 0;) {
        unsigned log = bus_log(actor, channel);
        if (inbox->channels >> channel & 1 &&
            (!(inbox->lazy >> channel & 1) || log_writer_waits(bus, log)))
            any |= drain(inbox, bus, actor, channel, false);
    }
    return any;
}

bool inbox_receive(struct inbox *inbox, struct bus *bus)
{
    bool any = false;
    for (unsigned actor = 0; actor < inbox->actor_count; actor++) {
        struct inbox_peer *peer = &inbox->peers[actor];
        if (actor == bus->self)
            continue;
        /* The status first: the logs then hold at least what the status speaks of. */
        any |= status_read(&bus->segment->statuses[actor], &peer->version, &peer->status);
        any |= drain_all(inbox, bus, actor);
        if (bus->self != BUS_OBSERVER && peer->status.epochs[actor] == peer->epoch)
            peer->clock = peer->status.clock;
    }
    return any;
}

static void drain_channel(struct inbox *inbox, struct bus *bus, unsigned channel, bool stale_only)
{
    for (unsigned actor = 0; actor < inbox->actor_count; actor++)
        if (actor != bus->self)
            drain(inbox, bus, actor, channel, stale_only);
}

void inbox_pass_over(struct inbox *inbox, struct bus *bus, uint64_t stamp)
{
    inbox->stale_before = stamp;
    for (uint32_t left = inbox->lazy & inbox->channels; left; left &= left - 1)
        drain_channel(inbox, bus, (unsigned)__builtin_ctz(left), true);
}

void inbox_want(struct inbox *inbox, struct bus *bus, unsigned channel)
{
    if (!(inbox->lazy >> channel & 1))
        return;
    drain_channel(inbox, bus, channel, false);
    for (unsigned actor = 0; actor < inbox->actor_count; actor++)
        inbox->fresh[channel][actor] = UINT64_MAX;
    inbox->untaken[channel] = STAMP_NEVER;
    inbox->lazy &= ~(1u << channel);
}

uint64_t inbox_horizon(const struct inbox *inbox, const struct bus *bus)
{
    uint64_t horizon = STAMP_NEVER;
    for (unsigned actor = 0; actor < inbox->actor_count; actor++)
        if (actor != bus->self)
            horizon = stamp_min(horizon, inbox->peers[actor].clock);
    return horizon;
}

/* If every actor has checked its run up to a stamp against the others' latest runs, then the first
 * retraction before that stamp would need an earlier event that its actor had not seen. */
uint64_t inbox_agreed(const struct inbox *inbox)
{
    uint64_t agreed = STAMP_NEVER;
    for (unsigned actor = 0; actor < inbox->actor_count; actor++) {
        const struct bus_status *status = &inbox->peers[actor].status;
        if (memcmp(status->epochs, inbox->peers[0].status.epochs, sizeof status->epochs) != 0)
            return 0;
        agreed = stamp_min(agreed, status->checked);
    }
    return agreed;
}

bool inbox_store_matches(const struct bus_filter *filter, unsigned memory,
                         const struct bus_event *event)
{
    uint32_t offset = bus_store_offset(event);
    uint32_t first = bus_filter_line(memory, offset);
    uint32_t more = (offset % BUS_LINE_BYTES + bus_store_bytes(event) - 1) / BUS_LINE_BYTES;
    for (unsigned i = 0; i < filter->line_count; i++)
        if (filter->lines[i] - first <= more)
            return true;
    return false;
}

void inbox_find_dues(struct inbox *inbox, uint32_t parts)
{
    inbox->known_parts |= parts;
    for (uint32_t left = parts; left; left &= left - 1)
        inbox->part_dues[__builtin_ctz(left)] = STAMP_NEVER;
    for (unsigned actor = 0; actor < inbox->actor_count; actor++) {
        const struct queue *queue = &inbox->queues[BUS_CONTROL][actor];
        if (actor == inbox->self || queue->cursor == queue->next)
            continue;
        uint32_t left = parts_marked_since(inbox->peers[actor].changes, parts, queue_due(queue));
        const struct bus_event *event = (const struct bus_event *)queue->cursor;
        while ((event = parts_first_event(event, queue->next, left, STAMP_NEVER))) {
            for (uint32_t found = event->tag & left; found; found &= found - 1) {
                uint64_t *due = &inbox->part_dues[__builtin_ctz(found)];
                *due = stamp_min(*due, event->stamp);
            }
            left &= ~event->tag;
        }
    }
}

static uint64_t first_change(const struct inbox *inbox, unsigned actor, uint32_t parts,
                             uint64_t from, uint64_t to)
{
    const struct queue *queue = &inbox->queues[BUS_CONTROL][actor];
    if (actor != inbox->self)
        parts = parts_marked_since(inbox->peers[actor].changes, parts, from);
    const struct bus_event *event =
        parts ? parts_first_event(queue_find(queue, from), queue->next, parts, to) : NULL;
    return event ? event->stamp : to;
}

static uint64_t first_store(const struct inbox *inbox, unsigned actor, unsigned memory,
                            const struct bus_filter *filter, uint64_t from, uint64_t to)
{
    const struct queue *queue = &inbox->queues[BUS_MEMORY + memory][actor];
    if (!(inbox->channels >> (BUS_MEMORY + memory) & 1))
        return stamp_min(from, to); /* for all this process knows, at once */
    const struct bus_event *event = (const struct bus_event *)queue_find(queue, from);
    for (; (const uint8_t *)event < queue->next && event->stamp < to; event++)
        if (inbox_store_matches(filter, memory, event))
            return event->stamp;
    return to;
}

static uint32_t filter_memories(const struct bus_filter *filter)
{
    uint32_t memories = 0;
    for (unsigned i = 0; i < filter->line_count; i++)
        memories |= 1u << (filter->lines[i] >> BUS_OFFSET_BITS);
    return memories;
}

uint64_t inbox_first_match(const struct inbox *inbox, uint32_t actors,
                           const struct bus_filter *filter, uint64_t from, uint64_t to)
{
    uint32_t memories = filter_memories(filter);
    for (; actors; actors &= actors - 1) {
        unsigned actor = (unsigned)__builtin_ctz(actors);
        to = first_change(inbox, actor, filter->parts, from, to);
        for (uint32_t left = memories; left; left &= left - 1)
            to = first_store(inbox, actor, (unsigned)__builtin_ctz(left), filter, from, to);
    }
    return to;
}

uint64_t inbox_expected_horizon(const struct inbox *inbox, uint32_t actors, uint64_t limit)
{
    for (; actors; actors &= actors - 1) {
        const struct inbox_peer *peer = &inbox->peers[__builtin_ctz(actors)];
        if (peer->clock >= limit)
            continue;
        if (peer->status.parked_until <= peer->clock || peer->status.clock != peer->clock) {
            limit = peer->clock;
            continue;
        }
        struct bus_filter filter = peer->status.filter;
        if ((~inbox->channels | inbox->lazy) & filter_memories(&filter) << BUS_MEMORY)
            filter.line_count = 0;
        limit = inbox_first_match(inbox, (1u << inbox->actor_count) - 1, &filter, peer->clock,
                                  stamp_min(limit, peer->status.parked_until));
    }
    return limit;
}
