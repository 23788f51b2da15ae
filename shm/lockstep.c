#include "shm/lockstep.h"

#include "shm/free.h"
#include "shm/outbox.h"
#include "shm/replica.h"

/* A parked peer does nothing before the first event that would wake it. That event can only come
 * from an actor that is awake, so the least of these bounds holds for them all. */
uint64_t lockstep_horizon(struct actor *actor, uint64_t limit)
{
    struct actor_lockstep *lockstep = &actor->lockstep;
    const struct inbox *inbox = &actor->inbox;
    uint32_t parked = 0;
    for (unsigned from = 0; from < inbox->actor_count; from++) {
        const struct bus_status *status = &inbox->peers[from].status;
        if (from == actor->bus.self)
            continue;
        limit = stamp_min(limit, stamp_max(status->clock, status->parked_until));
        if (status->parked_until > status->clock)
            parked |= 1u << from;
    }
    for (uint32_t left = parked; left; left &= left - 1) {
        unsigned from = (unsigned)__builtin_ctz(left);
        const struct inbox_peer *peer = &inbox->peers[from];
        if (lockstep->versions[from] != peer->version) {
            lockstep->versions[from] = peer->version;
            lockstep->scanned[from] = peer->status.clock;
        }
        if (lockstep->scanned[from] < limit)
            limit = inbox_first_match(inbox, bus_actors(&actor->bus), &peer->status.filter,
                                      lockstep->scanned[from], limit);
    }
    uint64_t settled =
        stamp_min(limit, stamp_min(actor_clock(actor), bus_stamp(actor->ceiling, 0)));
    for (; parked; parked &= parked - 1) {
        uint64_t *scanned = &lockstep->scanned[__builtin_ctz(parked)];
        *scanned = stamp_max(*scanned, settled);
    }
    return limit;
}

static void publish(struct actor *actor, uint64_t clock, uint64_t parked_until,
                    const struct bus_filter *filter)
{
    struct bus_status status = actor->status;
    status.clock = status.checked = stamp_max(status.clock, clock);
    status.parked_until = parked_until;
    if (filter)
        status.filter = *filter;
    outbox_send_events(actor, STAMP_NEVER);
    outbox_send_status(actor, &status);
}

static void receive_or_wait(struct actor *actor)
{
    if (!inbox_receive(&actor->inbox, &actor->bus))
        outbox_wait(actor);
}

static void end_wait(struct actor *actor)
{
    outbox_end_wait(actor);
    replica_update_due(actor);
}

static void lockstep_await(struct actor *actor, uint64_t stamp)
{
    if (lockstep_horizon(actor, stamp) == stamp)
        return;
    publish(actor, stamp, 0, NULL);
    while (lockstep_horizon(actor, stamp) < stamp)
        receive_or_wait(actor);
    end_wait(actor);
}

void lockstep_read_memory(struct actor *actor, uint64_t stamp, unsigned memory)
{
    if (!actor->is_free)
        lockstep_await(actor, stamp);
    else
        free_read(actor, stamp,
                  actor->bus.segment->plan.ordered_memories >> memory & 1 ? FREE_ORDERED_READ
                                                                          : FREE_PLAIN_READ);
}

void lockstep_read_parts(struct actor *actor, uint64_t stamp, uint32_t parts)
{
    struct actor_lockstep *lockstep = &actor->lockstep;
    if (!actor->is_free)
        lockstep_await(actor, stamp);
    else if (actor->bus.segment->plan.ordered_parts & parts)
        free_read(actor, stamp, FREE_ORDERED_READ);
    else
        free_read(actor, stamp, parts ? FREE_PLAIN_READ : FREE_NO_READ);
    if (replica_is_behind(actor, BUS_CONTROL, stamp))
        replica_catch_up_control(actor, stamp + 1);
    if (!(parts & lockstep->uncommitted_parts))
        return;
    publish(actor, stamp, 0, NULL);
    while (shared_get(&actor->bus.segment->committed) <= lockstep->uncommitted_to)
        receive_or_wait(actor);
    lockstep->uncommitted_parts = 0;
    end_wait(actor);
}

uint64_t lockstep_park(struct actor *actor, uint64_t stamp, const struct bus_filter *filter,
                       uint64_t since, uint64_t limit)
{
    lockstep_await(actor, stamp);
    outbox_send_events(actor, STAMP_NEVER);
    for (;;) {
        limit = inbox_first_match(&actor->inbox, bus_actors(&actor->bus), filter, since, limit);
        uint64_t reached = lockstep_horizon(actor, limit);
        if (reached == limit)
            break;
        /* The clock follows the others', so that the daemon can commit. */
        since = stamp_max(since, reached);
        publish(actor, stamp_max(stamp, reached), limit, filter);
        receive_or_wait(actor);
    }
    end_wait(actor);
    return limit;
}
