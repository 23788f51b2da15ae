/* Aiming at a model, whose targets are the points that its actors pass. */
#ifndef COSIM_STRESS_POINTS_H
#define COSIM_STRESS_POINTS_H

#include "cosim/stress/aim.h"

/* The set of enum fault_kind that any of its points takes. */
uint32_t points_kinds(const struct system *system);

/* As aim_shot(). */
struct shot points_shot(struct aim *aim, const struct aim_range *range, uint32_t run);

#endif
