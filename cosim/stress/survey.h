/* Finds a run's targets in its trace and its report. They depend on nothing that varies with the
 * schedule: cache hits are left out, and so is every pass of a waiting loop but the first. */
#ifndef COSIM_STRESS_SURVEY_H
#define COSIM_STRESS_SURVEY_H

#include "cosim/report/report.h"
#include "cosim/stress/target.h"

struct survey;

/* An order is thin if `delay_cycles` can change it. The caller frees the survey with free(). */
struct survey *survey_new(uint32_t delay_cycles, struct wiring wiring);

/* Forgets the last run. What comes before the time `from` is left out; with TIME_NEVER, what comes
 * before an SH-2 starts. */
void survey_begin(struct survey *survey, uint64_t from, uint64_t seed);

/* As run_options.trace. */
void survey_feed(void *context, const struct trace_event *events, size_t count);

/* Adds the report's races and thin handshakes. */
const struct targets *survey_finish(struct survey *survey, const struct report *report);

/* The time from which the run was surveyed, or TIME_NEVER. */
uint64_t survey_start(const struct survey *survey);

#endif
