#include "cosim/model/model.h"

enum { PPM_IN_ONE = 1000000 };

__extension__ typedef unsigned __int128 wide;

/* The clock makes edges_per_span() edges in this many nanoseconds. */
#define SPAN_NS ((wide)1000000000 * PPM_IN_ONE)

static uint64_t edges_per_span(struct model_clock clock)
{
    return (uint64_t)clock.hz * (uint64_t)(PPM_IN_ONE + clock.ppm);
}

uint64_t model_clock_time(struct model_clock clock, uint64_t edge)
{
    return clock.phase_ns + (uint64_t)(edge * SPAN_NS / edges_per_span(clock));
}

uint64_t model_clock_edge(struct model_clock clock, uint64_t time)
{
    if (time <= clock.phase_ns)
        return 0;
    return (uint64_t)(((wide)(time - clock.phase_ns) * edges_per_span(clock) + SPAN_NS - 1) /
                      SPAN_NS);
}
