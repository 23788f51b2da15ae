/* --gdb PORT, for `cosim run` and `cosim replay`. */
#ifndef COSIM_CLI_GDB_H
#define COSIM_CLI_GDB_H

#include "cosim/cli/options.h"
#include "cosim/debugger/debugger.h"

/* False if the options ask for a debugger, and the scenario has no CPUs. */
bool gdb_suits(const struct options *options, const struct scenario *scenario, struct error *err);

/* Puts the run under `debugger` if the options ask for one. Call gdb_end() whatever the result. */
bool gdb_begin(struct debugger *debugger, const struct options *options,
               struct run_options *run_options, struct error *err);
void gdb_end(struct debugger *debugger);

/* For an output that plays the run again, which no edit survives. If false, the report says why.
 * `path` is NULL if none was asked for. */
bool gdb_allows_output(const struct debugger *debugger, const char *path, struct report *report);

#endif
