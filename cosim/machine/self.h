/* Where the running program is. */
#ifndef COSIM_MACHINE_SELF_H
#define COSIM_MACHINE_SELF_H

#include "cosim/base/error.h"

#include <limits.h>

/* The executable's absolute path, with no link in it. */
bool self_path(char path[PATH_MAX], struct error *err);

#endif
