/* Applying stores to a memory, in order of stamp. */
#ifndef SHM_STORES_H
#define SHM_STORES_H

#include "shm/queue.h"

struct undo_record {
    uint32_t offset, word;
};

/* What the stores overwrote, oldest first. All zeroes is an empty log. */
struct undo_log {
    struct undo_record *records;
    size_t count, capacity;
};

/* `undo` may be NULL, here and below. */
void stores_apply(uint8_t *memory, struct undo_log *undo, const struct bus_event *events,
                  size_t count);

/* Takes those before `limit` from the queues. */
void stores_apply_queues(uint8_t *memory, struct undo_log *undo, struct queue *queues,
                         unsigned count, uint64_t limit);

/* Undoes stores, newest first, until `count` records remain. */
void stores_undo(uint8_t *memory, struct undo_log *undo, size_t count);

#endif
