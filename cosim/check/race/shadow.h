/* The last write of each shared byte, and each CPU's last read of it.
 *
 * An access makes one record, whatever its size. A longword's records lie in four planes, by the
 * byte at which each begins, so that memory used in longwords touches only the first. */
#ifndef COSIM_CHECK_RACE_SHADOW_H
#define COSIM_CHECK_RACE_SHADOW_H

#include "cosim/check/context.h"

enum { CELL_BYTES = 4, SHADOW_CELLS = SPOT_END / CELL_BYTES };

/* The layers of reads are numbered by enum cpu. */
enum { LAYER_WRITES = CPU_COUNT, LAYER_COUNT };

struct cell {
    uint8_t starts[LAYER_COUNT]; /* a bit for each byte but the first at which a record begins */
    uint8_t users;               /* a bit for each actor that has a record here */
    uint8_t readers : CPU_COUNT; /* a bit for each layer of reads that has one */
    bool is_exchanged : 1;       /* one actor has read what another wrote, or the reverse */
    uint16_t channels;           /* 0, or the number of its pair of channels, plus 1 */
};

/* All zeroes is empty. The pages of what a program never touches stay unmapped. */
struct shadow {
    struct cell cells[SHADOW_CELLS];
    /* The odd length keeps the planes apart in the host's cache. */
    struct moment records[LAYER_COUNT][CELL_BYTES][SHADOW_CELLS + 17];
};

static inline struct cell *shadow_cell(struct shadow *shadow, uint32_t spot)
{
    return &shadow->cells[spot / CELL_BYTES];
}

/* The byte at which the record of byte `index` begins. */
static inline unsigned shadow_plane(unsigned starts, unsigned index)
{
    /* The highest bit of each. Some hosts are slow to count leading zeroes. */
    static const uint8_t highest[] = {0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3};
    return __builtin_constant_p(index) && !index ? 0 : highest[starts & ((2U << index) - 1)];
}

static inline struct moment *shadow_at(struct shadow *shadow, unsigned layer, uint32_t spot)
{
    unsigned plane = shadow_plane(shadow_cell(shadow, spot)->starts[layer], spot % CELL_BYTES);
    return &shadow->records[layer][plane][spot / CELL_BYTES];
}

/* The spot at which the next record begins, or the next cell. */
static inline uint32_t shadow_next(struct shadow *shadow, unsigned layer, uint32_t spot)
{
    unsigned starts = shadow_cell(shadow, spot)->starts[layer] | 1U << CELL_BYTES;
    return spot + 1 + __builtin_ctz(starts >> (spot % CELL_BYTES + 1));
}

/* Whether these bytes, which are aligned, have more than one record. */
static inline bool shadow_is_split(struct shadow *shadow, unsigned layer, uint32_t spot,
                                   unsigned size)
{
    return shadow_cell(shadow, spot)->starts[layer] & ((1U << size) - 2) << spot % CELL_BYTES;
}

/* The latest record of any of these bytes. */
static inline struct moment *shadow_newest(struct shadow *shadow, unsigned layer, uint32_t spot,
                                           unsigned size)
{
    struct moment *newest = shadow_at(shadow, layer, spot);
    if (!shadow_is_split(shadow, layer, spot, size))
        return newest;
    for (uint32_t at = spot; (at = shadow_next(shadow, layer, at)) < spot + size;) {
        struct moment *record = shadow_at(shadow, layer, at);
        newest = record->time > newest->time ? record : newest;
    }
    return newest;
}

/* The time of the earliest. */
static inline uint64_t shadow_oldest(struct shadow *shadow, unsigned layer, uint32_t spot,
                                     unsigned size)
{
    uint64_t oldest = shadow_at(shadow, layer, spot)->time;
    if (!shadow_is_split(shadow, layer, spot, size))
        return oldest;
    for (uint32_t at = spot; (at = shadow_next(shadow, layer, at)) < spot + size;)
        oldest = time_min(oldest, shadow_at(shadow, layer, at)->time);
    return oldest;
}

/* Whether these bytes, which are aligned, have one record to themselves. */
static inline bool shadow_is_exact(struct shadow *shadow, unsigned layer, uint32_t spot,
                                   unsigned size)
{
    unsigned starts = shadow_cell(shadow, spot)->starts[layer], first = spot % CELL_BYTES;
    if (size == 1)
        return ((starts | 1 | 1 << CELL_BYTES) >> first & 3) == 3;
    return size == 2 ? (starts & (4 | 2 << first)) == 4 : !starts;
}

ALWAYS_INLINE struct moment *shadow_claim_at(struct shadow *shadow, unsigned layer, uint32_t cell,
                                             unsigned first, unsigned size)
{
    uint8_t *starts = &shadow->cells[cell].starts[layer];
    unsigned end = first + size, old = *starts;
    unsigned wanted = (1U << first | 1U << end) & 0xe, affected = ((2U << size) - 1) << first;
    if (end < CELL_BYTES && !(old >> end & 1))
        shadow->records[layer][end][cell] =
            shadow->records[layer][shadow_plane(old, end - 1)][cell];
    *starts = size == CELL_BYTES ? 0 : (old & ~affected) | wanted;
    return &shadow->records[layer][first][cell];
}

/* Makes one record stand for just these bytes, which are aligned, and returns it to be set. Each
 * place in the cell gets code of its own, in which the masks are constants. */
ALWAYS_INLINE struct moment *shadow_claim(struct shadow *shadow, unsigned layer, uint32_t spot,
                                          unsigned size)
{
    uint32_t cell = spot / CELL_BYTES;
    if (size == 4)
        return shadow_claim_at(shadow, layer, cell, 0, 4);
    if (size == 2)
        return spot & 2 ? shadow_claim_at(shadow, layer, cell, 2, 2)
                        : shadow_claim_at(shadow, layer, cell, 0, 2);
    if (spot & 2)
        return spot & 1 ? shadow_claim_at(shadow, layer, cell, 3, 1)
                        : shadow_claim_at(shadow, layer, cell, 2, 1);
    return spot & 1 ? shadow_claim_at(shadow, layer, cell, 1, 1)
                    : shadow_claim_at(shadow, layer, cell, 0, 1);
}

#endif
