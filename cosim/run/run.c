#include "cosim/output/picture.h"
#include "cosim/run/blame.h"
#include "cosim/run/breaches.h"
#include "cosim/run/capture.h"
#include "cosim/run/measure.h"
#include "cosim/run/profiling.h"
#include "cosim/run/state.h"
#include "shm/alloc.h"

#include <uv.h>

static void on_lanes(void *context, const struct lanes *lanes)
{
    const struct run *run = context;
    struct report *report = run->now.report;
    if (run->checker)
        checker_feed(run->checker, lanes);
    if (run->now.profiler)
        profiler_feed(run->now.profiler, lanes);
    struct lanes rest = *lanes;
    for (const struct trace_event *event;
         report->fault_count && (event = lanes_find(&rest, TRACE_FAULT));)
        report_add_strike(report, (struct fault_strike){stamp_time(event->time), event->value,
                                                        event->pc, event->address});
}

static void on_trace(void *context, const struct trace_event *events, size_t count)
{
    const struct run *run = context;
    run->options->trace(run->options->context, events, count);
}

static void on_sound(void *context, uint64_t time, int16_t left, int16_t right)
{
    struct run *run = context;
    wav_set_level(&run->sound, time, left, right);
}

static void on_progress(void *context, uint64_t frames)
{
    const struct run *run = context;
    run->options->progress(run->options->context, frames);
}

static void on_paused(void *context, const char *process, int pid, bool paused)
{
    const struct run *run = context;
    run->options->paused(run->options->context, process, pid, paused);
}

static bool probe_peek(void *machine, enum cpu cpu, uint32_t address, unsigned size,
                       uint32_t *value)
{
    return machine_peek(machine, cpu, address, size, value);
}

static uint32_t probe_register(void *machine, enum cpu cpu, int number)
{
    return machine_register(machine, cpu, number);
}

struct check_probe run_probe(const struct run *run)
{
    return (struct check_probe){run->now.machine, probe_peek, probe_register};
}

static bool start_machine(struct run *run, struct error *err)
{
    const struct scenario *scenario = run->now.scenario;
    bool traces = run->checker || run->now.profiler || scenario->fault_count || !run->has_outputs;
    bool listens = run->options->keeps_sound ||
                   (run->has_outputs && capture_is_due(scenario, OUTPUT_SOUND, scenario->frames));
    struct machine_config config = {
        .system = scenario->system,
        .rom = scenario->rom.data,
        .rom_bytes = scenario->rom.bytes,
        .pal = scenario->pal,
        .pads = {scenario->pads[0], scenario->pads[1]},
        .wiring = scenario->wiring,
        .schedule = scenario->schedule,
        .turns = run->options->turns,
        .tuning = run->options->tuning,
        .servers = run->options->driver ? run->options->driver->servers : NULL,
        .observer =
            {
                .context = run,
                .lanes = traces ? on_lanes : NULL,
                .trace = run->options->trace ? on_trace : NULL,
                .sound = listens ? on_sound : NULL,
                .progress = run->options->progress ? on_progress : NULL,
                .paused = run->options->paused ? on_paused : NULL,
            },
    };
    if (run->now.profiler)
        memcpy(config.profiling, profiler_orders(run->now.profiler), sizeof config.profiling);
    run->now.machine = machine_start(&config, err);
    return run->now.machine != NULL;
}

static uint32_t pass_waypoint(struct run *run)
{
    const struct moment *now = &run->now;
    struct report *report = now->report;
    uint32_t interval = report_waypoint_frames(now->scenario->frames);
    assert(interval > 0);
    if (now->frame && now->frame % interval == 0)
        report->waypoints[report->waypoint_count++] = machine_hash(now->machine);
    return now->frame - now->frame % interval + interval;
}

void run_shorten(struct run *run, uint32_t frames)
{
    run->shortened = *run->whole;
    run->shortened.cut_short |= frames < run->whole->frames;
    run->shortened.frames = frames;
    run->now.scenario = &run->shortened;
}

/* An exit makes this frame the last. */
static void listen_to_guest(struct run *run)
{
    struct moment *now = &run->now;
    debug_port_listen(&run->debug_port, now);
    if (now->report->exit.happened || now->frame == run->whole->frames)
        debug_port_finish(&run->debug_port, now);
    if (now->report->exit.happened)
        run_shorten(run, now->frame);
}

/* Does what is due at this frame. */
static bool attend(struct run *run, struct error *err)
{
    const struct moment *now = &run->now;
    uint64_t next = FRAME_END;
    if (now->scenario->wiring.has_debug_port) {
        listen_to_guest(run);
        next = now->frame + 1;
    }
    if (now->profiler && now->frame == now->scenario->frames)
        profiler_finish(now->profiler, now->frame);
    next = time_min(next, measure_frame(now));
    next = time_min(next, judge_frame(&run->judge, now));
    if (run->has_outputs) {
        if (!capture_write(now, &run->sound, err))
            return false;
        next = time_min(next, capture_next_frame(now->scenario, now->frame));
    }
    if (run->options->waypoints)
        next = time_min(next, pass_waypoint(run));
    if (now->frame < now->scenario->frames)
        next = time_min(next, player_play(&run->player, now));
    run->next_frame = (uint32_t)next;
    return true;
}

bool run_draws(const struct run *run, uint32_t frame)
{
    const struct scenario *scenario = run->now.scenario;
    bool may_end = frame == scenario->frames || scenario->wiring.has_debug_port;
    bool is_shown = may_end || capture_is_due(scenario, OUTPUT_SCREENSHOT, frame);
    return run->options->draws_each_stop || (is_shown && run->has_outputs) ||
           judge_needs_picture(&run->judge, scenario, may_end ? scenario->frames : frame);
}

bool run_until(struct run *run, uint32_t frame, struct error *err)
{
    struct moment *now = &run->now;
    while (now->frame < frame && !now->report->exit.happened) {
        now->frame = (uint32_t)time_min(frame, run->next_frame);
        if (!machine_run(now->machine, now->frame, run_draws(run, now->frame), err) ||
            !attend(run, err))
            return false;
    }
    return true;
}

static void gather_checks(struct run *run)
{
    const struct moment *now = &run->now;
    struct report *report = now->report;
    struct check_probe probe = run_probe(run);
    checker_finish(run->checker, frame_start_time(now->frame, report->pal), &probe);

    const struct findings *findings = checker_findings(run->checker);
    for (size_t i = 0; i < findings->count; i++)
        if (report_can_find(report, findings->items[i].type))
            report_add(report, &findings->items[i]);
    report->dropped += findings->dropped;
    if (report->schedule == MACHINE_FREE)
        return;

    const struct handshake *handshakes = checker_handshakes(run->checker, &report->handshake_count);
    report->handshakes = alloc_zeroed(report->handshake_count, sizeof *handshakes);
    for (size_t i = 0; i < report->handshake_count; i++)
        report->handshakes[i] = handshakes[i];
}

static void gather(struct run *run)
{
    const struct moment *now = &run->now;
    struct report *report = now->report;
    report->frames = now->frame;
    report->state_hash = machine_hash(now->machine);
    report->picture_hash = run->has_outputs ? picture_hash(machine_picture(now->machine)) : 0;
    report->stats = machine_stats(now->machine);
    if (report->schedule == MACHINE_FREE)
        report->turns = text_format("%s", machine_turns(now->machine));
    if (run->checker)
        gather_checks(run);
    else if (report->system && report->checks)
        breaches_gather(now);

    /* After the hash: input given now is for a frame that will not run. A wait may yet end. */
    player_play(&run->player, now);
    player_finish(&run->player, now);

    /* Patterns may name ids, and judging them may add findings. */
    report_assign_ids(report);
    judge_finish(&run->judge, now);
    blame_races(now->scenario, report);
    report_assign_ids(report);
}

static struct profiler *choose_profiler(const struct run *run)
{
    const struct scenario *scenario = run->now.scenario;
    if (run->options->profiler || !run->measures || !profiling_is_needed(scenario))
        return run->options->profiler;
    struct profile_config config = profiling_config(scenario);
    return profiler_new(&config);
}

bool run_begin(struct run *run, struct error *err)
{
    if (run->now.scenario == &run->shortened)
        run->now.scenario = run->whole;
    const struct scenario *scenario = run->now.scenario;
    *run->now.report = (struct report){.name = scenario->path,
                                       .symbols = scenario->symbols,
                                       .system = scenario->system,
                                       .pal = scenario->pal,
                                       .checks = scenario->checks,
                                       .schedule = scenario->schedule,
                                       .what_if = scenario->what_if,
                                       .fail_on = scenario->fail_on};
    figures_add_all(&run->now.report->parameters, &scenario->parameters);
    run->now.frame = 0;
    run->now.profiler = choose_profiler(run);
    run->now.report->lacks_measures = !run->now.profiler && profiling_is_needed(scenario);
    run->sound = (struct wav){.pal = scenario->pal};
    run->debug_port = (struct debug_port){0};
    run->whole = scenario;
    if (scenario->checks && !scenario->system) {
        run->checker = checker_new(scenario->rom.data, scenario->rom.bytes, scenario->pal);
        checker_set_wiring(run->checker, scenario->wiring);
    }
    player_init(&run->player, scenario);
    judge_init(&run->judge, scenario);
    return (run->now.machine || start_machine(run, err)) && attend(run, err);
}

bool run_set_faults(struct run *run, const struct fault *faults, size_t count, struct error *err)
{
    const struct scenario *scenario = run->now.scenario;
    struct report *report = run->now.report;
    size_t own = scenario->fault_count;
    if (own + count > FAULT_LIST_LIMIT)
        return error_set(err, "more than the limit of %d faults in a run", FAULT_LIST_LIMIT);
    report->fault_count = own + count;
    free(report->faults);
    report->faults = alloc_zeroed(report->fault_count, sizeof *faults);
    for (size_t i = 0; i < report->fault_count; i++)
        report->faults[i] = i < own ? scenario->faults[i] : faults[i - own];
    faults_sort(report->faults, report->fault_count);
    machine_set_faults(run->now.machine, report->faults, report->fault_count);
    return true;
}

bool run_finish(struct run *run, struct error *err)
{
    if (!run_until(run, run->now.scenario->frames, err))
        return false;
    gather(run);
    return true;
}

void run_end(struct run *run)
{
    if (run->now.machine)
        machine_stop(run->now.machine);
    if (run->checker)
        checker_free(run->checker);
    if (!run->options->profiler)
        profiler_free(run->now.profiler);
    player_free(&run->player);
    judge_free(&run->judge);
    wav_free(&run->sound);
    *run = (struct run){run->options, run->has_outputs, run->measures,
                        .now = {.scenario = run->whole ? run->whole : run->now.scenario,
                                .report = run->now.report}};
}

bool run_scenario(const struct scenario *scenario, const struct run_options *options,
                  struct report *report, struct error *err)
{
    uint64_t start_ns = uv_hrtime();
    const struct run_driver *driver = options->driver;
    struct run run = {options, .has_outputs = true, .measures = !options->skips_measures,
                      .now = {.scenario = scenario, .report = report}};
    bool ok = run_begin(&run, err) && run_set_faults(&run, NULL, 0, err) &&
              (driver ? driver->finish(driver->context, &run, err) : run_finish(&run, err));
    run_end(&run);
    report->seconds = (double)(uv_hrtime() - start_ns) / 1e9;
    return ok;
}
