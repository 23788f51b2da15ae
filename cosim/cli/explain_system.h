/* What `cosim explain` says of the installed models. */
#ifndef COSIM_CLI_EXPLAIN_SYSTEM_H
#define COSIM_CLI_EXPLAIN_SYSTEM_H

#include <stdbool.h>

/* `name` is a system, or the name or id of a rule of one that comes with cosim. False if it is
 * neither. */
bool explain_system(const char *name);

#endif
