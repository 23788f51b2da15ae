/* Holds a CPU that skips loops to one that does not, on seeded programs. */
#ifndef TESTS_SUPPORT_RANDOM_LOOPS_H
#define TESTS_SUPPORT_RANDOM_LOOPS_H

#include "tests/support/suite.h"

#include <stdbool.h>

/* `compare` runs one both ways, and returns whether anything was skipped. A wild program is mere
 * bytes. */
static inline void compare_random_loops(bool (*compare)(unsigned seed, bool wild), unsigned count)
{
    unsigned skipped = 0;
    for (unsigned seed = 0; seed < count; seed++)
        skipped += compare(seed, false);
    ck_assert_uint_gt(skipped, count / 5);
    for (unsigned seed = 0; seed < count / 5; seed++)
        compare(seed, true);
}

#endif
