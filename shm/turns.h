/* The free schedule. The actors run side by side, each on its own copy of shared state, and now and
 * then take a turn at the daemon: it adds what they have posted to the history, in the order in
 * which they reach it, and each then sees the history up to its own turn.
 *
 * Some turns follow from what the actor does: a fence, a lock, the stop. The others are "timed":
 * the actor chooses when, as the host and its skipping of loops have it. A replay needs the order
 * of all turns and the times of the timed ones. */
#ifndef SHM_TURNS_H
#define SHM_TURNS_H

#include "shm/segment.h"

enum turn_flag {
    TURN_IS_TIMED = 1 << 0, /* it takes only the events before its time */
    TURN_LOCKS = 1 << 1,    /* the next turn is this actor's too */
    TURN_IS_LAST = 1 << 2,  /* before the stop */
    /* No turn: the actor does nothing before `time`, or before an event that passes its filter, and
     * waits to hear which. */
    TURN_PARKS = 1 << 3,
};

/* By its actor, which sets the ticket last and changes nothing until it has been answered. */
struct turn_request {
    struct shared_count ticket;
    uint64_t time;
    uint32_t flags;
    struct bus_filter filter;
    struct shared_count woken_at; /* by the daemon, of one that parks; the actor clears it first */
};

struct turn_entry {
    uint32_t actor : 2, is_timed : 1;
    uint32_t time : 29; /* of a timed turn, from the last stop */
};

enum {
    TURN_LIST_LIMIT = 1 << 19, /* more than the actors can take between two stops */
    TURN_TIME_LIMIT = 1 << 29,
};

struct turn_board {
    struct shared_count tickets; /* by any actor */
    struct turn_request requests[BUS_MAX_ACTORS];
    /* The turns from one stop to the next: by the daemon, unless the observer has given them. */
    bool is_given;
    uint32_t count;
    struct turn_entry turns[TURN_LIST_LIMIT];
};

static inline struct turn_board *bus_turn_board(const struct bus *bus)
{
    return (struct turn_board *)((uint8_t *)bus->segment + bus->segment->turn_board_offset);
}

/* The daemon relays the history as events. One of these tags heads each stretch of it, and its
 * stamp is a history time. */
enum {
    /* Below this, a channel: the value counts the events that follow. */
    RELAY_END_OF_TURN = BUS_CHANNELS, /* the value is the actor */
    RELAY_STOP,
};

/* The actors' clocks do not give the order of the history, so it has a time of its own, which never
 * goes back and stays near theirs. Only notes are stamped with it. This is where an actor's time
 * lies in it, if nothing is in the way; room is left before the stop for what is. */
uint64_t turn_history_time(const struct bus *bus, uint64_t time);

/* Likewise, for a time among a turn's writes: the first was at `first`, and came to lie at `start`.
 */
uint64_t turn_write_time(const struct bus *bus, uint64_t time, uint64_t first, uint64_t start);

/* The first of a channel's events that changes what the filter names, or NULL. */
const struct bus_event *turn_first_match(const struct bus_filter *filter, unsigned channel,
                                         const struct bus_event *events, size_t count);

#endif
