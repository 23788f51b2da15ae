/* What a page shows of a profile. */
#ifndef COSIM_PAGE_LOAD_H
#define COSIM_PAGE_LOAD_H

#include "cosim/profile/profile.h"

#include <cJSON.h>

/* Adds each CPU's load to the run's "plots", in at most `points` together; and its "profile":
 * {summary, range, functions: [for each CPU: [[name, percent of work, percent of waiting]]]}. */
void load_add(cJSON *run, const struct profile *profile, size_t points);

#endif
