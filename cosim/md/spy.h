/* The 68000 under a debugger. */
#ifndef COSIM_MD_SPY_H
#define COSIM_MD_SPY_H

#include "cosim/base/spy.h"
#include "cosim/md/md.h"

/* Has the 68000, and the Z80 where it reaches the 68000's bus, tell `spy`; NULL ends that. Call
 * between runs. */
void md_set_spy(struct md *md, const struct spy *spy);

/* As a store by the 68000 to work RAM, Z80 RAM or the port, but in no time. `size` is 1 or 2. */
void md_store_at_once(struct md *md, uint32_t address, unsigned size, uint16_t value);

#endif
