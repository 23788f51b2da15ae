/* Lets a run of accesses go by one read of shared state, so that they need not each ask. */
#ifndef SHM_LEASE_H
#define SHM_LEASE_H

#include <stdint.h>

/* Both are times. */
struct lease {
    uint64_t until; /* 0 while there is none */
    uint64_t used_at;
};

#endif
