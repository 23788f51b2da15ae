/* Runs one scenario on a machine of its own: plays the input, judges the expectations, writes the
 * outputs and gathers the findings. The machine stops only at frames where one of these is due. */
#ifndef COSIM_RUN_RUN_H
#define COSIM_RUN_RUN_H

#include "cosim/scenario/scenario.h"

struct run;

/* A debugger, which takes a run that has begun to its end in place of run_finish(). */
struct run_driver {
    const struct tap_servers *servers;
    void *context;
    bool (*finish)(void *context, struct run *run, struct error *err);
};

/* All zeroes is the default. */
struct run_options {
    struct machine_tuning tuning;
    const char *turns;               /* as in struct machine_config */
    const struct run_driver *driver; /* or NULL */
    bool waypoints;                  /* hash the state along the way, for a recording */
    /* Or NULL. It serves one run from power-on, and is finished by the run's end. */
    struct profiler *profiler;
    bool skips_measures;  /* as a runner does */
    bool draws_each_stop; /* so that the picture can be looked at after run_until() */
    bool keeps_sound;     /* for wav_take() */
    /* As in struct machine_observer. */
    void *context;
    void (*trace)(void *context, const struct trace_event *events, size_t count);
    void (*progress)(void *context, uint64_t frames);
    void (*paused)(void *context, const char *process, int pid, bool paused);
};

/* False if the simulator or the host failed; how the guest did is in the report. The report points
 * into the scenario, and needs report_free() whatever the result. */
bool run_scenario(const struct scenario *scenario, const struct run_options *options,
                  struct report *report, struct error *err);

/* Many runs of one scenario from one snapshot, on processes that are reused. They write none of the
 * scenario's outputs. */
struct runner;

/* Runs the first `frame` frames, which are fewer than the scenario's. With 0, each run starts new
 * processes. The scenario and the options must outlive the runner. NULL if the simulator failed. */
struct runner *runner_start(const struct scenario *scenario, const struct run_options *options,
                            uint32_t frame, struct error *err);

/* As run_scenario(), with these faults beside the scenario's own. They are in any order, and none
 * is earlier than the snapshot. The report is the one that a run from power-on would give, but for
 * the hash of the picture, which is 0. */
bool runner_run(struct runner *runner, const struct fault *faults, size_t count,
                struct report *report, struct error *err);

void runner_stop(struct runner *runner);

#endif
