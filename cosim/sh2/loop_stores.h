/* The stores that a loop may make and still be skipped: any that repeat what is there, such as a
 * call's pushes, and one counter, whose skipped stores the bus makes up for. */
#ifndef COSIM_SH2_LOOP_STORES_H
#define COSIM_SH2_LOOP_STORES_H

#include "cosim/sh2/instructions.h"

enum { MOST_REPEATS = 6 };

struct loop_store {
    uint32_t address, size, value;
};

struct loop_stores {
    struct loop_store repeats[MOST_REPEATS];
    unsigned repeat_count;
    struct loop_store counter; /* of size 0 if there is none */
    uint64_t counted_at;       /* when the bus got its last store */
    uint32_t counter_pc;
    unsigned counts; /* how many it has had */
    /* The register that holds what was loaded from the counter, plus `added`; or SH2_ZERO. */
    unsigned holder;
    uint32_t added;
    uint64_t loaded_at;
};

enum store_verdict {
    STORE_HARMLESS,
    STORE_COUNTS,    /* it is to the counter */
    STORE_IRREGULAR, /* the next pass may differ from this one */
    STORE_HOPELESS,
};

struct sh2;

static inline void loop_stores_reset(struct loop_stores *stores)
{
    stores->repeat_count = stores->counter.size = stores->counts = 0;
    stores->holder = SH2_ZERO;
}

/* Takes this place for the counter's, if the bus allows one there. */
bool loop_stores_expect_counter(struct sh2 *cpu, struct loop_store counter);

/* Call before any instruction runs. */
enum store_verdict loop_stores_follow(struct sh2 *cpu, const struct sh2_insn *insn);

#endif
