/* The run (its checks, its report, its sound) is to hear each moment once, however often the
 * debugger has the machine pass it; and none beyond a hit, so that an edit there finds it unheard.
 */
#ifndef COSIM_DEBUGGER_GATE_H
#define COSIM_DEBUGGER_GATE_H

#include "cosim/machine/inspect.h"
#include "cosim/tap/area.h"

struct gate {
    struct machine_observer run;
    struct tap_area *area;
    uint64_t heard; /* the run has had everything before this stamp, and nothing else */
    bool is_open;
};

/* Comes between the machine and its observer. */
void gate_install(struct gate *gate, struct machine *machine);

/* For one run of the machine, which begins no later than `heard` and ends at the stamp `end`. */
void gate_open(struct gate *gate);
void gate_close(struct gate *gate, uint64_t end);

#endif
