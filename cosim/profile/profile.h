/* What a profile came to. docs/profile.md says what each figure means. Cycles are the SH-2s', for
 * the 68000 too. */
#ifndef COSIM_PROFILE_PROFILE_H
#define COSIM_PROFILE_PROFILE_H

#include "cosim/base/console.h"

#include <stddef.h>

/* Each cycle of each CPU is in exactly one. Those before USE_POLLING are its load. */
enum use { USE_WORK, USE_MISSES, USE_BUS, USE_INTERRUPTS, USE_POLLING, USE_IDLE, USE_COUNT };
extern const char *const use_names[USE_COUNT];

struct split {
    uint64_t cycles[USE_COUNT];
};

static inline uint64_t split_busy(const struct split *split)
{
    const uint64_t *cycles = split->cycles;
    return cycles[USE_WORK] + cycles[USE_MISSES] + cycles[USE_BUS] + cycles[USE_INTERRUPTS];
}

static inline uint64_t split_total(const struct split *split)
{
    return split_busy(split) + split->cycles[USE_POLLING] + split->cycles[USE_IDLE];
}

static inline void split_add(struct split *to, const struct split *more)
{
    for (enum use use = 0; use < USE_COUNT; use++)
        to->cycles[use] += more->cycles[use];
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* From `first` up to but not including `end`, counted from 0. */
struct frame_range {
    uint32_t first, end;
};

struct video_frame {
    uint32_t cycles[CPU_COUNT][USE_COUNT];
};

struct caller {
    const struct function *function;
    uint64_t calls, busy_cycles; /* the latter with all that the callee calls */
};

/* That of "(boot)", which stands for the time in reset and in the boot ROM. */
#define NO_ADDRESS UINT32_MAX

struct function {
    enum cpu cpu;
    uint32_t address;
    char *name; /* its symbol, or its address */
    struct split self, total;
    uint64_t calls;
    uint64_t critical_cycles, late_cycles; /* on the critical path; of those, in late frames */
    struct caller *callers;                /* the dearest first */
    size_t caller_count, caller_capacity;
    uint64_t scratch;
};

enum { PLACE_MAX_DEPTH = 64 };

/* A function under one chain of callers. A parent comes before its children in the list. */
struct place {
    struct place *parent; /* NULL for a handler, and for the code that runs from reset */
    struct function *function;
    uint32_t call_pc; /* 0 if it was not called, but jumped or fallen into */
    uint32_t depth;
    bool in_handler;
    uint64_t calls;
    struct split self, total;
};

/* Code that ran straight through, from `start` to the instruction at `end`. */
struct stretch {
    const struct place *place;
    uint32_t start, end;
    uint64_t count;
    struct split split;
};

enum wait_cause {
    CAUSE_UNKNOWN, /* nothing has ended it */
    CAUSE_CPU,
    CAUSE_FLIP,
    CAUSE_VBLANK,
    CAUSE_BEAM,
    CAUSE_FILL,
    CAUSE_FIFO,
    CAUSE_SOUND,
    CAUSE_DMA,
    CAUSE_TIMER,
    CAUSE_Z80,
    CAUSE_PAD,
    CAUSE_INTERRUPT,
    CAUSE_COUNT,
};
extern const char *const cause_names[CAUSE_COUNT];

/* A store that another CPU then saw. */
struct signal {
    uint64_t time;
    uint32_t pc;
    uint8_t cpu;
    bool in_handler;
};

/* All the waits of one loop that one kind of thing ended. For CAUSE_CPU it is a handshake: all the
 * messages from one store to one read, whether they were waited for or not. */
struct wait {
    enum cpu cpu;
    uint32_t pc; /* of the read; without one, the loop's head */
    enum wait_cause cause;
    struct signal signal; /* its time is the first */
    uint32_t address;     /* 0 if an interrupt carried it */
    bool is_comm;
    uint64_t count, cycles, longest_cycles;
    uint64_t messages;
    uint64_t early_cycles; /* for which they lay ready before they were wanted */
};

/* From one flip to the next. */
struct game_frame {
    uint64_t flip_time;    /* at its end */
    uint32_t shown_in;     /* the first video frame to show it */
    uint32_t video_frames; /* since the flip before; 0 for the first */
    /* Its critical path. The rest of its time the path waits for V blank. */
    uint64_t path_cycles[CPU_COUNT];
    const struct function *function; /* with the most of that, on the CPU with the most; or NULL */
    bool is_late;                    /* it missed a V blank, and not by choice */
};

struct interrupt_source {
    const char *name; /* NULL if none was taken */
    uint64_t count, timed;
    uint64_t least_latency, most_latency, total_latency;
};

enum { INTERRUPT_LEVELS = 16, INTERRUPT_SOURCES = 32, COMM_WORDS = 8 };

/* Polling is left out. */
struct cache_use {
    uint64_t fetches, fetch_misses, uncached_fetches;
    uint64_t reads, read_misses, uncached_reads;
};

struct cpu_profile {
    struct split split;
    struct cache_use cache;
    struct interrupt_source interrupts[INTERRUPT_SOURCES];
    uint64_t comm_writes[COMM_WORDS];
    uint64_t comm_takes[COMM_WORDS]; /* first reads of what another CPU had changed */
    struct function **functions;     /* that ran, the busiest first */
    size_t function_count;
};

struct profile {
    bool pal;
    struct frame_range range; /* what all is of, but for the two lists of frames */
    struct cpu_profile cpus[CPU_COUNT];
    uint64_t fifo_transfers, fifo_words;

    struct video_frame *frames; /* of the whole run */
    size_t frame_count;
    struct game_frame *game_frames; /* likewise */
    size_t game_frame_count;

    struct place **places;
    size_t place_count;
    struct stretch *stretches;
    size_t stretch_count;
    struct wait *waits; /* the dearest first */
    size_t wait_count;
};

#endif
