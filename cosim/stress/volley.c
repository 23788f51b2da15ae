#include "cosim/stress/volley.h"

#include "cosim/stress/shape.h"

struct volley volley_begin(struct aim *aim, const struct aim_range *range, uint32_t run)
{
    return (struct volley){.aim = aim,
                           .range = range,
                           .dice = {.seed = dice_mix(range->search->seed, run)},
                           .cycles_left = range->load_cycles,
                           .kinds = range->search->kinds};
}

void volley_add(struct volley *volley, struct fault fault, size_t target)
{
    struct fault_plan *plan = &volley->shot.plan;
    fault.time = time_max(fault.time, volley->range->from);
    if (plan->count == PLAN_MAX_FAULTS || !shape_charge(&fault, &volley->cycles_left) ||
        system_fault_problem(&fault))
        return;
    volley->shot.targets[plan->count] = (uint16_t)target;
    plan->faults[plan->count++] = fault;
    /* A program may be built to survive one of these, but hardly two. */
    if (fault_is(&fault, STRESS_HARDWARE_KINDS))
        volley->kinds &= STRESS_TIMING_KINDS;
}

void volley_offer(struct volley *volley, struct draw *draw, size_t index, uint64_t score)
{
    if (score > draw->least)
        return;
    draw->ties = score < draw->least ? 1 : draw->ties + 1;
    draw->least = score;
    if (dice_below(&volley->dice, draw->ties) == 0)
        draw->chosen = (ptrdiff_t)index;
}

uint32_t volley_delay(struct volley *volley, uint32_t most, bool by_magnitude)
{
    if (by_magnitude)
        most >>= dice_below(&volley->dice, 32 - (unsigned)__builtin_clz(most));
    return 1 + (uint32_t)dice_below(&volley->dice, most);
}
