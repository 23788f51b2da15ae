/* cosim run FILE... */
#include "cosim/base/text.h"
#include "cosim/cli/command.h"
#include "cosim/cli/gdb.h"
#include "cosim/cli/page.h"
#include "cosim/cli/plan.h"
#include "cosim/cli/terminal.h"
#include "cosim/record/recording.h"
#include "cosim/report/baseline.h"
#include "cosim/report/document.h"
#include "cosim/report/junit.h"
#include "cosim/report/print.h"

struct batch {
    const struct options *options;
    struct plan plan;
    struct baseline baseline;
    struct junit junit;
    struct page page; /* of several runs */
    struct debugger debugger;
    cJSON *documents;
    struct paths failed; /* the files in which the guest failed */
};

static void add_row(struct batch *batch, const struct report *report)
{
    char findings[FINDING_MESSAGE_BYTES] = "";
    for (enum finding_kind kind = 0; finding_kind_names[kind]; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < report->entry_count; i++) {
            const struct report_entry *entry = &report->entries[i];
            count += entry->finding.type->kind == kind && entry->standing == STANDING_ACTIVE &&
                     (entry->finding.severity > SEVERITY_NOTE || report_entry_fails(report, entry));
        }
        if (count)
            text_append(findings, sizeof findings, "%s%zu %s", *findings ? ", " : "", count,
                        finding_kind_names[kind]);
    }
    sweep_option_add(&batch->plan.sweep, report, report_passed(report), findings);
}

static bool is_single(const struct batch *batch)
{
    return batch->plan.run_count == 1 && !batch->options->sweeps.count;
}

static bool take_report(struct batch *batch, struct report *report, const char *name,
                        struct error *err)
{
    const struct options *options = batch->options;
    if (options->write_baseline)
        baseline_add(&batch->baseline, report);
    baseline_apply(&batch->baseline, report);
    const struct scenario *scenario = &batch->plan.scenario;
    if (gdb_allows_output(&batch->debugger, options->report, report) &&
        !(is_single(batch) ? page_option_write(options, scenario, report, err)
                           : page_option_add(&batch->page, options, name, scenario, report, err)))
        return false;

    if (!report_passed(report))
        paths_add_copy(&batch->failed, name);
    if (options->sweeps.count)
        add_row(batch, report);
    if (options->junit)
        junit_add_report(&batch->junit, name, report);
    if (options->json) {
        cJSON_AddItemToArray(batch->documents, document_report(report));
    } else if (!options->sweeps.count || options->verbose) {
        print_report(stdout, report, (struct print_style){terminal_has_colour(), options->verbose});
        fputs(batch->plan.run_count > 1 ? "\n" : "", stdout);
        fflush(stdout);
    }
    return true;
}

static bool write_recording(const struct batch *batch, const struct scenario *scenario,
                            struct report *report, struct error *err)
{
    const char *path = batch->options->record;
    if (!gdb_allows_output(&batch->debugger, path, report))
        return true;
    struct scenario as_run = *scenario; /* it owns nothing */
    if (batch->debugger.has_cut_run)
        as_run.frames = (uint32_t)report->frames;
    if (!recording_write(path, &as_run, report, err))
        return false;
    paths_add_copy(&report->written, path);
    return true;
}

static bool run_one(struct batch *batch, size_t index, struct error *err)
{
    const struct scenario *scenario = plan_scenario(&batch->plan, index, err);
    const char *record = batch->options->record;
    struct report report = {0};
    bool ok = scenario != NULL;
    if (ok) {
        struct run_options run_options = {.tuning = batch->options->tuning, .waypoints = record};
        struct terminal terminal;
        terminal_begin(&terminal, scenario->frames, &run_options);
        ok = gdb_begin(&batch->debugger, batch->options, &run_options, err) &&
             run_scenario(scenario, &run_options, &report, err);
        gdb_end(&batch->debugger);
        terminal_end(&terminal);
    }
    ok = ok && (!record || write_recording(batch, scenario, &report, err));
    ok = ok && take_report(batch, &report, batch->plan.names.items[index], err);
    if (!ok)
        junit_add_error(&batch->junit, batch->plan.names.items[index], err->message);
    report_free(&report);
    return ok;
}

static void print_document(const struct batch *batch)
{
    cJSON *all = cJSON_CreateObject();
    document_add_verdict(all, batch->failed.count == 0);
    if (batch->options->sweeps.count)
        cJSON_AddItemToObject(all, "sweep", sweep_document(&batch->plan.sweep));
    cJSON_AddItemReferenceToObject(all, "runs", batch->documents);
    document_write(stdout, is_single(batch) ? batch->documents->child : all);
    cJSON_Delete(all);
}

static void print_totals(const struct batch *batch)
{
    const struct options *options = batch->options;
    if (options->write_baseline)
        text_print(stdout, "The baseline %s now has %zu finding%s.\n", options->write_baseline,
                   batch->baseline.count, text_plural(batch->baseline.count));
    if (options->sweeps.count)
        sweep_print(stdout, &batch->plan.sweep);
    if (batch->plan.run_count == 1)
        return;
    for (size_t i = 0; !options->sweeps.count && i < batch->failed.count; i++)
        text_print(stdout, "failed: %s\n", batch->failed.items[i]);
    printf("%zu passed, %zu failed\n", batch->plan.run_count - batch->failed.count,
           batch->failed.count);
}

static enum status run_all(struct batch *batch, struct error *err)
{
    const struct options *options = batch->options;
    bool ok = true;
    page_init(&batch->page, options->words[0], batch->plan.run_count);
    for (size_t i = 0; ok && i < batch->plan.run_count; i++)
        ok = run_one(batch, i, err);
    if (options->sweeps.count && options->report)
        page_add_sweep(&batch->page, sweep_document(&batch->plan.sweep));
    if (ok && options->report && !is_single(batch))
        ok = page_write(&batch->page, batch->failed.count == 0, options->report, err);
    page_free(&batch->page);

    if (batch->debugger.lacks_port)
        return STATUS_BAD_INPUT;

    /* CI should see a failure of the simulator too; a baseline of some runs would mislead. */
    struct error later;
    if (options->junit)
        ok &= junit_write(&batch->junit, options->junit, ok ? err : &later);
    if (!ok || (options->write_baseline &&
                !baseline_write(&batch->baseline, options->write_baseline, err)))
        return STATUS_SIMULATOR_FAILED;

    (options->json ? print_document : print_totals)(batch);
    return batch->failed.count == 0 ? STATUS_PASSED : STATUS_GUEST_FAILED;
}

static bool check_usage(const struct options *options, struct error *err)
{
    if (options->operand_count == 0)
        return error_set(err, "name a ROM or a scenario, as in `cosim run game.32x`");
    if (options->gdb_port && (options->operand_count > 1 || options->sweeps.count))
        return error_set(err, "--gdb takes one run, so name one file and sweep nothing");
    if (options->baseline && options->write_baseline)
        return error_set(err, "--baseline and --write-baseline do not go together");
    return true;
}

enum status command_run(const struct options *options, struct error *err)
{
    struct batch batch = {.options = options, .documents = cJSON_CreateArray()};
    junit_open(&batch.junit);

    bool ready = check_usage(options, err) &&
                 (!options->baseline || baseline_read(&batch.baseline, options->baseline, err)) &&
                 plan_make(&batch.plan, options, err) &&
                 gdb_suits(options, &batch.plan.scenario, err) &&
                 page_option_check(options, &batch.plan.scenario, err);
    enum status status = ready ? run_all(&batch, err) : STATUS_BAD_INPUT;

    plan_free(&batch.plan);
    baseline_free(&batch.baseline);
    junit_close(&batch.junit);
    cJSON_Delete(batch.documents);
    paths_free(&batch.failed);
    return status;
}
