/* The shared-memory segment, and one process's handle on it. */
#ifndef SHM_SEGMENT_H
#define SHM_SEGMENT_H

#include "shm/status.h"

#include <stddef.h>

enum bus_schedule { BUS_EXACT, BUS_LOCKSTEP, BUS_FREE };

/* Fixed when the segment is made. */
struct bus_plan {
    uint32_t actor_count;
    uint32_t schedule;
    uint64_t window;     /* how far, in time, an actor may run past what all have checked */
    uint32_t pace_shift; /* pace.c counts time in units of 1 << this */
    uint32_t log_bytes;  /* a power of two; the logs that carry less get less */
    uint32_t note_bytes; /* the size of a note; 0 if the observer wants none */
    uint32_t memory_bytes[BUS_MEMORIES];
    uint32_t memory_users[BUS_MEMORIES]; /* each a set of actors */
    bool wants_history;                  /* the observer reads the history */
    uint64_t system_bytes;

    /* Of the free schedule. */
    uint32_t turn_time; /* an actor that talks takes a turn this often */
    uint32_t skew;      /* and any other this often; none gets one while further ahead of another */
    uint32_t ordered_parts; /* reads of these parts and memories follow the reader's own writes */
    uint32_t ordered_memories; /* into the history */
};

/* The set of actors that write to a channel, and but for notes also read it. */
static inline uint32_t bus_channel_users(const struct bus_plan *plan, unsigned channel)
{
    if (channel < BUS_CONTROL)
        return plan->memory_users[channel - BUS_MEMORY];
    return channel == BUS_NOTES && !plan->note_bytes ? 0 : (1u << plan->actor_count) - 1;
}

/* Each actor writes a log for each channel; the daemon writes the history, and in the free schedule
 * relays it to the actors. */
enum { BUS_HISTORY_LOG = BUS_MAX_ACTORS * BUS_CHANNELS, BUS_RELAY_LOG, BUS_LOGS };

static inline unsigned bus_log(unsigned actor, unsigned channel)
{
    return actor * BUS_CHANNELS + channel;
}

struct shared_count {
    alignas(HOST_LINE_BYTES) _Atomic uint64_t value;
};

/* A ring of bytes with one writer, which waits for the slowest reader. See log.h. */
struct log_header {
    struct shared_count head;               /* by the writer */
    struct shared_count tails[BUS_PARTIES]; /* each by its reader */
    alignas(HOST_LINE_BYTES) _Atomic bool writer_waits;
    uint32_t writer, readers; /* a party; a set of parties */
    uint64_t data_offset, bytes;
};

/* Each by its actor. They describe the host's work, so they differ from run to run. */
struct bus_counters {
    alignas(HOST_LINE_BYTES) uint64_t hand_offs;
    uint64_t reruns, rerun_time, parked_time;
};

struct bus_segment {
    uint64_t layout; /* tells one build's segment from another's */
    uint64_t bytes;
    struct bus_plan plan;
    int64_t observer_pid;
    uint64_t memory_offsets[BUS_MEMORIES], system_offset, turn_board_offset;

    struct shared_count stop;           /* by the observer: the actors halt at this stamp */
    struct shared_count committed;      /* by the daemon: everything before this stamp is final */
    struct shared_count history_events; /* by the daemon */
    alignas(HOST_LINE_BYTES) _Atomic uint32_t sleepers; /* a set of parties; see wait.h */
    struct shared_count era, rewound_to;       /* by the observer; the era is odd in a rewind */
    struct shared_count aside_in[BUS_PARTIES]; /* each by its party: the last era that it sat out */
    struct status_slot statuses[BUS_MAX_ACTORS];
    struct bus_counters counters[BUS_MAX_ACTORS];
    struct log_header logs[BUS_LOGS];
};

struct bus {
    struct bus_segment *segment;
    unsigned self;
    size_t log_room[BUS_LOGS]; /* at least this much is free in each log that it writes */
    struct {
        unsigned rounds, sleepy_waits, backoff, quick_yields, idle_yields;
        bool armed;
    } wait;
};

/* A process of the run inherits the segment as this descriptor. */
enum { BUS_SEGMENT_FD = 3 };

/* Makes a segment that has no name and that only this user can open, and joins it as the observer.
 * Returns its descriptor, or -1 with errno set. */
int bus_create(struct bus *bus, const struct bus_plan *plan);

/* Returns false with errno set. */
bool bus_attach(struct bus *bus, int fd, unsigned self);

void bus_detach(struct bus *bus);

static inline uint32_t bus_actors(const struct bus *bus)
{
    return (1u << bus->segment->plan.actor_count) - 1;
}

/* A memory as of committed time. Only the daemon writes it. */
static inline uint8_t *bus_memory(const struct bus *bus, unsigned memory)
{
    return (uint8_t *)bus->segment + bus->segment->memory_offsets[memory];
}

/* The rest of the segment, which is the simulated system's own. */
static inline void *bus_system(const struct bus *bus)
{
    return (uint8_t *)bus->segment + bus->segment->system_offset;
}

/* Acquire and release: each count publishes what its writer did before setting it. */
static inline uint64_t shared_get(struct shared_count *count)
{
    return atomic_load_explicit(&count->value, memory_order_acquire);
}

static inline void shared_set(struct shared_count *count, uint64_t value)
{
    atomic_store_explicit(&count->value, value, memory_order_release);
}

#endif
