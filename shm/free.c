#include "shm/free.h"

#include "shm/alloc.h"
#include "shm/outbox.h"
#include "shm/relay.h"
#include "shm/replica.h"
#include "shm/rewind.h"
#include "shm/turns.h"
#include "shm/wait.h"

/* An actor that needs more fences than this within a skew keeps the bus to itself for the next. */
enum { MOST_FENCES = 8 };

/* The stamp of its first event on this channel that is not yet in the history. */
static uint64_t first_unentered(struct actor *actor, unsigned channel)
{
    const struct queue *own = actor_own_queue(actor, channel);
    const uint8_t *item = queue_at(own, actor->free.entered[channel]);
    return item < own->next ? item_stamp(item) : STAMP_NEVER;
}

static uint64_t first_posted(struct actor *actor)
{
    uint64_t first = STAMP_NEVER;
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++)
        first = stamp_min(first, first_unentered(actor, channel));
    return first;
}

static bool has_posted_since(struct actor *actor, uint64_t stamp)
{
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++) {
        const struct queue *own = actor_own_queue(actor, channel);
        if (first_unentered(actor, channel) != STAMP_NEVER &&
            item_stamp(own->next - own->item_bytes) >= stamp)
            return true;
    }
    return false;
}

static struct turn_request *ask(struct actor *actor, uint64_t time, uint32_t flags)
{
    struct turn_board *board = bus_turn_board(&actor->bus);
    struct turn_request *request = &board->requests[actor->bus.self];
    request->time = time;
    request->flags = flags;
    /* Relaxed: a ticket only has to be unique and to grow. */
    shared_set(&request->ticket,
               1 + atomic_fetch_add_explicit(&board->tickets.value, 1, memory_order_relaxed));
    bus_wake(&actor->bus, 1u << BUS_DAEMON);
    return request;
}

/* Its events before `limit` go into the history. Its copy then lacks the rest, until a read. */
static void hand_over(struct actor *actor, uint64_t limit)
{
    struct actor_free *self = &actor->free;
    uint64_t first = first_posted(actor);
    if (first < limit)
        self->slice.first_write = stamp_time(first);
    if (first_unentered(actor, BUS_CONTROL) != STAMP_NEVER)
        memcpy(actor->model.shared, self->folded, actor->model.shared_bytes);
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++) {
        struct queue *own = actor_own_queue(actor, channel);
        const struct bus_event *events;
        own->cursor = queue_at(own, self->entered[channel]);
        queues_take_events(own, 1, limit, &events);
        self->entered[channel] = queue_place(own, own->cursor);
        queue_drop(own, own->cursor);
    }
}

static void take_turn(struct actor *actor, uint64_t time, uint32_t flags)
{
    struct actor_free *self = &actor->free;
    outbox_send_events(actor, STAMP_NEVER);
    ask(actor, time, flags);
    bool is_timed = flags & TURN_IS_TIMED;
    /* The notes of a write at this very time go with it. */
    self->slice.end = time + (!is_timed && has_posted_since(actor, bus_stamp(time, 0)));
    hand_over(actor, is_timed ? bus_stamp(time, 0) : STAMP_NEVER);
    self->turn_at = time;
    self->woken_at = 0;
    self->holds_lock = flags & TURN_LOCKS;
    self->keeps_bus = false;
    uint64_t present = relay_follow(actor, RELAY_END_OF_TURN, actor->bus.self);
    if (actor->bus.segment->plan.note_bytes)
        memcpy(queue_append(&self->slices, sizeof self->slice), &self->slice, sizeof self->slice);
    self->slice = slice_from(present);
}

/* Of a replay: looks for its next timed turn. */
static void find_given_turn(struct actor *actor)
{
    const struct turn_board *board = bus_turn_board(&actor->bus);
    struct actor_free *self = &actor->free;
    self->given_at = STAMP_NEVER;
    while (self->given_at == STAMP_NEVER && self->given_next < board->count) {
        struct turn_entry turn = board->turns[self->given_next++];
        if (turn.is_timed && turn.actor == actor->bus.self)
            self->given_at = stamp_max(stamp_time(actor->stop) + turn.time, self->turn_at);
    }
}

/* Turns come often while the actor talks, and otherwise only to keep it within the skew. */
static uint64_t due_time(struct actor *actor, bool reads_ordered)
{
    const struct actor_free *self = &actor->free;
    const struct bus_plan *plan = &actor->bus.segment->plan;
    if (self->is_given || self->woken_at)
        return self->is_given ? self->given_at : self->woken_at;
    bool talks = reads_ordered || first_unentered(actor, BUS_CONTROL) != STAMP_NEVER;
    return self->turn_at + (talks && !self->keeps_bus ? plan->turn_time : plan->skew);
}

/* A turn may be put before the present, so that old writes enter at their own times, but never
 * before a moment at which the model has gone by the view that it had. */
static void take_timed_turns(struct actor *actor, uint64_t time, bool reads_ordered)
{
    struct actor_free *self = &actor->free;
    for (uint64_t due; (due = due_time(actor, reads_ordered)) <= time;) {
        if (self->is_given) {
            take_turn(actor, due, TURN_IS_TIMED);
            find_given_turn(actor);
        } else if (time >= self->unread_from) {
            due = stamp_max(stamp_max(due, self->unread_from), self->promised);
            due = stamp_max(due, stamp_time(first_posted(actor)) + 1);
            take_turn(actor, stamp_min(due, time), TURN_IS_TIMED);
        } else {
            break;
        }
    }
    self->unread_from = stamp_max(self->unread_from, time + 1);
}

static void fence(struct actor *actor, uint64_t time)
{
    struct actor_free *self = &actor->free;
    if (time - self->fences_since > actor->bus.segment->plan.skew) {
        self->fences_since = time;
        self->fences = 0;
    }
    bool keeps_bus = ++self->fences > MOST_FENCES && !self->holds_lock;
    take_turn(actor, time, keeps_bus ? TURN_LOCKS : 0);
    self->keeps_bus = keeps_bus;
}

void free_read(struct actor *actor, uint64_t stamp, enum free_read read)
{
    uint64_t time = stamp_time(stamp);
    take_timed_turns(actor, time, read == FREE_ORDERED_READ);
    if (read == FREE_ORDERED_READ && !actor->free.keeps_bus && first_posted(actor) != STAMP_NEVER)
        fence(actor, time);
    if (read != FREE_NO_READ)
        actor->free.slice.reads_end = time + 1;
}

void free_lock(struct actor *actor, uint64_t stamp)
{
    take_timed_turns(actor, stamp_time(stamp), false);
    if (actor->free.keeps_bus)
        return;
    /* Else one that spins on a lock would shut out the one that is to free it. */
    if (actor->free.holds_lock)
        take_turn(actor, stamp_time(stamp), 0);
    take_turn(actor, stamp_time(stamp), TURN_LOCKS);
}

uint64_t free_next_turn(struct actor *actor)
{
    struct actor_free *self = &actor->free;
    uint64_t due = stamp_max(due_time(actor, false), self->unread_from);
    self->promised = stamp_max(self->promised, stamp_min(due, actor->ceiling));
    return stamp_min(due, actor->ceiling);
}

static uint64_t await_wake(struct actor *actor, const struct bus_filter *filter, uint64_t limit)
{
    struct turn_request *request = &bus_turn_board(&actor->bus)->requests[actor->bus.self];
    request->filter = *filter;
    shared_set(&request->woken_at, 0);
    ask(actor, limit, TURN_PARKS);
    uint64_t woken_at;
    while (!(woken_at = shared_get(&request->woken_at)))
        if (!relay_receive(actor))
            bus_wait(&actor->bus);
    bus_wait_over(&actor->bus);
    return woken_at;
}

/* The actor's view stays as it is until its next turn, so parking is only to put that turn off. */
uint64_t free_park(struct actor *actor, const struct bus_filter *filter, uint64_t limit)
{
    struct actor_free *self = &actor->free;
    if (limit <= self->seen_time || has_posted_since(actor, actor->loop.since))
        return 0;
    const struct bus_filter *read = &actor->loop.filter;
    uint64_t due =
        due_time(actor, read->line_count || read->parts & actor->bus.segment->plan.ordered_parts);
    if (limit > due && !self->is_given && !self->woken_at) {
        bool may_wait = first_posted(actor) == STAMP_NEVER && !self->holds_lock;
        self->woken_at = due = may_wait ? await_wake(actor, filter, limit) : due;
    }
    limit = stamp_min(limit, due);
    self->promised = stamp_max(self->promised, limit);
    return limit;
}

/* The daemon changes no memory until every actor has asked for a turn. */
static void prepare(struct actor *actor)
{
    const struct actor_model *model = &actor->model;
    struct actor_free *self = &actor->free;
    if (!self->folded) {
        self->folded = alloc_zeroed(1, model->shared_bytes);
        self->relay.item_bytes = sizeof(struct bus_event);
        self->slices.item_bytes = sizeof(struct slice);
        queue_reserve(&self->relay, sizeof(struct bus_event));
    }
    *self = (struct actor_free){
        .relay = self->relay,
        .slices = self->slices,
        .folded = self->folded,
        .slice = slice_from(stamp_time(actor->stop)),
        .turn_at = stamp_time(actor->stop),
        .is_given = bus_turn_board(&actor->bus)->is_given,
    };
    if (self->is_given)
        find_given_turn(actor);
    memcpy(self->folded, model->shared, model->shared_bytes);
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++)
        if (actor->images[memory].bytes && !actor->images[memory].active)
            replica_activate(actor, memory);
    if (model->resume)
        model->resume(model->context);
}

static void halt(struct actor *actor, uint64_t stop)
{
    if (actor->model.journal)
        journal_forget(actor->model.journal, actor->model.journal->count);
    if (actor->bus.segment->plan.note_bytes) {
        slices_restamp(&actor->bus, &actor->free.slices, actor_own_queue(actor, BUS_NOTES));
        queue_clear(&actor->free.slices);
        outbox_send_notes(actor, stop);
    }
    relay_follow(actor, RELAY_STOP, 0);
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++) {
        queue_clear(actor_own_queue(actor, channel));
        actor->sent[channel] = 0;
    }
    actor->stop = stop;
    struct bus_status status = rewind_status(stop);
    outbox_send_status(actor, &status);
}

void free_run(struct actor *actor, uint64_t stop)
{
    const struct actor_model *model = &actor->model;
    uint64_t end = stamp_time(stop);
    prepare(actor);
    while (model->now(model->context) < end)
        model->run(model->context, end, end);
    /* Only a replay, and writes that have waited, need more turns than the last. */
    if (actor->free.is_given || first_posted(actor) != STAMP_NEVER)
        take_timed_turns(actor, end - 1, false);
    take_turn(actor, end, TURN_IS_LAST);
    halt(actor, stop);
}
