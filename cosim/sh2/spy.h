/* An SH-2 under a debugger. */
#ifndef COSIM_SH2_SPY_H
#define COSIM_SH2_SPY_H

#include "cosim/base/spy.h"
#include "cosim/sh2/sh2.h"

/* Has the interpreter run the CPU and tell `spy`, or with NULL ends that. Call between runs, and
 * with a spy before each. `bus` replaces the CPU's; with a spy, its `read`, `read_line` and `write`
 * call sh2_spy_bus() first. */
void sh2_set_spy(struct sh2 *cpu, const struct spy *spy, const struct sh2_bus *bus);

void sh2_spy_bus(struct sh2 *cpu, uint32_t address, unsigned size, bool is_write, uint32_t value);

/* As a store by the program, but in no time. One that would be an address error is dropped. */
void sh2_store_at_once(struct sh2 *cpu, uint32_t address, unsigned size, uint32_t value);

#endif
