/* Giving the checker a trace one event at a time. */
#ifndef TESTS_CHECK_FEED_H
#define TESTS_CHECK_FEED_H

#include "cosim/check/check.h"

static inline void feed_event(struct checker *checker, struct trace_event event)
{
    struct lanes lanes = {0};
    event.time = bus_stamp(event.time, event.cpu);
    lanes.cpus[event.cpu] = (struct lane){&event, &event + 1};
    checker_feed(checker, &lanes);
}

#endif
