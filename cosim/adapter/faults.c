#include "cosim/adapter/faults.h"

/* Later than any run, and small enough to add to. */
#define FOR_EVER (UINT64_C(1) << 56)

void adapter_fault_struck(struct adapter *adapter, const struct fault_slot *slot, uint64_t time,
                          uint32_t where)
{
    uint8_t bits = slot->kind == FAULT_BIT_FLIP ? (uint8_t)adapter_fault(adapter, slot)->amount : 0;
    adapter_trace(adapter,
                  (struct trace_event){time, adapter->core.pc(adapter->actor.model.context), where,
                                       slot->index, TRACE_FAULT, slot->kind, .flags = bits});
}

void adapter_fault_activate(struct adapter *adapter, struct fault_slot *slot, uint64_t until,
                            uint32_t kept)
{
    struct fault_cursor *cursor = &adapter->state->faults;
    fault_slot_activate(slot, until, kept);
    cursor->due = time_min(cursor->due, until);
    adapter->core.stop(adapter->actor.model.context, until);
}

/* A write to COMM, as the value of its event. */
static uint32_t comm_write(unsigned offset, unsigned size, uint16_t value)
{
    return event_value(size, offset << 16 | value);
}

static void post_comm_write(struct adapter *adapter, uint64_t time, uint32_t write)
{
    unsigned offset = event_offset(&(struct bus_event){.value = write});
    actor_post(&adapter->actor, BUS_CONTROL, time,
               mars_comm_parts(offset, write >> EVENT_KIND_SHIFT), write);
}

static unsigned word_of(const struct fault *fault)
{
    return fault_place(fault->cpu, fault->where).offset & ~1U;
}

static void flip_bits(struct adapter *adapter, const struct fault *fault, uint64_t time)
{
    struct fault_place place = fault_place(adapter->cpu, fault->where);
    if (place.memory == FAULT_IN_COMM) {
        uint32_t byte = adapter_read_comm(adapter, time, place.offset, 1) ^ fault->amount;
        post_comm_write(adapter, time, comm_write(place.offset, 1, (uint16_t)byte));
    } else if (place.memory == FAULT_IN_SDRAM) {
        uint8_t byte = *actor_read_memory(&adapter->actor, time, ADAPTER_SDRAM, place.offset, 1);
        adapter_store(adapter, time, ADAPTER_SDRAM,
                      bus_store(place.offset, 1, byte ^ fault->amount));
    }
}

void adapter_fault_armed(struct adapter *adapter, struct fault_slot *slot, uint64_t time)
{
    const struct fault *fault = adapter_fault(adapter, slot);
    uint64_t *held_until = &adapter->state->faults.held_until;
    if (fault_is(fault, FAULT_READ_KINDS) && fault->where)
        slot->kept = adapter_read_comm(adapter, time, word_of(fault), 2);
    if (fault->kind == FAULT_BIT_FLIP)
        flip_bits(adapter, fault, time);
    else if (fault->kind == FAULT_FREEZE && !fault->amount)
        *held_until = FOR_EVER;
    else if (fault->kind == FAULT_FREEZE || fault->kind == FAULT_STALL)
        *held_until = time_max(*held_until, time) + fault->amount;
    else
        return;
    adapter_fault_struck(adapter, slot, time, fault->where);
    fault_slot_end(slot, fault);
}

void adapter_fault_expired(struct adapter *adapter, struct fault_slot *slot, uint64_t time)
{
    const struct fault *fault = adapter_fault(adapter, slot);
    if (fault_is(fault, FAULT_COMM_KINDS) && slot->kept)
        post_comm_write(adapter, time, slot->kept);
    if (fault_is(fault, FAULT_READ_KINDS) && fault->where)
        slot->kept = adapter_read_comm(adapter, time, word_of(fault), 2);
    /* Traced only now, so that the checks have seen the fill begin. */
    if (fault->kind == FAULT_SLOW_FILL)
        adapter_fault_struck(adapter, slot, time, fault->amount);
    fault_slot_end(slot, fault);
}

static bool is_prey(struct adapter *adapter, const struct fault *fault, uint64_t time,
                    unsigned offset, unsigned size, uint16_t value)
{
    if (fault->kind == FAULT_FIFO_DROP)
        return offset / 2 == MARS_FIFO / 2;
    if (fault->kind == FAULT_SLOW_FILL)
        return offset / 2 == MARS_FILL_DATA / 2 && mars_lanes(offset, size) & 0xff;
    if (!mars_is_comm(offset) || (fault->kind == FAULT_COMM_TEAR && size == 1) ||
        (fault->where && word_of(fault) != (offset & ~1U)))
        return false;
    /* A write that changes nothing may be in a loop that is skipped. */
    return adapter_read_comm(adapter, time, offset, size) != value;
}

OUT_OF_LINE void adapter_post_faulty_write(struct adapter *adapter, uint64_t time, uint32_t parts,
                                           unsigned offset, unsigned size, uint16_t value)
{
    struct fault_slot *slot = NULL;
    do
        slot = fault_cursor_find(&adapter->state->faults, FAULT_ARMED, FAULT_WRITE_KINDS, slot);
    while (slot && !is_prey(adapter, adapter_fault(adapter, slot), time, offset, size, value));

    if (!slot || slot->kind == FAULT_SLOW_FILL || slot->kind == FAULT_COMM_DOUBLE)
        adapter_post(adapter, time, parts, size, offset << 16 | value);
    if (!slot)
        return;
    const struct fault *fault = adapter_fault(adapter, slot);
    if (fault->kind == FAULT_SLOW_FILL) {
        adapter_post(adapter, time, parts, EVENT_FILL_DELAY, fault->amount);
        adapter_fault_activate(adapter, slot, time, 0);
        return;
    }

    adapter_fault_struck(adapter, slot, time, fault_register_address(adapter->cpu, offset));
    if (fault->kind == FAULT_COMM_TEAR) {
        post_comm_write(adapter, time, comm_write(offset, 1, value >> 8));
        adapter_fault_activate(adapter, slot, time + fault->amount,
                               comm_write(offset + 1, 1, value & 0xff));
    } else {
        bool is_lost = fault->kind == FAULT_COMM_DROP || fault->kind == FAULT_FIFO_DROP;
        adapter_fault_activate(adapter, slot, time + (is_lost ? 0 : fault->amount),
                               is_lost ? 0 : comm_write(offset, size, value));
    }
}

/* The slot keeps the word as it was. */
static uint32_t misread(const struct fault_slot *slot, unsigned offset, unsigned size,
                        uint32_t value)
{
    uint16_t word = slot->kind == FAULT_COMM_READ_DROP ? (uint16_t)ADAPTER_OPEN_BUS : slot->kept;
    if (slot->kind == FAULT_COMM_READ_TEAR)
        return size == 2 ? (value & 0xff00) | (word & 0xff) : value;
    return mars_lanes_value(word, offset, size);
}

OUT_OF_LINE uint32_t adapter_read_faulty_comm(struct adapter *adapter, uint64_t time,
                                              unsigned offset, unsigned size)
{
    struct fault_cursor *cursor = &adapter->state->faults;
    uint32_t value = adapter_read_comm(adapter, time, offset, size);
    FOR_EACH_FAULT (slot, cursor, FAULT_ACTIVE, 1U << FAULT_COMM_READ_LATE) {
        if (word_of(adapter_fault(adapter, slot)) == (offset & ~1U))
            return misread(slot, offset, size, value);
    }
    FOR_EACH_FAULT (slot, cursor, FAULT_ARMED, FAULT_READ_KINDS) {
        const struct fault *fault = adapter_fault(adapter, slot);
        uint32_t wrong = misread(slot, offset, size, value);
        if (wrong == value || (fault->where && word_of(fault) != (offset & ~1U)))
            continue;
        adapter_fault_struck(adapter, slot, time, fault_register_address(adapter->cpu, offset));
        adapter_fault_activate(adapter, slot, time + fault->amount, slot->kept);
        actor_loop_limit(&adapter->actor, 0);
        return wrong;
    }
    return value;
}
