/* `cosim --complete WORD...`, which the shells' completion scripts call. */
#ifndef COSIM_CLI_COMPLETE_H
#define COSIM_CLI_COMPLETE_H

#include "cosim/cli/command.h"

/* Prints what the last of `words` could become, one to a line; nothing where a file belongs. */
void complete_print(const struct command *commands, size_t command_count, char *const *words);

#endif
