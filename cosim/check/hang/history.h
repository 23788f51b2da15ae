/* What the search for hangs keeps of the run: where each CPU was, and which handlers ran. */
#ifndef COSIM_CHECK_HANG_HISTORY_H
#define COSIM_CHECK_HANG_HISTORY_H

#include "cosim/check/context.h"

enum { HISTORY_FRAMES = 128, HISTORY_DEPTH = 3, HISTORY_VECTORS = 128 };

struct cpu_history {
    uint64_t start_time; /* 0 until it has left reset */
    bool is_asleep, is_dead;
    bool is_held; /* an SH-2 that touched the cartridge with RV set, until RV is cleared */
    uint64_t frame_count;
    /* At the start of each frame: the pc outside all handlers, in the first, and in the second. */
    uint32_t pcs[HISTORY_FRAMES][HISTORY_DEPTH];
    uint64_t entry_times[HISTORY_DEPTH]; /* of the handlers now running, outermost first */
    struct seen_handler {
        uint64_t time;
        uint32_t address;
        unsigned level;
    } handlers[HISTORY_VECTORS];
};

/* All zeroes is power-on. */
struct history {
    struct cpu_history cpus[CPU_COUNT];
    uint64_t pad_time; /* when a pad was last read */
};

/* For a TRACE_START, a TRACE_FRAME and a TRACE_HALT. */
void history_start(struct history *history, const struct trace_event *event);
void history_frame(struct history *history, const struct check_context *context,
                   const struct trace_event *event);
void history_halt(struct history *history, const struct trace_event *event);

/* For an interrupt or exception, after the call stack has taken it in. */
static inline void history_enter(struct history *history, const struct check_context *context,
                                 const struct trace_event *event)
{
    struct cpu_history *own = &history->cpus[event->cpu];
    unsigned handlers = context->stacks[event->cpu].handlers;
    if (event->kind == TRACE_INTERRUPT)
        own->handlers[event->value % HISTORY_VECTORS] =
            (struct seen_handler){event->time, event->address, event->size};
    own->is_asleep = false;
    if (handlers <= HISTORY_DEPTH)
        own->entry_times[handlers - 1] = event->time;
}

/* For an access by the 68000 to the Mega Drive. */
static inline void history_access(struct history *history, const struct trace_event *event)
{
    if (event->kind == TRACE_READ && address_is_pad(event->address))
        history->pad_time = event->time;
}

#endif
