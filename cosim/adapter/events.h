/* The console's events on the bus, and the shared state that is their fold. */
#ifndef COSIM_ADAPTER_EVENTS_H
#define COSIM_ADAPTER_EVENTS_H

#include "cosim/mars/mars.h"
#include "shm/event.h"

enum adapter_memory { ADAPTER_SDRAM, ADAPTER_FRAME };

/* A control event's value is its kind << EVENT_KIND_SHIFT | the rest. */
enum event_kind {
    EVENT_WRITE_8 = 1, /* offset << 16 | value */
    EVENT_WRITE_16 = 2,
    EVENT_FIFO_POP,
    EVENT_FIFO_ARM,     /* see mars_fifo_arm() */
    EVENT_SERIAL,       /* a byte, to the other SH-2 */
    EVENT_RESET_BUTTON, /* nothing */
    EVENT_BUS_LOAD,     /* slot << 8 | cycles: see sh2_proc/contention.h */
    EVENT_FILL_DELAY,   /* cycles that a fault adds to the running fill */
    EVENT_INTERRUPT,    /* the level that an SH-2 took; only for the history */
    EVENT_COUNT,        /* period << 16 | step: starts a struct comm_count on the tag's bytes */
    EVENT_COUNT_END,    /* nothing */
};

enum { EVENT_KIND_SHIFT = 28, BUS_LOAD_SLOTS = 16, LONGEST_COUNT_PERIOD = 0xfff };

static inline uint32_t event_value(enum event_kind kind, uint32_t rest)
{
    return (uint32_t)kind << EVENT_KIND_SHIFT | rest;
}

/* Of a write. */
static inline unsigned event_offset(const struct bus_event *event)
{
    return (event->value >> 16) % MARS_OFFSET_END;
}

/* A skipped loop that adds `step` to a byte or word of COMM at `stamp`, and again after each
 * period. All zeroes is none. */
struct comm_count {
    uint64_t stamp;
    uint32_t parts;
    uint16_t period, step;
};

/* Arrays are the master's, then the slave's. */
struct adapter_shared {
    struct mars mars; /* its COMM leaves out the counts that are running */
    struct comm_count counts[2];
    uint8_t bus_loads[2][BUS_LOAD_SLOTS];
    uint8_t serial_counts[2], serial_bytes[2]; /* sent to each: how many, and the last */
    uint8_t resets, unused[3];
};

void adapter_shared_init(struct adapter_shared *shared, bool pal);
void adapter_shared_apply(struct adapter_shared *shared, const struct bus_event *events,
                          size_t count);

static inline uint32_t adapter_counted_parts(const struct adapter_shared *shared)
{
    return shared->counts[0].parts | shared->counts[1].parts;
}

/* Adds to `comm` what a count has added before `stamp`. Returns the time of its next step. */
uint64_t comm_count_add(const struct comm_count *count, uint8_t comm[MARS_COMM_BYTES],
                        uint64_t stamp);

#endif
