/* The profile of a run, and the scenario's values that are measured from it. */
#ifndef COSIM_RUN_PROFILING_H
#define COSIM_RUN_PROFILING_H

#include "cosim/profile/profiler.h"
#include "cosim/scenario/scenario.h"

/* For all the frames of a scenario for the 32X, with no what-if and no listener. */
struct profile_config profiling_config(const struct scenario *scenario);

bool profiling_is_needed(const struct scenario *scenario);

/* NAN if the run has no profile, or has ended before the measure's frames begin. */
double profiling_measure(const struct profiler *profiler, const struct measure *measure);

#endif
