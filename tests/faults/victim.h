#ifndef TESTS_FAULTS_VICTIM_H
#define TESTS_FAULTS_VICTIM_H

#include "tests/support/cosim.h"

/* Leaves NAME.32x and its symbols in the working folder. `definition` is as "PADDING=4". */
void guest_build(const char *name, const char *definition);
void guest_build_as(const char *program, const char *name, const char *definition);

/* Writes victim.json with these faults and expectations, in which ' stands for ". */
void victim_write(const char *faults, const char *expectations);

#endif
