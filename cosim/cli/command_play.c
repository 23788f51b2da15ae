/* cosim play FILE */
#include "cosim/base/path.h"
#include "cosim/base/text.h"
#include "cosim/cli/command.h"
#include "cosim/cli/plan.h"
#include "cosim/cli/terminal.h"
#include "cosim/play/session.h"
#include "cosim/report/document.h"
#include "cosim/report/print.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct playing {
    const struct options *options;
    FILE *stream; /* for what comes during the run */
    char *json_path, *csv_path;
};

static void on_found(void *context, const struct report *report, const struct report_entry *entry)
{
    const struct playing *playing = context;
    if (entry->finding.severity == SEVERITY_NOTE && !playing->options->verbose)
        return;
    print_entry(playing->stream, report, entry);
    fputc('\n', playing->stream);
    fflush(playing->stream);
}

static void on_printed(void *context, const struct report *report, const struct report_line *line)
{
    const struct playing *playing = context;
    print_line(playing->stream, report, line);
    fflush(playing->stream);
}

/* Returns a new string: the path less its last extension, and then `ending`. */
static char *with_ending(const char *path, const char *ending)
{
    return text_format("%.*s%s", path_stem_length(path), path, ending);
}

/* Without --save, they are the first of "cosim-out/NAME-1.json" and so on that is not yet there. */
static bool choose_paths(struct playing *playing, const struct scenario *scenario,
                         struct error *err)
{
    const struct options *options = playing->options;
    char *stem = with_ending(basename(scenario->path), "");
    unsigned number = 0;
    do {
        free(playing->json_path);
        free(playing->csv_path);
        playing->json_path =
            options->save ? text_format("%s", options->save)
                          : text_format("%s/%s-%u.json", plan_root_folder(options), stem, ++number);
        playing->csv_path = with_ending(playing->json_path, ".csv");
    } while (!options->save &&
             (access(playing->json_path, F_OK) == 0 || access(playing->csv_path, F_OK) == 0));
    free(stem);
    if (strcmp(playing->json_path, playing->csv_path) == 0)
        return error_set(err,
                         "--save: name the scenario, as in lap.json; its input goes beside it");
    return (options->save || output_make_folder(plan_root_folder(options), false, err)) &&
           output_check(playing->json_path, &scenario->inputs, err) &&
           output_check(playing->csv_path, &scenario->inputs, err);
}

/* Leaves out all that a scenario says of its own frames, but for its input. */
static bool load(struct scenario *scenario, const struct options *options, struct error *err)
{
    if (options->operand_count != 1)
        return error_set(err, "name one ROM or scenario, as in `cosim play game.32x`");
    if (!scenario_load(scenario, options->operands[0], &options->overrides, ".", err))
        return false;
    if (scenario->system)
        return error_set(err, "%s: only a 32X program can be played", scenario->path);
    if (scenario->schedule == MACHINE_FREE)
        return error_set(err, "presses cannot repeat a free run; play with --schedule exact");
    scenario->frames = options->overrides.frames ? options->overrides.frames : SCENARIO_MAX_FRAMES;
    scenario->expectation_count = scenario->output_count = scenario->value_count =
        scenario->fault_count = 0;
    return true;
}

static bool open_window(const struct window *window, const struct scenario *scenario,
                        struct error *err)
{
    char *title = text_clean(text_format("cosim: %s", basename(scenario->path)));
    const char *problem = window->open(title);
    free(title);
    if (problem)
        return error_set(err, "cannot open a window: %s", problem);
    fprintf(stderr,
            "Arrows move; Z X C are A B C%s; Enter is Start.\n"
            "Space pauses, Tab hurries, F5 resets, and Esc ends the session and saves it.\n%s\n",
            scenario->pads[0] == PAD_SIX_BUTTON ? "; A S D are X Y Z" : "",
            window->has_sound() ? "" : "There is no sound device.\n");
    return true;
}

static void print_end(const struct playing *playing, struct report *report)
{
    paths_add_copy(&report->written, playing->json_path);
    paths_add_copy(&report->written, playing->csv_path);
    if (!playing->options->json) {
        print_verdict(stdout, report, (struct print_style){terminal_has_colour(), false});
        return;
    }
    cJSON *document = document_report(report);
    document_write(stdout, document);
    cJSON_Delete(document);
}

static enum status play(struct playing *playing, const struct window *window,
                        const struct scenario *scenario, struct error *err)
{
    struct session session = {window, playing, on_found, .printed = on_printed};
    struct run_options run_options = {.tuning = playing->options->tuning};
    struct report report = {0};
    struct terminal terminal;
    terminal_begin(&terminal, scenario->frames, &run_options);
    run_options.progress = NULL;
    presses_init(&session.presses);

    /* The presses are worth keeping even if the simulator has failed. */
    struct error later;
    bool ok = session_run(&session, scenario, run_options, &report, err);
    if (session.presses.frames > 0)
        ok &= presses_save(&session.presses, scenario, playing->json_path, playing->csv_path,
                           ok ? err : &later);
    if (ok)
        print_end(playing, &report);
    enum status status = !ok                      ? STATUS_SIMULATOR_FAILED
                         : report_passed(&report) ? STATUS_PASSED
                                                  : STATUS_GUEST_FAILED;
    presses_free(&session.presses);
    report_free(&report);
    return status;
}

enum status command_play(const struct options *options, struct error *err)
{
    struct playing playing = {options, .stream = options->json ? stderr : stdout};
    struct scenario scenario = {0};
    const struct window *window = load(&scenario, options, err) ? session_load_window(err) : NULL;
    bool ready =
        window && choose_paths(&playing, &scenario, err) && open_window(window, &scenario, err);
    enum status status = ready ? play(&playing, window, &scenario, err) : STATUS_BAD_INPUT;
    if (window)
        window->close();
    scenario_free(&scenario);
    free(playing.json_path);
    free(playing.csv_path);
    return status;
}
