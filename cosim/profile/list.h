/* Lists that grow, and their order. */
#ifndef COSIM_PROFILE_LIST_H
#define COSIM_PROFILE_LIST_H

#include "shm/alloc.h"

#include <stdint.h>
#include <string.h>

/* All zeroes is an empty list. */
#define LIST_OF(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

#define LIST_GROW(list)                                                                      \
    ((list).items =                                                                          \
         alloc_room((list).items, &(list).capacity, (list).count + 1, sizeof *(list).items), \
     &(list).items[(list).count++])

#define LIST_DROP(list, dropped)                                                   \
    ((dropped) ? (void)memmove((list).items, (list).items + (dropped),             \
                               ((list).count -= (dropped)) * sizeof *(list).items) \
               : (void)0)

/* For qsort(): by the first pair of keys that differ. */
static inline int order_by(const uint64_t keys[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

#endif
