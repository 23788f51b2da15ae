#include "cosim/record/retarget.h"

#include "cosim/run/run.h"
#include "shm/alloc.h"

enum {
    REACH_CYCLES = 16384, /* either side of the recorded time */
    MAX_TRIALS = 32,
    UNTRIED_LEAD_CYCLES = 64,
};

/* The others wait for a write or an interrupt, which finds them wherever the code has moved. */
static bool goes_by_strike(const struct recorded_fault *recorded)
{
    return recorded->struck_symbol && !recorded->point && !recorded->fault.repeats &&
           !fault_is(&recorded->fault, FAULT_PATIENT_KINDS);
}

static const char *code_symbol(const struct recorded_fault *recorded)
{
    return goes_by_strike(recorded) ? recorded->struck_symbol : recorded->pc_symbol;
}

bool retarget_places(const struct recording *recording, struct scenario *scenario,
                     struct error *err)
{
    for (size_t i = 0; i < recording->fault_count; i++) {
        struct fault *fault = &scenario->faults[i];
        const struct symbols *symbols = scenario->symbols[fault->cpu];
        const char *code = code_symbol(&recording->faults[i]);
        const char *data = recording->faults[i].where_symbol;
        struct error cause;
        const char *problem = cause.message;
        if ((!code || symbols_evaluate(symbols, code, &fault->pc, &cause)) &&
            (!data || symbols_evaluate(symbols, data, &fault->where, &cause)))
            problem = fault_problem(fault);
        if (problem)
            return error_set(err, "%s: its %s of %s has no place in the rebuilt ROM: %.600s",
                             recording->path, fault_kind_names[fault->kind], cpu_name(fault->cpu),
                             problem);
    }
    return true;
}

/* Runs with the faults before this one, and in its place a stall of no length at every visit. */
static bool find_visit(const struct scenario *scenario, size_t index, uint64_t wanted,
                       struct error *err)
{
    struct fault *fault = &scenario->faults[index];
    struct fault real = *fault;
    *fault = (struct fault){.time = real.time,
                            .pc = real.pc,
                            .span = 2 * REACH_CYCLES,
                            .repeats = UINT32_MAX,
                            .kind = FAULT_STALL,
                            .cpu = real.cpu};
    struct scenario trial = *scenario;
    trial.fault_count = index + 1;
    trial.frames =
        (uint32_t)time_min(trial.frames, frame_at_time(wanted + REACH_CYCLES, trial.pal) + 1);
    trial.checks = false;
    trial.schedule = MACHINE_EXACT;
    trial.expectation_count = 0;

    struct report report;
    bool ok = run_scenario(&trial, &(struct run_options){0}, &report, err);
    uint64_t least = TIME_NEVER;
    for (size_t i = 0; i < report.strike_count; i++) {
        const struct fault_strike *strike = &report.strikes[i];
        const struct fault *struck = &report.faults[strike->index];
        bool is_visit = struck->repeats == UINT32_MAX && !struck->amount && struck->pc == real.pc;
        if (is_visit && time_distance(strike->time, wanted) < least) {
            least = time_distance(strike->time, wanted);
            real.time = strike->time;
        }
    }
    report_free(&report);
    *fault = real;
    return ok;
}

bool retarget_times(const struct recording *recording, struct scenario *scenario, struct error *err)
{
    unsigned trials = 0;
    for (size_t i = 0; i < recording->fault_count; i++) {
        if (!goes_by_strike(&recording->faults[i]))
            continue;
        struct fault *fault = &scenario->faults[i];
        uint64_t wanted = recording->faults[i].struck_time;
        bool is_tried = trials++ < MAX_TRIALS;
        fault->time = wanted - time_min(wanted, is_tried ? REACH_CYCLES : UNTRIED_LEAD_CYCLES);
        /* For the others a span is only how long they wait. */
        if (!fault_is(fault, 1 << FAULT_RETAIN | 1 << FAULT_SLOW_BUS))
            fault->span = 0;
        if (is_tried && !find_visit(scenario, i, wanted, err))
            return false;
    }
    return true;
}
