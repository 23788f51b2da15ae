/* Tells faults from flags and latest-value broadcasts, by what their instructions have been seen to
 * do. */
#ifndef COSIM_CHECK_RACE_HABITS_H
#define COSIM_CHECK_RACE_HABITS_H

#include "cosim/check/race/state.h"

bool habits_is_fault(struct race *race, const struct conflict *conflict);

/* A reader that purges and reads afresh whenever a count changes, and never answers it, makes good
 * a torn copy at the next change. */
bool habits_is_new_generation(struct race *race, const struct conflict *conflict);

#endif
