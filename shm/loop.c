/* Parking: what a polling model has read, and how long that stays as it is. */
#include "shm/actor.h"
#include "shm/talk.h"

void actor_loop_begin(struct actor *actor, uint64_t time)
{
    actor->loop = (struct actor_loop){
        .since = actor_stamp(actor, time),
        .steady_until = UINT64_MAX,
        .actors = bus_actors(&actor->bus),
    };
}

void actor_loop_add_line(struct actor *actor, unsigned memory, uint32_t offset)
{
    struct bus_filter *filter = &actor->loop.filter;
    uint32_t line = bus_filter_line(memory, offset);
    for (unsigned i = 0; i < filter->line_count; i++)
        if (filter->lines[i] == line)
            return;
    if (filter->line_count < BUS_FILTER_LINES)
        filter->lines[filter->line_count++] = line;
    else
        actor->loop.steady_until = 0;
}

/* The passes to be skipped read all that the filter names, up to `stamp`. */
static void touch_filter(struct actor *actor, const struct bus_filter *filter, uint64_t stamp)
{
    parts_mark(actor->part_reads, filter->parts, stamp);
    actor->ahead.read_parts |= filter->parts;
    for (unsigned i = 0; i < filter->line_count; i++) {
        unsigned memory = filter->lines[i] >> BUS_OFFSET_BITS;
        uint32_t line = filter->lines[i] & ((1u << BUS_OFFSET_BITS) - 1);
        struct image *image = &actor->images[memory];
        if (!image->active)
            replica_activate(actor, memory);
        image_mark_read(image, line * BUS_LINE_BYTES, BUS_LINE_BYTES, stamp, actor->committed);
        actor->ahead.read_hot |= image->lines[line].stored >= IMAGE_HOT;
    }
}

uint64_t actor_park(struct actor *actor, uint64_t time, uint32_t parts, uint64_t limit)
{
    struct actor_loop *loop = &actor->loop;
    limit = stamp_min(limit, loop->steady_until);
    if (limit <= time || loop->since < actor->dropped_before)
        return 0;

    struct bus_filter filter = loop->filter;
    filter.parts |= parts;
    if (actor->is_free) {
        limit = free_park(actor, &filter, limit);
        actor->counters->parked_time += limit - stamp_min(limit, time);
        return limit > time ? limit : 0;
    }
    uint64_t now = actor_stamp(actor, time);
    uint64_t end = actor_stamp(actor, limit);
    if (loop->actors == bus_actors(&actor->bus) &&
        (filter.parts & actor->talk_parts || actor->ahead.read_hot))
        talk_park(actor, now, &filter, end);
    uint64_t change = actor->in_lockstep ? lockstep_park(actor, now, &filter, loop->since, end)
                                         : inbox_first_match(&actor->inbox, loop->actors, &filter,
                                                             loop->since, end);
    if (change < end)
        limit = stamp_time_for(change, actor->bus.self);
    if (limit <= time)
        return 0;
    loop->since = now;
    actor->ahead.parked_to = change;
    touch_filter(actor, &filter, change);
    actor->counters->parked_time += limit - time;
    return limit;
}

uint64_t actor_next_change(struct actor *actor, uint32_t parts, uint64_t limit)
{
    if (actor->is_free)
        return stamp_min(limit, free_next_turn(actor));
    uint64_t end = bus_stamp(limit, 0);
    if (actor->in_lockstep)
        end = lockstep_horizon(actor, end);
    return stamp_time(stamp_min(end, inbox_parts_due(&actor->inbox, parts)));
}

void actor_depend(struct actor *actor, uint64_t time, uint32_t parts)
{
    parts_mark(actor->part_reads, parts, actor_stamp(actor, time));
    actor->ahead.read_parts |= parts;
}
