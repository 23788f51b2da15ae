/* A run is played once more for its page, now that the moments of its findings are known. */
#ifndef COSIM_PAGE_VISIT_H
#define COSIM_PAGE_VISIT_H

#include "cosim/profile/profile.h"
#include "cosim/run/run.h"

#include <cJSON.h>

/* Adds "timelines", "pictures", "plots" and, for the 32X, a "profile" of `range`, to `object`, in
 * about `bytes` of JSON. Of `options`, the tuning and the progress count. */
bool visit_run(const struct scenario *scenario, const struct report *report,
               const struct run_options *options, struct frame_range range, size_t bytes,
               cJSON *object, struct error *err);

#endif
