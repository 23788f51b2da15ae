#ifndef TESTS_MACHINE_SAME_H
#define TESTS_MACHINE_SAME_H

#include "tests/support/cosim.h"

/* The plain reference: lockstep, on the interpreter. */
#define REFERENCE "--schedule", "lockstep", "--interpret"

/* For this test's process, and so for all that it starts. */
void confine_to_one_core(void);

/* Each fails the test unless the two reports agree in that. */
void assert_same_hash(const struct outcome *reference, const struct outcome *other,
                      const char *what);
void assert_same_findings(const struct outcome *reference, const struct outcome *other,
                          const char *what);

/* Compares the state hash, and frees the second. */
void assert_same_state(const struct outcome *reference, struct outcome *other, const char *what);

/* The same, and for their findings too. */
void assert_same_result(const struct outcome *reference, struct outcome *other, const char *what);

#endif
