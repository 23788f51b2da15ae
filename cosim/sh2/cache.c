/* The chip's six LRU bits hold the order in which a set's ways were last used. So does a time for
 * each way, and that costs a hit one store. Of two ways used at one time the higher is the older,
 * which makes a purged set fill in the chip's order: 3, 2, 1, 0. */
#include "cosim/sh2/cache.h"

#include "cosim/base/bytes.h"

#include <string.h>

enum {
    ARRAY_TAG_MASK = 0x1ffffc00,

    ARRAY_LRU_SHIFT = 4,
    CCR_STORED = 0xcf,
};

/* LRU bit n is set if the first way of pair n is the older. */
static const uint8_t lru_pairs[][2] = {{2, 3}, {1, 3}, {1, 2}, {0, 3}, {0, 2}, {0, 1}};

int sh2_cache_find(const struct sh2_cache *cache, uint32_t address)
{
    int found = NO_SLOT;
    for (unsigned way = 0; way < SH2_CACHE_WAYS; way++) {
        unsigned slot = way * SH2_CACHE_SETS + sh2_set_of(address);
        found = (cache->tags[slot] & ~TAG_SLOW) == sh2_line_of(address) ? (int)slot : found;
    }
    return found;
}

unsigned sh2_cache_lru(const struct sh2_cache *cache, unsigned set)
{
    const uint64_t *used = &cache->used[set];
    unsigned bits = 0;
    for (unsigned n = 0; n < COUNT_OF(lru_pairs); n++)
        if (used[lru_pairs[n][0] * SH2_CACHE_SETS] < used[lru_pairs[n][1] * SH2_CACHE_SETS])
            bits |= 1U << n;
    return bits;
}

void sh2_cache_reset(struct sh2_cache *cache)
{
    memset(cache, 0, sizeof *cache);
    for (unsigned slot = 0; slot < SH2_CACHE_SLOTS; slot++)
        cache->tags[slot] = slot % SH2_CACHE_SETS * SH2_LINE_BYTES | TAG_INVALID;
}

void sh2_set_ccr(struct sh2_state *state, uint8_t value)
{
    uint32_t marks = (value & CCR_CP ? TAG_INVALID : 0) | (value & CCR_CE ? 0 : TAG_SLOW);
    for (unsigned slot = 0; marks && slot < SH2_CACHE_SLOTS; slot++)
        state->cache.tags[slot] |= marks;
    if (value & CCR_CP)
        memset(state->cache.used, 0, sizeof state->cache.used);
    state->units.ccr = value & CCR_STORED;
}

static unsigned addressed_slot(const struct sh2_state *state, uint32_t address)
{
    return (state->units.ccr >> CCR_WAY_SHIFT) * SH2_CACHE_SETS + sh2_set_of(address);
}

uint32_t sh2_address_array_read(const struct sh2_state *state, uint32_t address)
{
    uint32_t tag = state->cache.tags[addressed_slot(state, address)];
    return (tag & ARRAY_TAG_MASK) | (tag & TAG_INVALID ? 0 : ARRAY_VALID) |
           sh2_cache_lru(&state->cache, sh2_set_of(address)) << ARRAY_LRU_SHIFT;
}

unsigned sh2_address_array_write(struct sh2_state *state, uint32_t address, uint32_t value)
{
    unsigned slot = addressed_slot(state, address);
    state->cache.tags[slot] =
        sh2_line_of(address) | TAG_SLOW | (address & ARRAY_VALID ? 0 : TAG_INVALID);
    /* A way's new time is the number of ways that the bits call older. */
    uint64_t *used = &state->cache.used[sh2_set_of(address)];
    for (unsigned way = 0; way < SH2_CACHE_WAYS; way++)
        used[way * SH2_CACHE_SETS] = 0;
    for (unsigned n = 0; n < COUNT_OF(lru_pairs); n++)
        used[lru_pairs[n][value >> (ARRAY_LRU_SHIFT + n) & 1] * SH2_CACHE_SETS]++;
    return slot;
}
