#include "cosim/stress/turns.h"

#include "cosim/base/text.h"
#include "cosim/machine/machine.h"
#include "cosim/output/output.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *path_of(const char *stem, uint32_t run)
{
    return text_format("%s-run%u.turns", stem, run);
}

bool run_turns_write(const char *stem, uint32_t run, const char *turns, struct error *err)
{
    char *path = path_of(stem, run);
    bool ok = output_write(path, turns, strlen(turns), err);
    free(path);
    return ok;
}

bool run_turns_read(const char *stem, uint32_t run, struct blob *turns, struct error *err)
{
    char *path = path_of(stem, run);
    bool ok = file_read(path, "list of turns", MACHINE_TURNS_BYTES / MIB, turns, err);
    free(path);
    return ok;
}

void run_turns_remove(const char *stem, uint32_t run)
{
    char *path = path_of(stem, run);
    unlink(path);
    free(path);
}
