#include "cosim/cli/options.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/stress/settings.h"

#include <stdlib.h>
#include <string.h>

enum option_kind { FLAG, TEXT, COUNT, CHOICE, SYMBOL_FILE, REPEATED };

struct option {
    enum option_group group;
    enum option_kind kind;
    const char *name, *value, *help;
    size_t offset; /* of the field of struct options that it sets */
    const char *const *words;
    uint32_t least, most;
};

static const char *const switch_names[] = {"off", "on", NULL};

#define AT(field) .offset = offsetof(struct options, field)

/* clang-format off */
/* Those that are the same in several groups. */
#define OPTION_MODEL \
    TEXT, "--model", "FILE", "the program of a system that is not installed", \
    AT(overrides.model)
#define OPTION_JSON \
    FLAG, "--json", NULL, "print the report as one JSON document", \
    AT(json)
#define OPTION_REPORT \
    TEXT, "--report", "OUT.html", "write the report as one page, with screenshots and timelines", \
    AT(report)
#define OPTION_SCREENSHOT \
    TEXT, "--screenshot", "OUT.png", "write the last frame", \
    AT(overrides.screenshot)
#define OPTION_GDB \
    COUNT, "--gdb", "PORT", "serve GDB on PORT (68000), PORT+1 (master) and PORT+2 (slave)", \
    AT(gdb_port), .least = 1, .most = UINT16_MAX - 2
#define OPTION_OUT \
    TEXT, "--out", "FOLDER", "where a scenario's outputs go (default cosim-out)", \
    AT(out)
#define OPTION_FAIL_ON \
    CHOICE, "--fail-on", "LEVEL", "the least that fails: note, warning, error (default) or expectation", \
    AT(overrides.fail_on), fail_on_names

/* The rows of a group stand together, under one heading of the help. */
static const struct option table[] = {
    {OPTIONS_SCENARIO, COUNT, "--frames", "N", "run N video frames (default 600)",
     AT(overrides.frames), .least = 1, .most = SCENARIO_MAX_FRAMES},
    {OPTIONS_SCENARIO, REPEATED, "--set", "NAME=VALUE", "set a parameter of the scenario; may be repeated",
     AT(overrides.settings)},
    {OPTIONS_SCENARIO, TEXT, "--press", "LIST", "press buttons: frame:length:buttons,... as in 300:6:S,400:60:UB",
     AT(overrides.presses)},
    {OPTIONS_SCENARIO, TEXT, "--input", "FILE", "play a CSV file of frame,button,value",
     AT(overrides.input_csv)},
    {OPTIONS_SCENARIO, CHOICE, "--pad1", "KIND", "3-button, 6-button or none",
     AT(overrides.pads[0]), pad_names},
    {OPTIONS_SCENARIO, CHOICE, "--pad2", "KIND", "the same for the second port",
     AT(overrides.pads[1]), pad_names},
    {OPTIONS_SCENARIO, CHOICE, "--region", "ntsc|pal", "the console's video standard (default: by the header)",
     AT(overrides.pal), region_names},
    {OPTIONS_SCENARIO, TEXT, "--patch", "FILE", "apply an IPS patch to the ROM",
     AT(overrides.patch)},
    {OPTIONS_SCENARIO, SYMBOL_FILE, "--symbols", "CPU=FILE", "an ELF, map or nm file for m68k, msh2, ssh2 or sh2; may be repeated",
     AT(overrides)},
    {OPTIONS_SCENARIO, OPTION_MODEL},
    {OPTIONS_SCENARIO, CHOICE, "--schedule", "NAME", "exact (default) or lockstep, which give one result; or free, at the host's pace",
     AT(overrides.schedule), schedule_names},
    {OPTIONS_SCENARIO, CHOICE, "--checks", "on|off", "look for stale caches, races, broken rules and hangs (default on; for profile, off)",
     AT(overrides.checks), switch_names},

    {OPTIONS_REPORT, OPTION_JSON},
    {OPTIONS_REPORT, FLAG, "--verbose", NULL, "show every finding in full, the handshakes and statistics",
     AT(verbose)},
    {OPTIONS_REPORT, REPEATED, "--sweep", "NAME=LIST", "run once for each of a,b,c or 1..8 or 0..100:25, into one table; may be repeated",
     AT(sweeps)},
    {OPTIONS_REPORT, OPTION_REPORT},
    {OPTIONS_REPORT, OPTION_SCREENSHOT},
    {OPTIONS_REPORT, TEXT, "--sound", "OUT.wav", "write the PWM sound",
     AT(overrides.sound)},
    {OPTIONS_REPORT, TEXT, "--record", "OUT", "write a recording, for `cosim replay`",
     AT(record)},
    {OPTIONS_REPORT, OPTION_GDB},
    {OPTIONS_REPORT, OPTION_OUT},

    {OPTIONS_REPLAY, TEXT, "--rom", "FILE", "the recorded ROM in another place, or a rebuilt one",
     AT(overrides.rom)},
    {OPTIONS_REPLAY, SYMBOL_FILE, "--symbols", "CPU=FILE", "its symbols, in place of all the recorded ones; may be repeated",
     AT(overrides)},
    {OPTIONS_REPLAY, REPEATED, "--set", "NAME=VALUE", "try the faults with a parameter changed; may be repeated",
     AT(overrides.settings)},
    {OPTIONS_REPLAY, OPTION_GDB},
    {OPTIONS_REPLAY, OPTION_MODEL},
    {OPTIONS_REPLAY, OPTION_JSON},
    {OPTIONS_REPLAY, OPTION_REPORT},
    {OPTIONS_REPLAY, FLAG, "--verbose", NULL, "show every finding and fault in full",
     AT(verbose)},

    {OPTIONS_CI, OPTION_FAIL_ON},
    {OPTIONS_CI, TEXT, "--baseline", "FILE", "let the findings in this file pass",
     AT(baseline)},
    {OPTIONS_CI, TEXT, "--write-baseline", "FILE", "accept the present findings, and list them in this file",
     AT(write_baseline)},
    {OPTIONS_CI, TEXT, "--junit", "OUT.xml", "write a JUnit report",
     AT(junit)},

    {OPTIONS_STRESS, COUNT, "--runs", "N", "how many runs, the first of which has no faults (default 200)",
     AT(stress.runs), .least = 1, .most = STRESS_MAX_RUNS},
    {OPTIONS_STRESS, COUNT, "--seconds", "N", "start no run after N seconds; without --runs, go on until then",
     AT(stress.seconds), .least = 1, .most = INT32_MAX},
    {OPTIONS_STRESS, TEXT, "--seed", "S", "what the faults are drawn from (default 1)",
     AT(stress.seed)},
    {OPTIONS_STRESS, COUNT, "--jobs", "N", "how many runs at once (default: the cores); changes no result",
     AT(stress.jobs), .least = 1, .most = STRESS_MAX_JOBS},
    {OPTIONS_STRESS, COUNT, "--from", "FRAME", "start each run from a snapshot of this frame (default: after boot)",
     AT(stress.from_frame), .least = 1, .most = SCENARIO_MAX_FRAMES},
    {OPTIONS_STRESS, TEXT, "--faults", "LIST", "timing (default), hardware, none, or kinds such as stall,comm-drop",
     AT(stress.kinds)},
    {OPTIONS_STRESS, TEXT, "--points", "LIST", "of a model: strike only at these points",
     AT(stress.points)},
    {OPTIONS_STRESS, COUNT, "--max-delay", "CYCLES", "the most that one fault adds (default 4096)",
     AT(stress.delay_cycles), .least = 1, .most = STRESS_MAX_DELAY_CYCLES},
    {OPTIONS_STRESS, COUNT, "--max-load", "PERCENT", "the most that a run's faults add, in % of a frame (default 5)",
     AT(stress.load_percent), .least = 1, .most = STRESS_MAX_LOAD_PERCENT},
    {OPTIONS_STRESS, FLAG, "--uniform", NULL, "place the faults at random, not where earlier runs point",
     AT(stress.uniform)},
    {OPTIONS_STRESS, FLAG, "--slurm", NULL, "run as Slurm job arrays of --jobs tasks (default 16)",
     AT(stress.slurm)},
    {OPTIONS_STRESS, TEXT, "--slurm-task", "FOLDER", "be one of those tasks; --slurm passes this itself",
     AT(stress.slurm_task)},
    {OPTIONS_STRESS, OPTION_FAIL_ON},
    {OPTIONS_STRESS, TEXT, "--out", "FOLDER", "where recordings and an unfinished campaign go (default cosim-out)",
     AT(out)},
    {OPTIONS_STRESS, REPEATED, "--sweep", "NAME=LIST", "make a campaign for each of a,b,c or 1..8 or 0..100:25, into one table; may be repeated",
     AT(sweeps)},
    {OPTIONS_STRESS, OPTION_REPORT},
    {OPTIONS_STRESS, OPTION_JSON},

    {OPTIONS_PLAY, TEXT, "--save", "OUT.json", "the scenario to write, with its input in OUT.csv (default cosim-out/NAME-N.json)",
     AT(save)},
    {OPTIONS_PLAY, FLAG, "--json", NULL, "print the report as one JSON document, and findings to standard error",
     AT(json)},
    {OPTIONS_PLAY, FLAG, "--verbose", NULL, "show notes too",
     AT(verbose)},

    {OPTIONS_PROFILE, COUNT, "--from", "FRAME", "leave out the first FRAME frames",
     AT(profile.first_frame), .most = SCENARIO_MAX_FRAMES},
    {OPTIONS_PROFILE, COUNT, "--to", "FRAME", "leave out all after the first FRAME frames",
     AT(profile.end_frame), .least = 1, .most = SCENARIO_MAX_FRAMES},
    {OPTIONS_PROFILE, REPEATED, "--faster", "WHAT=PERCENT", "run again with a CPU or function taking that much less time (default 30); may be repeated",
     AT(profile.what_ifs)},
    {OPTIONS_PROFILE, TEXT, "--against", "FILE", "compare with a profile that was saved from --json",
     AT(profile.against)},
    {OPTIONS_PROFILE, FLAG, "--json", NULL, "print the report and the profile as one JSON document",
     AT(json)},
    {OPTIONS_PROFILE, FLAG, "--verbose", NULL, "show every function, wait and hot address",
     AT(verbose)},
    {OPTIONS_PROFILE, OPTION_REPORT},
    {OPTIONS_PROFILE, TEXT, "--perfetto", "OUT.json", "write a timeline for Perfetto, with arrows from write to read",
     AT(profile.exports[EXPORT_PERFETTO])},
    {OPTIONS_PROFILE, TEXT, "--callgrind", "OUT", "write the calls for KCachegrind or callgrind_annotate",
     AT(profile.exports[EXPORT_CALLGRIND])},
    {OPTIONS_PROFILE, TEXT, "--folded", "OUT", "write folded stacks, for a flame graph",
     AT(profile.exports[EXPORT_FOLDED])},
    {OPTIONS_PROFILE, TEXT, "--trace", "OUT.txt", "write the bus events or instructions as text",
     AT(profile.exports[EXPORT_TRACE])},
    {OPTIONS_PROFILE, TEXT, "--filter", "LIST", "what --trace shows, as in msh2,instructions or writes,comm",
     AT(profile.filter)},
    {OPTIONS_PROFILE, OPTION_SCREENSHOT},
    {OPTIONS_PROFILE, OPTION_OUT},

    {OPTIONS_TUNING, COUNT, "--timeout", "SECONDS", "give up, with status 3, if the command takes longer",
     AT(timeout_seconds), .least = 1, .most = INT32_MAX},
    {OPTIONS_TUNING, COUNT, "--window", "CYCLES", "how far a CPU may run ahead",
     AT(tuning.window_cycles), .least = 1, .most = 1 << 30},
    {OPTIONS_TUNING, COUNT, "--log-bytes", "N", "the size of each log in shared memory",
     AT(tuning.log_bytes), .least = 1, .most = 1 << 28},
    {OPTIONS_TUNING, FLAG, "--interpret", NULL, "leave the recompiler out",
     AT(tuning.interpret)},
    {OPTIONS_TUNING, FLAG, "--run-loops", NULL, "run every pass of a loop that only waits",
     AT(tuning.run_loops)},
};
/* clang-format on */

static const char *group_title(enum option_group group)
{
    return group == OPTIONS_SCENARIO  ? "The run (these override a scenario)"
           : group == OPTIONS_REPORT  ? "Output"
           : group == OPTIONS_REPLAY  ? "The replay"
           : group == OPTIONS_STRESS  ? "The campaign"
           : group == OPTIONS_PLAY    ? "The session"
           : group == OPTIONS_PROFILE ? "The profile"
           : group == OPTIONS_CI      ? "For CI"
                                      : "Tuning (none of these changes a result)";
}

void options_print_help(FILE *stream, unsigned groups)
{
    enum { NAME_COLUMNS = 26 };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const struct option *option = &table[i];
        if (!(option->group & groups))
            continue;
        if (i == 0 || option->group != table[i - 1].group)
            fprintf(stream, "\n%s:\n", group_title(option->group));
        fprintf(stream, "  %s %-*s%s\n", option->name, NAME_COLUMNS - (int)strlen(option->name),
                option->value ? option->value : "", option->help);
    }
}

const char *options_name(unsigned groups, size_t number, const char *const **values)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i].group & groups && number-- == 0) {
            *values = table[i].words;
            return table[i].name;
        }
    }
    return NULL;
}

static const struct option *find_option(const char *name, unsigned groups, struct error *err)
{
    struct word_guess guess = {.text = name};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (!(table[i].group & groups))
            continue;
        if (strcmp(name, table[i].name) == 0)
            return &table[i];
        word_guess_offer(&guess, table[i].name);
    }
    if (guess.best)
        error_format(err, "unknown option %.64s; did you mean %s?", name, guess.best);
    else
        error_format(err, "unknown option %.64s; --help lists the options", name);
    return NULL;
}

static bool add_symbol_file(struct overrides *overrides, const char *value, struct error *err)
{
    if (overrides->symbol_file_count == SCENARIO_MAX_SYMBOL_OPTIONS)
        return error_set(err, "more than the limit of %d files", SCENARIO_MAX_SYMBOL_OPTIONS);
    overrides->symbol_files[overrides->symbol_file_count++] = value;
    return true;
}

static bool add_repeat(struct repeats *repeats, const char *value, struct error *err)
{
    if (repeats->count == SCENARIO_MAX_REPEATS)
        return error_set(err, "it is given more than the limit of %d times", SCENARIO_MAX_REPEATS);
    repeats->items[repeats->count++] = value;
    return true;
}

static bool set_option(struct options *options, const struct option *option, const char *value,
                       struct error *err)
{
    void *field = (char *)options + option->offset;
    if (option->kind == FLAG) {
        *(bool *)field = true;
        return !value || error_set(err, "it takes no value");
    }
    if (!value || !*value)
        return error_set(err, "it needs a value: %s", option->value);

    if (option->kind == COUNT) {
        int64_t number = 0;
        bool ok = word_number_in(value, option->least, option->most, &number, err);
        *(uint32_t *)field = (uint32_t)number;
        return ok;
    }
    if (option->kind == CHOICE) {
        struct choice *choice = field;
        *choice = (struct choice){true, word_choose(value, "value", option->words, err)};
        return choice->value >= 0;
    }
    if (option->kind == SYMBOL_FILE)
        return add_symbol_file(field, value, err);
    if (option->kind == REPEATED)
        return add_repeat(field, value, err);
    if (*(const char **)field)
        return error_set(err, "it is given twice");
    *(const char **)field = value;
    return true;
}

/* Takes "--name value" or "--name=value" from `*words`, and leaves that at its last word. */
static bool read_option(struct options *options, unsigned groups, char ***words, struct error *err)
{
    char *value = **words;
    const struct option *option = find_option(strsep(&value, "="), groups, err);
    if (!option)
        return false;
    const char *next = (*words)[1];
    if (!value && option->kind != FLAG && next && strncmp(next, "--", 2) != 0)
        value = *++*words;

    struct error cause;
    return set_option(options, option, value, &cause) ||
           error_set(err, "%s: %s", option->name, cause.message);
}

bool options_parse(struct options *options, unsigned groups, char **words, struct error *err)
{
    *options = (struct options){.operands = words};
    bool only_operands = false, ok = true;
    /* It goes on past an error, to learn whether that is wanted in JSON. */
    for (struct error later; *words; words++) {
        if (only_operands || **words != '-')
            options->operands[options->operand_count++] = *words;
        else if (strcmp(*words, "--") == 0)
            only_operands = true;
        else if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            options->help = true;
        else
            ok &= read_option(options, groups, &words, ok ? err : &later);
    }
    return ok;
}
