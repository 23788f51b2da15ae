#include "cosim/debugger/search.h"

#include "shm/alloc.h"

#include <uv.h>

enum {
    /* A stretch ends in a stop and a snapshot, so it should be long; but an interrupt waits for
     * it, and the frames after a hit are run for nothing. */
    STRETCH_NS = 40000000,
    MOST_FRAMES = 512,
    FIRST_STRIDE_BACK = 2048 * BUS_MAX_ACTORS,
    STRIDE_GROWTH = 4,
};

static enum cpu focus_of(const struct search *search)
{
    return stamp_actor(search->origin.moment.stamp);
}

static bool has_aim(const struct search *search)
{
    bool steps = false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        steps |= search->steps[cpu].is_wanted;
    return steps || search->point_count;
}

static void note_cpu(struct search *search, enum cpu cpu)
{
    const struct machine *machine = search->timeline->machine;
    struct search_step *step = &search->steps[cpu];
    search->boundaries[cpu] = bus_stamp(machine_cpu_time(machine, cpu), cpu);
    step->progress.has_stepped_off =
        search->goes_back || (cpu == focus_of(search) && search->origin.moment.in_slot);
    if (!step->range_bytes)
        step->range_start = machine_register(machine, cpu, machine_register_number(cpu, "pc"));
}

struct search *search_new_back(struct tap_point point, uint64_t limit)
{
    struct search *search = alloc_zeroed(1, sizeof *search);
    search->goes_back = true;
    search->limit = limit;
    search->points[search->point_count++] = point;
    return search;
}

bool search_begin(struct search *search, struct timeline *timeline, struct position origin)
{
    search->timeline = timeline;
    search->position = search->origin = origin;
    search->stride = search->goes_back ? FIRST_STRIDE_BACK : 1;
    if (!has_aim(search))
        return true;
    if (!timeline_show(timeline, origin.moment))
        return false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        note_cpu(search, cpu);
    return true;
}

static bool can_meet(struct wiring wiring, const struct tap_point *point, enum cpu cpu)
{
    uint32_t space = tap_space(point->place);
    if (point->kinds == TAP_EXECUTE || space >= TAP_OWN)
        return point->cpu == cpu;
    return space != MARS_SDRAM || cpu != CPU_M68K || wiring.sdram_window;
}

/* The orders have their spans. An instruction may have begun before those, so points are looked
 * for from the start of a frame. */
static void aim(const struct search *search, enum cpu cpu, struct tap_span steps, uint64_t frame)
{
    struct tap_orders *orders = &search->timeline->area->orders[cpu];
    const struct search_step *step = &search->steps[cpu];
    orders->keeps_last = search->goes_back;
    if (step->is_wanted) {
        orders->steps = steps;
        orders->range_start = step->range_start;
        orders->range_bytes = step->range_bytes;
        orders->spy_from = stamp_time(steps.from);
        memset(orders->code_filter, 1, sizeof orders->code_filter);
        search->timeline->area->results[cpu].stepping = step->progress;
    }
    for (const struct tap_point *point = search->points;
         point < search->points + search->point_count; point++) {
        if (!can_meet(search->timeline->run->now.scenario->wiring, point, cpu))
            continue;
        orders->points[orders->point_count++] = *point;
        orders->code_filter[spy_filter_index(point->address)] |= point->kinds == TAP_EXECUTE;
        orders->spy_from = stamp_time(timeline_stamp_of(search->timeline, frame));
    }
}

/* The focus has made all the accesses of its last instruction, whatever their stamps. */
static uint64_t edge_of_accesses(const struct search *search, enum cpu cpu, uint64_t others)
{
    return cpu == focus_of(search) ? search->boundaries[cpu] : others;
}

static void take_hit(struct search *search)
{
    search->has_hit = false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        const struct tap_results *results = &search->timeline->area->results[cpu];
        const struct tap_hit *hit = &results->hits[(results->hit_count - 1) % TAP_HITS_KEPT];
        search->steps[cpu].progress = results->stepping;
        if (results->hit_count &&
            (!search->has_hit || (hit->stamp > search->hit.stamp) == search->goes_back)) {
            search->hit = *hit;
            search->has_hit = true;
        }
    }
}

/* GDB expects to be past an access when it goes forwards, and before it when it goes back. */
static struct position position_of(const struct tap_hit *hit, bool goes_back)
{
    if (!hit->event.size)
        return (struct position){{hit->stamp, hit->event.in_slot}, 0};
    if (!goes_back)
        return (struct position){{hit->stamp + bus_stamp(1, 0), false}, 0};
    uint64_t began = bus_stamp(hit->event.began, stamp_actor(hit->stamp));
    return (struct position){{stamp_min(began, hit->stamp), hit->event.in_slot}, hit->stamp};
}

static bool look_ahead(struct search *search, uint64_t *reached)
{
    struct timeline *timeline = search->timeline;
    uint64_t origin = search->origin.moment.stamp;
    uint64_t first =
        timeline_frame_of(timeline, stamp_min(search->position.moment.stamp, timeline->gate.heard));
    uint64_t last = time_min(first + search->stride, timeline_next_due(timeline));
    if (search->limit != STAMP_NEVER)
        last = time_min(last, timeline_frame_of(timeline, search->limit));
    *reached = timeline_stamp_of(timeline, last);
    if (!timeline_seek(timeline, first))
        return false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        struct tap_orders *orders = &timeline->area->orders[cpu];
        orders->code = (struct tap_span){origin + 1, STAMP_NEVER};
        orders->accesses = (struct tap_span){edge_of_accesses(search, cpu, origin), STAMP_NEVER};
        aim(search, cpu, (struct tap_span){search->boundaries[cpu], STAMP_NEVER},
            timeline_frame_of(timeline, origin));
    }
    if (!timeline_advance(timeline, last))
        return false;
    take_hit(search);
    /* A hit that a rerun took back has kept the rest from the run. */
    return search->has_hit || timeline->gate.heard >= *reached ||
           (timeline_seek(timeline, first) && timeline_advance(timeline, last));
}

static bool go_forwards(struct search *search)
{
    const struct timeline *timeline = search->timeline;
    uint64_t start_ns = uv_hrtime(), reached;
    if (!look_ahead(search, &reached))
        return false;
    uint64_t fitting = search->stride * STRETCH_NS / (uv_hrtime() - start_ns + 1);
    search->stride = time_max(1, time_min(time_min(fitting, 2 * search->stride), MOST_FRAMES));

    if (reached > search->position.moment.stamp)
        search->position = (struct position){{reached, false}, 0};
    search->is_over = reached == search->limit ||
                      (timeline->is_finished &&
                       reached == timeline_stamp_of(timeline, timeline_next_due(timeline)));
    return true;
}

static bool look_back(struct search *search, uint64_t from, uint64_t to)
{
    struct timeline *timeline = search->timeline;
    uint64_t origin = search->origin.moment.stamp, first = timeline_frame_of(timeline, from);
    uint64_t others = stamp_max(origin, search->origin.passed), end = from;
    if (!timeline_seek(timeline, first))
        return false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        struct tap_orders *orders = &timeline->area->orders[cpu];
        orders->code =
            (struct tap_span){from, stamp_min(to, cpu == focus_of(search) ? origin : others)};
        orders->accesses =
            (struct tap_span){from, stamp_min(to, edge_of_accesses(search, cpu, others))};
        aim(search, cpu, (struct tap_span){from, stamp_min(to, origin)}, first);
        end = stamp_max(end, orders->accesses.to);
    }
    if (end > from && !timeline_play(timeline, timeline_frame_of(timeline, end - 1) + 1, false))
        return false;
    take_hit(search);
    return true;
}

static bool go_back(struct search *search)
{
    const struct timeline *timeline = search->timeline;
    uint64_t to = search->position.moment.stamp;
    bool is_first = to == search->origin.moment.stamp;
    uint64_t from = to - stamp_min(to, search->stride);
    if (search->point_count || search->stride > timeline_stamp_of(timeline, 1))
        from = timeline_stamp_of(timeline, timeline_frame_of(timeline, from));
    from = has_aim(search) ? stamp_max(from, search->limit) : search->limit;

    uint64_t start_ns = uv_hrtime();
    if (has_aim(search) && !look_back(search, from, is_first ? STAMP_NEVER : to))
        return false;
    if (uv_hrtime() - start_ns < STRETCH_NS || search->stride < timeline_stamp_of(timeline, 1))
        search->stride = stamp_min(STRIDE_GROWTH * stamp_max(search->stride, to - from),
                                   timeline_stamp_of(timeline, MOST_FRAMES));
    search->position = (struct position){{from, false}, 0};
    search->is_over = from == search->limit;
    return true;
}

bool search_go_on(struct search *search)
{
    return (search->goes_back ? go_back : go_forwards)(search);
}

struct position search_result(const struct search *search)
{
    return search->has_hit ? position_of(&search->hit, search->goes_back) : search->position;
}
