/* cosim stress FILE */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/cli/command.h"
#include "cosim/cli/page.h"
#include "cosim/cli/plan.h"
#include "cosim/cli/terminal.h"
#include "cosim/input/word.h"
#include "cosim/report/document.h"
#include "cosim/stress/points.h"
#include "cosim/stress/slurm.h"
#include "cosim/stress/summary.h"
#include "shm/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <uv.h>

static volatile sig_atomic_t interrupted; /* the signal */

static void on_signal(int number)
{
    interrupted = number;
}

static void handle_signals(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool read_seed(const char *text, uint64_t *seed, struct error *err)
{
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    return (isdigit((unsigned char)*text) && !*end && !errno) ||
           error_set(err, "--seed: \"%.64s\" is not a whole number below 2^64", text);
}

static bool read_kinds(const char *list, uint32_t *kinds, struct error *err)
{
    static const uint32_t groups[] = {STRESS_TIMING_KINDS, STRESS_HARDWARE_KINDS, 0};
    const char *names[FAULT_KIND_COUNT + COUNT_OF(groups) + 1] = {
        [FAULT_KIND_COUNT] = "timing", "hardware", "none"};
    memcpy(names, fault_kind_names, FAULT_KIND_COUNT * sizeof *names);
    char *copy = text_format("%s", list);
    struct error cause;
    int index = 0;
    for (char *rest = copy; rest && index >= 0;) {
        index = word_choose(strsep(&rest, ","), "kind", names, &cause);
        if (index >= FAULT_KIND_COUNT)
            *kinds |= groups[index - FAULT_KIND_COUNT];
        else if (index >= 0)
            *kinds |= 1U << index;
    }
    free(copy);
    return index >= 0 || error_set(err, "--faults: %s", cause.message);
}

static uint32_t or_default(uint32_t given, uint32_t otherwise)
{
    return given ? given : otherwise;
}

static bool read_options(const struct options *options, struct campaign_options *wanted,
                         struct error *err)
{
    const struct stress_options *given = &options->stress;
    uint32_t cores = (uint32_t)time_min(uv_available_parallelism(), STRESS_MAX_JOBS);
    *wanted = (struct campaign_options){
        .search = {.delay_cycles = or_default(given->delay_cycles, STRESS_DEFAULT_DELAY_CYCLES),
                   .load_percent = or_default(given->load_percent, STRESS_DEFAULT_LOAD_PERCENT),
                   .from_frame = given->from_frame,
                   .is_uniform = given->uniform},
        .runs = or_default(given->runs, given->seconds ? STRESS_MAX_RUNS : STRESS_DEFAULT_RUNS),
        .jobs = or_default(given->jobs, given->slurm ? STRESS_DEFAULT_SLURM_TASKS : cores),
        .seconds = given->seconds,
        .folder = plan_root_folder(options),
        .uses_slurm = given->slurm,
        .words = options->words,
        .tuning = options->tuning,
        .interrupted = &interrupted,
    };
    if (options->operand_count != 1)
        return error_set(err, "name one ROM or scenario, as in `cosim stress game.32x`");
    return read_seed(given->seed ? given->seed : "1", &wanted->search.seed, err) &&
           read_kinds(given->kinds ? given->kinds : "timing", &wanted->search.kinds, err);
}

/* A model's points say how long a delay may be, and it has no boot to wait for. */
static bool fit_to_model(const struct scenario *scenario, const struct stress_options *given,
                         struct stress_search *search, struct error *err)
{
    if (!scenario->system)
        return !given->points || error_set(err, "--points: the 32X has none; it is for a model");
    search->delay_cycles = or_default(given->delay_cycles, MODEL_MAX_DELAY_NS);
    search->load_percent = or_default(given->load_percent, STRESS_MAX_LOAD_PERCENT);
    search->from_frame = or_default(given->from_frame, scenario->frames > 1);
    if (!points_choose(scenario->system, given->points, &search->points, err))
        return false;
    if (!search->kinds)
        return true;
    search->kinds &= points_kinds(scenario->system, search->points);
    return search->kinds ||
           error_set(err, "--faults: none of these points of %s takes any of these kinds",
                     scenario->system->info.name);
}

static bool check_scenario(const struct scenario *scenario, const struct campaign_options *wanted,
                           struct error *err)
{
    return wanted->search.from_frame < scenario->frames ||
           error_set(err, "--from: frame %u is not before the end of the run, frame %u",
                     wanted->search.from_frame, scenario->frames);
}

struct progress {
    struct terminal terminal;
    const struct campaign *campaign;
};

static void show_progress(void *context, const struct ledger *ledger)
{
    struct progress *progress = context;
    const struct campaign_options *wanted = progress->campaign->options;
    double done = (double)ledger->runs / wanted->runs;
    double spent = wanted->seconds ? campaign_seconds(progress->campaign) / wanted->seconds : 0;
    terminal_show_bar(&progress->terminal, done > spent ? done : spent, ledger->runs,
                      ledger->failed_runs);
}

static bool write_page(const struct campaign *campaign, const struct failures *failures,
                       const struct options *options, struct error *err)
{
    const struct scenario *scenario = campaign->plain.scenario;
    struct page page;
    page_init(&page, options->words[0], time_max(failures->count, 1));
    cJSON *summary = summary_document(campaign, failures);
    cJSON_AddItemToObject(page.root, "stress", summary);
    /* Each run brings its own findings. */
    const char *const lists[] = {"failures", "warnings"};
    for (size_t i = 0; i < 2; i++)
        for (cJSON *item = cJSON_GetObjectItem(summary, lists[i])->child; item; item = item->next)
            cJSON_DeleteItemFromObject(item, "findings");

    bool ok = failures->count || page_option_add(&page, options, "with no faults", scenario,
                                                 &campaign->plain.report, err);
    for (size_t i = 0; ok && i < failures->count; i++)
        ok = page_option_add(&page, options, failures->items[i].words, scenario,
                             &failures->items[i].report, err);
    ok = ok && page_write(&page, !failures_failing(failures), options->report, err);
    page_free(&page);
    return ok;
}

/* The campaigns of one command: one, or one for each point of a sweep. */
struct series {
    const struct options *options;
    struct sweep sweep;
    cJSON *documents;
};

static void add_row(struct series *series, const struct campaign *campaign,
                    const struct failures *failures)
{
    const struct failure *first = NULL;
    for (size_t i = failures->count; i-- > 0;)
        if (!first || failure_fails(&failures->items[i]) >= failure_fails(first))
            first = &failures->items[i];
    size_t failing = failures_failing(failures), warnings = failures->count - failing;
    char *words = first ? text_clean(text_format("%zu failure%s, %zu warning%s: %s", failing,
                                                 text_plural(failing), warnings,
                                                 text_plural(warnings), first->words))
                        : NULL;
    sweep_option_add(&series->sweep, &campaign->plain.report, !failing, words ? words : "");
    free(words);
}

static enum status conclude(struct campaign *campaign, struct series *series, struct error *err)
{
    const struct options *options = series->options;
    struct failures *failures = alloc_zeroed(1, sizeof *failures);
    bool ok = failures_gather(failures, campaign, err) &&
              (!options->report || write_page(campaign, failures, options, err));
    if (ok && options->sweeps.count) {
        add_row(series, campaign, failures);
        cJSON_AddItemToArray(series->documents, summary_document(campaign, failures));
    } else if (ok && options->json) {
        cJSON *document = summary_document(campaign, failures);
        document_write(stdout, document);
        cJSON_Delete(document);
    } else if (ok) {
        summary_print(stdout, campaign, failures);
    }
    enum status status = failures_failing(failures) ? STATUS_GUEST_FAILED : STATUS_PASSED;
    failures_free(failures);
    free(failures);
    return ok ? status : STATUS_SIMULATOR_FAILED;
}

static enum status perform(struct campaign *campaign, const struct scenario *scenario,
                           const struct campaign_options *wanted, struct series *series,
                           struct error *err)
{
    if (!campaign_begin(campaign, scenario, wanted, err))
        return STATUS_SIMULATOR_FAILED;
    const char *batch = series->options->stress.slurm_task;
    if (batch)
        return slurm_serve(&campaign->bench, campaign->ledger->identity, batch, err)
                   ? STATUS_PASSED
                   : STATUS_SIMULATOR_FAILED;
    if (!campaign_resume(campaign, err))
        return STATUS_BAD_INPUT;
    handle_signals(on_signal);
    bool ok = campaign_search(campaign, err);
    handle_signals(SIG_DFL);
    terminal_end(&((struct progress *)wanted->context)->terminal);
    return ok ? conclude(campaign, series, err) : STATUS_SIMULATOR_FAILED;
}

/* With `only_checks`, it stops before the first run. */
static enum status stress_point(struct series *series, size_t point, bool only_checks,
                                struct error *err)
{
    const struct options *options = series->options;
    struct campaign_options wanted;
    if (!read_options(options, &wanted, err))
        return STATUS_BAD_INPUT;

    struct overrides overrides = options->overrides;
    char *settings = sweep_settings(&series->sweep, point);
    overrides.swept = settings;
    struct scenario scenario;
    struct campaign campaign = {0};
    struct progress progress = {.campaign = &campaign};
    wanted.context = &progress;
    wanted.progress = show_progress;
    bool ready = scenario_load(&scenario, options->operands[0], &overrides, wanted.folder, err) &&
                 fit_to_model(&scenario, &options->stress, &wanted.search, err) &&
                 check_scenario(&scenario, &wanted, err) &&
                 output_make_folder(wanted.folder, options->out != NULL, err) &&
                 page_option_check(options, &scenario, err);
    enum status status = !ready        ? STATUS_BAD_INPUT
                         : only_checks ? STATUS_PASSED
                                       : perform(&campaign, &scenario, &wanted, series, err);
    campaign_free(&campaign);
    scenario_free(&scenario);
    free(settings);
    return status;
}

static void print_sweep(const struct series *series, enum status status)
{
    if (!series->options->json) {
        sweep_print(stdout, &series->sweep);
        return;
    }
    cJSON *all = cJSON_CreateObject();
    document_add_verdict(all, status == STATUS_PASSED);
    cJSON_AddItemToObject(all, "sweep", sweep_document(&series->sweep));
    cJSON_AddItemReferenceToObject(all, "campaigns", series->documents);
    document_write(stdout, all);
    cJSON_Delete(all);
}

static enum status stress_sweep(struct series *series, struct error *err)
{
    const struct options *options = series->options;
    if (options->report || options->stress.slurm || options->stress.slurm_task) {
        error_format(err, "--report and --slurm take one campaign, so sweep nothing");
        return STATUS_BAD_INPUT;
    }
    enum status worst =
        sweep_option_read(&series->sweep, options, err) ? STATUS_PASSED : STATUS_BAD_INPUT;
    size_t points = sweep_points(&series->sweep);
    /* Every point is checked before any is run. */
    for (size_t i = 0; i < 2 * points && worst < STATUS_BAD_INPUT && !interrupted; i++) {
        enum status status = stress_point(series, i < points ? i : i - points, i < points, err);
        worst = status > worst ? status : worst;
    }
    if (worst < STATUS_BAD_INPUT)
        print_sweep(series, worst);
    return worst;
}

enum status command_stress(const struct options *options, struct error *err)
{
    struct series series = {options, .documents = cJSON_CreateArray()};
    enum status status =
        options->sweeps.count ? stress_sweep(&series, err) : stress_point(&series, 0, false, err);
    sweep_free(&series.sweep);
    cJSON_Delete(series.documents);

    /* A campaign that was cut short must not look like a pass to a script. */
    if (interrupted && status == STATUS_PASSED) {
        fflush(stdout);
        raise(interrupted);
    }
    return status;
}
