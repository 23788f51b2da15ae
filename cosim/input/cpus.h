/* The CPUs as users name them, in any letter case. */
#ifndef COSIM_INPUT_CPUS_H
#define COSIM_INPUT_CPUS_H

#include "cosim/base/console.h"
#include "cosim/base/error.h"

/* By enum cpu; NULL follows the last. */
extern const char *const cpu_names[];

/* A bit for each CPU that the word means: one of those names, or "sh2" for both SH-2s. 0 for any
 * other word. */
unsigned cpus_named(const char *word);

/* The same, with an error that names no place. */
unsigned cpus_choose(const char *word, struct error *err);

#endif
