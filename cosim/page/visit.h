/* A run is played once more for its page, now that the moments of its findings are known. */
#ifndef COSIM_PAGE_VISIT_H
#define COSIM_PAGE_VISIT_H

#include "cosim/run/run.h"

#include <cJSON.h>

/* Adds "timelines", "pictures" and "plots" to `object`, in about `bytes` of JSON. Of `options`, the
 * tuning and the progress count. */
bool visit_run(const struct scenario *scenario, const struct report *report,
               const struct run_options *options, size_t bytes, cJSON *object, struct error *err);

#endif
