/* What an actor tells the others about its clock. */
#ifndef SHM_STATUS_H
#define SHM_STATUS_H

#include "shm/event.h"

#include <stdalign.h>
#include <stdatomic.h>

enum { BUS_FILTER_LINES = 14, HOST_LINE_BYTES = 64 };

/* The shared state that a loop reads. */
struct bus_filter {
    uint32_t parts;
    uint32_t line_count;
    uint32_t lines[BUS_FILTER_LINES]; /* each a bus_filter_line() */
};

static inline uint32_t bus_filter_line(unsigned memory, uint32_t offset)
{
    return memory << BUS_OFFSET_BITS | offset / BUS_LINE_BYTES;
}

struct bus_status {
    /* Every event before this stamp is in the log. Only a retraction takes that back. */
    uint64_t clock;
    /* Up to here the actor has seen all that the others posted, as of the retractions in `epochs`,
     * and its own run agrees with it. */
    uint64_t checked;
    uint64_t halted_at;              /* the last stop that it has reached and tidied up for */
    uint32_t epochs[BUS_MAX_ACTORS]; /* retractions seen from each actor; its own, made */
    /* A parked actor posts nothing before this stamp, unless an event at or after its clock passes
     * its filter. 0 if it is not parked. In the exact schedule it is only a forecast. */
    uint64_t parked_until;
    struct bus_filter filter;
};

/* A sequence lock whose readers never wait, since its writer may be stopped by a signal. */
struct status_slot {
    alignas(HOST_LINE_BYTES) _Atomic uint64_t version; /* odd while being written */
    _Atomic uint64_t words[sizeof(struct bus_status) / sizeof(uint64_t)];
};

void status_write(struct status_slot *slot, const struct bus_status *status);

/* Updates `*status` and `*version` if the slot holds a whole status of a later version. */
bool status_read(struct status_slot *slot, uint64_t *version, struct bus_status *status);

#endif
