/* A profile's call stacks, for other viewers. */
#ifndef COSIM_PROFILE_STACKS_H
#define COSIM_PROFILE_STACKS_H

#include "cosim/profile/profile.h"

#include <stdio.h>

/* Valgrind's "Callgrind Format Specification", version 1. Each CPU is a file. */
void stacks_print_callgrind(FILE *stream, const struct profile *profile);

/* A line for each stack, with its busy cycles, as flamegraph.pl takes them. */
void stacks_print_folded(FILE *stream, const struct profile *profile);

#endif
