/* The commands of `cosim`. */
#ifndef COSIM_CLI_COMMAND_H
#define COSIM_CLI_COMMAND_H

#include "cosim/cli/options.h"

enum status { STATUS_PASSED, STATUS_GUEST_FAILED, STATUS_BAD_INPUT, STATUS_SIMULATOR_FAILED };

struct command {
    const char *name, *operands, *summary;
    unsigned option_groups; /* a set of enum option_group */
    /* Sets `err` if it returns STATUS_BAD_INPUT or worse; to nothing if it has said why itself. */
    enum status (*perform)(const struct options *options, struct error *err);
};

enum status command_run(const struct options *options, struct error *err);
enum status command_replay(const struct options *options, struct error *err);
enum status command_stress(const struct options *options, struct error *err);
enum status command_profile(const struct options *options, struct error *err);
enum status command_play(const struct options *options, struct error *err);
enum status command_new(const struct options *options, struct error *err);
enum status command_explain(const struct options *options, struct error *err);

#endif
