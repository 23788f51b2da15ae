#include "shm/stores.h"

#include "shm/alloc.h"
#include "shm/inline.h"

/* Between two busy actors the turn changes every few stores, at no foreseeable place. So merging
 * takes no branch, but for a stride of this many that one actor has to itself. */
enum { STRIDE = 8, MERGED_STEPS = 16 };

struct span {
    const struct bus_event *next, *end;
};

static struct undo_record *undo_room(struct undo_log *undo, size_t count)
{
    undo->records =
        alloc_room(undo->records, &undo->capacity, undo->count + count, sizeof *undo->records);
    return undo->records + undo->count;
}

static struct undo_record undo_for(const uint8_t *memory, uint32_t offset)
{
    struct undo_record record = {offset, 0};
    memcpy(&record.word, memory + offset, sizeof record.word);
    return record;
}

/* Leaves room for `spare` more records. */
static struct undo_record *save_fill(const uint8_t *memory, struct undo_log *undo,
                                     struct undo_record *next, const struct bus_event *event,
                                     size_t spare)
{
    uint32_t start = bus_store_offset(event);
    uint32_t end = start + bus_store_bytes(event);
    undo->count = (size_t)(next - undo->records);
    next = undo_room(undo, (end - start) / BUS_WORD_BYTES + 2 + spare);
    for (uint32_t offset = start - start % BUS_WORD_BYTES; offset < end; offset += BUS_WORD_BYTES)
        *next++ = undo_for(memory, offset);
    return next;
}

ALWAYS_INLINE struct undo_record *apply_one(uint8_t *memory, struct undo_log *undo,
                                            struct undo_record *next, const struct bus_event *event,
                                            size_t spare)
{
    struct bus_event store = {0, event->tag, event->value};
    if (undo && __builtin_expect(bus_store_lanes(&store), 1))
        *next++ = undo_for(memory, bus_store_offset(&store));
    else if (undo)
        next = save_fill(memory, undo, next, event, spare);
    bus_store_apply(memory, &store);
    return next;
}

ALWAYS_INLINE void merge(uint8_t *memory, struct undo_log *undo, struct span a, struct span b)
{
    size_t count = (size_t)(a.end - a.next + (b.end - b.next));
    struct undo_record *next = undo ? undo_room(undo, count) : NULL;
    while (a.next < a.end && b.next < b.end) {
        if (a.end - a.next > STRIDE && a.next[STRIDE].stamp < b.next->stamp) {
            for (unsigned i = 0; i < STRIDE; i++)
                next = apply_one(memory, undo, next, a.next++, count);
            continue;
        }
        /* Each stamp is loaded a step before it may be needed, so that the choice never waits. */
        size_t steps = stamp_min(MERGED_STEPS, stamp_min(a.end - a.next, b.end - b.next) - 1);
        uint64_t a_due = a.next->stamp, b_due = b.next->stamp;
        if (!steps)
            next = apply_one(memory, undo, next, a_due < b_due ? a.next++ : b.next++, count);
        while (steps--) {
            uint64_t a_then = a.next[1].stamp, b_then = b.next[1].stamp;
            uintptr_t takes_a = -(uintptr_t)(a_due < b_due);
            const struct bus_event *event = takes_a ? a.next : b.next;
            a_due ^= (a_due ^ a_then) & takes_a;
            b_due ^= (b_due ^ b_then) & ~takes_a;
            a.next += takes_a & 1;
            b.next += takes_a + 1;
            next = apply_one(memory, undo, next, event, count);
        }
    }
    for (struct span rest = a.next < a.end ? a : b; rest.next < rest.end;)
        next = apply_one(memory, undo, next, rest.next++, count);
    if (undo)
        undo->count = (size_t)(next - undo->records);
}

static void merge_spans(uint8_t *memory, struct undo_log *undo, struct span a, struct span b)
{
    bool swaps = a.end - a.next < b.end - b.next;
    if (undo)
        merge(memory, undo, swaps ? b : a, swaps ? a : b);
    else
        merge(memory, NULL, swaps ? b : a, swaps ? a : b);
}

void stores_apply(uint8_t *memory, struct undo_log *undo, const struct bus_event *events,
                  size_t count)
{
    merge_spans(memory, undo, (struct span){events, events + count}, (struct span){0});
}

static struct span take(struct queue *queue, uint64_t limit)
{
    const struct bus_event *events = NULL;
    size_t count = queue ? queues_take_events(queue, 1, limit, &events) : 0;
    return count ? (struct span){events, events + count} : (struct span){0};
}

void stores_apply_queues(uint8_t *memory, struct undo_log *undo, struct queue *queues,
                         unsigned count, uint64_t limit)
{
    for (;;) {
        /* The two whose turns come first are merged, up to the turn of any other. */
        struct queue *first = NULL, *second = NULL;
        uint64_t dues[3] = {limit, limit, limit};
        for (struct queue *queue = queues; queue < queues + count; queue++) {
            uint64_t due = queue_due(queue);
            dues[2] = stamp_min(dues[2], stamp_max(due, dues[1]));
            if (due < dues[1]) {
                second = due < dues[0] ? first : queue;
                first = due < dues[0] ? queue : first;
                dues[1] = stamp_max(due, dues[0]);
                dues[0] = stamp_min(due, dues[0]);
            }
        }
        if (first)
            merge_spans(memory, undo, take(first, dues[2]), take(second, dues[2]));
        if (dues[2] == limit)
            return;
    }
}

void stores_undo(uint8_t *memory, struct undo_log *undo, size_t count)
{
    for (; undo->count > count; undo->count--) {
        const struct undo_record *record = &undo->records[undo->count - 1];
        memcpy(memory + record->offset, &record->word, sizeof record->word);
    }
}
