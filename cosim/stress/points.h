/* Aiming at a model, whose targets are the points that its actors pass. */
#ifndef COSIM_STRESS_POINTS_H
#define COSIM_STRESS_POINTS_H

#include "cosim/base/error.h"
#include "cosim/stress/aim.h"

/* The set of points in a list of names with commas between; with NULL, all. */
bool points_choose(const struct system *system, const char *list, uint32_t *points,
                   struct error *err);

/* The set of enum fault_kind that any of a set of points takes. */
uint32_t points_kinds(const struct system *system, uint32_t points);

/* As aim_shot(). */
struct shot points_shot(struct aim *aim, const struct aim_range *range, uint32_t run);

#endif
