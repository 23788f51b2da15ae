/* Each CPU's writes to the debug port in the present frame. They lie behind the ROM, if the port is
 * wired. Their count is part of the CPU's state, so a rerun writes over what it takes back. */
#ifndef COSIM_ADAPTER_DEBUG_PORT_H
#define COSIM_ADAPTER_DEBUG_PORT_H

#include "cosim/adapter/adapter.h"

static inline struct debug_write *debug_port_writes(struct adapter_segment *segment, enum cpu cpu)
{
    struct debug_write *first = (void *)(segment->rom + segment->rom_bytes);
    return first + (size_t)cpu * DEBUG_PORT_FRAME_WRITES;
}

/* Takes a write that nothing else answers. */
void debug_port_write(struct adapter *adapter, uint64_t time, uint32_t address, unsigned size,
                      uint32_t value);

#endif
