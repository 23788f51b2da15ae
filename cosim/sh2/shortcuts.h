/* What a bus lets generated code do for itself, before the run's `until`. A pointer is to the bus's
 * live value. */
#ifndef COSIM_SH2_SHORTCUTS_H
#define COSIM_SH2_SHORTCUTS_H

#include "shm/image.h"
#include "shm/lease.h"

/* A part of the bus where all that `write` does is append a bus_store() to a queue. Of two figures,
 * the second is for a longword. */
struct sh2_posting {
    uint32_t start, bytes; /* a power of two */
    struct queue *queue;
    const struct image *image;    /* to be marked, while it is active */
    const uint32_t *base;         /* added to the offset; may be NULL */
    unsigned zero_dropping_sizes; /* the sum of the sizes whose bytes of 0 are left out */
    bool wants_bypassed;          /* the bus must hear of those stores */
    uint8_t cycles[2];
    /* If not NULL: this holds only under the lease, and while `is_open`. */
    struct lease *lease;
    const bool *is_open;
    /* If not NULL: stores pass a FIFO, which empties at this time. Each puts that off by
     * `drain_cycles`, and lasts until no more than `backlog_cycles` are left. */
    uint64_t *drained_at;
    uint8_t drain_cycles[2], backlog_cycles;
};

enum { SH2_POSTINGS = 3 };

/* A line that has no store still to be applied is read from the image, and marked. */
struct sh2_direct_ram {
    uint32_t start, bytes; /* a power of two */
    struct image *image;
    const uint64_t *committed;
    const bool *is_quiet; /* by line: the bus's `filled` would only return false */
    uint8_t cycles;
};

/* The first `reach` bytes may be read under the lease. */
struct sh2_direct_rom {
    uint32_t start, span; /* a power of two */
    const uint8_t *bytes;
    const uint32_t *reach;
    struct lease *lease;
    const bool *is_watched; /* by line */
    uint8_t word_cycles;
};

struct sh2_shortcuts {
    bool are_open;
    unsigned actor;
    const uint64_t *extra_cycles; /* of each access */
    struct sh2_posting postings[SH2_POSTINGS];
    struct sh2_direct_ram ram;
    struct sh2_direct_rom rom;
};

#endif
