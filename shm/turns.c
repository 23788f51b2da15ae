#include "shm/turns.h"

#include "shm/inbox.h"

enum {
    /* The last stretch before a stop, this many skews long, takes half the time. */
    SQUEEZED_SKEWS = 4,
    /* Writes that are pushed back stay apart, yet those of all actors take less than real time. */
    WRITE_COMPRESSION = BUS_MAX_ACTORS,
};

uint64_t turn_history_time(const struct bus *bus, uint64_t time)
{
    uint64_t stop = stamp_time(shared_get(&bus->segment->stop));
    uint64_t from = stop - stamp_min(stop, (uint64_t)SQUEEZED_SKEWS * bus->segment->plan.skew);
    return time < from ? time : from + (time - from) / 2;
}

uint64_t turn_write_time(const struct bus *bus, uint64_t time, uint64_t first, uint64_t start)
{
    time = turn_history_time(bus, time);
    return stamp_max(time, start + (time - turn_history_time(bus, first)) / WRITE_COMPRESSION);
}

const struct bus_event *turn_first_match(const struct bus_filter *filter, unsigned channel,
                                         const struct bus_event *events, size_t count)
{
    if (channel == BUS_CONTROL)
        return parts_first_event(events, events + count, filter->parts, STAMP_NEVER);
    for (size_t i = 0; filter->line_count && i < count; i++)
        if (inbox_store_matches(filter, channel - BUS_MEMORY, &events[i]))
            return &events[i];
    return NULL;
}
