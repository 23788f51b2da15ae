/* What a process has received from the actors. */
#ifndef SHM_INBOX_H
#define SHM_INBOX_H

#include "shm/queue.h"
#include "shm/segment.h"

struct inbox_peer {
    uint64_t clock;              /* the queues hold all of its items before this stamp */
    uint32_t epoch;              /* retractions received */
    uint64_t changes[BUS_PARTS]; /* no event of its for this part is later */
    uint32_t new_parts;          /* changed by its events in the news */
    uint64_t version;
    struct bus_status status;
};

struct inbox {
    unsigned actor_count, self;
    uint32_t channels; /* the set that it reads */
    /* Of these, the ones whose items stay in the logs until they are wanted, or in the way. Those
     * before `stale_before` are then never copied. */
    uint32_t lazy;
    uint64_t stale_before;
    struct queue queues[BUS_CHANNELS][BUS_MAX_ACTORS];
    struct inbox_peer peers[BUS_MAX_ACTORS];

    /* For the parts in `known_parts`: no other actor's control event that has yet to be taken
     * changes the part before this stamp. */
    uint32_t known_parts;
    uint64_t part_dues[BUS_PARTS];

    /* News, which stands until inbox_clear_news(). */
    uint64_t fresh[BUS_CHANNELS][BUS_MAX_ACTORS]; /* the place of a queue's first new item */
    struct queue retracted[BUS_CHANNELS];
    uint64_t untaken[BUS_CHANNELS]; /* the least stamp of those that were behind the cursor */
    bool has_news;
};

void inbox_init(struct inbox *inbox, const struct bus *bus);
void inbox_free(struct inbox *inbox);

/* Empties it, and has every actor stand at this stamp. */
void inbox_rewind(struct inbox *inbox, uint64_t stamp);

/* Reads every other actor's status and log. Returns whether anything was new. */
bool inbox_receive(struct inbox *inbox, struct bus *bus);

/* Makes room in the lazy channels' logs: their items before `stamp` will never be wanted. */
void inbox_pass_over(struct inbox *inbox, struct bus *bus, uint64_t stamp);

/* Ends a channel's laziness, and receives what has waited in its logs, but not as news. */
void inbox_want(struct inbox *inbox, struct bus *bus, unsigned channel);

void inbox_clear_news(struct inbox *inbox);

/* The least of the other actors' clocks. */
uint64_t inbox_horizon(const struct inbox *inbox, const struct bus *bus);

/* A stamp before which nothing can be retracted; 0 while a retraction is under way. */
uint64_t inbox_agreed(const struct inbox *inbox);

/* A stamp, at most `limit`, before which this set of actors is not expected to post more. */
uint64_t inbox_expected_horizon(const struct inbox *inbox, uint32_t actors, uint64_t limit);

void inbox_find_dues(struct inbox *inbox, uint32_t parts);

/* No other actor's control event that has yet to be taken changes one of `parts` before this. */
static inline uint64_t inbox_parts_due(struct inbox *inbox, uint32_t parts)
{
    if (parts & ~inbox->known_parts)
        inbox_find_dues(inbox, parts & ~inbox->known_parts);
    uint64_t due = STAMP_NEVER;
    for (; parts; parts &= parts - 1)
        due = stamp_min(due, inbox->part_dues[__builtin_ctz(parts)]);
    return due;
}

/* Whether a store to this memory changes what the filter names. */
bool inbox_store_matches(const struct bus_filter *filter, unsigned memory,
                         const struct bus_event *event);

/* The stamp of the first event in [from, to), by one of this set of actors, that changes what the
 * filter names; or `to`. */
uint64_t inbox_first_match(const struct inbox *inbox, uint32_t actors,
                           const struct bus_filter *filter, uint64_t from, uint64_t to);

#endif
