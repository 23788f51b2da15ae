/* The CPU on the external bus: the cache at work (8.4) and the write buffer (7.11.2). These are
 * inline so that the recompiler's helpers get a copy for each size. An address is aligned. */
#ifndef COSIM_SH2_EXTERNAL_H
#define COSIM_SH2_EXTERNAL_H

#include "cosim/sh2/access.h"

/* Whether an access is aligned, on the external bus, and not behind a port of another's making. */
ALWAYS_INLINE bool sh2_is_external(const struct sh2 *cpu, uint32_t address, unsigned size)
{
    uint32_t beyond = ~0U << (PARTITION_SHIFT + 1);
    return __builtin_expect(!(address & (beyond | (size - 1))) && !cpu->has_other_port, 1);
}

/* The DMAC comes before the CPU, but gives way after each unit (7.10). */
static inline void sh2_await_bus(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    struct sh2_dmac *dmac = &state->units.dmac;
    if (cpu->dma_active) {
        if (dmac->step || !dmac->had_bus)
            sh2_dma_finish_unit(cpu);
        dmac->had_bus = false;
    }
    state->now = time_max(state->now, state->bus_free_at);
}

static inline struct sh2_read sh2_read_bus(struct sh2 *cpu, uint32_t address, unsigned size)
{
    sh2_await_bus(cpu);
    cpu->loops.polled = true;
    return cpu->bus.read(cpu->bus.context, address & BUS_ADDRESS_MASK, size);
}

static inline void sh2_finish_read(struct sh2_state *state, uint32_t cycles)
{
    sh2_occupy_bus(state, cycles);
    state->now = state->bus_free_at;
}

static inline void sh2_store_in_array(struct sh2 *cpu, unsigned offset, unsigned size,
                                      uint32_t value)
{
    unsigned slot = offset / SH2_LINE_BYTES;
    store_sized(&cpu->state->cache.data[offset], size, value);
    if (cpu->code_lines[slot] && !sh2_code_is_in(cpu->code_lines[slot], &cpu->state->cache, slot))
        sh2_release_code(cpu, slot);
}

ALWAYS_INLINE uint32_t sh2_end_read(struct sh2 *cpu, uint32_t address, unsigned size,
                                    unsigned flags, struct sh2_read read)
{
    sh2_trace(cpu, TRACE_READ, address, read.value, size, flags);
    sh2_finish_read(cpu->state, read.cycles);
    return read.value;
}

ALWAYS_INLINE uint32_t sh2_read_through(struct sh2 *cpu, uint32_t address, unsigned size,
                                        unsigned flags)
{
    return sh2_end_read(cpu, address, size, flags, sh2_read_bus(cpu, address, size));
}

/* Code comes from the bus a longword at a time. The state's `prefetch_pc` has been taken. */
ALWAYS_INLINE uint16_t sh2_fetch_uncached(struct sh2 *cpu, uint32_t address, uint32_t prefetch_pc)
{
    struct sh2_state *state = cpu->state;
    if (prefetch_pc && prefetch_pc == address)
        return state->prefetch;
    struct sh2_read read = sh2_read_bus(cpu, address & ~3U, 4);
    sh2_finish_read(state, read.cycles);
    if (address & 2)
        return (uint16_t)read.value;
    state->prefetch_pc = address + 2;
    state->prefetch = (uint16_t)read.value;
    return read.value >> 16;
}

/* `disable` is CCR_ID for code and CCR_OD for data. */
ALWAYS_INLINE bool sh2_would_fill(const struct sh2 *cpu, uint32_t address, unsigned disable)
{
    return sh2_is_cached(cpu->state, address) && !(cpu->state->units.ccr & disable) &&
           sh2_find_slot(cpu, address) == NO_SLOT;
}

ALWAYS_INLINE uint32_t sh2_read_miss(struct sh2 *cpu, enum trace_kind kind, uint32_t address,
                                     unsigned size, unsigned flags)
{
    struct sh2_state *state = cpu->state;
    struct sh2_cache *cache = &state->cache;
    uint32_t line = sh2_line_of(address);
    sh2_await_bus(cpu);
    unsigned slot = sh2_cache_victim(state, address);
    sh2_release_code(cpu, slot);
    uint32_t cycles =
        cpu->bus.read_line(cpu->bus.context, line, &cache->data[slot * SH2_LINE_BYTES]);
    cache->tags[slot] =
        line | (cpu->trace && cpu->bus.filled(cpu->bus.context, line) ? TAG_SLOW : 0);
    cpu->directory[sh2_line_number(address)] = slot;
    uint32_t value = load_sized(&cache->data[sh2_data_offset(slot, address)], size);
    sh2_trace(cpu, TRACE_FILL, line, slot / SH2_CACHE_SETS, SH2_LINE_BYTES, 0);
    sh2_trace(cpu, kind, address, value, size, flags);
    sh2_finish_read(state, cycles);
    profiling_stall(cpu->trace, &state->profiling, cycles);
    cache->used[slot] = state->now;
    sh2_loop_disturb(&cpu->loops);
    return value;
}

/* The CPU waits for the bus, but not for the write to end. */
ALWAYS_INLINE void sh2_write_external(struct sh2 *cpu, uint32_t address, unsigned size,
                                      unsigned flags, uint32_t value)
{
    struct sh2_state *state = cpu->state;
    sh2_await_bus(cpu);
    if (sh2_is_cached(state, address)) {
        int slot = sh2_find_slot(cpu, address);
        if (slot != NO_SLOT) {
            sh2_store_in_array(cpu, sh2_data_offset(slot, address), size, value);
            state->cache.used[slot] = state->now;
            flags |= TRACE_HIT;
        }
    } else {
        if (cpu->trace)
            cpu->bus.bypassed(cpu->bus.context, address & BUS_ADDRESS_MASK);
        if (address == cpu->loops.stores.counter.address)
            cpu->loops.stores.counted_at = state->now;
    }
    sh2_occupy_bus(state,
                   cpu->bus.write(cpu->bus.context, address & BUS_ADDRESS_MASK, size, value));
    sh2_trace(cpu, TRACE_WRITE, address, value, size, flags);
}

#endif
