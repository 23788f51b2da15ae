/* The three CPUs' traces side by side, as they arrive. To merge them costs as much as to check
 * them, so a reader of every event merges as it goes. */
#ifndef COSIM_BASE_LANES_H
#define COSIM_BASE_LANES_H

#include "cosim/base/console.h"
#include "cosim/base/trace.h"
#include "shm/event.h"

/* Each event's `time` holds its stamp, and its `cpu` is set. */
struct lane {
    const struct trace_event *next, *end;
};

/* Everything that is new before one stamp. */
struct lanes {
    struct lane cpus[CPU_COUNT];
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

#endif
