#include "shm/rewind.h"

#include "shm/wait.h"

static uint32_t others(const struct bus *bus)
{
    return bus_actors(bus) | 1u << BUS_DAEMON;
}

static void next_era(struct bus *bus)
{
    shared_set(&bus->segment->era, shared_get(&bus->segment->era) + 1);
    bus_wake(bus, others(bus));
}

void rewind_begin(struct bus *bus)
{
    if (shared_get(&bus->segment->era) % 2 == 0)
        next_era(bus);
}

bool rewind_is_ready(const struct bus *bus)
{
    struct bus_segment *segment = bus->segment;
    for (uint32_t left = others(bus); left; left &= left - 1)
        if (shared_get(&segment->aside_in[__builtin_ctz(left)]) != shared_get(&segment->era))
            return false;
    return true;
}

void rewind_finish(struct bus *bus, uint64_t stamp)
{
    struct bus_segment *segment = bus->segment;
    for (struct log_header *log = segment->logs; log < segment->logs + BUS_LOGS; log++)
        for (uint32_t readers = log->readers; readers; readers &= readers - 1)
            shared_set(&log->tails[__builtin_ctz(readers)], shared_get(&log->head));
    struct bus_status status = rewind_status(stamp);
    for (unsigned actor = 0; actor < segment->plan.actor_count; actor++)
        status_write(&segment->statuses[actor], &status);
    shared_set(&segment->stop, stamp);
    shared_set(&segment->committed, stamp);
    shared_set(&segment->rewound_to, stamp);
    next_era(bus);
}

bool rewind_sit_out(struct bus *bus, uint64_t *stamp)
{
    struct bus_segment *segment = bus->segment;
    uint64_t era = shared_get(&segment->era);
    if (era % 2 == 0)
        return false;
    shared_set(&segment->aside_in[bus->self], era);
    bus_wake(bus, 1u << BUS_OBSERVER);
    bus_wait_over(bus);
    while (shared_get(&segment->era) == era)
        bus_wait(bus);
    bus_wait_over(bus);
    *stamp = shared_get(&segment->rewound_to);
    return true;
}
