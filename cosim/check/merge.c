/* Merges the CPUs' traces, and checks each event in its turn. */
#include "cosim/check/quick.h"

/* Takes the events before `limit`, of which there is at least one. Returns the next. */
ALWAYS_INLINE const struct trace_event *run_lane(struct checker *checker, enum cpu cpu,
                                                 const struct trace_event *next, uint64_t limit)
{
    do {
        if (UNLIKELY(!quick_take(checker, next, cpu)))
            checker_take_stamped(checker, next);
    } while ((++next)->time < limit);
    return next;
}

/* Each lane holds an event at or after `limit`, so that nothing here need look for its end. */
NEVER_INLINE void run_lanes(struct checker *checker, const struct trace_event *next[CPU_COUNT],
                            uint64_t limit)
{
    const struct trace_event *master = next[CPU_MSH2], *slave = next[CPU_SSH2];
    for (;;) {
        uint64_t until = stamp_min(next[CPU_M68K]->time, limit);
        for (;;) {
            uint64_t master_until = stamp_min(slave->time, until);
            if (master->time < master_until)
                master = run_lane(checker, CPU_MSH2, master, master_until);
            if (slave->time >= until)
                break;
            slave = run_lane(checker, CPU_SSH2, slave, stamp_min(master->time, until));
        }
        if (until == limit)
            break;
        next[CPU_M68K] = run_lane(checker, CPU_M68K, next[CPU_M68K],
                                  stamp_min(stamp_min(master->time, slave->time), limit));
    }
    next[CPU_MSH2] = master;
    next[CPU_SSH2] = slave;
}

static const struct trace_event NEVER = {.time = STAMP_NEVER};

static void take_one(struct checker *checker, struct trace_event stamped)
{
    const struct trace_event lane[] = {stamped, NEVER}, *next[] = {&NEVER, &NEVER, &NEVER};
    next[stamped.cpu] = lane;
    run_lanes(checker, next, STAMP_NEVER);
}

/* Each round goes up to the end of the lane that ends first. */
void checker_feed(struct checker *checker, const struct lanes *lanes)
{
    const struct trace_event *next[CPU_COUNT];
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        next[cpu] = lanes->cpus[cpu].next < lanes->cpus[cpu].end ? lanes->cpus[cpu].next : &NEVER;
    for (;;) {
        const struct trace_event *last = &NEVER;
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
            if (next[cpu] != &NEVER && lanes->cpus[cpu].end[-1].time < last->time)
                last = lanes->cpus[cpu].end - 1;
        }
        if (last == &NEVER)
            return;
        run_lanes(checker, next, last->time);
        for (const struct trace_event *event = next[last->cpu]; event <= last; event++)
            take_one(checker, *event);
        next[last->cpu] = &NEVER;
    }
}
