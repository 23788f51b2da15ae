/* The options of all commands, from one table that also makes the help. */
#ifndef COSIM_CLI_OPTIONS_H
#define COSIM_CLI_OPTIONS_H

#include "cosim/scenario/scenario.h"

#include <stdio.h>

enum option_group {
    OPTIONS_SCENARIO = 1 << 0,
    OPTIONS_REPORT = 1 << 1,
    OPTIONS_REPLAY = 1 << 2,
    OPTIONS_CI = 1 << 3,
    OPTIONS_STRESS = 1 << 4,
    OPTIONS_PLAY = 1 << 5,
    OPTIONS_PROFILE = 1 << 6,
    OPTIONS_TUNING = 1 << 7,
};

/* Zero or NULL where the option was not given. */
struct stress_options {
    uint32_t runs, jobs, seconds, from_frame, delay_cycles, load_percent;
    const char *seed, *kinds, *points, *slurm_task;
    bool uniform, slurm;
};

enum export { EXPORT_PERFETTO, EXPORT_CALLGRIND, EXPORT_FOLDED, EXPORT_TRACE, EXPORT_COUNT };

struct profile_options {
    uint32_t first_frame, end_frame;
    struct repeats what_ifs;
    const char *against, *filter, *exports[EXPORT_COUNT];
};

struct options {
    char *const *words; /* as they were given, from the command's name on */
    char **operands;
    size_t operand_count;
    bool help, json, verbose;
    const char *out, *record, *report, *save, *junit, *baseline, *write_baseline;
    struct repeats sweeps;
    struct overrides overrides;
    struct machine_tuning tuning;
    uint32_t timeout_seconds, gdb_port;
    struct stress_options stress;
    struct profile_options profile;
};

/* Reads the words after the command's name, and gathers the operands at the start of `words`. */
bool options_parse(struct options *options, unsigned groups, char **words, struct error *err);

void options_print_help(FILE *stream, unsigned groups);

/* The name of the groups' option of this number, and its list of values or NULL. NULL past the
 * last. */
const char *options_name(unsigned groups, size_t number, const char *const **values);

#endif
