#include "cosim/stress/summary.h"

#include "cosim/base/text.h"
#include "cosim/report/document.h"
#include "cosim/report/print.h"
#include "cosim/report/strike.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    const char *key, *words;
} rank_names[RANK_COUNT] = {
    [RANK_RACE] = {"races", "races and thin handshakes"},
    [RANK_THIN] = {"close_orders", "orders that one fault can turn"},
    [RANK_SHARED] = {"shared_sites", "other shared accesses and handlers"},
    [RANK_OTHER] = {"other_sites", "other accesses"},
};

struct coverage {
    unsigned seen, struck;
};

static struct coverage coverage_of(const struct campaign *campaign, enum target_rank rank)
{
    const struct aim *aim = &campaign->ledger->aim;
    struct coverage coverage = {0};
    for (size_t i = 0; i < aim->targets.count; i++) {
        const struct target *target = &aim->targets.items[i];
        if (target->rank == rank && aim_applies(campaign->range.search, target)) {
            coverage.seen++;
            coverage.struck += aim->records[i].hits > 0;
        }
    }
    return coverage;
}

static void add_seed(cJSON *object, const struct campaign *campaign)
{
    char *seed = text_format("%" PRIu64, campaign->range.search->seed);
    document_add_text(object, "seed", seed);
    free(seed);
}

static cJSON *document_fault(const struct report *report, const struct fault *fault)
{
    const struct fault_strike *strike = trial_strike(report, fault);
    cJSON *object = cJSON_CreateObject();
    document_add_text(object, "kind", fault_kind_names[fault->kind]);
    document_add_text(object, "cpu", report_actor(report, fault->cpu));
    document_add_text(object, "point", strike_point(report, fault));
    cJSON_AddNumberToObject(object, "amount", fault->amount);
    document_add_count(object, "cycle", strike ? strike->time : fault->time);
    if (strike)
        document_add_address(object, "pc", strike->pc);
    return object;
}

static cJSON *document_failure(const struct campaign *campaign, const struct failure *failure)
{
    cJSON *object = cJSON_CreateObject();
    add_seed(object, campaign);
    cJSON_AddNumberToObject(object, "run", failure->first_run);
    cJSON_AddNumberToObject(object, "count", failure->count);
    document_add_text(object, "message", failure->words);
    cJSON_AddBoolToObject(object, "shrunk", failure->is_shrunk);
    cJSON *faults = cJSON_AddArrayToObject(object, "faults");
    for (size_t i = 0; i < failure->plan.count; i++)
        cJSON_AddItemToArray(faults, document_fault(&failure->report, &failure->plan.faults[i]));
    document_add_text(object, "recording", failure->recording);
    document_add_hash(object, "state_hash", failure->report.state_hash);
    cJSON_AddItemToObject(object, "findings", document_findings(&failure->report, STANDING_ACTIVE));
    return object;
}

static cJSON *document_coverage(const struct campaign *campaign)
{
    const struct ledger *ledger = campaign->ledger;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "from_frame", campaign->bench.from_frame);
    cJSON_AddNumberToObject(object, "frames", campaign->plain.scenario->frames);
    cJSON_AddNumberToObject(object, "max_delay_cycles", campaign->range.search->delay_cycles);
    cJSON_AddNumberToObject(object, "max_load_cycles", campaign->range.load_cycles);
    cJSON_AddNumberToObject(object, "changed_runs", ledger->changed_runs);
    cJSON *strikes = cJSON_AddObjectToObject(object, "strikes");
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        if (campaign->range.search->kinds >> kind & 1)
            document_add_count(strikes, fault_kind_names[kind], ledger->strikes[kind]);
    for (enum target_rank rank = 0; rank < RANK_COUNT; rank++) {
        struct coverage coverage = coverage_of(campaign, rank);
        cJSON *counts = cJSON_AddObjectToObject(object, rank_names[rank].key);
        cJSON_AddNumberToObject(counts, "seen", coverage.seen);
        cJSON_AddNumberToObject(counts, "struck", coverage.struck);
    }
    return object;
}

cJSON *summary_document(const struct campaign *campaign, const struct failures *failures)
{
    const struct ledger *ledger = campaign->ledger;
    cJSON *document = cJSON_CreateObject();
    document_add_verdict(document, !failures_failing(failures));
    document_add_text(document, "file", campaign->plain.scenario->path);
    document_add_set_up(document, &campaign->plain.report);
    add_seed(document, campaign);
    cJSON_AddNumberToObject(document, "runs", ledger->runs);
    cJSON_AddBoolToObject(document, "finished", campaign_is_finished(campaign));
    cJSON *failing = cJSON_AddArrayToObject(document, "failures");
    cJSON *warning = cJSON_AddArrayToObject(document, "warnings");
    for (size_t i = 0; i < failures->count; i++)
        cJSON_AddItemToArray(failure_fails(&failures->items[i]) ? failing : warning,
                             document_failure(campaign, &failures->items[i]));
    cJSON_AddNumberToObject(document, "unlisted_runs", ledger->unlisted_runs);
    cJSON_AddItemToObject(document, "coverage", document_coverage(campaign));

    cJSON *stats = cJSON_AddObjectToObject(document, "stats");
    cJSON_AddNumberToObject(stats, "seconds", campaign_seconds(campaign));
    cJSON_AddNumberToObject(stats, "jobs", campaign->options->jobs);
    cJSON_AddNumberToObject(stats, "shrink_runs", ledger->shrink_runs);
    cJSON_AddNumberToObject(stats, "resumed_at", campaign->resumed_at);
    cJSON_AddNumberToObject(stats, "repeated_tasks", campaign->repeated_tasks);
    return document;
}

static void print_failure(FILE *stream, const struct scenario *scenario,
                          const struct failure *failure)
{
    const struct report *report = &failure->report;
    text_print(stream, "%s: %s: %s\n", report->name, failure_fails(failure) ? "error" : "warning",
               failure->words);
    if (failure->run > 0)
        fprintf(stream, "  seen: in %u run%s, first in run %u%s\n", failure->count,
                text_plural(failure->count), failure->first_run,
                failure->is_shrunk ? "" : "; not shrunk");
    text_print(stream, "  repeat: cosim replay %s\n\n", failure->recording);
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct report_entry *entry = &report->entries[i];
        bool is_telling = failure->run == 0 || !symptom_is_on_findings(scenario, entry);
        if ((failure->run > 0 && i == failure->symptom.entry) ||
            (failure_fails(failure) && report_entry_fails(report, entry) && is_telling)) {
            print_entry(stream, report, entry);
            fputc('\n', stream);
        }
    }
}

static void print_coverage(FILE *stream, const struct campaign *campaign)
{
    const struct ledger *ledger = campaign->ledger;
    const struct stress_search *search = campaign->range.search;
    bool has_points = campaign->range.system != NULL;
    if (!search->kinds) {
        fprintf(stream,
                "Covered frames %u to %u with no faults; %u runs ended otherwise than run 0.\n",
                campaign->bench.from_frame, campaign->plain.scenario->frames, ledger->changed_runs);
        return;
    }
    if (has_points)
        fprintf(stream, "Covered frames %u to %u:\n", campaign->bench.from_frame,
                campaign->plain.scenario->frames);
    else
        fprintf(stream,
                "Covered frames %u to %u, with delays of up to %u cycles each and %u in a run:\n",
                campaign->bench.from_frame, campaign->plain.scenario->frames, search->delay_cycles,
                campaign->range.load_cycles);
    for (enum target_rank rank = 0; rank < RANK_COUNT && !search->is_uniform; rank++) {
        struct coverage coverage = coverage_of(campaign, rank);
        if (coverage.seen)
            fprintf(stream, "  %u of %u %s\n", coverage.struck, coverage.seen,
                    has_points ? "points" : rank_names[rank].words);
    }
    const char *joint = "  faults that struck:";
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        if (search->kinds >> kind & 1) {
            fprintf(stream, "%s %" PRIu64 " %s", joint, ledger->strikes[kind],
                    fault_kind_names[kind]);
            joint = ",";
        }
    }
    fputc('\n', stream);
}

void summary_print(FILE *stream, const struct campaign *campaign, const struct failures *failures)
{
    const struct ledger *ledger = campaign->ledger;
    for (size_t i = 0; i < failures->count; i++)
        print_failure(stream, campaign->plain.scenario, &failures->items[i]);
    if (ledger->unlisted_runs)
        fprintf(stream, "%u more runs gave failures or warnings that are past the limit.\n",
                ledger->unlisted_runs);
    print_coverage(stream, campaign);
    if (campaign->resumed_at)
        fprintf(stream, "Resumed at run %u.\n", campaign->resumed_at);
    if (!campaign_is_finished(campaign))
        text_print(stream, "Stopped early; the same command goes on from %s.\n",
                   campaign->ledger_path);

    size_t failing = failures_failing(failures), warnings = failures->count - failing;
    text_print(stream,
               "%s %s: %u run%s of seed %" PRIu64 ", %zu failure%s, %zu warning%s, %.1f s\n",
               failing ? "FAIL" : "PASS", campaign->plain.scenario->path, ledger->runs,
               text_plural(ledger->runs), campaign->range.search->seed, failing,
               text_plural(failing), warnings, text_plural(warnings), campaign_seconds(campaign));
    print_set_up(stream, &campaign->plain.report);
}
