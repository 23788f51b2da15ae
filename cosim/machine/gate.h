/* Under a debugger, the observer is to hear each moment once, however often the machine passes it;
 * and none beyond a hit, so that an edit there finds it unheard. */
#ifndef COSIM_MACHINE_GATE_H
#define COSIM_MACHINE_GATE_H

#include "cosim/tap/area.h"

struct gate {
    struct tap_area *area;
    uint64_t heard; /* the observer has had everything before this stamp, and nothing else */
    bool is_open;   /* for one run of the machine, which begins no later than that */
};

/* The stamps that may be passed on now. With no gate, all. */
struct tap_span gate_span(const struct gate *gate);

/* The run has ended at this stamp. */
void gate_close(struct gate *gate, uint64_t end);

#endif
