/* As a rule waits form no ring. Take the waiter whose target is least: any other waiter is expected
 * to reach that target, and a running actor short of it is within PATIENCE of the least clock,
 * where neither the window nor pace.c holds it back. But one may expect a parked partner to wake
 * for an event that never reaches it, so a wait in which nothing stirs is given up. */
#include "shm/talk.h"

#include "shm/outbox.h"
#include "shm/replica.h"
#include "shm/settle.h"

enum {
    /* A talk ends after this many waits in a row that brought nothing. */
    IDLE_WAITS = 24,
    /* A parked actor waits until its partners are this far past it. */
    PATIENCE = 2048,
};

static void carry_on(struct actor_talk *talk, uint64_t stamp)
{
    talk->waits_left = IDLE_WAITS;
    talk->heard_at = stamp;
}

void talk_begin(struct actor *actor, unsigned channel, const struct bus_event *cause)
{
    struct actor_talk *talk = &actor->ahead.talk;
    bool has_writer = cause->stamp != 0; /* a rerun that the model asks for names no event */
    if (!actor->model.hear || !has_writer)
        return;
    talk->partners |= 1u << stamp_actor(cause->stamp);
    if (channel == BUS_CONTROL)
        actor->talk_parts |= cause->tag & actor->model.talk_parts;
    carry_on(talk, cause->stamp);
}

static void judge_wait(struct actor *actor, uint64_t stamp, bool was_of_use)
{
    struct actor_talk *talk = &actor->ahead.talk;
    if (was_of_use)
        carry_on(talk, stamp);
    else if (--talk->waits_left == 0)
        talk->partners = actor->talk_parts = 0;
}

static bool has_reached(const struct actor *actor, uint64_t target)
{
    return inbox_expected_horizon(&actor->inbox, actor->ahead.talk.partners, target) == target;
}

static bool must_wait(const struct actor *actor, uint64_t stamp, uint64_t target)
{
    const struct actor_ahead *ahead = &actor->ahead;
    return ahead->talk.partners && ahead->is_in_slice && ahead->doomed_from == STAMP_NEVER &&
           stamp >= actor->status.clock && !has_reached(actor, target);
}

static bool is_woken(const struct actor *actor, const struct bus_status *status)
{
    return status->parked_until &&
           inbox_first_match(&actor->inbox, bus_actors(&actor->bus), &status->filter,
                             actor->loop.since, status->parked_until) < status->parked_until;
}

/* Stands as `status` says until the partners reach `target`. */
static void await(struct actor *actor, struct bus_status *status, uint64_t target)
{
    struct inbox *inbox = &actor->inbox;
    for (;;) {
        inbox_receive(inbox, &actor->bus);
        if (inbox->has_news) {
            actor->model.hear(actor->model.context, stamp_time(status->clock));
            settle_in_slice(actor, status->clock);
        }
        if (!must_wait(actor, status->clock, target) || is_woken(actor, status))
            break;
        outbox_describe(actor, status);
        outbox_send_events(actor, status->clock);
        outbox_send_status(actor, status);
        if (!inbox->has_news && !outbox_wait_briefly(actor)) {
            actor->ahead.talk.waits_left = 1;
            break;
        }
    }
    outbox_end_wait(actor);
}

static void await_read(struct actor *actor, uint64_t stamp)
{
    await(actor, &(struct bus_status){.clock = stamp, .halted_at = actor->status.halted_at}, stamp);
}

void talk_read_parts(struct actor *actor, uint64_t stamp, uint32_t parts)
{
    if (!must_wait(actor, stamp, stamp))
        return;
    await_read(actor, stamp);
    judge_wait(actor, stamp, inbox_parts_due(&actor->inbox, parts) < stamp);
    replica_catch_up_control(actor, stamp + 1);
}

void talk_read_line(struct actor *actor, uint64_t stamp, unsigned memory, uint32_t offset)
{
    if (!must_wait(actor, stamp, stamp))
        return;
    uint32_t partners = actor->ahead.talk.partners;
    uint64_t known = inbox_expected_horizon(&actor->inbox, partners, stamp);
    struct bus_filter line = {.line_count = 1, .lines = {bus_filter_line(memory, offset)}};
    await_read(actor, stamp);
    judge_wait(actor, stamp,
               inbox_first_match(&actor->inbox, partners, &line, known, stamp) < stamp);
    replica_catch_up_control(actor, stamp + 1);
}

void talk_park(struct actor *actor, uint64_t stamp, const struct bus_filter *filter, uint64_t limit)
{
    struct bus_status status = {.clock = stamp,
                                .halted_at = actor->status.halted_at,
                                .parked_until = limit,
                                .filter = *filter};
    uint64_t patience = stamp_min(PATIENCE, actor->bus.segment->plan.window);
    uint64_t target = bus_stamp(stamp_min(stamp_time(limit), stamp_time(stamp) + patience), 0);
    if (!must_wait(actor, stamp, target) || is_woken(actor, &status))
        return;
    await(actor, &status, target);
    judge_wait(actor, stamp, is_woken(actor, &status));
    replica_catch_up_control(actor, stamp + 1);
}
