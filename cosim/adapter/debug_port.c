#include "cosim/adapter/debug_port.h"

void debug_port_write(struct adapter *adapter, uint64_t time, uint32_t address, unsigned size,
                      uint32_t value)
{
    uint32_t offset = debug_port_offset(adapter->cpu, address);
    uint64_t *count = &adapter->state->debug_writes;
    if (!adapter->segment->wiring.has_debug_port || offset >= DEBUG_PORT_BYTES ||
        *count == DEBUG_PORT_FRAME_WRITES)
        return;
    debug_port_writes(adapter->segment, adapter->cpu)[(*count)++] = (struct debug_write){
        .time = time_min(time, adapter->actor.ceiling),
        .pc = adapter->core.pc(adapter->actor.model.context),
        .value = value & size_mask(size),
        .offset = (uint8_t)offset,
        .size = (uint8_t)size,
    };
}
