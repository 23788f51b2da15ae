/* What travels on the bus. An actor is a process with a clock, such as a CPU. */
#ifndef SHM_EVENT_H
#define SHM_EVENT_H

#include <assert.h>
#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The parties to a segment: the actors are 0 and up. */
enum { BUS_MAX_ACTORS = 4, BUS_DAEMON = BUS_MAX_ACTORS, BUS_OBSERVER, BUS_PARTIES };

/* A stamp orders everything: by time, then by actor. One actor's events keep their own order. */
#define STAMP_NEVER UINT64_MAX

static inline uint64_t bus_stamp(uint64_t time, unsigned actor)
{
    return time * BUS_MAX_ACTORS + actor;
}

static inline uint64_t stamp_time(uint64_t stamp)
{
    return stamp / BUS_MAX_ACTORS;
}

static inline unsigned stamp_actor(uint64_t stamp)
{
    return stamp % BUS_MAX_ACTORS;
}

/* The first time at which this actor's stamp is `stamp` or later. */
static inline uint64_t stamp_time_for(uint64_t stamp, unsigned actor)
{
    return stamp_time(stamp) + (actor < stamp_actor(stamp));
}

static inline uint64_t stamp_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t stamp_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

enum { BUS_MEMORIES = 2 };

enum bus_channel {
    BUS_MEMORY,                 /* BUS_MEMORY + n carries the stores to memory n */
    BUS_CONTROL = BUS_MEMORIES, /* register writes and interrupts, which make up the history */
    BUS_NOTES,                  /* from an actor to the observer; each begins with a stamp */
    BUS_CHANNELS,
};

/* A control event's `tag` is the set of up to 31 parts of shared state that it changes, and its
 * `value` is the system's own. A memory event is a struct bus_store. */
struct bus_event {
    uint64_t stamp;
    uint32_t tag;
    uint32_t value;
};
static_assert(sizeof(struct bus_event) == 16, "four to a cache line");

enum { BUS_PARTS = 31 };

/* A model may post a series of writes as two events, with none of its own between, and have the
 * fold compute the writes from the time. The second has this in its tag, and stands for the end of
 * the series: no write of it is stamped that late. A retraction of only the second moves it back.
 */
#define BUS_SERIES_END (1U << BUS_PARTS)
#define BUS_EVERY_PART (BUS_SERIES_END - 1)

static inline void parts_mark(uint64_t marks[BUS_PARTS], uint32_t parts, uint64_t stamp)
{
    for (; parts; parts &= parts - 1)
        marks[__builtin_ctz(parts)] = stamp_max(marks[__builtin_ctz(parts)], stamp);
}

/* Marks each part with the last of these control events that changes it. Returns those parts. */
static inline uint32_t parts_mark_events(uint64_t marks[BUS_PARTS], const struct bus_event *events,
                                         size_t count)
{
    uint32_t parts = BUS_SERIES_END;
    while (count-- > 0) {
        if (events[count].tag & ~parts) {
            parts_mark(marks, events[count].tag & ~parts, events[count].stamp);
            parts |= events[count].tag;
        }
    }
    return parts ^ BUS_SERIES_END;
}

/* Those of `parts` that are marked `stamp` or later. */
static inline uint32_t parts_marked_since(const uint64_t marks[BUS_PARTS], uint32_t parts,
                                          uint64_t stamp)
{
    for (uint32_t left = parts; left; left &= left - 1)
        if (marks[__builtin_ctz(left)] < stamp)
            parts &= ~(left & -left);
    return parts;
}

/* The first control event before `limit` that changes one of `parts`; or NULL. */
static inline const struct bus_event *parts_first_event(const void *events, const void *end,
                                                        uint32_t parts, uint64_t limit)
{
    for (const struct bus_event *event = events;
         parts && (const void *)event < end && event->stamp < limit; event++)
        if (event->tag & parts)
            return event;
    return NULL;
}

/* A store changes up to four bytes of one aligned word, so that applying it takes no branch. Its
 * tag is the set of those bytes << BUS_OFFSET_BITS | the word's offset, and its value holds them as
 * they lie in memory. A fill has no set; its value is a count of byte pairs << 16 | the pair. */
enum { BUS_WORD_BYTES = 4, BUS_LINE_BYTES = 16, BUS_OFFSET_BITS = 24 };

struct bus_store {
    uint32_t tag, value;
};

/* Of an aligned, big-endian value of 1, 2 or 4 bytes. */
static inline struct bus_store bus_store(uint32_t offset, unsigned size, uint32_t value)
{
    unsigned first = offset % BUS_WORD_BYTES;
    return (struct bus_store){((1u << size) - 1) << first << BUS_OFFSET_BITS | (offset - first),
                              htobe32(value << 8 * (BUS_WORD_BYTES - size) >> 8 * first)};
}

/* The same store less its bytes of 0. Its tag is 0 if that leaves none. */
static inline struct bus_store bus_store_without_zeroes(struct bus_store store)
{
    uint32_t bytes = le32toh(store.value);
    uint32_t tops = (((bytes & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes) & 0x80808080;
    uint32_t lanes = tops * 0x00204081 >> 28; /* gathers the four top bits */
    store.tag = lanes ? lanes << BUS_OFFSET_BITS | store.tag % (1u << BUS_OFFSET_BITS) : 0;
    return store;
}

static inline struct bus_store bus_fill(uint32_t offset, uint32_t pairs, uint16_t value)
{
    return (struct bus_store){offset, pairs << 16 | htobe16(value)};
}

static inline uint32_t bus_store_offset(const struct bus_event *event)
{
    return event->tag % (1u << BUS_OFFSET_BITS);
}

static inline uint32_t bus_store_lanes(const struct bus_event *event)
{
    return event->tag >> BUS_OFFSET_BITS;
}

/* From its offset on, it changes nothing past so many bytes. */
static inline uint32_t bus_store_bytes(const struct bus_event *event)
{
    return bus_store_lanes(event) ? BUS_WORD_BYTES : 2 * (event->value >> 16);
}

static inline void bus_store_apply(uint8_t *memory, const struct bus_event *event)
{
    static const uint32_t kept[1 << BUS_WORD_BYTES] = {
        0xffffffff, 0xffffff00, 0xffff00ff, 0xffff0000, 0xff00ffff, 0xff00ff00,
        0xff0000ff, 0xff000000, 0x00ffffff, 0x00ffff00, 0x00ff00ff, 0x00ff0000,
        0x0000ffff, 0x0000ff00, 0x000000ff, 0x00000000};
    uint8_t *to = memory + bus_store_offset(event);
    uint32_t lanes = bus_store_lanes(event);
    uint32_t value = event->value;
    if (__builtin_expect(lanes, 1)) {
        uint32_t word;
        memcpy(&word, to, sizeof word);
        word = (word & htole32(kept[lanes])) | value;
        memcpy(to, &word, sizeof word);
        return;
    }
    for (size_t i = 0; i < value >> 16; i++)
        memcpy(to + 2 * i, &(uint16_t){(uint16_t)value}, 2);
}

#endif
