/* One run's faults while they are chosen, for the 32X or for a model. */
#ifndef COSIM_STRESS_VOLLEY_H
#define COSIM_STRESS_VOLLEY_H

#include "cosim/stress/aim.h"
#include "cosim/stress/dice.h"

struct volley {
    struct aim *aim;
    const struct aim_range *range;
    struct dice dice;
    struct shot shot;
    uint32_t cycles_left; /* for a model, nanoseconds */
    uint32_t kinds;       /* that may still be added */
};

struct volley volley_begin(struct aim *aim, const struct aim_range *range, uint32_t run);

/* Leaves out a fault that is invalid, or for which the plan or the load has no room. `target` is an
 * index from 1, or 0. */
void volley_add(struct volley *volley, struct fault fault, size_t target);

/* From 1 to `most`, which is not 0: spread evenly, or over the orders of magnitude. */
uint32_t volley_delay(struct volley *volley, uint32_t most, bool by_magnitude);

#endif
