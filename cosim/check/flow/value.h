/* What is known of a register or a word of memory at one place in the guest's code. */
#ifndef COSIM_CHECK_FLOW_VALUE_H
#define COSIM_CHECK_FLOW_VALUE_H

#include "cosim/base/bytes.h"

#include <stdbool.h>
#include <stdint.h>

/* All zeroes is "nothing is known". */
struct value {
    uint32_t bits;  /* those of `known`; with a base, the offset from it */
    uint32_t known; /* 0 with a base */
    uint8_t base;   /* names an unknown number, so that two addresses can be seen to be equal */
    bool tainted;   /* it comes from the read that is being followed */
};

static inline struct value value_of(uint32_t bits)
{
    return (struct value){.bits = bits, .known = UINT32_MAX};
}

static inline bool value_is_known(struct value a)
{
    return a.known == UINT32_MAX;
}

/* An unknown function of both. */
static inline struct value value_mix(struct value a, struct value b)
{
    return (struct value){.tainted = a.tainted || b.tainted};
}

/* Whether the two are certainly one number. */
bool value_same(struct value a, struct value b);

/* What holds for both. Returns whether `into` changed. */
bool value_join(struct value *into, struct value other);

struct value value_add(struct value a, struct value b);
struct value value_sub(struct value a, struct value b);
struct value value_and(struct value a, struct value b);
struct value value_or(struct value a, struct value b);
struct value value_xor(struct value a, struct value b);

/* `count` is below 32. */
struct value value_left(struct value a, unsigned count);
struct value value_right(struct value a, unsigned count);
struct value value_right_signed(struct value a, unsigned count);

/* `size` is in bytes. */
struct value value_unsigned(struct value a, unsigned size);
struct value value_signed(struct value a, unsigned size);
struct value value_insert(struct value whole, struct value low, unsigned size);
struct value value_swap_halves(struct value a);

/* These give 0 or 1. */
struct value value_equal(struct value a, struct value b);
struct value value_below(struct value a, struct value b);
struct value value_less(struct value a, struct value b);
struct value value_not(struct value truth);

#endif
