/* Many runs from one snapshot. */
#include "cosim/run/state.h"
#include "shm/alloc.h"

#include <string.h>
#include <uv.h>

struct runner {
    struct run run;

    /* As they were at the snapshot, which is NULL if there is none. */
    struct machine_snapshot *snapshot;
    uint32_t frame, next_frame;
    struct report report;
    struct player player;
    struct judge judge;
    struct findings findings;
    struct debug_port debug_port;
};

static bool take_snapshot(struct runner *runner, struct error *err)
{
    struct run *run = &runner->run;
    run->now.report = &runner->report;
    if (!run_begin(run, err) || !run_set_faults(run, NULL, 0, err) ||
        !run_until(run, runner->frame, err))
        return false;
    if (runner->report.exit.happened)
        return true;
    runner->debug_port = run->debug_port;
    runner->snapshot = machine_snapshot(run->now.machine);
    runner->next_frame = run->next_frame;
    player_init(&runner->player, run->now.scenario);
    player_copy(&runner->player, &run->player);
    judge_init(&runner->judge, run->now.scenario);
    judge_copy(&runner->judge, &run->judge, run->now.scenario);
    return !run->checker || checker_mark(run->checker, &runner->findings, err);
}

struct runner *runner_start(const struct scenario *scenario, const struct run_options *options,
                            uint32_t frame, struct error *err)
{
    assert(frame < scenario->frames);
    struct runner *runner = alloc_zeroed(1, sizeof *runner);
    runner->run = (struct run){.options = options, .now.scenario = scenario};
    runner->frame = frame;
    if (frame == 0 || take_snapshot(runner, err))
        return runner;
    runner_stop(runner);
    return NULL;
}

static bool go_back(struct runner *runner, struct error *err)
{
    struct run *run = &runner->run;
    if (!runner->snapshot) {
        run_end(run);
        return run_begin(run, err);
    }
    report_copy(run->now.report, &runner->report);
    run->now.scenario = run->whole;
    run->debug_port = runner->debug_port;
    run->now.frame = runner->frame;
    run->next_frame = runner->next_frame;
    player_copy(&run->player, &runner->player);
    judge_copy(&run->judge, &runner->judge, run->now.scenario);
    if (run->checker)
        checker_rewind(run->checker, &runner->findings);
    return machine_restore(run->now.machine, runner->snapshot, err);
}

bool runner_run(struct runner *runner, const struct fault *faults, size_t count,
                struct report *report, struct error *err)
{
    uint64_t start_ns = uv_hrtime();
    struct run *run = &runner->run;
    run->now.report = report;
    bool ok =
        go_back(runner, err) && run_set_faults(run, faults, count, err) && run_finish(run, err);
    report->seconds = (double)(uv_hrtime() - start_ns) / 1e9;
    return ok;
}

void runner_stop(struct runner *runner)
{
    run_end(&runner->run);
    free(runner->snapshot);
    report_free(&runner->report);
    player_free(&runner->player);
    judge_free(&runner->judge);
    findings_free(&runner->findings);
    free(runner);
}
