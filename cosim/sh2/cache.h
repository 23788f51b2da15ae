/* The cache as data (section 8): what it holds and which way goes next. */
#ifndef COSIM_SH2_CACHE_H
#define COSIM_SH2_CACHE_H

#include "cosim/base/console.h"
#include "cosim/sh2/state.h"

/* Bits 31-29 of an address (8.3). */
enum sh2_partition {
    PARTITION_CACHED,
    PARTITION_THROUGH,
    PARTITION_PURGE,
    PARTITION_ADDRESS_ARRAY,
    PARTITION_DATA_ARRAY = 6,
    PARTITION_ON_CHIP,
};

#define DATA_ARRAY 0xc0000000U

enum {
    PARTITION_SHIFT = 29,
    THROUGH_BIT = PARTITION_THROUGH << PARTITION_SHIFT,
    BUS_ADDRESS_MASK = 0x1fffffff,
    LINE_OFFSET_MASK = SH2_LINE_BYTES - 1,
    DATA_ARRAY_MASK = SH2_CACHE_SLOTS * SH2_LINE_BYTES - 1,
    ARRAY_VALID = 1 << 2,                  /* in the address array */
    RAM_BYTES = (DATA_ARRAY_MASK + 1) / 2, /* of the data array, in two-way mode */
    NO_SLOT = -1,
};

enum {
    CCR_CE = 1 << 0,
    CCR_ID = 1 << 1,
    CCR_OD = 1 << 2,
    CCR_TW = 1 << 3,
    CCR_CP = 1 << 4,
    CCR_WAY_SHIFT = 6,
};

/* A tag with neither bit equals its line's address, and only then may a hit take a fast path. */
enum {
    TAG_SLOW = 1 << 2, /* the line may be under watch, or the cache off; not guest state */
    TAG_INVALID = 1 << 3,
};

static inline unsigned sh2_partition(uint32_t address)
{
    return address >> PARTITION_SHIFT;
}

static inline uint32_t sh2_line_of(uint32_t address)
{
    return address & BUS_ADDRESS_MASK & ~(uint32_t)LINE_OFFSET_MASK;
}

static inline unsigned sh2_set_of(uint32_t address)
{
    return address / SH2_LINE_BYTES % SH2_CACHE_SETS;
}

/* The offset in the data array of `address`, whose line is in `slot`. */
static inline unsigned sh2_data_offset(unsigned slot, uint32_t address)
{
    return slot * SH2_LINE_BYTES + (address & LINE_OFFSET_MASK);
}

static inline bool sh2_is_cached(const struct sh2_state *state, uint32_t address)
{
    return sh2_partition(address) == PARTITION_CACHED && state->units.ccr & CCR_CE;
}

/* The part of the data array that two-way mode makes a RAM. */
static inline bool sh2_is_ram(const struct sh2_state *state, uint32_t address)
{
    return sh2_partition(address) == PARTITION_DATA_ARRAY && state->units.ccr & CCR_TW &&
           (address & DATA_ARRAY_MASK) < RAM_BYTES;
}

/* The slot that holds the line of `address`, or NO_SLOT. */
int sh2_cache_find(const struct sh2_cache *cache, uint32_t address);

/* Of a set's ways, the oldest has the least. Its low bits count the way down from the last. */
static inline uint64_t sh2_way_rank(const uint64_t *used, unsigned way)
{
    return used[way * SH2_CACHE_SETS] * SH2_CACHE_WAYS + (SH2_CACHE_WAYS - 1 - way);
}

/* The slot that a miss at `address` fills. */
static inline unsigned sh2_cache_victim(const struct sh2_state *state, uint32_t address)
{
    unsigned set = sh2_set_of(address);
    const uint64_t *used = &state->cache.used[set];
    uint64_t least = time_min(sh2_way_rank(used, 2), sh2_way_rank(used, 3));
    if (!(state->units.ccr & CCR_TW))
        least = time_min(least, time_min(sh2_way_rank(used, 0), sh2_way_rank(used, 1)));
    return set + ~least % SH2_CACHE_WAYS * SH2_CACHE_SETS;
}

/* The six LRU bits of a set (table 8.3). */
unsigned sh2_cache_lru(const struct sh2_cache *cache, unsigned set);

void sh2_cache_reset(struct sh2_cache *cache);
uint32_t sh2_address_array_read(const struct sh2_state *state, uint32_t address);

/* Returns the slot that it changed. */
unsigned sh2_address_array_write(struct sh2_state *state, uint32_t address, uint32_t value);

#endif
