/* What a debugger needs of a console beyond machine.h. */
#ifndef COSIM_MACHINE_INSPECT_H
#define COSIM_MACHINE_INSPECT_H

#include "cosim/machine/gate.h"
#include "cosim/machine/machine.h"

/* Its orders, its boards and its tap area. */
struct adapter_segment *machine_console(const struct machine *machine);

/* Puts it before the observer, closed. */
void machine_set_gate(struct machine *machine, struct gate *gate);

/* For use between runs, about ten times a second. False if a process has ended. */
bool machine_supervise(struct machine *machine, struct error *err);

/* Has the processes leave the segment alone until the next machine_restore(). Before the first
 * frame, a snapshot can be taken only after this. */
bool machine_step_aside(struct machine *machine, struct error *err);

/* Steps aside, and puts the taps' copy of the state in place of the stop's, to be looked at. */
bool machine_show_copy(struct machine *machine, struct error *err);

/* Where a CPU's clock stands. */
uint64_t machine_cpu_time(const struct machine *machine, enum cpu cpu);

/* Of a free run: `turns` are those from power-on, as far as they are known, and must last until
 * the next call. */
void machine_follow_turns(struct machine *machine, const char *turns);

#endif
