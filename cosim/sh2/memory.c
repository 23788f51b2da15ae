/* The address map (8.3) and its address errors. */
#include "cosim/sh2/external.h"
#include "cosim/sh2/units.h"

enum { PURGE_WAIT_CYCLES = 1 };

/* Raises any address error, and returns whether the access goes on. A misaligned one does, since
 * the exception follows its bus cycle (4.3.2). It loses the address's low bits, as in Mednafen. */
static inline bool admit(struct sh2 *cpu, uint32_t *address, unsigned size, unsigned flags)
{
    bool forbidden = sh2_is_forbidden(*address, size, flags);
    if (forbidden || *address & (size - 1)) {
        sh2_raise_fault(cpu, VECTOR_ADDRESS_ERROR, *address, size, flags);
        *address &= ~(size - 1);
    }
    return !forbidden;
}

static inline uint32_t read_hit(struct sh2 *cpu, unsigned slot, enum trace_kind kind,
                                uint32_t address, unsigned size, unsigned flags)
{
    struct sh2_cache *cache = &cpu->state->cache;
    uint32_t value = load_sized(&cache->data[sh2_data_offset(slot, address)], size);
    cache->used[slot] = cpu->state->now;
    if (cache->tags[slot] & TAG_SLOW) {
        if (sh2_is_watched(cpu, sh2_line_of(address)))
            sh2_trace(cpu, kind, address, value, size, flags | TRACE_HIT);
        else
            cache->tags[slot] &= ~TAG_SLOW;
    }
    return value;
}

static uint32_t read_external(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags)
{
    struct sh2_state *state = cpu->state;
    if (flags & TRACE_TAS) {
        sh2_await_bus(cpu);
        return sh2_end_read(cpu, address, size, flags,
                            cpu->bus.read_locked(cpu->bus.context, address & BUS_ADDRESS_MASK));
    }
    if (sh2_is_cached(state, address)) {
        int slot = sh2_find_slot(cpu, address);
        if (slot != NO_SLOT)
            return read_hit(cpu, slot, TRACE_READ, address, size, flags);
        if (!(state->units.ccr & CCR_OD))
            return sh2_read_miss(cpu, TRACE_READ, address, size, flags);
    }
    return sh2_read_through(cpu, address, size, flags);
}

static uint32_t read_data(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags)
{
    if (!admit(cpu, &address, size, flags))
        return 0;
    if (sh2_partition(address) <= PARTITION_THROUGH)
        return read_external(cpu, address, size, flags);
    if (sh2_is_ram(cpu->state, address))
        return load_sized(&cpu->state->cache.data[address & DATA_ARRAY_MASK], size);
    if (sh2_partition(address) == PARTITION_ON_CHIP)
        return sh2_on_chip_read(cpu, address, size, flags);
    uint32_t value;
    sh2_peek(cpu->state, address, size, &value);
    sh2_trace(cpu, TRACE_READ, address, value, size, flags);
    /* The LRU bits that this may have read need not be the same in the next pass. */
    sh2_loop_disturb(&cpu->loops);
    return value;
}

static void mark_line(struct sh2 *cpu, uint32_t address, uint32_t mark)
{
    int slot = sh2_find_slot(cpu, address);
    if (slot != NO_SLOT) {
        cpu->state->cache.tags[slot] |= mark;
        sh2_release_code(cpu, slot);
    }
}

/* Of two ways with one tag the chip gives undefined data. Here the older is dropped. */
static void write_address_array(struct sh2 *cpu, uint32_t address, uint32_t value)
{
    if (address & ARRAY_VALID)
        mark_line(cpu, address, TAG_INVALID);
    unsigned slot = sh2_address_array_write(cpu->state, address, value);
    sh2_release_code(cpu, slot);
    if (address & ARRAY_VALID)
        cpu->directory[sh2_line_number(address)] = slot;
}

static void purge(struct sh2 *cpu, uint32_t address)
{
    mark_line(cpu, address, TAG_INVALID);
    cpu->state->now += PURGE_WAIT_CYCLES;
}

static void write_cache(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags,
                        uint32_t value)
{
    if (!sh2_is_ram(cpu->state, address))
        sh2_trace(cpu, TRACE_WRITE, address, value, size, flags);
    else if (profiling_is_on(cpu->trace))
        sh2_trace(cpu, TRACE_PRIVATE_WRITE, address, value, size, flags);
    if (sh2_partition(address) == PARTITION_DATA_ARRAY)
        sh2_store_in_array(cpu, address & DATA_ARRAY_MASK, size, value);
    else if (sh2_partition(address) == PARTITION_PURGE)
        purge(cpu, address);
    else if (sh2_partition(address) == PARTITION_ADDRESS_ARRAY)
        write_address_array(cpu, address, value);
}

/* The DMAC gets no turn after a TAS's read, and the bus dates the write from that read. */
static void write_locked(struct sh2 *cpu, uint32_t address, unsigned flags, uint32_t value)
{
    cpu->state->units.dmac.had_bus = cpu->dma_active;
    sh2_write_external(cpu, address, 1, flags, value);
    if (cpu->trace)
        cpu->trace->next[-1].time = cpu->trace->next[-2].time;
}

static void write_data(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags,
                       uint32_t value)
{
    value = sh2_low_bytes(value, size);
    if (!admit(cpu, &address, size, flags))
        return;
    if (flags & TRACE_TAS)
        write_locked(cpu, address, flags, value);
    else if (sh2_partition(address) <= PARTITION_THROUGH)
        sh2_write_external(cpu, address, size, flags, value);
    else if (sh2_partition(address) == PARTITION_ON_CHIP)
        sh2_on_chip_write(cpu, address, size, flags, value);
    else
        write_cache(cpu, address, size, flags, value);
}

static uint16_t fetch(struct sh2 *cpu, uint32_t address)
{
    struct sh2_state *state = cpu->state;
    unsigned partition = sh2_partition(address);
    uint32_t prefetch_pc = state->prefetch_pc;
    state->prefetch_pc = 0;
    if (address & 1 || (partition > PARTITION_THROUGH && partition != PARTITION_DATA_ARRAY)) {
        sh2_raise_fault(cpu, VECTOR_ADDRESS_ERROR, address, 2, 0);
        return SH2_NOP;
    }
    if (partition == PARTITION_DATA_ARRAY)
        return load16(&state->cache.data[address & DATA_ARRAY_MASK]);
    if (sh2_is_cached(state, address)) {
        int slot = sh2_find_slot(cpu, address);
        if (slot != NO_SLOT)
            return read_hit(cpu, slot, TRACE_FETCH, address, 2, 0);
        if (!(state->units.ccr & CCR_ID))
            return sh2_read_miss(cpu, TRACE_FETCH, address, 2, 0);
    }
    return sh2_fetch_uncached(cpu, address, prefetch_pc);
}

const struct sh2_port sh2_memory_port = {read_data, write_data, fetch};

void sh2_watch_line(struct sh2 *cpu, uint32_t address)
{
    /* The gate has not heard of a loop's untraced hits, and would let it skip past the change. */
    int slot = sh2_find_slot(cpu, address);
    if (slot != NO_SLOT && !(cpu->state->cache.tags[slot] & TAG_SLOW))
        sh2_forget_loop(cpu);
    mark_line(cpu, address, TAG_SLOW);
}
