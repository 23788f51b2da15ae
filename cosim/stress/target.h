/* Places at which a fault may change the order of things. */
#ifndef COSIM_STRESS_TARGET_H
#define COSIM_STRESS_TARGET_H

#include "cosim/base/console.h"

enum target_sort {
    TARGET_ACCESS,      /* the instruction at `pc`, whose access to `where` can come later */
    TARGET_COMM_WRITE,  /* likewise */
    TARGET_FIFO_WRITE,  /* likewise */
    TARGET_READER,      /* the CPU can be away while another, at `pc`, writes what it reads */
    TARGET_INTERRUPT,   /* of level `where` */
    TARGET_REQUEST,     /* the 68000's of level `where`, or an on-chip one, as a fault names it */
    TARGET_COMM_READER, /* another writes the COMM word that this CPU reads at `where` */
    TARGET_WINDOW,      /* an interrupt of level `where` can come as late as the store at `pc` */
    TARGET_HANDLER,     /* a moment in the handler of level `where` */
    TARGET_BOOT,
    TARGET_FILL,
    TARGET_DMA,
    TARGET_CACHED,   /* the line `where` is in the cache when another, at `pc`, writes behind it */
    TARGET_REFILLED, /* such a line, which left the cache and was loaded again at `pc` */
    TARGET_POINT,    /* a model's point `pc`, which takes the kinds of fault in `where` */
    TARGET_SORT_COUNT,
};

static inline bool target_is_access(enum target_sort sort)
{
    return sort <= TARGET_FIFO_WRITE;
}

/* In order of promise. */
enum target_rank { RANK_RACE, RANK_THIN, RANK_SHARED, RANK_OTHER, RANK_COUNT };

#define GAP_UNKNOWN UINT32_MAX

enum { TARGET_FIRST, TARGET_LAST, TARGET_ANY, TARGET_CLOSEST, TARGET_MOMENTS };

struct target {
    uint64_t key;
    uint64_t times[TARGET_MOMENTS]; /* at which it was passed */
    uint32_t pc, where;
    uint32_t gap_cycles; /* the delay that changes the order at the closest moment */
    uint32_t passes;
    uint8_t sort, cpu, rank, unused[5];
};

enum { TARGETS_LIMIT = 4096, TARGETS_SLOTS = 2 * TARGETS_LIMIT };

/* All zeroes is an empty set. */
struct targets {
    uint64_t count;
    struct target items[TARGETS_LIMIT];
    uint16_t slots[TARGETS_SLOTS]; /* a hash table of indices, from 1 */
};

/* The target with the key of `like`. One that is new is a copy of it with no passes. NULL if there
 * is no room; the least promising get only half, so that they crowd out nothing. */
struct target *targets_find(struct targets *targets, const struct target *like);

void targets_clear(struct targets *targets);

#endif
