/* Profiles of this folder's programs. */
#ifndef TESTS_PROFILE_PROFILED_H
#define TESTS_PROFILE_PROFILED_H

#include "cosim/base/bytes.h"
#include "tests/support/cosim.h"

#include <string.h>

/* Writes STEM.json in the working folder, with the program's symbols and any further members, in
 * which ' stands for ". Returns its name, which lasts until the next call. */
const char *profiled_scenario(const char *stem, unsigned frames, const char *more);

#define profile(stem, frames, ...) \
    cosim("profile", profiled_scenario(stem, frames, ""), __VA_ARGS__)

/* The number at a path in the "profile" of a document. */
double profiled_number(const struct outcome *outcome, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The number at a path in one function's entry. */
double profiled_function(const struct outcome *outcome, const char *cpu, const char *name,
                         const char *path);

/* The index of the entry in "handshakes" or "waits" whose loop is in this function. */
int profiled_wait(const struct outcome *outcome, const char *list, const char *function);

#endif
