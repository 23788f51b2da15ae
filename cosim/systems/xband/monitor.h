/* Holds the two consoles to X1 to X5, from their reports and the true time. */
#ifndef COSIM_SYSTEMS_XBAND_MONITOR_H
#define COSIM_SYSTEMS_XBAND_MONITOR_H

#include "cosim/systems/xband/xband.h"

enum { MONITOR_FRAMES = 32 };

struct monitor {
    /* Each console's last report of each kind. Those of one synchronisation go at its end. */
    struct report last[2][RECOVERING];
    uint32_t has[2]; /* sets of kinds */
    struct {
        uint32_t frames, hash;
    } games[2][MONITOR_FRAMES];
    int64_t phase_ns;        /* how much later the slave's VBL is */
    uint64_t disturbance_ns; /* the most by which a fault has delayed a byte */
    uint32_t frames[2];
    uint32_t greatest_latency, unused;
};

void monitor_take(struct model *model, struct monitor *monitor, enum actor console,
                  const struct report *report);

#endif
