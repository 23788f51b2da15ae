#include "shm/actor.h"

#include "shm/ahead.h"
#include "shm/outbox.h"
#include "shm/pace.h"
#include "shm/rewind.h"
#include "shm/settle.h"

void actor_init(struct actor *actor, const struct bus *bus, const struct actor_model *model)
{
    const struct bus_plan *plan = &bus->segment->plan;
    *actor = (struct actor){
        .ceiling = stamp_time(STAMP_NEVER),
        .in_lockstep = plan->schedule != BUS_EXACT,
        .is_free = plan->schedule == BUS_FREE,
        .bus = *bus,
        .model = *model,
        .is_halted = true,
        .counters = &bus->segment->counters[bus->self],
        .ahead = {.retract_from = STAMP_NEVER, .doomed_from = STAMP_NEVER},
    };
    inbox_init(&actor->inbox, bus);
    for (unsigned channel = 0; channel < BUS_CHANNELS; channel++)
        actor->own_queues[channel] = &actor->inbox.queues[channel][bus->self];
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++) {
        if (plan->memory_users[memory] >> bus->self & 1)
            image_init(&actor->images[memory], plan->memory_bytes[memory]);
        replica_deactivate(actor, memory);
    }
    replica_update_due(actor);
}

static void resume(struct actor *actor, uint64_t stop)
{
    if (actor->model.resume)
        actor->model.resume(actor->model.context);
    if (!actor->in_lockstep)
        ahead_checkpoint(actor, actor->stop);
    actor->stop = stop;
    actor->is_halted = false;
}

/* Brings the run so far into line with what the others have published. */
static void receive(struct actor *actor)
{
    uint64_t committed = shared_get(&actor->bus.segment->committed);
    inbox_receive(&actor->inbox, &actor->bus);
    /* After the logs: whatever the others did past the last stop, they did on this order. */
    uint64_t stop = shared_get(&actor->bus.segment->stop);
    if (stop != actor->stop)
        resume(actor, stop);

    if (actor->inbox.has_news || actor->ahead.doomed_from != STAMP_NEVER)
        settle_news(actor);
    if (committed == actor->committed)
        return;
    actor->committed = committed;
    bool halts = committed >= actor->stop;
    if (halts && !actor->is_halted) {
        replica_catch_up_control(actor, actor->stop);
        actor->is_halted = true;
    }
    replica_tidy(actor, ahead_forget(actor, actor->is_halted));
}

static void publish(struct actor *actor)
{
    struct bus_status status = {
        .clock = actor_clock(actor),
        .halted_at = actor->is_halted ? actor->stop : actor->status.halted_at,
    };
    uint64_t notes_clock = status.clock;
    if (actor->in_lockstep)
        status.clock = stamp_max(status.clock, actor->status.clock);
    outbox_describe(actor, &status);

    outbox_send_events(actor, STAMP_NEVER);
    outbox_send_notes(actor, notes_clock);
    status.epochs[actor->bus.self] = actor->inbox.peers[actor->bus.self].epoch;
    outbox_send_status(actor, &status);
}

/* Runs one slice, unless it has to wait. */
static bool step(struct actor *actor)
{
    uint64_t now = actor->model.now(actor->model.context);
    uint64_t window = actor->bus.segment->plan.window;
    actor->agreed =
        stamp_max(actor->agreed, stamp_max(actor->committed, inbox_agreed(&actor->inbox)));
    uint64_t base = stamp_min(stamp_time(actor->agreed), stamp_time(actor->committed) + window);
    uint64_t limit = stamp_min(stamp_time(actor->stop), base + window);
    if (now >= limit || (!actor->in_lockstep && pace_should_wait(actor)))
        return false;

    outbox_end_wait(actor);
    uint64_t clock = actor_clock(actor);
    if (!actor->in_lockstep && actor->ahead.checkpoints[actor->ahead.count - 1].stamp < clock)
        ahead_checkpoint(actor, clock);
    uint64_t parked = actor->counters->parked_time;
    actor->ahead.is_in_slice = true;
    actor->model.run(actor->model.context, stamp_min(limit, now + pace_slice(actor)),
                     stamp_min(limit, now + pace_skip(actor)));
    actor->ahead.is_in_slice = false;
    pace_note_slice(actor, actor->model.now(actor->model.context) - now,
                    actor->counters->parked_time - parked);
    return true;
}

/* Keeps only its buffers. */
static void start_over(struct actor *actor, uint64_t stamp)
{
    struct actor_ahead *ahead = &actor->ahead;
    *ahead = (struct actor_ahead){.checkpoints = ahead->checkpoints,
                                  .capacity = ahead->capacity,
                                  .retract_from = STAMP_NEVER,
                                  .doomed_from = STAMP_NEVER};
    actor->talk_parts = 0;
    actor->lockstep = (struct actor_lockstep){0};
    actor->loop = (struct actor_loop){0};
    memset(actor->part_reads, 0, sizeof actor->part_reads);
    memset(actor->part_writes, 0, sizeof actor->part_writes);
    memset(actor->sent, 0, sizeof actor->sent);
    actor->stop = actor->committed = actor->agreed = actor->notes_clock = actor->woke_at = stamp;
    actor->dropped_before = stamp;
    actor->status = rewind_status(stamp);
    inbox_rewind(&actor->inbox, stamp);
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++) {
        image_rewind(&actor->images[memory], actor->bus.segment->plan.memory_bytes[memory]);
        replica_deactivate(actor, memory);
    }
    replica_update_due(actor);
    actor->model.rewound(actor->model.context, stamp_time(stamp));
    actor->model.restored(actor->model.context);
}

static void idle(struct actor *actor)
{
    uint64_t stamp;
    if (actor->is_halted && rewind_sit_out(&actor->bus, &stamp))
        start_over(actor, stamp);
    else
        outbox_wait(actor);
}

bool actor_turn(struct actor *actor)
{
    receive(actor);
    publish(actor);
    return actor->inbox.has_news || step(actor);
}

_Noreturn void actor_main(struct actor *actor)
{
    while (actor->is_free) {
        uint64_t stop = shared_get(&actor->bus.segment->stop);
        if (stop != actor->stop)
            free_run(actor, stop);
        else
            idle(actor);
    }
    for (;;)
        if (!actor_turn(actor))
            idle(actor);
}
