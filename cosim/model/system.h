/* The system that a run is of. Wherever a pointer to one is NULL it is the 32X, whose actors are
 * its CPUs and whose time is in SH-2 cycles. Any other is a model, whose time is in nanoseconds. */
#ifndef COSIM_MODEL_SYSTEM_H
#define COSIM_MODEL_SYSTEM_H

#include "cosim/base/console.h"
#include "cosim/fault/fault.h"
#include "cosim/model/model.h"

enum { ACTOR_LIMIT = MODEL_MAX_ACTORS };

struct system {
    struct model_info info;
    unsigned actor_count, parameter_count, channel_count, point_count, rule_count, value_count;
    int32_t parameters[MODEL_MAX_PARAMETERS];
    char *program;
};

static inline unsigned system_actor_count(const struct system *system)
{
    return system ? system->actor_count : CPU_COUNT;
}

static inline const char *system_actor_name(const struct system *system, unsigned actor)
{
    return system ? system->info.actors[actor] : cpu_name((enum cpu)actor);
}

/* `pal` counts only for the 32X. */
static inline uint64_t system_frame_start(const struct system *system, uint64_t frame, bool pal)
{
    return system ? frame * system->info.frame_ns : frame_start_time(frame, pal);
}

static inline uint64_t system_frame_at(const struct system *system, uint64_t time, bool pal)
{
    return system ? time / system->info.frame_ns : frame_at_time(time, pal);
}

/* As a `pc`, a point is its index plus 1. */
static inline const struct model_point *system_point(const struct system *system, uint32_t pc)
{
    return &system->info.points[pc - 1];
}

/* What a kind of fault is at a point: an enum model_fault, or 0. */
static inline uint32_t system_fault(enum fault_kind kind)
{
    static const uint8_t faults[FAULT_KIND_COUNT] = {
        [FAULT_STALL] = MODEL_STALL,    [FAULT_COMM_LATE] = MODEL_LATE,
        [FAULT_COMM_DROP] = MODEL_DROP, [FAULT_COMM_DOUBLE] = MODEL_DOUBLE,
        [FAULT_BIT_FLIP] = MODEL_FLIP,  [FAULT_FREEZE] = MODEL_FREEZE,
    };
    return faults[kind];
}

/* The set of enum fault_kind that a point takes. */
static inline uint32_t system_point_kinds(const struct model_point *point)
{
    uint32_t kinds = 0;
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        kinds |= point->faults & system_fault(kind) ? 1u << kind : 0;
    return kinds;
}

/* As fault_problem(), for a fault of any system. */
static inline const char *system_fault_problem(const struct fault *fault)
{
    if (!fault->is_at_point)
        return fault_problem(fault);
    return fault->kind < FAULT_KIND_COUNT && fault->cpu < MODEL_MAX_ACTORS && fault->pc &&
                   fault->pc <= MODEL_MAX_POINTS && fault->amount <= MODEL_MAX_DELAY_NS
               ? NULL
               : "there is no such kind, actor or point, or the delay is too long";
}

static inline uint32_t system_point_places(const struct model_point *point)
{
    return point->places ? point->places : 1;
}

#endif
