/* cosim profile FILE [OTHER] */
#include "cosim/base/text.h"
#include "cosim/cli/command.h"
#include "cosim/cli/exports.h"
#include "cosim/cli/page.h"
#include "cosim/cli/plan.h"
#include "cosim/cli/terminal.h"
#include "cosim/profile/document.h"
#include "cosim/profile/look.h"
#include "cosim/profile/print.h"
#include "cosim/profile/target.h"
#include "cosim/report/print.h"
#include "cosim/run/profiling.h"
#include "shm/alloc.h"

enum { SAVED_LIMIT_MIB = 256 };

struct session {
    const struct options *options;
    struct plan plan;
    struct machine_tuning tuning;
    struct profile_config config; /* of the first run */
    struct exports exports;
    struct page page;
    struct what_if what_ifs[SCENARIO_MAX_REPEATS];
    cJSON *saved; /* what --against names, or NULL */
    cJSON *runs;  /* the document of each */
    bool has_failed;
};

static struct profile_config config_for(const struct options *options,
                                        const struct scenario *scenario)
{
    struct profile_config config = profiling_config(scenario);
    config.range.first = options->profile.first_frame;
    if (options->profile.end_frame)
        config.range.end = options->profile.end_frame;
    return config;
}

static bool check_usage(const struct options *options, struct error *err)
{
    const struct profile_options *own = &options->profile;
    if (options->operand_count == 0)
        return error_set(err, "name a ROM or a scenario, as in `cosim profile game.32x`");
    if (options->operand_count + (own->against != NULL) > 2)
        return error_set(err, "only two runs can be compared: two files, or one and --against");
    bool is_of_one = own->what_ifs.count || options->overrides.screenshot;
    for (enum export kind = 0; kind < EXPORT_COUNT; kind++)
        is_of_one |= own->exports[kind] != NULL;
    return options->operand_count == 1 || !is_of_one ||
           error_set(err, "--faster and the files to write are for one run, so name one file");
}

static bool check_scenario(const struct options *options, const struct scenario *scenario,
                           struct error *err)
{
    struct frame_range range = config_for(options, scenario).range;
    if (scenario->system)
        return error_set(err, "%s: only a 32X program can be profiled", scenario->path);
    if (range.end > scenario->frames)
        return error_set(err, "--to: the run has only %u frames; --frames makes it longer",
                         scenario->frames);
    return range.first < range.end ||
           error_set(err, "--from: it must be before frame %u, where the %s ends", range.end,
                     options->profile.end_frame ? "profile" : "run");
}

static bool read_saved(struct session *session, const char *path, struct error *err)
{
    struct blob blob = {0};
    if (!file_read(path, "saved profile", SAVED_LIMIT_MIB, &blob, err))
        return false;
    session->saved = cJSON_ParseWithLength((const char *)blob.data, blob.bytes);
    free(blob.data);
    return look_number(look(session->saved, "profile"), "frames") > 0 ||
           error_set(err, "%s: this is not what `cosim profile FILE --json` prints", path);
}

static bool prepare(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    const struct profile_options *own = &options->profile;
    if (!check_usage(options, err) || (own->against && !read_saved(session, own->against, err)) ||
        !plan_make(&session->plan, options, err))
        return false;
    const struct scenario *scenario = NULL;
    for (size_t index = options->operand_count; index--;) {
        scenario = plan_scenario(&session->plan, index, err);
        if (!scenario || !check_scenario(options, scenario, err))
            return false;
    }
    struct error cause;
    for (size_t i = 0; i < own->what_ifs.count; i++)
        if (!what_if_read(scenario->symbols, own->what_ifs.items[i], &session->what_ifs[i], &cause))
            return error_set(err, "--faster %s: %s", own->what_ifs.items[i], cause.message);
    session->config = config_for(options, scenario);
    return exports_begin(&session->exports, own, &session->config, &session->tuning, err);
}

/* The same run once more, with no checks and no outputs. Returns its profile, or NULL. */
static cJSON *run_what_if(const struct session *session, struct scenario scenario,
                          const struct what_if *what_if, struct error *err)
{
    struct profile_config config = config_for(session->options, &scenario);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        config.cpus[cpu].haste = what_if->hastes[cpu];
    scenario.checks = false;
    struct run_options options = {.tuning = session->options->tuning,
                                  .profiler = profiler_new(&config)};
    struct terminal terminal;
    struct report report = {0};
    terminal_begin(&terminal, scenario.frames, &options);
    struct runner *runner = runner_start(&scenario, &options, 0, err);
    bool ok = runner && runner_run(runner, NULL, 0, &report, err);
    if (runner)
        runner_stop(runner);
    terminal_end(&terminal);
    cJSON *document = ok ? profile_document(profiler_result(options.profiler), &report) : NULL;
    report_free(&report);
    profiler_free(options.profiler);
    return document;
}

static bool add_what_ifs(struct session *session, const struct scenario *scenario,
                         const struct profile *profile, cJSON *run, struct error *err)
{
    size_t count = session->options->profile.what_ifs.count;
    cJSON *list = count ? cJSON_AddArrayToObject(run, "faster") : NULL;
    for (const struct what_if *what_if = session->what_ifs; what_if < session->what_ifs + count;
         what_if++) {
        cJSON *faster = run_what_if(session, *scenario, what_if, err);
        if (!faster)
            return false;
        cJSON *object = document_append_object(list);
        char *summary = what_if_sum_up(what_if, profile, look(run, "profile"), faster);
        document_add_text(object, "target", what_if->target);
        document_add_count(object, "percent", what_if->percent);
        document_add_text(object, "summary", summary);
        page_add_remark(&session->page, summary);
        cJSON_AddItemToObject(object, "profile", faster);
        free(summary);
    }
    return true;
}

static void print_run(const struct session *session, const cJSON *run, const struct report *report)
{
    const struct options *options = session->options;
    const cJSON *profile = look(run, "profile"), *what_if;
    if (session->saved)
        profile_print_both(stdout, (const cJSON *[]){look(session->saved, "profile"), profile},
                           (const char *[]){options->profile.against, report->name},
                           options->verbose);
    else if (options->operand_count == 1)
        profile_print(stdout, profile, options->verbose);
    else if (run != session->runs->child)
        profile_print_both(
            stdout, (const cJSON *[]){look(session->runs->child, "profile"), profile},
            (const char *[]){options->operands[0], options->operands[1]}, options->verbose);

    cJSON_ArrayForEach(what_if, look(run, "faster"))
    {
        const cJSON *faster = look(what_if, "profile");
        text_print(stdout, "\n%s\n", look_text(what_if, "summary"));
        if (options->verbose)
            profile_print_both(stdout, (const cJSON *[]){profile, faster},
                               (const char *[]){"as it is", "faster"}, false);
        else
            text_print(stdout, "  Then: %s\n", look_text(faster, "summary"));
    }
}

/* The verdicts come after the profile, which for two runs is printed with the second. */
static void print_outcome(FILE *stream, const struct report *report)
{
    fputc('\n', stream);
    for (size_t i = 0; i < report->entry_count; i++)
        if (report->entries[i].finding.type->kind == FINDING_EXPECTATION)
            print_entry(stream, report, &report->entries[i]);
    print_verdict(stream, report, (struct print_style){terminal_has_colour(), false});
}

static bool run_one(struct session *session, size_t index, FILE *verdicts, struct error *err)
{
    const struct options *options = session->options;
    const struct scenario *scenario = plan_scenario(&session->plan, index, err);
    if (!scenario)
        return false;
    if (index > 0)
        session->config = config_for(options, scenario);
    struct run_options run_options = {.tuning = session->tuning,
                                      .profiler = profiler_new(&session->config)};
    const struct profile *profile = profiler_result(run_options.profiler);
    struct terminal terminal;
    struct report report = {0};
    terminal_begin(&terminal, scenario->frames, &run_options);
    bool ok = run_scenario(scenario, &run_options, &report, err);
    terminal_end(&terminal);

    ok = ok && exports_write(&session->exports, &options->profile, profile, &report, err);
    session->page.range = session->config.range;
    ok = ok && page_option_add(&session->page, options, NULL, scenario, &report, err);
    if (ok && options->report)
        paths_add_copy(&report.written, options->report);
    if (ok) {
        cJSON *run = document_report(&report);
        cJSON_AddItemToArray(session->runs, run);
        cJSON_AddItemToObject(run, "profile", profile_document(profile, &report));
        session->has_failed |= !report_passed(&report);
        ok = add_what_ifs(session, scenario, profile, run, err);
        if (ok && !options->json) {
            print_run(session, run, &report);
            print_outcome(verdicts, &report);
        }
    }
    report_free(&report);
    profiler_free(run_options.profiler);
    return ok;
}

static void print_document(struct session *session)
{
    cJSON *both = cJSON_CreateObject();
    if (session->saved)
        cJSON_InsertItemInArray(session->runs, 0,
                                cJSON_CreateObjectReference(session->saved->child));
    document_add_verdict(both, !session->has_failed);
    cJSON_AddItemReferenceToObject(both, "runs", session->runs);
    document_write(stdout, session->runs->child->next ? both : session->runs->child);
    cJSON_Delete(both);
}

static enum status run_all(struct session *session, struct error *err)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *verdicts = alloc_checked(open_memstream(&text, &bytes));
    bool ok = true;
    for (size_t index = 0; ok && index < session->options->operand_count; index++)
        ok = run_one(session, index, verdicts, err);
    fclose(verdicts);
    const char *path = session->options->report;
    ok = ok && (!path || page_write(&session->page, !session->has_failed, path, err));
    fputs(text, stdout);
    free(text);
    if (ok && session->options->json)
        print_document(session);
    return !ok                   ? STATUS_SIMULATOR_FAILED
           : session->has_failed ? STATUS_GUEST_FAILED
                                 : STATUS_PASSED;
}

enum status command_profile(const struct options *options, struct error *err)
{
    /* The checks would double the time, so they are off unless they or a report are asked for. */
    struct options own = *options;
    own.overrides.checks.given |= !options->report;
    struct session session = {&own, .tuning = options->tuning, .runs = cJSON_CreateArray()};
    page_init(&session.page, options->words[0], options->operand_count);
    enum status status = prepare(&session, err) ? run_all(&session, err) : STATUS_BAD_INPUT;
    page_free(&session.page);
    exports_free(&session.exports);
    plan_free(&session.plan);
    cJSON_Delete(session.runs);
    cJSON_Delete(session.saved);
    return status;
}
