#include "shm/queue.h"

#include "shm/alloc.h"
#include "shm/inline.h"

enum { WORTH_DROPPING_BYTES = 4096 };

OUT_OF_LINE void queue_reserve(struct queue *queue, size_t bytes)
{
    size_t cursor = (size_t)(queue->cursor - queue->start);
    size_t used = (size_t)(queue->next - queue->start);
    size_t capacity = (size_t)(queue->end - queue->start);
    capacity = used + bytes > 2 * capacity ? used + bytes : 2 * capacity;
    queue->start = alloc_checked(realloc(queue->start, capacity));
    queue->cursor = queue->start + cursor;
    queue->next = queue->start + used;
    queue->end = queue->start + capacity;
}

uint8_t *queue_find(const struct queue *queue, uint64_t stamp)
{
    if (queue->next == queue->start || item_stamp(queue->next - queue->item_bytes) < stamp)
        return queue->next;
    size_t low = 0;
    size_t high = (size_t)(queue->next - queue->start) / queue->item_bytes - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (item_stamp(queue->start + middle * queue->item_bytes) < stamp)
            low = middle + 1;
        else
            high = middle;
    }
    return queue->start + low * queue->item_bytes;
}

bool queue_drop(struct queue *queue, uint8_t *item)
{
    size_t dead = (size_t)(item - queue->start);
    size_t live = (size_t)(queue->next - item);
    if (dead < WORTH_DROPPING_BYTES || dead < 2 * live)
        return false;
    memmove(queue->start, item, live);
    queue->dropped += dead;
    queue->cursor -= dead;
    queue->next -= dead;
    return true;
}

void queue_free(struct queue *queue)
{
    free(queue->start);
}
