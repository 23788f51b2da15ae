/* The CPU's accesses: a plain cache hit here, and the rest through its port. */
#ifndef COSIM_SH2_ACCESS_H
#define COSIM_SH2_ACCESS_H

#include "cosim/base/bytes.h"
#include "cosim/sh2/core.h"
#include "cosim/sh2/units.h"
#include "shm/inline.h"

/* As sh2_cache_find(). */
static inline int sh2_find_slot(const struct sh2 *cpu, uint32_t address)
{
    int slot = cpu->directory[sh2_line_number(address)];
    return (cpu->state->cache.tags[slot] & ~TAG_SLOW) == sh2_line_of(address) ? slot : NO_SLOT;
}

static inline bool sh2_is_watched(struct sh2 *cpu, uint32_t line)
{
    return cpu->trace && cpu->bus.is_watched(cpu->bus.context, line);
}

/* False for a misaligned address too, whose low bits no tag has. */
static inline bool sh2_try_hit(struct sh2 *cpu, uint32_t address, unsigned size, uint32_t *value)
{
    struct sh2_cache *cache = &cpu->state->cache;
    unsigned slot = cpu->directory[sh2_line_number(address)];
    if (__builtin_expect(cache->tags[slot] != (address & ~(SH2_LINE_BYTES - size)), 0))
        return false;
    cache->used[slot] = cpu->state->now;
    *value = load_sized(&cache->data[sh2_data_offset(slot, address)], size);
    return true;
}

static inline uint32_t sh2_read(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags)
{
    uint32_t value;
    return sh2_try_hit(cpu, address, size, &value) ? value
                                                   : cpu->port.read(cpu, address, size, flags);
}

static inline uint16_t sh2_fetch(struct sh2 *cpu, uint32_t address)
{
    uint32_t value;
    return sh2_try_hit(cpu, address, 2, &value) ? value : cpu->port.fetch(cpu, address);
}

static inline uint32_t sh2_low_bytes(uint32_t value, unsigned size)
{
    return value & size_mask(size);
}

static inline uint32_t sh2_sign_extend(uint32_t value, unsigned size)
{
    return size == 4 ? value : (uint32_t)(size == 2 ? (int16_t)value : (int8_t)value);
}

/* The enum trace_flag of an instruction's operand in memory. */
static inline unsigned sh2_access_flags(unsigned base)
{
    return base == SH2_SP ? TRACE_STACK : base == SH2_PC ? TRACE_LITERAL : 0;
}

/* Table 4.6, but for misalignment. */
static inline bool sh2_is_forbidden(uint32_t address, unsigned size, unsigned flags)
{
    unsigned partition = sh2_partition(address);
    if (partition <= PARTITION_THROUGH)
        return false;
    if (flags & TRACE_TAS || (flags & TRACE_LITERAL && partition != PARTITION_DATA_ARRAY))
        return true;
    return address >= ON_CHIP_WIDE ? size == 1 : address >= ON_CHIP_NARROW && size == 4;
}

#endif
