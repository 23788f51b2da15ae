#include "cosim/stress/aim.h"

#include "cosim/base/bytes.h"
#include "cosim/stress/shape.h"
#include "cosim/stress/volley.h"

enum {
    /* Faults this far apart seldom undo each other, so one run can try both. */
    APART_CYCLES = 100000,
    MAX_NEIGHBOURS = 3,
    MAX_UNIFORM_FAULTS = 4,
    NEAR_CYCLES = 8192,
};

bool aim_applies(const struct stress_search *search, const struct target *target)
{
    return shape_kinds(target) & search->kinds &&
           (target->sort != TARGET_POINT || search->points >> (target->pc - 1) & 1);
}

/* Half are spread evenly, and half over the orders of magnitude. */
static uint32_t any_delay(struct volley *volley)
{
    return volley_delay(volley, volley->range->search->delay_cycles, dice_below(&volley->dice, 2));
}

/* The longest delay turns most orders, but jumps over narrow windows. Those lie just past the
 * access that conflicts, and just short of it, as between the halves of a longword. */
static const struct tactic {
    enum { DELAY_LONGEST, DELAY_JUST_PAST, DELAY_JUST_SHORT, DELAY_ANY } delay;
    unsigned moment;
} tactics[] = {
    {DELAY_LONGEST, TARGET_CLOSEST},   {DELAY_JUST_PAST, TARGET_CLOSEST},
    {DELAY_LONGEST, TARGET_LAST},      {DELAY_JUST_SHORT, TARGET_CLOSEST},
    {DELAY_LONGEST, TARGET_FIRST},     {DELAY_ANY, TARGET_ANY},
    {DELAY_JUST_PAST, TARGET_CLOSEST}, {DELAY_JUST_SHORT, TARGET_CLOSEST},
    {DELAY_LONGEST, TARGET_ANY},       {DELAY_ANY, TARGET_ANY},
    {DELAY_LONGEST, TARGET_CLOSEST},   {DELAY_ANY, TARGET_CLOSEST},
};

static uint32_t round_of(const struct volley *volley, size_t index)
{
    uint32_t kinds = shape_kinds(&volley->aim->targets.items[index]) & volley->range->search->kinds;
    return volley->aim->records[index].tries / (unsigned)__builtin_popcount(kinds);
}

static struct tactic tactic_for(const struct volley *volley, size_t index)
{
    const struct target *target = &volley->aim->targets.items[index];
    struct tactic tactic = tactics[round_of(volley, index) % COUNT_OF(tactics)];
    bool is_near = target->gap_cycles < volley->range->search->delay_cycles;
    if (target->sort == TARGET_REQUEST || (tactic.delay != DELAY_LONGEST && !is_near))
        return (struct tactic){DELAY_ANY, TARGET_ANY};
    return tactic;
}

static uint32_t delay_for(struct volley *volley, size_t index)
{
    enum { FIRST_MARGIN_CYCLES = 4, MARGIN_DOUBLINGS = 5 };
    uint32_t most = volley->range->search->delay_cycles;
    uint32_t gap = volley->aim->targets.items[index].gap_cycles;
    uint64_t margin = FIRST_MARGIN_CYCLES;
    if (round_of(volley, index) >= COUNT_OF(tactics) / 2)
        margin =
            1 + dice_below(&volley->dice, margin << dice_below(&volley->dice, MARGIN_DOUBLINGS));
    switch (tactic_for(volley, index).delay) {
    case DELAY_LONGEST:
        return most;
    case DELAY_JUST_PAST:
        return (uint32_t)time_min(most, gap + margin);
    case DELAY_JUST_SHORT:
        return gap > margin ? (uint32_t)(gap - margin) : any_delay(volley);
    default:
        return any_delay(volley);
    }
}

static uint64_t moment_for(const struct volley *volley, size_t index)
{
    return volley->aim->targets.items[index].times[tactic_for(volley, index).moment];
}

static void shoot(struct volley *volley, size_t index, uint64_t time, uint32_t delay)
{
    const struct target *target = &volley->aim->targets.items[index];
    struct aim_record *record = &volley->aim->records[index];
    struct shape shape = {
        .kind = shape_nth_kind(shape_kinds(target) & volley->kinds, record->tries++),
        .time = time,
        .delay_cycles = delay,
        /* An instruction in a delay slot is never next, but its branch is. */
        .at_branch = record->misses % 2 && record->misses > record->hits,
        .dice = &volley->dice,
    };
    struct fault_plan faults = shape_faults(target, shape);
    for (size_t i = 0; i < faults.count; i++)
        if (fault_is(&faults.faults[i], volley->range->search->kinds))
            volley_add(volley, faults.faults[i], i == 0 ? index + 1 : 0);
}

static bool is_open(const struct volley *volley, size_t index)
{
    for (size_t i = 0; i < volley->shot.plan.count; i++)
        if (volley->shot.targets[i] == index + 1)
            return false;
    return shape_kinds(&volley->aim->targets.items[index]) & volley->kinds;
}

static bool stands_apart(const struct volley *volley, size_t index)
{
    const struct fault_plan *plan = &volley->shot.plan;
    uint64_t time = moment_for(volley, index);
    for (size_t i = 0; i < plan->count; i++)
        if (time_distance(time, plan->faults[i].time) < APART_CYCLES)
            return false;
    return plan->count == 0 || !volley->aim->records[index].has_lead_in;
}

/* The target that has had the least of its share of the tries, or -1. */
static ptrdiff_t most_deserving(struct volley *volley, bool untried_only)
{
    static const unsigned weights[RANK_COUNT] = {1, 2, 3, 5};
    const struct aim *aim = volley->aim;
    struct draw draw = DRAW_EMPTY;
    for (size_t i = 0; i < aim->targets.count; i++) {
        const struct aim_record *record = &aim->records[i];
        uint64_t score = (3 * (uint64_t)record->tries + 1) * weights[aim->targets.items[i].rank] +
                         record->has_lead_in;
        if (!(untried_only && record->hits) && is_open(volley, i) && stands_apart(volley, i))
            volley_offer(volley, &draw, i, score);
    }
    return draw.chosen;
}

struct neighbour {
    size_t index;
    uint64_t time;
};

/* It is not this target's own turn, so it counts neither as a try nor as a miss. */
static void accompany(struct volley *volley, struct neighbour neighbour, uint32_t delay)
{
    size_t first = volley->shot.plan.count;
    shoot(volley, neighbour.index, neighbour.time, delay);
    volley->aim->records[neighbour.index].tries--;
    volley->shot.neighbours |= (uint32_t)(first < volley->shot.plan.count) << first;
}

/* Some orders take two faults together. */
static void add_any_neighbour(struct volley *volley, uint64_t time)
{
    const struct targets *targets = &volley->aim->targets;
    struct neighbour chosen = {0};
    size_t candidates = 0;
    for (size_t i = 0; i < targets->count; i++)
        for (unsigned moment = 0; moment < TARGET_MOMENTS && is_open(volley, i); moment++)
            if (time_distance(targets->items[i].times[moment], time) < NEAR_CYCLES &&
                dice_below(&volley->dice, ++candidates) == 0)
                chosen = (struct neighbour){i, targets->items[i].times[moment]};
    if (candidates)
        accompany(volley, chosen, any_delay(volley));
}

/* Some take more delay than one fault has. The nearer a hold is to the target, the less likely is
 * a wait in between that absorbs it. */
static void add_hold(struct volley *volley, enum cpu cpu, uint64_t time)
{
    const struct targets *targets = &volley->aim->targets;
    struct neighbour chosen = {0};
    uint64_t least = APART_CYCLES;
    for (size_t i = 0; i < targets->count; i++) {
        const struct target *target = &targets->items[i];
        if (target->cpu != cpu || !(shape_kinds(target) & 1U << FAULT_STALL) || !is_open(volley, i))
            continue;
        for (unsigned moment = 0; moment < TARGET_MOMENTS; moment++) {
            if (time - target->times[moment] < least) {
                chosen = (struct neighbour){i, target->times[moment]};
                least = time - chosen.time;
            }
        }
    }
    if (least < APART_CYCLES)
        accompany(volley, chosen, volley->range->search->delay_cycles);
}

static void take_turn(struct volley *volley, size_t index)
{
    uint64_t time = moment_for(volley, index);
    shoot(volley, index, time, delay_for(volley, index));
}

static bool has_room(const struct volley *volley)
{
    return volley->cycles_left >= volley->range->search->delay_cycles &&
           volley->shot.plan.count < PLAN_MAX_FAULTS - 1;
}

static void aim_at(struct volley *volley, size_t lead)
{
    const struct aim_record *record = &volley->aim->records[lead];
    const struct target *target = &volley->aim->targets.items[lead];
    uint64_t time = moment_for(volley, lead);
    uint32_t round = round_of(volley, lead);
    struct tactic tactic = tactic_for(volley, lead);
    take_turn(volley, lead);
    if (record->has_lead_in)
        volley_add(volley, record->lead_in, 0);

    bool is_in_reach = target->gap_cycles < volley->range->load_cycles;
    uint64_t holds = is_in_reach ? target->gap_cycles / volley->range->search->delay_cycles : 0;
    if (tactic.delay == DELAY_LONGEST && round > 0)
        holds += dice_below(&volley->dice, MAX_NEIGHBOURS + 1);
    for (holds = time_min(holds, PLAN_MAX_FAULTS); holds > 0; holds--)
        add_hold(volley, target->cpu, time);
    if (tactic.delay == DELAY_ANY && round > 1)
        for (uint64_t n = dice_below(&volley->dice, MAX_NEIGHBOURS + 1); n > 0; n--)
            add_any_neighbour(volley, time);

    for (unsigned n = 0; n < PLAN_MAX_FAULTS && has_room(volley); n++) {
        ptrdiff_t next = most_deserving(volley, true);
        if (next < 0)
            break;
        take_turn(volley, (size_t)next);
    }
}

static void scatter(struct volley *volley)
{
    const struct aim_range *range = volley->range;
    for (uint64_t n = 1 + dice_below(&volley->dice, MAX_UNIFORM_FAULTS); n && volley->kinds; n--) {
        struct shape shape = {.dice = &volley->dice};
        shape.kind = shape_nth_kind(volley->kinds, dice_below(&volley->dice, UINT32_MAX));
        shape.time = range->from + dice_below(&volley->dice, range->until - range->from);
        shape.delay_cycles = 1 + (uint32_t)dice_below(&volley->dice, range->search->delay_cycles);
        volley_add(volley, shape_any(shape), 0);
    }
}

struct shot aim_shot(struct aim *aim, const struct aim_range *range, uint32_t run)
{
    /* One run in so many is left to chance, for what the trace does not show. */
    enum { SCATTER_PERIOD = 16 };
    struct volley volley = volley_begin(aim, range, run);
    bool is_aimed = !range->search->is_uniform && run % SCATTER_PERIOD != 0;
    ptrdiff_t lead = is_aimed ? most_deserving(&volley, false) : -1;
    if (lead >= 0)
        aim_at(&volley, (size_t)lead);
    else
        scatter(&volley);
    return volley.shot;
}

/* A target that is new, or has become thin, is reached again through the same first fault. */
static void learn_target(struct aim *aim, const struct fault_plan *plan, const struct target *seen)
{
    struct target *known = targets_find(&aim->targets, seen);
    if (!known)
        return;
    struct aim_record *record = &aim->records[known - aim->targets.items];
    bool is_closer = seen->rank < known->rank && seen->rank <= RANK_THIN && record->hits;
    /* A model's point may have come about by another of that run's faults. */
    bool is_misled =
        seen->sort == TARGET_POINT && record->has_lead_in && !record->hits && record->misses;
    if (known->passes && !is_closer && !is_misled) {
        known->times[TARGET_ANY] = seen->times[TARGET_ANY];
        return;
    }
    *known = *seen;
    record->tries = 0;
    record->has_lead_in = plan->count > 0 && fault_is(plan->faults, STRESS_TIMING_KINDS);
    record->lead_in = plan->faults[0];
}

void aim_learn(struct aim *aim, const struct shot *shot, uint32_t struck, const struct target *seen,
               size_t seen_count)
{
    for (size_t i = 0; i < shot->plan.count; i++) {
        if (!shot->targets[i])
            continue;
        struct aim_record *record = &aim->records[shot->targets[i] - 1];
        if (struck >> i & 1)
            record->hits++;
        else if (!(shot->neighbours >> i & 1))
            record->misses++;
    }
    for (size_t i = 0; i < seen_count; i++)
        learn_target(aim, &shot->plan, &seen[i]);
}
