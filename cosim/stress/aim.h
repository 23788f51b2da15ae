/* Chooses each run's faults, from what earlier runs saw or uniformly at random. */
#ifndef COSIM_STRESS_AIM_H
#define COSIM_STRESS_AIM_H

#include "cosim/model/system.h"
#include "cosim/stress/settings.h"
#include "cosim/stress/target.h"

/* The campaign's dealings with one target. */
struct aim_record {
    uint32_t tries, hits, misses;
    uint32_t has_lead_in;
    struct fault lead_in; /* the fault that brought the target about */
};

/* All zeroes is a campaign that has seen nothing. */
struct aim {
    struct targets targets;
    struct aim_record records[TARGETS_LIMIT];
};

/* Where faults may fall. */
struct aim_range {
    const struct stress_search *search;
    const struct system *system; /* NULL for the 32X */
    uint64_t from, until;        /* times */
    uint32_t load_cycles;
};

struct shot {
    struct fault_plan plan;
    uint16_t targets[PLAN_MAX_FAULTS]; /* of each fault: an index from 1, or 0 */
    uint64_t neighbours;               /* the set of the faults that only accompany another */
};

struct shot aim_shot(struct aim *aim, const struct aim_range *range, uint32_t run);

/* `struck` is the set of the shot's faults that took effect, and `seen` what its run passed. */
void aim_learn(struct aim *aim, const struct shot *shot, uint32_t struck, const struct target *seen,
               size_t seen_count);

/* Whether the search has any kind of fault for the target. */
bool aim_applies(const struct stress_search *search, const struct target *target);

#endif
