/* Code and data that the user names. */
#ifndef COSIM_PROFILE_TARGET_H
#define COSIM_PROFILE_TARGET_H

#include "cosim/base/profiling.h"
#include "cosim/profile/profile.h"
#include "cosim/symbols/symbols.h"

#include <cJSON.h>

/* Canonical addresses. */
struct extent {
    uint32_t first, last;
};

/* A symbol and all that it covers, an address, or two of them as "FIRST..LAST". A bare number is
 * refused for a CPU that has nothing there. The error names no place. */
bool extent_read(struct symbols *const *symbols, enum cpu cpu, const char *text,
                 struct extent *extent, struct error *err);

struct what_if {
    char target[200];
    uint32_t percent;
    struct haste hastes[CPU_COUNT];
};

/* "CPU", "FUNCTION" or "CPU:FUNCTION", and then "=PERCENT" unless it is 30. */
bool what_if_read(struct symbols *const *symbols, const char *text, struct what_if *what_if,
                  struct error *err);

/* A sentence on what it came to, as a new string. `before` is the document of `profile`. */
char *what_if_sum_up(const struct what_if *what_if, const struct profile *profile,
                     const cJSON *before, const cJSON *after);

#endif
