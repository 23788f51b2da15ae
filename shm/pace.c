/* An actor grows bolder with the time since its last rerun, its "calm".
 *
 * State that has caused a rerun is "hot". What the actor does after reading something hot is at
 * risk until the others have passed that read. When the work at risk, not counting parked time,
 * outgrows half its calm, it waits for them, but only while some other process has a use for its
 * core. */
#include "shm/pace.h"

#include "shm/wait.h"

enum {
    SHORTEST_SLICE = 2048,
    LONGEST_SLICE = 32768,
    LEAST_LEAD = 8192,
    LEAST_RISK = 1024,
    SLICES_IN_CALM = 8,
    HOT_WINDOWS = 16,
};

static uint64_t scaled(const struct actor *actor, uint64_t units)
{
    return units << actor->bus.segment->plan.pace_shift;
}

static uint64_t time_since(const struct actor *actor, uint64_t stamp)
{
    uint64_t clock = actor_clock(actor);
    return stamp_time(clock - stamp_min(clock, stamp));
}

static uint64_t calm(const struct actor *actor)
{
    return time_since(actor, actor->ahead.rerun_to);
}

static bool awaits_echo(struct actor *actor)
{
    const struct inbox *inbox = &actor->inbox;
    unsigned self = actor->bus.self;
    for (unsigned from = 0; actor->ahead.awaits_echo && from < inbox->actor_count; from++)
        if (from != self && inbox->peers[from].status.epochs[self] != inbox->peers[self].epoch)
            return true;
    actor->ahead.awaits_echo = false;
    return false;
}

/* Unlike `agreed`, this goes on while a retraction is under way. */
static uint64_t checked_by_all(const struct actor *actor)
{
    uint64_t checked = actor->status.checked;
    for (unsigned from = 0; from < actor->inbox.actor_count; from++)
        if (from != actor->bus.self)
            checked = stamp_min(checked, actor->inbox.peers[from].status.checked);
    return stamp_max(checked, actor->committed);
}

bool pace_should_wait(struct actor *actor)
{
    struct actor_ahead *ahead = &actor->ahead;
    /* What the others did with retracted events is about to be retracted in turn. To run on it
     * would start a chase of retractions. */
    if (awaits_echo(actor))
        return true;
    if (bus_core_is_idle(&actor->bus))
        return false;
    /* Soon after a rerun the others' clocks are as doubtful as its own, and only checked time is
     * a guide. */
    if (actor->status.clock >
        checked_by_all(actor) + bus_stamp(scaled(actor, LEAST_LEAD) + calm(actor) * 3 / 4, 0))
        return true;
    uint32_t others = bus_actors(&actor->bus) & ~(1u << actor->bus.self);
    if (inbox_expected_horizon(&actor->inbox, others, ahead->risky_to) == ahead->risky_to)
        ahead->work_at_risk = 0;
    return ahead->work_at_risk >= scaled(actor, LEAST_RISK) + calm(actor) / 2;
}

uint64_t pace_slice(const struct actor *actor)
{
    uint64_t quiet = stamp_min(calm(actor), time_since(actor, actor->ahead.talk.heard_at));
    return stamp_min(scaled(actor, SHORTEST_SLICE) + quiet / SLICES_IN_CALM,
                     scaled(actor, LONGEST_SLICE));
}

uint64_t pace_skip(const struct actor *actor)
{
    return scaled(actor, LEAST_LEAD) + calm(actor);
}

void pace_note_slice(struct actor *actor, uint64_t length, uint64_t parked)
{
    struct actor_ahead *ahead = &actor->ahead;
    for (uint32_t parts = ahead->hot_parts & ahead->read_parts; parts; parts &= parts - 1)
        if (ahead->hot_until[__builtin_ctz(parts)] < actor->committed)
            ahead->hot_parts &= ~(parts & -parts);
    if (ahead->read_hot || ahead->read_parts & ahead->hot_parts)
        ahead->risky_to = actor_clock(actor);
    ahead->work_at_risk += length - stamp_min(length, parked);
    ahead->read_parts = 0;
    ahead->read_hot = false;
}

void pace_note_rerun(struct actor *actor, unsigned channel, const struct bus_event *cause)
{
    struct actor_ahead *ahead = &actor->ahead;
    ahead->risky_to = ahead->work_at_risk = 0;
    if (channel != BUS_CONTROL) {
        image_line(&actor->images[channel - BUS_MEMORY], bus_store_offset(cause))->stored |=
            IMAGE_HOT;
        return;
    }
    ahead->hot_parts |= cause->tag & BUS_EVERY_PART;
    for (uint32_t parts = cause->tag & BUS_EVERY_PART; parts; parts &= parts - 1)
        ahead->hot_until[__builtin_ctz(parts)] =
            cause->stamp + bus_stamp(HOT_WINDOWS * actor->bus.segment->plan.window, 0);
}
