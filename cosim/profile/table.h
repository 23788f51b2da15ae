/* A set of records that never move, found by a key of 16 bytes and listed in the order of their
 * making. */
#ifndef COSIM_PROFILE_TABLE_H
#define COSIM_PROFILE_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct table_key {
    uint64_t a, b;
};

/* All zeroes is empty. */
struct table {
    void **items;
    size_t count, capacity;
    struct table_slot *slots;
    size_t slot_count;
};

/* NULL if there is none. */
void *table_find(const struct table *table, struct table_key key);

/* Returns a zeroed record for a key that is not yet there. */
void *table_add(struct table *table, struct table_key key, size_t bytes);
void table_free(struct table *table);

static inline uint64_t table_mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

#endif
