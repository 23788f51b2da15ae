/* The findings about stale caches, races and hangs. */
#ifndef COSIM_CHECK_TYPES_H
#define COSIM_CHECK_TYPES_H

#include "cosim/base/finding.h"

enum sharing_type {
    TYPE_COMM_WRITE_RACE,
    TYPE_COMM_READ_RACE,
    TYPE_PARAMETER_REWRITTEN,
    TYPE_LOST_MESSAGE,
    TYPE_LOST_UPDATE,
    TYPE_WRITE_RACE,
    TYPE_READ_RACE,
    TYPE_BUFFER_REUSED,
    TYPE_EARLY_FLAG,
    TYPE_CACHED_REGISTER,
    TYPE_STALE_READ,
    TYPE_STALE_OWN_WRITE,
    TYPE_STALE_CODE,
    TYPE_STALE_MAPPING,
    TYPE_CACHE_ONLY_DATA,
    TYPE_DEADLOCK,
    TYPE_LONG_WAIT,
    TYPE_COUNT,
};

extern const struct finding_type sharing_types[TYPE_COUNT];

#endif
