/* How many cases a seeded test tries. */
#ifndef TESTS_SUPPORT_SEEDS_H
#define TESTS_SUPPORT_SEEDS_H

#include <stdlib.h>

/* COSIM_SEEDS, if that is set. */
static inline int seeds_wanted(int usual)
{
    const char *text = getenv("COSIM_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : usual;
}

#endif
