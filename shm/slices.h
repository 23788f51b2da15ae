/* Puts a free actor's notes in the order of the history (turns.h).
 *
 * A slice is what the actor does between two turns. It reads the history as of the first, and its
 * writes enter at the second; it reads nothing ordered after a write. So its notes up to the last
 * read belong before any other's write that follows the first turn, and those from its first write
 * on belong at the second. Merged by their new stamps, all actors' notes tell one run in which each
 * read gives the last write before it. */
#ifndef SHM_SLICES_H
#define SHM_SLICES_H

#include "shm/queue.h"
#include "shm/segment.h"

/* Of each pair, the first is in the actor's time and the second in the history's. */
struct slice {
    uint64_t end, earliest;
    uint64_t reads_end, latest_read;
    uint64_t first_write, write_start; /* STAMP_NEVER if it has none */
};

static inline struct slice slice_from(uint64_t earliest)
{
    return (struct slice){
        .earliest = earliest, .latest_read = STAMP_NEVER, .first_write = STAMP_NEVER};
}

/* `slices` holds all those since the last stop, and `notes` their notes. */
void slices_restamp(const struct bus *bus, const struct queue *slices, struct queue *notes);

#endif
