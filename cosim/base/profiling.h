/* What a CPU does for the profile: it traces its jumps, and for a what-if runs some code faster. */
#ifndef COSIM_BASE_PROFILING_H
#define COSIM_BASE_PROFILING_H

#include "cosim/base/console.h"
#include "cosim/base/trace.h"

enum { HASTE_WHOLE = 100, HASTE_MAX_PERCENT = 90 };

/* The code in a range of canonical addresses, with all that it calls, takes `percent` less time. */
struct haste {
    uint32_t percent; /* 0 for none */
    uint32_t first, last;
};

/* One CPU's orders. All zeroes is off. */
struct profiling {
    bool is_on;
    bool traces_steps;
    struct haste haste;
};

/* Rolled back with the CPU, but hidden from the guest and not hashed. */
struct profiling_state {
    uint32_t stalled;  /* for the next TRACE_JUMP or TRACE_CUT */
    uint32_t depth;    /* of calls into and from hastened code */
    uint32_t handlers; /* that have interrupted those calls */
    uint32_t credit;   /* hundredths of a cycle that have been earned and not yet saved */
    uint32_t bus_credit, fifo_credit;
};

/* `trace` may be NULL. */
static inline bool profiling_is_on(const struct trace *trace)
{
    return trace && trace->profiling;
}

/* Whether the CPU must run one instruction at a time, and skip no loop. */
static inline bool profiling_steps(const struct trace *trace)
{
    return profiling_is_on(trace) &&
           (trace->profiling->traces_steps || trace->profiling->haste.percent);
}

static inline void profiling_stall(const struct trace *trace, struct profiling_state *state,
                                   uint64_t cycles)
{
    if (profiling_is_on(trace))
        state->stalled += cycles;
}

/* Traces a TRACE_JUMP or a TRACE_CUT. */
void profiling_end_run(struct trace *trace, struct profiling_state *state, enum trace_kind kind,
                       uint64_t time, uint32_t pc, uint32_t target);

/* Traces a TRACE_SKIP, if the run is profiled. Call it with the passes before a skip, and with none
 * after it. */
void profiling_skip(struct trace *trace, uint64_t time, uint64_t passes, uint64_t period);

/* The true time of any of those events, whose `time` may have been held back to the end of a frame.
 */
static inline uint64_t profiling_time(const struct trace_event *event)
{
    return event->time + (uint16_t)((event->flags << 8 | event->size) - event->time);
}

/* One instruction, or the entry to a handler. */
struct profiled_step {
    enum cpu cpu;
    uint32_t pc;
    size_t first_event; /* in the trace */
};

struct profiled_step profiling_begin_step(struct trace *trace, enum cpu cpu, uint64_t time,
                                          uint32_t pc, bool is_instruction);

/* Call once after each step. Returns whether it was hastened code. */
bool haste_covers(const struct trace *trace, struct profiling_state *state,
                  struct profiled_step step);

/* Earns the share of `cycles`, and returns how many whole ones are now saved, at most `most`. */
uint64_t haste_save(const struct trace *trace, uint32_t *credit, uint64_t cycles, uint64_t most);

/* The time of the step's last access, before which its end cannot be moved; or 0. */
uint64_t haste_last_access(const struct trace *trace, struct profiled_step step);

/* Moves the step's other events back to its new end. */
void haste_end_step(struct trace *trace, struct profiled_step step, uint64_t time);

#endif
