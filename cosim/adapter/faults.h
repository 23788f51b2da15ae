/* The faults that any CPU can have: holds, bit flips, and those that strike a register write. */
#ifndef COSIM_ADAPTER_FAULTS_H
#define COSIM_ADAPTER_FAULTS_H

#include "cosim/adapter/adapter.h"

static inline const struct fault *adapter_fault(const struct adapter *adapter,
                                                const struct fault_slot *slot)
{
    return &adapter->segment->faults.items[slot->index];
}

/* Traces a strike. */
void adapter_fault_struck(struct adapter *adapter, const struct fault_slot *slot, uint64_t time,
                          uint32_t where);

/* Makes a fault active from inside a run of the CPU, which will then stop for its `until`. */
void adapter_fault_activate(struct adapter *adapter, struct fault_slot *slot, uint64_t until,
                            uint32_t kept);

/* The two calls of a struct fault_target. Work RAM's bits are the caller's to flip. */
void adapter_fault_armed(struct adapter *adapter, struct fault_slot *slot, uint64_t time);
void adapter_fault_expired(struct adapter *adapter, struct fault_slot *slot, uint64_t time);

/* Posts a register write, or what the armed faults leave of it. */
void adapter_post_faulty_write(struct adapter *adapter, uint64_t time, uint32_t parts,
                               unsigned offset, unsigned size, uint16_t value);

/* Reads 1 or 2 bytes of COMM, or what the armed faults make of them. */
uint32_t adapter_read_faulty_comm(struct adapter *adapter, uint64_t time, unsigned offset,
                                  unsigned size);

#endif
