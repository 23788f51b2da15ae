/* --sweep, for the commands that have it. */
#ifndef COSIM_CLI_SWEEP_H
#define COSIM_CLI_SWEEP_H

#include "cosim/cli/options.h"
#include "cosim/parameter/sweep.h"

/* Call sweep_free() whatever the result. */
bool sweep_option_read(struct sweep *sweep, const struct options *options, struct error *err);

/* A row with the report's parameters and values. `findings` is a few words, or empty. */
void sweep_option_add(struct sweep *sweep, const struct report *report, bool passed,
                      const char *findings);

#endif
