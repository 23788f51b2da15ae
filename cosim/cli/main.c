#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/cli/command.h"
#include "cosim/cli/complete.h"
#include "cosim/cli/host.h"
#include "cosim/input/word.h"
#include "cosim/report/document.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const struct command commands[] = {
    {"run", "FILE... [OPTION...]",
     "Run ROMs or scenarios, and say what would go wrong on a console",
     OPTIONS_SCENARIO | OPTIONS_REPORT | OPTIONS_CI | OPTIONS_TUNING, command_run},
    {"replay", "RECORDING [OPTION...]", "Run a recording again, or try its faults on a rebuilt ROM",
     OPTIONS_REPLAY | OPTIONS_TUNING, command_replay},
    {"stress", "FILE [OPTION...]",
     "Run it under many timings, and hand back each failure shrunk and recorded",
     OPTIONS_SCENARIO | OPTIONS_STRESS | OPTIONS_TUNING, command_stress},
    {"profile", "FILE [OTHER] [OPTION...]",
     "Show where each CPU's time goes and what limits the frame rate; or compare two runs",
     OPTIONS_SCENARIO | OPTIONS_PROFILE | OPTIONS_TUNING, command_profile},
    {"play", "FILE [OPTION...]",
     "Play it in a window, see findings as they come, and keep the presses as a scenario",
     OPTIONS_SCENARIO | OPTIONS_PLAY | OPTIONS_TUNING, command_play},
    {"new", "NAME",
     "Make a folder with a small project that builds and passes, to try a protocol in", 0,
     command_new},
    {"explain", "[ID]", "Tell more of a finding, by its type, id or rule number, or of a system", 0,
     command_explain},
};

static void print_overview(FILE *stream)
{
    fputs("cosim runs a Sega 32X program and says why it would fail on the console.\n\n"
          "Usage:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  cosim %s %s\n      %s.\n", commands[i].name, commands[i].operands,
                commands[i].summary);
    fputs("  cosim COMMAND --help\n  cosim --version\n\n"
          "Examples:\n"
          "  cosim run game.32x --frames 600 --press 300:6:S --screenshot last.png\n"
          "  cosim run game.32x --symbols m68k=md.elf --symbols sh2=mars.elf\n"
          "  cosim run tests/*.json --junit results.xml\n\n"
          "Exit status: 0 passed, 1 the guest failed, 2 bad usage or input, "
          "3 the simulator failed.\n",
          stream);
}

static void print_help(const struct command *command)
{
    printf("Usage: cosim %s %s\n\n%s.\n", command->name, command->operands, command->summary);
    options_print_help(stdout, command->option_groups);
}

static const struct command *find_command(const char *name, struct error *err)
{
    const char *names[COUNT_OF(commands) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i].name;
    int index = word_choose(name, "command", names, err);
    if (index < 0 && access(name, F_OK) == 0)
        error_format(err, "a command comes first, as in `cosim run %s`", name);
    return index < 0 ? NULL : &commands[index];
}

static void print_error(const struct error *err, enum status status, bool json)
{
    text_print(stderr, "cosim: %s\n", err->message);
    if (!json)
        return;
    cJSON *document = cJSON_CreateObject();
    document_add_text(document, "error", err->message);
    cJSON_AddNumberToObject(document, "status", status);
    document_write(stdout, document);
    cJSON_Delete(document);
}

/* `words` has at least the command's name. */
static enum status dispatch(char **words, char *const *given)
{
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    struct error err;
    struct options options = {0};
    enum status status = STATUS_BAD_INPUT;

    if (strcmp(*words, "--version") == 0) {
        puts("cosim " COSIM_VERSION);
        return STATUS_PASSED;
    }
    if (strcmp(*words, "--complete") == 0) {
        complete_print(commands, COUNT_OF(commands), words + 1);
        return STATUS_PASSED;
    }
    bool help = word_find(*words, help_words) >= 0;
    if (help && !*++words) {
        print_overview(stdout);
        return STATUS_PASSED;
    }

    const struct command *command = find_command(*words, &err);
    if (command && options_parse(&options, command->option_groups, words + 1, &err)) {
        if (help || options.help) {
            print_help(command);
            return STATUS_PASSED;
        }
        options.words = given;
        host_begin_command(options.timeout_seconds, options.json);
        status = command->perform(&options, &err);
    }
    if (status >= STATUS_BAD_INPUT && err.message[0])
        print_error(&err, status, options.json);
    return status;
}

int main(int argc, char **argv)
{
    host_prepare();
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    /* Parsing cuts up the words. */
    struct paths given = {0};
    for (int i = 1; i < argc; i++)
        paths_add_copy(&given, argv[i]);
    paths_add(&given, NULL);
    enum status status = dispatch(argv + 1, given.items);
    paths_free(&given);
    bool flushed = fflush(stdout) == 0;
    if (ferror(stdout)) {
        /* stdio does not keep the cause of an earlier failure. */
        fprintf(stderr, "cosim: cannot write to standard output: %s\n",
                flushed ? "it is closed, or its disk is full" : strerror(errno));
        return STATUS_SIMULATOR_FAILED;
    }
    return (int)status;
}
