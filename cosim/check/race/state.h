/* The state of the race check, which its parts share. */
#ifndef COSIM_CHECK_RACE_STATE_H
#define COSIM_CHECK_RACE_STATE_H

#include "cosim/check/check.h"
#include "cosim/check/claims.h"
#include "cosim/check/race/order.h"
#include "cosim/check/race/shadow.h"
#include "cosim/check/race/sites.h"
#include "cosim/mars/levels.h"

enum {
    CHANNEL_BYTES = 2,
    CHANNEL_HISTORY = 4,
    CHANNEL_PAIRS = 1024,
    CONFLICT_SLOTS = 1 << 12,
    CONFLICT_LIMIT = CONFLICT_SLOTS / 4 * 3,
    HANDSHAKE_LIMIT = 256,
    TRAFFIC_KEPT = 12,
    GLIMPSES_KEPT = 4,
    TRAILING_CYCLES = 256, /* a few instructions */
};

/* A read or write of shared memory, as it happens. */
struct access {
    struct moment at;
    enum actor actor; /* after order_actor() */
    uint32_t address, spot, value;
    unsigned size;
    bool in_handler;
    struct site *site;
};

struct change {
    struct moment at;
    uint32_t address;
    uint16_t before, after;
    uint8_t bytes;   /* a bit for each of the word's that it wrote, the even one first */
    uint8_t seen_by; /* a bit for each CPU */
    bool in_handler;
};

/* A value of the word at `spot` that was overwritten before `read`, its waiter's next. */
struct loss {
    struct change lost, eraser;
    struct moment read;
    struct site *waiter;
    uint32_t spot;
    uint32_t lost_operand, read_operand; /* what the waiter would have got, and what it got */
};

/* A word of COMM, or one elsewhere that holds a flag. */
struct channel {
    uint64_t change_count;
    struct change changes[CHANNEL_HISTORY];
    uint8_t streamers; /* a bit for each CPU that keeps a running count in it */
    struct channel_byte {
        uint8_t waiters, writers; /* a bit for each CPU */
        uint8_t answerers; /* those that have replaced a value that they had read of another's */
        bool is_lock;
        unsigned unread_run;    /* stores in a row by one instruction, with no other CPU looking */
        struct moment restated; /* COMM: the last store of the value that was there */
    } bytes[CHANNEL_BYTES];
    struct channel_waiter {
        uint64_t seen_time;
        struct site *seen_by;
        unsigned handshake;  /* an index, plus 1 */
        uint32_t waiting_pc; /* of its last read, unless that ended the wait */
        /* A value that would have ended its present wait, and the write that took it away. */
        bool has_missed;
        struct loss miss;
    } waiters[CPU_COUNT];
};

enum conflict_kind {
    CONFLICT_READ,   /* a read after a write */
    CONFLICT_REUSE,  /* a write after a read */
    CONFLICT_WRITE,  /* a write after a write */
    CONFLICT_UPDATE, /* likewise, the later made from a read */
    /* A write after a write that a waiter... */
    CONFLICT_MISSED,    /* ...was waiting for, and did not see */
    CONFLICT_FATAL,     /* ...did not see, and still waits for */
    CONFLICT_REPLACED,  /* ...did not see, which matters if it acknowledges what it takes */
    CONFLICT_TAKEN,     /* ...saw just in time, before a second waiter took it away */
    CONFLICT_WITHDRAWN, /* ...saw just in time, before its sender replaced it */
};

/* Two instructions' accesses that nothing ordered. Whether that is a fault is judged at the end,
 * when most is known of both. The moments are those of the first case. */
struct conflict {
    enum conflict_kind kind;
    struct site *earlier_site, *later_site;
    struct site *reader_site; /* the waiter, or the read that an update was tested by; or NULL */
    struct moment earlier, later, reader;
    uint32_t address, spot;
    uint32_t old_value, new_value;
    uint32_t lost_operand, read_operand; /* as in struct loss */
    uint32_t lowest_spot, highest_spot;
    uint8_t size;
    bool is_trailing; /* the write came just after a flag that the reader had seen */
    uint64_t count, last_time, least_gap;
    uint32_t torn_spot; /* plus 1: a neighbour of which the reader got the other generation */
};

/* A read of SDRAM that nothing ordered with a write, before or after it. */
struct glimpse {
    struct conflict *conflict;
    uint64_t read_time, write_time;
    uint32_t spot;
};

struct conflict_index {
    unsigned count;
    uint16_t slots[CONFLICT_SLOTS]; /* an index, plus 1 */
};

/* When a CPU last did each, inside or outside its handlers. */
struct signals {
    uint64_t got, raised;
};

/* A store of something other than zero that another CPU could see. */
struct message {
    struct moment at;
    uint32_t spot;       /* SPOT_END for a CMD request */
    uint64_t first_time; /* of its instruction */
};

struct traffic {
    struct moment at;
    uint32_t spot, value;
    uint8_t size;
    uint64_t count; /* by this instruction, of which this is the last */
};

/* An SH-2's last store to COMM, which a loop that may be skipped goes on to repeat or count up. */
struct comm_loop {
    uint32_t pc, spot, parts;
    unsigned silent_run;
    uint64_t time, progress;
    uint64_t until; /* the end of the pass after the next, once it has looped */
};

/* The last change of each register by which one actor can signal another. */
struct device_signals {
    struct moment fm, dreq, fifo, flip, reset, mapper;
    struct moment requests[2], clears[2], serial[2], dma_accesses[ACTOR_COUNT];
    /* Of each SH-2's last CMD interrupt. */
    struct wakeup {
        uint64_t entry_time;
        struct moment look;    /* the handler's first test of shared data, before its clear */
        bool has_looked_since; /* its clear */
    } wakeups[2];
    struct register_view {
        uint64_t progress;
        uint32_t value;
    } views[CPU_COUNT][4];
    uint8_t dma_levels[2][2]; /* of the channels whose end interrupt is waiting */
};

/* All zeroes but for race_init(). */
struct race {
    struct check_context *context;
    struct signals signals[ACTOR_COUNT][2];
    struct message messages[CPU_COUNT][2];
    /* Each actor's last studied read. The shadow may hold that of a poll just before it. */
    struct last_read {
        struct site *site;
        uint32_t spot;
    } last_reads[ACTOR_COUNT];
    const struct site *announcers[ACTOR_COUNT]; /* the store of the last flag that each saw */
    struct comm_loop comm_loops[CPU_COUNT];
    uint64_t
        frame_times[ACTOR_COUNT]; /* none of an actor's records in the frame buffers is later */
    uint64_t exchange_time;       /* when a cell last became exchanged */
    struct device_signals devices;
    unsigned traffic_count;
    struct traffic traffic[TRAFFIC_KEPT]; /* oldest first */
    unsigned pair_count, handshake_count;
    struct glimpse glimpses[CPU_COUNT][GLIMPSES_KEPT]; /* newest first */
    struct conflict_index conflict_index;
    struct order order;
    struct channel channels[CHANNEL_PAIRS][CELL_BYTES / CHANNEL_BYTES];
    struct conflict conflicts[CONFLICT_LIMIT];
    struct handshake handshakes[HANDSHAKE_LIMIT];
    struct sites sites;
    struct flow_walk walk;
    struct shadow shadow;
};

static inline struct channel *race_channel(struct race *race, uint32_t spot)
{
    unsigned pair = shadow_cell(&race->shadow, spot)->channels;
    return pair ? &race->channels[pair - 1][spot % CELL_BYTES / CHANNEL_BYTES] : NULL;
}

static inline struct channel_byte *race_channel_byte(struct race *race, uint32_t spot)
{
    struct channel *channel = race_channel(race, spot);
    return channel ? &channel->bytes[spot % CHANNEL_BYTES] : NULL;
}

static inline struct site *race_site(struct race *race, const struct moment *access, bool is_write,
                                     uint32_t spot)
{
    return sites_find(&race->sites, race->context, access, is_write, spot);
}

#endif
