#include "cosim/stress/failures.h"

#include "cosim/base/text.h"
#include "cosim/record/recording.h"
#include "cosim/report/strike.h"
#include "cosim/stress/shape.h"
#include "cosim/stress/turns.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WORDS_BYTES = PLAN_MAX_FAULTS * STRIKE_TEXT_BYTES };

static void tell_fault(const struct report *report, const struct fault *fault, char *words)
{
    const struct fault_strike *strike = trial_strike(report, fault);
    char text[STRIKE_TEXT_BYTES] = "";
    if (strike)
        strike_describe(report, strike, text);
    else
        strike_describe_fault(report, fault, text);
    text_append(words, WORDS_BYTES, "%s", text);
    if (fault->kind == FAULT_SLOW_BUS)
        text_append(words, WORDS_BYTES, " and for the next %u cycles", fault->span);
    text_append(words, WORDS_BYTES, " in frame %" PRIu64,
                report_frame_at(report, strike ? strike->time : fault->time));
}

static char *tell(const struct failure *failure)
{
    static const char *const verbs[] = {[SYMPTOM_WARNING] = "gives a new warning",
                                        [SYMPTOM_DEADLINE] = "misses a deadline",
                                        [SYMPTOM_FAILURE] = "fails"};
    char words[WORDS_BYTES] = "";
    for (size_t i = 0; i < failure->plan.count; i++) {
        text_append(words, sizeof words, i ? ", and " : "if ");
        tell_fault(&failure->report, &failure->plan.faults[i], words);
    }
    return text_format("%s %s%s", verbs[failure->symptom.grade],
                       words[0] ? words : "with no injected fault",
                       failure->report.turns ? ", in an order that the host gave" : "");
}

static uint64_t length_of(struct fault_plan plan)
{
    uint64_t cycles = 0;
    for (size_t i = 0; i < plan.count; i++) {
        const uint32_t *length = shape_length(&plan.faults[i]);
        cycles += length ? *length : 0;
    }
    return cycles;
}

static bool is_simpler(const struct failure *a, const struct failure *b)
{
    if (a->symptom.grade != b->symptom.grade)
        return a->symptom.grade > b->symptom.grade;
    if (a->plan.count != b->plan.count)
        return a->plan.count < b->plan.count;
    return length_of(a->plan) < length_of(b->plan);
}

/* One hold, at one instruction, may have several effects by its length. */
static bool have_one_cause(const struct failure *a, const struct failure *b)
{
    const struct fault *x = a->plan.faults, *y = b->plan.faults;
    return a->symptom.cause == b->symptom.cause ||
           (a->plan.count == 1 && b->plan.count == 1 && x->pc && x->pc == y->pc &&
            x->cpu == y->cpu && x->kind == y->kind);
}

static void add_sighting(struct failures *failures, const struct sighting *sighting)
{
    bool is_shrunk = sighting->shrunk.grade != SYMPTOM_NONE;
    struct failure failure = {.symptom = is_shrunk ? sighting->shrunk : sighting->first,
                              .plan = sighting->plan,
                              .run = sighting->run,
                              .first_run = sighting->run,
                              .count = sighting->count,
                              .is_shrunk = is_shrunk};
    for (size_t i = 0; i < failures->count; i++) {
        struct failure *known = &failures->items[i];
        if (!have_one_cause(known, &failure))
            continue;
        if (known->symptom.grade == failure.symptom.grade) {
            failure.count = known->count += failure.count;
            failure.first_run = known->first_run;
        }
        if (is_simpler(&failure, known))
            *known = failure;
        return;
    }
    failures->items[failures->count++] = failure;
}

static bool repeat(struct failure *failure, struct campaign *campaign, struct symptom *again,
                   struct error *err)
{
    struct bench *bench = &campaign->bench;
    struct blob turns = {0};
    bool ok = !campaign_is_free(campaign) || failure->run == 0 ||
              run_turns_read(campaign->stem, failure->run, &turns, err);
    bench->options.turns = failure->run == 0 ? campaign->plain.report.turns : (char *)turns.data;
    ok = ok && bench_run(bench, &failure->plan, &failure->report, again, err);
    free(turns.data);
    return ok;
}

static bool record(struct failure *failure, struct campaign *campaign, struct error *err)
{
    const struct scenario *scenario = campaign->plain.scenario;
    struct symptom again;
    if (!repeat(failure, campaign, &again, err))
        return false;
    if (failure->run > 0) {
        if (again.key != failure->symptom.key || again.grade != failure->symptom.grade)
            return error_set(err, "run %u did not repeat with the same faults", failure->run);
        failure->symptom = again;
    }
    failure->words = tell(failure);
    failure->recording = text_format("%s-run%u.rec", campaign->stem, failure->run);
    return output_check(failure->recording, &scenario->inputs, err) &&
           recording_write(failure->recording, scenario, &failure->report, err);
}

bool failures_gather(struct failures *failures, struct campaign *campaign, struct error *err)
{
    if (!report_passed(&campaign->plain.report))
        failures->items[failures->count++] =
            (struct failure){.symptom.grade = SYMPTOM_FAILURE, .count = 1, .is_shrunk = true};
    for (size_t i = 0; i < campaign->ledger->sighting_count; i++)
        add_sighting(failures, &campaign->ledger->sightings[i]);

    struct bench *bench = &campaign->bench;
    uint32_t from_frame = bench->from_frame;
    bench->options.trace = NULL;
    bench->options.waypoints = true;
    /* Turns are given from power-on. */
    bench->from_frame = campaign_is_free(campaign) ? 0 : from_frame;
    bool ok = true;
    for (size_t i = 0; ok && i < failures->count; i++)
        ok = record(&failures->items[i], campaign, err);
    bench_stop(bench);
    bench->from_frame = from_frame;

    const struct ledger *ledger = campaign->ledger;
    if (ok && campaign_is_free(campaign) && campaign_is_finished(campaign))
        for (size_t i = 0; i < ledger->sighting_count; i++)
            run_turns_remove(campaign->stem, ledger->sightings[i].run);
    return ok;
}

void failures_free(struct failures *failures)
{
    for (size_t i = 0; i < failures->count; i++) {
        report_free(&failures->items[i].report);
        free(failures->items[i].words);
        free(failures->items[i].recording);
    }
}

size_t failures_failing(const struct failures *failures)
{
    size_t count = 0;
    for (size_t i = 0; i < failures->count; i++)
        count += failure_fails(&failures->items[i]);
    return count;
}
