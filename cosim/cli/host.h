/* What makes the process's surroundings end in an error and not in a hang or a silent death. */
#ifndef COSIM_CLI_HOST_H
#define COSIM_CLI_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* Call before any file is opened. */
void host_prepare(void);

/* From now, the command has this long. `json` is whether its error is wanted in JSON too. */
void host_set_timeout(uint32_t seconds, bool json);

#endif
