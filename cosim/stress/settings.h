/* What a user chooses of a campaign. */
#ifndef COSIM_STRESS_SETTINGS_H
#define COSIM_STRESS_SETTINGS_H

#include "cosim/model/system.h"

enum {
    STRESS_DEFAULT_RUNS = 200,
    STRESS_DEFAULT_DELAY_CYCLES = 4096,
    STRESS_DEFAULT_LOAD_PERCENT = 5,
    STRESS_DEFAULT_SLURM_TASKS = 16,
    STRESS_MAX_RUNS = 1000000000,
    STRESS_MAX_JOBS = 256,
    STRESS_MAX_DELAY_CYCLES = 1000000,
    STRESS_MAX_LOAD_PERCENT = 1000,
    STRESS_TIMING_KINDS = (1 << FAULT_FIRST_HARDWARE) - 1,
    STRESS_HARDWARE_KINDS = (1 << FAULT_KIND_COUNT) - 1 - STRESS_TIMING_KINDS,
};

/* With the scenario, these decide every run of a campaign. */
struct stress_search {
    uint64_t seed;
    uint32_t kinds;        /* a set of enum fault_kind */
    uint32_t delay_cycles; /* the most that one fault adds */
    uint32_t load_percent; /* of a frame: the most that all of a run's faults add */
    uint32_t from_frame;   /* of the snapshot; 0 is the frame in which the SH-2s start */
    uint32_t is_uniform;
    uint32_t points; /* of a model: the set of those at which faults may strike */
};

enum { PLAN_MAX_FAULTS = 8 };

/* The faults of one run. */
struct fault_plan {
    uint64_t count;
    struct fault faults[PLAN_MAX_FAULTS];
};

/* For one that comes from a file. */
static inline bool plan_is_sound(const struct fault_plan *plan)
{
    bool ok = plan->count <= PLAN_MAX_FAULTS;
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = !system_fault_problem(&plan->faults[i]);
    return ok;
}

#endif
