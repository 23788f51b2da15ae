#include "cosim/sh2_proc/process.h"

#include "cosim/sh2_proc/bus.h"
#include "cosim/sh2_proc/contention.h"
#include "cosim/sh2_proc/faults.h"
#include "cosim/sh2_proc/inputs.h"
#include "cosim/sh2_proc/loops.h"
#include "cosim/sh2_proc/tap.h"
#include "shm/alloc.h"
#include "shm/process.h"

static uint64_t now(void *context)
{
    const struct sh2_board *board = context;
    return board->state->chip.now;
}

/* Does what is due between two instructions. */
static void attend(struct sh2_board *board)
{
    struct sh2_state *chip = &board->state->chip;
    struct sh2_side *side = &board->state->side;
    adapter_begin_frame(&board->adapter, chip->now, chip->pc, chip->r[SH2_SP]);
    actor_catch_up(&board->adapter.actor, chip->now, side->inputs);
    if (chip->now >= side->stretch_end)
        contention_next_stretch(board);
    /* Each may call for the other. */
    while (chip->now >= time_min(side->sample_at, board->state->adapter.faults.due)) {
        if (chip->now >= side->sample_at)
            inputs_sample(board);
        else
            faults_meet(board);
    }
    if (board->watch.areas_changed) {
        board->watch.areas_changed = false;
        sh2_state_changed(board->cpu);
    }
}

/* When the chip notices the next change to its inputs that is known; or `limit`. */
static uint64_t next_look(struct sh2_board *board, uint64_t limit)
{
    uint64_t change = actor_next_change(&board->adapter.actor, board->state->side.inputs, limit);
    return time_min(limit, sh2_next_sample(change));
}

static void run_once(struct sh2_board *board, uint64_t until, uint64_t skip_limit)
{
    struct actor *actor = &board->adapter.actor;
    const struct sh2_side *side = &board->state->side;
    const struct fault_cursor *faults = &board->state->adapter.faults;
    attend(board);
    if (board->tap)
        skip_limit = time_min(skip_limit, tap_attend(board->tap, now(board)));
    skip_limit = time_min(skip_limit, faults->due);
    skip_limit = time_min(skip_limit, time_min(side->sample_at, side->stretch_end));
    until = time_min(until, skip_limit);
    until = next_look(board, until);

    if (side->phase == SH2_RUNNING && now(board) >= faults->held_until) {
        sh2_set_skip_limit(board->cpu, skip_limit, skip_limit < side->sample_at);
        sh2_run(board->cpu, until);
    } else if (side->phase == SH2_RUNNING && sh2_dma_is_fed(board->cpu)) {
        /* A hold stands for more code, which would not keep the DMAC from the FIFO or from PWM. */
        sh2_run_dma(board->cpu, until);
    } else {
        sh2_forget_loop(board->cpu);
        actor_loop_begin(actor, now(board));
        uint64_t steady = actor_park(actor, now(board), side->inputs, skip_limit);
        sh2_hold(board->cpu, time_max(steady, next_look(board, until)));
    }
    if (actor->is_free)
        adapter_close_window(&board->adapter); /* a turn may come before the next run */
    sh2_board_end_run(board);
}

/* Marks what it has gone by, up to this time, without a read of its own. */
static void own_up(struct sh2_board *board, uint64_t time)
{
    adapter_close_window(&board->adapter);
    actor_end_lease(&board->adapter.actor, &board->rom_lease, MARS_PART_CART);
    actor_depend(&board->adapter.actor, time, board->state->side.inputs);
}

/* A skip ends with each stretch of contention. To find the loop again costs less than a turn and a
 * checkpoint, so a run that has skipped past `until` gets time for that. */
static void run(void *context, uint64_t until, uint64_t skip_limit)
{
    enum { LOOP_FINDING_CYCLES = 512 };
    struct sh2_board *board = context;
    do {
        run_once(board, until, skip_limit);
        if (now(board) > until + LOOP_FINDING_CYCLES)
            until = time_min(skip_limit, now(board) + LOOP_FINDING_CYCLES);
    } while (now(board) < until);
    own_up(board, now(board));
}

static void apply(void *context, const struct bus_event *events, size_t count, uint32_t parts)
{
    struct sh2_board *board = context;
    struct sh2_side *side = &board->state->side;
    adapter_apply(&board->adapter, events, count, parts);
    if (!(parts & side->inputs) || stamp_actor(events->stamp) == board->adapter.cpu)
        return;
    for (const struct bus_event *event = events; event < events + count; event++) {
        if (event->tag & side->inputs &&
            (event->stamp > side->sampled_stamp || board->adapter.actor.is_free)) {
            side->sample_at = time_min(
                side->sample_at, sh2_next_sample(actor_heard_at(&board->adapter.actor, event)));
            sh2_stop(board->cpu, side->sample_at);
            break;
        }
    }
}

static void hear(void *context, uint64_t time)
{
    struct sh2_board *board = context;
    own_up(board, time);
    sh2_stop(board->cpu, next_look(board, board->state->adapter.frame_end));
}

static void restored(void *context)
{
    struct sh2_board *board = context;
    struct actor *actor = &board->adapter.actor;
    sh2_state_changed(board->cpu);
    if (board->has_counted && board->adapter.tracing) {
        struct trace_event *end = actor_add_notes(actor, sizeof *end);
        *end = (struct trace_event){actor_rerun_stamp(actor), .kind = TRACE_COUNT,
                                    .cpu = board->adapter.cpu};
    }
}

static void rewound(void *context, uint64_t time)
{
    struct sh2_board *board = context;
    board->has_counted = false;
    if (board->adapter.actor.is_free)
        watch_revert(&board->watch, time);
    else
        watch_rewind(&board->watch, time);
}

static void resume(void *context)
{
    struct sh2_board *board = context;
    fault_cursor_review(&board->state->adapter.faults);
}

static uint64_t preview(void *context, unsigned channel, const struct bus_event *events,
                        size_t count)
{
    struct sh2_board *board = context;
    return watch_preview(&board->watch, channel, events, count);
}

_Noreturn void sh2_process_main(enum cpu cpu)
{
    /* On the heap it is near enough to the segment for generated code to reach both cheaply. */
    struct sh2_board *board = alloc_zeroed(1, sizeof *board);
    struct bus bus;
    process_join(&bus, cpu);
    struct adapter_segment *segment = bus_system(&bus);
    const struct bus_plan *plan = &bus.segment->plan;
    board->state = &segment->sh2[cpu - CPU_MSH2];
    board->watch.is_selective = plan->note_bytes && plan->schedule != BUS_LOCKSTEP;
    board->watch.may_linger = plan->schedule == BUS_EXACT;
    adapter_init(&board->adapter, &bus, &board->state->adapter,
                 (struct actor_model){
                     .context = board,
                     .state = board->state,
                     .state_bytes = sizeof *board->state,
                     .journal = &board->watch.journal,
                     .now = now,
                     .run = run,
                     .apply = apply,
                     .restored = restored,
                     .rewound = rewound,
                     .resume = resume,
                     .hear = hear,
                     .talk_parts = MARS_PARTS_COMM | MARS_PART_FM,
                     .preview = preview,
                     .previewed = board->watch.is_selective
                                      ? 1u << BUS_CONTROL | 1u << (BUS_MEMORY + ADAPTER_SDRAM)
                                      : 0,
                 });

    board->adapter.core = sh2_board_core;
    struct sh2_bus chip_bus = sh2_board_bus(board);
    board->cpu = sh2_new(&board->state->chip, &chip_bus,
                         (struct sh2_options){
                             .trace = board->adapter.tracing ? &board->adapter.trace : NULL,
                             .recompile = !segment->interpret,
                             .skip_loops = !segment->run_loops,
                         });
    board->watch.cpu = board->cpu;
    board->watch.now = &board->state->chip.now;
    sh2_reset(board->cpu);
    sh2_board_tap(board, &chip_bus);
    actor_main(&board->adapter.actor);
}
