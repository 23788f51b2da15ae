/* Tells a loop that waits from one that works, by the flow of data along one pass.
 *
 * What a pass computes from its own earlier result is "moving": a count, a pointer, a sum. A loop
 * whose addresses or whose end hang on something moving is getting somewhere. One that can only
 * end when memory changes under it is waiting, whatever it counts or calls meanwhile. */
#ifndef COSIM_PROFILE_SHAPE_H
#define COSIM_PROFILE_SHAPE_H

#include "cosim/check/flow/walk.h"
#include "cosim/profile/world.h"

enum shape_kind {
    SHAPE_WORK,
    SHAPE_DELAY,   /* it ends by a count, and its addresses stay put */
    SHAPE_POLL,    /* only what it reads can end it */
    SHAPE_TIMEOUT, /* that, or a count */
    SHAPE_SPIN,    /* nothing that it reads or counts can */
};

/* A set of instructions, with a few false members. */
static inline uint64_t pc_bit(uint32_t pc)
{
    return UINT64_C(1) << (pc / 2 % 64);
}

struct shape {
    enum shape_kind kind;
    uint64_t loads; /* of anything but the stack */
    uint64_t stores;
    uint64_t idle_stores; /* to the stack, and of counts */
};

/* The instructions from `start` on that begin before `end`. */
struct code_span {
    uint32_t start, end;
};

/* `walk` is room to work in. */
struct shape shape_of(struct flow_walk *walk, const struct world *world, enum cpu cpu,
                      const struct code_span *spans, size_t count);

#endif
