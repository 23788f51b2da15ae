#include "cosim/stress/points.h"

#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/stress/shape.h"
#include "cosim/stress/volley.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COMPANIONS = 3, DELAY_STYLES = 4 };

bool points_choose(const struct system *system, const char *list, uint32_t *points,
                   struct error *err)
{
    const char *names[MODEL_MAX_POINTS + 1] = {0};
    for (unsigned i = 0; i < system->point_count; i++)
        names[i] = system->info.points[i].name;
    char *copy = list ? text_format("%s", list) : NULL;
    struct error cause;
    int index = 0;
    *points = list ? 0 : UINT32_MAX;
    for (char *rest = copy;
         rest && (index = word_choose(strsep(&rest, ","), "point", names, &cause)) >= 0;)
        *points |= 1u << index;
    free(copy);
    return index >= 0 || error_set(err, "--points: %s", cause.message);
}

uint32_t points_kinds(const struct system *system, uint32_t points)
{
    uint32_t kinds = 0;
    for (unsigned i = 0; i < system->point_count; i++)
        kinds |= points >> i & 1 ? system_point_kinds(&system->info.points[i]) : 0;
    return kinds;
}

/* Of the targets that can take a fault, one of the least tried, or any; -1 if there is none. */
static ptrdiff_t choose_target(struct volley *volley, bool least_tried)
{
    const struct aim *aim = volley->aim;
    struct draw draw = DRAW_EMPTY;
    for (size_t i = 0; i < aim->targets.count; i++) {
        const struct target *target = &aim->targets.items[i];
        if (aim_applies(volley->range->search, target) && shape_kinds(target) & volley->kinds)
            volley_offer(volley, &draw, i, least_tried ? aim->records[i].tries : 0);
    }
    return draw.chosen;
}

/* Some are the longest, some are spread over the orders of magnitude, and the rest evenly. */
static uint32_t choose_delay(struct volley *volley, uint32_t most)
{
    uint64_t style = dice_below(&volley->dice, DELAY_STYLES);
    if (style == 0 || most == 0)
        return most;
    return volley_delay(volley, most, style == 1);
}

/* A fault waits for the first pass from its time on, so any time up to the last pass will do. */
static uint64_t choose_time(struct volley *volley, const struct target *target)
{
    const struct aim_range *range = volley->range;
    uint64_t first = time_max(target->times[TARGET_FIRST], range->from);
    uint64_t last = time_max(target->times[TARGET_LAST], first);
    if (range->search->is_uniform)
        return range->from + dice_below(&volley->dice, range->until - range->from);
    uint64_t early = time_min(first - range->from, range->system->info.frame_ns);
    return first - early + dice_below(&volley->dice, last - first + early + 1);
}

static void shoot(struct volley *volley, size_t index, uint64_t time)
{
    const struct target *target = &volley->aim->targets.items[index];
    const struct model_point *point = system_point(volley->range->system, target->pc);
    struct fault fault = {
        .time = time,
        .pc = target->pc,
        .kind = shape_nth_kind(shape_kinds(target) & volley->kinds,
                               dice_below(&volley->dice, UINT32_MAX)),
        .cpu = target->cpu,
        .is_at_point = true,
    };
    fault.where = (uint32_t)dice_below(&volley->dice, system_point_places(point));
    if (shape_length(&fault))
        fault.amount = choose_delay(
            volley, (uint32_t)time_min(point->most_ns, volley->range->search->delay_cycles));
    volley_add(volley, fault, index + 1);
}

/* Each point leads in turn. Up to three more faults come in the frames around, since most windows
 * open only when two things move. */
struct shot points_shot(struct aim *aim, const struct aim_range *range, uint32_t run)
{
    struct volley volley = volley_begin(aim, range, run);
    ptrdiff_t index = choose_target(&volley, !range->search->is_uniform);
    if (index < 0)
        return volley.shot;
    struct aim_record *lead = &aim->records[index];
    uint64_t time = choose_time(&volley, &aim->targets.items[index]);
    lead->tries++;
    shoot(&volley, (size_t)index, time);
    if (lead->has_lead_in)
        volley_add(&volley, lead->lead_in, 0);

    uint64_t frame_ns = range->system->info.frame_ns;
    uint64_t earliest = time - time_min(time - range->from, frame_ns);
    for (uint64_t n = dice_below(&volley.dice, MAX_COMPANIONS + 1);
         n > 0 && (index = choose_target(&volley, false)) >= 0; n--)
        shoot(&volley, (size_t)index, earliest + dice_below(&volley.dice, 2 * frame_ns));
    return volley.shot;
}
