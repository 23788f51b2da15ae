/* The three CPUs' traces side by side, as they arrive. To merge them costs as much as to check
 * them, so a reader of every event merges as it goes. */
#ifndef COSIM_BASE_LANES_H
#define COSIM_BASE_LANES_H

#include "cosim/base/trace.h"
#include "shm/event.h"

/* Each event's `time` holds its stamp, and its `cpu` is set. */
struct lane {
    const struct trace_event *next, *end;
};

/* Everything that is new before one stamp. */
struct lanes {
    struct lane cpus[BUS_MAX_ACTORS];
};

static inline uint64_t lane_due(struct lane lane)
{
    return lane.next < lane.end ? lane.next->time : STAMP_NEVER;
}

static inline struct trace_event lane_event(const struct trace_event *stamped)
{
    struct trace_event event = *stamped;
    event.time = stamp_time(stamped->time);
    return event;
}

/* Takes the earliest event of a rare kind, and drops those of other kinds on the way. NULL if there
 * is none. */
static inline const struct trace_event *lanes_find(struct lanes *lanes, enum trace_kind kind)
{
    struct lane *first = lanes->cpus;
    for (struct lane *lane = lanes->cpus; lane < lanes->cpus + BUS_MAX_ACTORS; lane++) {
        while (lane->next < lane->end && lane->next->kind != kind)
            lane->next++;
        first = lane_due(*lane) < lane_due(*first) ? lane : first;
    }
    return first->next < first->end ? first->next++ : NULL;
}

#endif
