#include "cosim/machine/gate.h"

struct tap_span gate_span(const struct gate *gate)
{
    if (!gate)
        return (struct tap_span){0, STAMP_NEVER};
    uint64_t end = gate->is_open ? STAMP_NEVER : 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        end = stamp_min(end, shared_get(&gate->area->earliest_hits[cpu]));
    return (struct tap_span){gate->heard, stamp_max(end, gate->heard)};
}

void gate_close(struct gate *gate, uint64_t end)
{
    gate->heard = stamp_max(gate->heard, stamp_min(end, gate_span(gate).to));
    gate->is_open = false;
}
