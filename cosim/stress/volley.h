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

/* Chooses evenly among the targets of the least score. It begins as DRAW_EMPTY. */
struct draw {
    ptrdiff_t chosen; /* an index, or -1 */
    uint64_t least, ties;
};

#define DRAW_EMPTY ((struct draw){.chosen = -1, .least = UINT64_MAX})

void volley_offer(struct volley *volley, struct draw *draw, size_t index, uint64_t score);

/* From 1 to `most`, which is not 0: spread evenly, or over the orders of magnitude. */
uint32_t volley_delay(struct volley *volley, uint32_t most, bool by_magnitude);

#endif
