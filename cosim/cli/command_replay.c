/* cosim replay RECORDING */
#include "cosim/base/text.h"
#include "cosim/cli/command.h"
#include "cosim/cli/gdb.h"
#include "cosim/cli/page.h"
#include "cosim/cli/terminal.h"
#include "cosim/record/replay.h"
#include "cosim/report/document.h"
#include "cosim/report/print.h"

static void print_document(const struct replay *replay, const struct report *report)
{
    const char *divergence = replay->divergence.message;
    cJSON *document = document_report(report);
    cJSON *object = cJSON_AddObjectToObject(document, "replay");
    document_add_text(object, "outcome",
                      replay->is_edited    ? "edited"
                      : replay->is_rebuilt ? "rebuilt"
                      : *divergence        ? "diverged"
                                           : "same");
    document_add_text(object, "divergence", *divergence ? divergence : NULL);
    document_add_text(object, "recorded_by", replay->recording.release);
    document_write(stdout, document);
    cJSON_Delete(document);
}

static enum status conclude(const struct options *options, const struct replay *replay,
                            const struct report *report, struct error *err)
{
    bool diverged = replay->divergence.message[0];
    if (options->json) {
        print_document(replay, report);
    } else {
        print_report(stdout, report, (struct print_style){terminal_has_colour(), options->verbose});
        if (!diverged && !replay->is_edited)
            puts(replay->is_rebuilt && !options->overrides.rom
                     ? "That is with those parameters, and the recording's input and faults."
                 : replay->is_rebuilt
                     ? "That is the rebuilt ROM, with the recording's input and faults."
                     : "The replay gave the recorded state and findings.");
    }
    if (!diverged)
        return report_passed(report) ? STATUS_PASSED : STATUS_GUEST_FAILED;
    text_print(stderr,
               "cosim: %s: the replay diverged: %s. cosim %s recorded it, and this is %s.\n",
               replay->recording.path, replay->divergence.message, replay->recording.release,
               COSIM_VERSION);
    err->message[0] = '\0';
    return STATUS_SIMULATOR_FAILED;
}

static enum status run_replay(const struct options *options, struct replay *replay,
                              struct error *err)
{
    struct run_options run_options = {.tuning = options->tuning};
    struct report report = {0};
    struct terminal terminal;
    terminal_begin(&terminal, replay->scenario.frames, &run_options);
    struct debugger debugger;
    bool ok = gdb_begin(&debugger, options, &run_options, err) &&
              replay_run(replay, &run_options, &report, err);
    gdb_end(&debugger);
    terminal_end(&terminal);
    ok = ok && (!gdb_allows_output(&debugger, options->report, &report) ||
                page_option_write(options, &replay->scenario, &report, err));
    replay->is_edited = debugger.has_changed_run || debugger.has_cut_run;
    if (replay->is_edited)
        replay->divergence.message[0] = '\0';
    enum status status = ok                    ? conclude(options, replay, &report, err)
                         : debugger.lacks_port ? STATUS_BAD_INPUT
                                               : STATUS_SIMULATOR_FAILED;
    report_free(&report);
    return status;
}

enum status command_replay(const struct options *options, struct error *err)
{
    if (options->operand_count != 1) {
        error_format(err, "name one recording, as in `cosim replay failure.rec`");
        return STATUS_BAD_INPUT;
    }
    struct replay replay;
    enum status status = replay_load(&replay, options->operands[0], &options->overrides, err) &&
                                 gdb_suits(options, &replay.scenario, err) &&
                                 page_option_check(options, &replay.scenario, err)
                             ? run_replay(options, &replay, err)
                             : STATUS_BAD_INPUT;
    replay_free(&replay);
    return status;
}
