/* The fault of each kind that suits a target, and what it costs the guest. */
#ifndef COSIM_STRESS_SHAPE_H
#define COSIM_STRESS_SHAPE_H

#include "cosim/stress/dice.h"
#include "cosim/stress/settings.h"
#include "cosim/stress/target.h"

struct shape {
    enum fault_kind kind;
    uint64_t time; /* at which the target is passed */
    uint32_t delay_cycles;
    bool at_branch; /* the target's instruction may be in a delay slot */
    struct dice *dice;
};

/* A set of enum fault_kind. */
uint32_t shape_kinds(const struct target *target);

/* One of a set of kinds, counted round and round. */
enum fault_kind shape_nth_kind(uint32_t kinds, uint64_t n);

/* The first of them strikes if the target is reached. */
struct fault_plan shape_faults(const struct target *target, struct shape shape);

/* With no target: on any CPU, and at any address or level. */
struct fault shape_any(struct shape shape);

/* The field that says how long the fault is, or NULL if it has no length. */
uint32_t *shape_length(struct fault *fault);

/* Takes the most that a timing fault can delay its CPU from `cycles_left`, and shortens it to fit.
 * False if nothing is left of it. */
bool shape_charge(struct fault *fault, uint32_t *cycles_left);

#endif
