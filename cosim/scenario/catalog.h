/* Every type of finding: those of the checks, and those of a scenario's own. */
#ifndef COSIM_SCENARIO_CATALOG_H
#define COSIM_SCENARIO_CATALOG_H

#include "cosim/base/error.h"
#include "cosim/base/finding.h"

extern const struct finding_type failed_expectation_type, failed_wait_type;
extern const struct finding_type failed_assertion_type, failed_exit_type;

/* NULL past the last. */
const struct finding_type *catalog_type(size_t index);

/* Whether `name` is the type's name or kind, or the id of a finding of the type. */
bool catalog_names(const char *name, const struct finding_type *type);

/* Whether it names any type. The error names no place. */
bool catalog_check(const char *name, struct error *err);

#endif
