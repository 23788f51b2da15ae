/* Taking a bus that stands at a stop back to an earlier one. The observer has the other parties
 * step aside, rewrites the segment and lets them back in; each then forgets all that it knew. */
#ifndef SHM_REWIND_H
#define SHM_REWIND_H

#include "shm/segment.h"

/* The observer's three steps. The first may be repeated. Between the last two, all of the segment
 * is its own. */
void rewind_begin(struct bus *bus);
bool rewind_is_ready(const struct bus *bus);
void rewind_finish(struct bus *bus, uint64_t stamp);

/* For an actor or the daemon that has nothing to do. If a rewind has begun, waits for its end and
 * returns true with the stamp at which everything now stands. */
bool rewind_sit_out(struct bus *bus, uint64_t *stamp);

/* What each actor has published, as of a rewind. */
static inline struct bus_status rewind_status(uint64_t stamp)
{
    return (struct bus_status){.clock = stamp, .checked = stamp, .halted_at = stamp};
}

#endif
