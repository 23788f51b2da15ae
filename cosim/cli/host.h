/* What makes the process's surroundings end in an error and not in a hang or a silent death. */
#ifndef COSIM_CLI_HOST_H
#define COSIM_CLI_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* Call before any file is opened. */
void host_prepare(void);

/* A timeout of 0 is none. `json` is whether a fatal error is wanted in JSON too. */
void host_begin_command(uint32_t timeout_seconds, bool json);

#endif
