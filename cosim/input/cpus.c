#include "cosim/input/cpus.h"

#include "cosim/input/word.h"

#include <stddef.h>

#define CPU_NAMES "m68k", "msh2", "ssh2"

const char *const cpu_names[] = {CPU_NAMES, NULL};
static const char *const set_names[] = {CPU_NAMES, "sh2", NULL};

static unsigned set_of(int index)
{
    if (index == CPU_COUNT)
        return 1U << CPU_MSH2 | 1U << CPU_SSH2;
    return index < 0 ? 0 : 1U << index;
}

unsigned cpus_named(const char *word)
{
    return set_of(word_find(word, set_names));
}

unsigned cpus_choose(const char *word, struct error *err)
{
    return set_of(word_choose(word, "CPU", set_names, err));
}
