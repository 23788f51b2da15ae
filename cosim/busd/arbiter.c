#include "cosim/busd/arbiter.h"

#include "shm/log.h"
#include "shm/turns.h"
#include "shm/wait.h"

enum { NOBODY = BUS_MAX_ACTORS };

void arbiter_init(struct arbiter *arbiter, struct daemon *daemon)
{
    *arbiter = (struct arbiter){daemon, .relay.item_bytes = sizeof(struct bus_event),
                                .lock_holder = NOBODY};
    queue_reserve(&arbiter->relay, sizeof(struct bus_event));
}

static struct turn_request *request_of(const struct arbiter *arbiter, unsigned actor)
{
    return &bus_turn_board(&arbiter->daemon->bus)->requests[actor];
}

static void receive_requests(struct arbiter *arbiter)
{
    struct bus *bus = &arbiter->daemon->bus;
    for (uint32_t left = bus_actors(bus) & ~arbiter->asking; left; left &= left - 1) {
        unsigned actor = (unsigned)__builtin_ctz(left);
        struct turn_request *request = request_of(arbiter, actor);
        arbiter->tickets[actor] = shared_get(&request->ticket);
        if (arbiter->tickets[actor] != arbiter->served[actor]) {
            arbiter->asking |= 1u << actor;
            arbiter->parked |= request->flags & TURN_PARKS ? 1u << actor : 0;
            arbiter->times[actor] = request->time;
        }
    }
    arbiter->arrived |= arbiter->asking;
    /* After the requests: the logs then hold all that goes with them. */
    inbox_receive(&arbiter->daemon->inbox, bus);
}

static void answer(struct arbiter *arbiter, unsigned actor)
{
    arbiter->served[actor] = arbiter->tickets[actor];
    arbiter->asking &= ~(1u << actor);
    arbiter->parked &= ~(1u << actor);
    arbiter->to_wake |= 1u << actor;
}

static void unpark(struct arbiter *arbiter, unsigned actor, uint64_t time)
{
    arbiter->times[actor] = stamp_min(arbiter->times[actor], time);
    answer(arbiter, actor);
    shared_set(&request_of(arbiter, actor)->woken_at, arbiter->times[actor]);
}

/* Wakes it if the history has come to hold what it waits for. */
static void look_after(struct arbiter *arbiter, unsigned actor)
{
    const struct queue *relay = &arbiter->relay;
    const struct bus_event *head = (const void *)queue_at(relay, arbiter->known[actor]);
    const struct bus_event *match = NULL;
    for (; !match && (const uint8_t *)head < relay->next; head++) {
        if (head->tag < RELAY_END_OF_TURN) {
            match = turn_first_match(&request_of(arbiter, actor)->filter, head->tag, head + 1,
                                     head->value);
            head += head->value;
        }
    }
    if (match)
        unpark(arbiter, actor, stamp_time(match->stamp) + 1);
    else
        arbiter->known[actor] = queue_place(relay, relay->next);
}

/* The first to have asked, of those that are not too far ahead. */
static unsigned first_comer(const struct arbiter *arbiter)
{
    const struct bus_plan *plan = &arbiter->daemon->bus.segment->plan;
    uint64_t slowest = UINT64_MAX;
    for (unsigned actor = 0; actor < plan->actor_count; actor++)
        if (!(arbiter->finished >> actor & 1))
            slowest = stamp_min(slowest, arbiter->times[actor]);
    unsigned first = NOBODY;
    for (unsigned actor = 0; actor < plan->actor_count; actor++)
        if (arbiter->asking >> actor & 1 && arbiter->times[actor] - slowest <= plan->skew &&
            (first == NOBODY || arbiter->tickets[actor] < arbiter->tickets[first]))
            first = actor;
    return first;
}

/* Who is next, whether or not it has asked yet. */
static unsigned choose(const struct arbiter *arbiter)
{
    const struct bus *bus = &arbiter->daemon->bus;
    if (arbiter->arrived != bus_actors(bus))
        return NOBODY;
    if (arbiter->lock_holder != NOBODY)
        return arbiter->lock_holder;
    const struct turn_board *board = bus_turn_board(bus);
    bool is_given = board->is_given && arbiter->turns < board->count;
    unsigned given = is_given ? board->turns[arbiter->turns].actor : NOBODY;
    /* A replay that has diverged may name one that has no more turns to take. */
    if ((bus_actors(bus) & ~arbiter->finished) >> given & 1)
        return given;
    return first_comer(arbiter);
}

static void relay(struct arbiter *arbiter, const struct bus_event *events, size_t count)
{
    memcpy(queue_append(&arbiter->relay, count * sizeof *events), events, count * sizeof *events);
}

/* Devices fold their events by time, so that must not go back. */
static void restamp(struct arbiter *arbiter, struct bus_event *events, size_t count)
{
    for (struct bus_event *event = events; event < events + count; event++) {
        arbiter->control_time = stamp_max(arbiter->control_time, stamp_time(event->stamp));
        event->stamp = bus_stamp(arbiter->control_time, stamp_actor(event->stamp));
    }
}

/* Adds the actor's events before `limit` to the history, from this history time on. */
static void enter_events(struct arbiter *arbiter, unsigned actor, uint64_t limit, uint64_t start)
{
    for (unsigned channel = 0; channel < BUS_NOTES; channel++) {
        struct queue *queue = &arbiter->daemon->inbox.queues[channel][actor];
        struct bus_event *events = (struct bus_event *)queue->cursor;
        uint32_t count =
            (uint32_t)queues_take_events(queue, 1, limit, &(const struct bus_event *){0});
        if (!count)
            continue;
        if (channel == BUS_CONTROL)
            restamp(arbiter, events, count);
        daemon_take(arbiter->daemon, channel, events, count);
        relay(arbiter, &(struct bus_event){start, channel, count}, 1);
        relay(arbiter, events, count);
        queue_drop(queue, queue->cursor);
    }
}

static void keep_turn(struct arbiter *arbiter, unsigned actor, bool is_timed)
{
    struct turn_board *board = bus_turn_board(&arbiter->daemon->bus);
    uint64_t time = is_timed ? arbiter->times[actor] - stamp_time(arbiter->daemon->committed) : 0;
    if (!board->is_given && board->count < TURN_LIST_LIMIT)
        board->turns[board->count++] = (struct turn_entry){actor, is_timed, (uint32_t)time};
    arbiter->turns++;
}

static void give_turn(struct arbiter *arbiter, unsigned actor)
{
    const struct daemon *daemon = arbiter->daemon;
    uint32_t flags = request_of(arbiter, actor)->flags;
    uint64_t time = arbiter->times[actor];
    uint64_t limit = flags & TURN_IS_TIMED ? bus_stamp(time, 0) : STAMP_NEVER, first = limit;
    for (unsigned channel = 0; channel < BUS_NOTES; channel++)
        first = stamp_min(first, queue_due(&daemon->inbox.queues[channel][actor]));

    uint64_t present = stamp_max(arbiter->history_time, stamp_time(daemon->committed));
    if (first < limit) {
        uint64_t start = stamp_max(turn_history_time(&daemon->bus, stamp_time(first)), present + 1);
        enter_events(arbiter, actor, limit, start);
        present = turn_write_time(&daemon->bus, time, stamp_time(first), start) + 1;
    }
    arbiter->history_time = stamp_max(present, turn_history_time(&daemon->bus, time));
    relay(arbiter, &(struct bus_event){arbiter->history_time, RELAY_END_OF_TURN, actor}, 1);

    arbiter->known[actor] = queue_place(&arbiter->relay, arbiter->relay.next);
    arbiter->finished |= flags & TURN_IS_LAST ? 1u << actor : 0;
    arbiter->lock_holder = flags & TURN_LOCKS ? actor : NOBODY;
    keep_turn(arbiter, actor, flags & TURN_IS_TIMED);
    answer(arbiter, actor);
}

static void end_round(struct arbiter *arbiter)
{
    struct bus *bus = &arbiter->daemon->bus;
    daemon_commit(arbiter->daemon, shared_get(&bus->segment->stop));
    relay(arbiter, &(struct bus_event){0, RELAY_STOP, 0}, 1);
    for (unsigned actor = 0; actor < BUS_MAX_ACTORS; actor++)
        arbiter->known[actor] = queue_place(&arbiter->relay, arbiter->relay.next);
    arbiter->arrived = arbiter->finished = arbiter->turns = 0;
    arbiter->control_time = arbiter->history_time = 0;
    arbiter->to_wake = bus_actors(bus);
}

/* It never waits for room: an actor that is slow to read may be waiting to write. */
static bool send_relay(struct arbiter *arbiter)
{
    struct bus *bus = &arbiter->daemon->bus;
    struct queue *queue = &arbiter->relay;
    const uint8_t *items = queue->cursor;
    struct log_record record = {.bytes = queue->next - items};
    bool is_sent =
        !record.bytes || log_write(bus, BUS_RELAY_LOG, &record, &items, queue->item_bytes);
    queue->cursor += items - queue->cursor;

    uint64_t keep = queue_place(queue, queue->cursor);
    for (unsigned actor = 0; actor < bus->segment->plan.actor_count; actor++)
        keep = stamp_min(keep, arbiter->known[actor]);
    queue_drop(queue, queue_at(queue, keep));
    return is_sent;
}

static bool serve_one(struct arbiter *arbiter)
{
    for (uint32_t left = arbiter->parked; left; left &= left - 1)
        look_after(arbiter, (unsigned)__builtin_ctz(left));
    unsigned next = choose(arbiter);
    if (!(arbiter->asking >> next & 1))
        return false;
    if (arbiter->parked >> next & 1)
        unpark(arbiter, next, STAMP_NEVER);
    else
        give_turn(arbiter, next);
    return true;
}

void arbiter_serve(struct arbiter *arbiter)
{
    struct bus *bus = &arbiter->daemon->bus;
    receive_requests(arbiter);
    while (serve_one(arbiter))
        continue;
    if (arbiter->finished == bus_actors(bus))
        end_round(arbiter);
    if (send_relay(arbiter) && arbiter->to_wake) {
        bus_wake(bus, arbiter->to_wake);
        bus_wait_over(bus);
        arbiter->to_wake = 0;
    }
}
