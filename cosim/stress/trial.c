#include "cosim/stress/trial.h"

#include "cosim/stress/shape.h"
#include "cosim/stress/turns.h"

#include <string.h>

bool bench_run(struct bench *bench, const struct fault_plan *plan, struct report *report,
               struct symptom *symptom, struct error *err)
{
    *report = (struct report){0};
    if (!bench->runner)
        bench->runner =
            runner_start(bench->plain->scenario, &bench->options, bench->from_frame, err);
    if (!bench->runner || !runner_run(bench->runner, plan->faults, plan->count, report, err))
        return false;
    bool has_hardware_fault = false;
    for (size_t i = 0; i < plan->count; i++)
        has_hardware_fault |= fault_is(&plan->faults[i], STRESS_HARDWARE_KINDS);
    *symptom = symptom_find(bench->plain, report, has_hardware_fault);
    return true;
}

void bench_stop(struct bench *bench)
{
    if (bench->runner)
        runner_stop(bench->runner);
    bench->runner = NULL;
}

const struct fault_strike *trial_strike(const struct report *report, const struct fault *fault)
{
    for (size_t i = 0; i < report->strike_count; i++)
        if (memcmp(&report->faults[report->strikes[i].index], fault, sizeof *fault) == 0)
            return &report->strikes[i];
    return NULL;
}

static void begin_survey(struct bench *bench, uint64_t seed)
{
    survey_begin(bench->survey, scenario_frame_start(bench->plain->scenario, bench->from_frame),
                 seed);
}

static bool explore(struct bench *bench, const struct trial *trial, struct trial_result *result,
                    struct error *err)
{
    struct report report;
    begin_survey(bench, trial->seed);
    bool ok = bench_run(bench, &trial->plan, &report, &result->symptom, err);
    if (ok) {
        for (size_t i = 0; i < trial->plan.count; i++)
            result->struck |= (uint32_t)(trial_strike(&report, &trial->plan.faults[i]) != NULL)
                              << i;
        result->state_hash = report.state_hash;
    }
    if (ok && report.turns && result->symptom.grade)
        ok = run_turns_write(bench->stem, (uint32_t)trial->run, report.turns, err);
    /* What a program does once it has failed is not worth aiming at. */
    if (ok && result->symptom.grade != SYMPTOM_FAILURE) {
        const struct targets *seen = survey_finish(bench->survey, &report);
        result->target_count = seen->count;
        memcpy(result->targets, seen->items, seen->count * sizeof *seen->items);
    }
    report_free(&report);
    return ok;
}

struct shrinker {
    struct bench *bench;
    struct trial_result *best;
    struct error *err;
    bool ok;
};

/* Keeps the plan if it shows the same. */
static bool attempt(struct shrinker *shrinker, const struct fault_plan *plan)
{
    struct trial_result *best = shrinker->best;
    struct report report = {0};
    struct symptom symptom;
    begin_survey(shrinker->bench, 0);
    shrinker->ok =
        shrinker->ok && bench_run(shrinker->bench, plan, &report, &symptom, shrinker->err);
    report_free(&report);
    best->runs++;
    if (!shrinker->ok || symptom.key != best->symptom.key || symptom.grade != best->symptom.grade)
        return false;
    best->plan = *plan;
    best->symptom = symptom;
    return true;
}

/* From the last, since the first is the one that was aimed, until no one fault can go. */
static void drop_faults(struct shrinker *shrinker)
{
    const struct fault_plan *best = &shrinker->best->plan;
    for (size_t kept = 0, i = 0; best->count > 1 && kept < best->count;) {
        i = (i ? i : best->count) - 1;
        struct fault_plan plan = *best;
        plan.count--;
        memmove(&plan.faults[i], &plan.faults[i + 1], (plan.count - i) * sizeof *plan.faults);
        kept = attempt(shrinker, &plan) ? 0 : kept + 1;
    }
}

/* Ends at a length that fails, and one cycle less of which does not. */
static void shorten(struct shrinker *shrinker, size_t index)
{
    struct fault_plan plan = shrinker->best->plan;
    uint32_t *length = shape_length(&plan.faults[index]);
    for (uint32_t passes = 0, fails = length ? *length : 0; fails - passes > 1;) {
        *length = passes + (fails - passes) / 2;
        if (attempt(shrinker, &plan))
            fails = *length;
        else
            passes = *length;
    }
}

static bool shrink(struct bench *bench, struct trial_result *result, struct error *err)
{
    struct shrinker shrinker = {bench, result, err, true};
    drop_faults(&shrinker);
    if (result->symptom.grade != SYMPTOM_FAILURE)
        return shrinker.ok;
    for (size_t i = 0; i < result->plan.count; i++)
        shorten(&shrinker, i);
    drop_faults(&shrinker);
    return shrinker.ok;
}

bool trial_perform(struct bench *bench, const struct trial *trial, struct trial_result *result,
                   struct error *err)
{
    memset(result, 0, TRIAL_RESULT_HEAD_BYTES);
    result->plan = trial->plan;
    result->symptom = trial->wanted;
    return trial->wanted.grade ? shrink(bench, result, err) : explore(bench, trial, result, err);
}
