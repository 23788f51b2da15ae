/* Everything that is checked before the first process starts: each file to run, and each file to
 * be written. */
#ifndef COSIM_CLI_PLAN_H
#define COSIM_CLI_PLAN_H

#include "cosim/cli/sweep.h"

struct plan {
    const struct options *options;
    struct sweep sweep;
    size_t run_count;                    /* each operand at each point of the sweep */
    struct paths folders, names, points; /* for each run; a point is NULL without a sweep */
    struct paths inputs, outputs;
    /* Only one scenario is held at a time, since each has a ROM. */
    struct scenario scenario;
    struct overrides overrides;
    size_t loaded;
};

/* Where outputs go. */
const char *plan_root_folder(const struct options *options);

/* Also makes the output folders. Call plan_free() whatever the result. */
bool plan_make(struct plan *plan, const struct options *options, struct error *err);
void plan_free(struct plan *plan);

/* The scenario of one run, valid until the next call. */
const struct scenario *plan_scenario(struct plan *plan, size_t index, struct error *err);

#endif
