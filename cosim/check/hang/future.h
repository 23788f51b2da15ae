/* What the stopped machine could still do: which code each CPU can reach, and what that writes. */
#ifndef COSIM_CHECK_HANG_FUTURE_H
#define COSIM_CHECK_HANG_FUTURE_H

#include "cosim/check/hang/history.h"
#include "cosim/check/hang/keys.h"
#include "cosim/check/race/state.h"

/* In instructions: the longest loop that can count as a wait. */
enum { FUTURE_LOOP_DISTANCE = 300 };

/* How far apart the instructions of a plain wait lie. A compiler may put its first read before it.
 */
enum { FUTURE_LOOP_BYTES = 24 };

/* What lies this near a stack pointer is taken to be on its stack. */
enum { FUTURE_STACK_BYTES = 1024 };

enum { FUTURE_MAX_READS = 24, FUTURE_MAX_RANGES = 96 };

struct future_read {
    uint32_t pc, address, key;
    unsigned size;
};

struct code_ranges {
    unsigned count;
    struct {
        uint32_t start, end;
    } items[FUTURE_MAX_RANGES];
};

/* A CPU at the end of the run, after any handler that is about to return. */
struct future_cpu {
    bool is_known, has_left_handler, is_reentered;
    struct flow_state start;
    unsigned handlers; /* that it is still inside */
    unsigned depth;    /* of its call stack then */
};

enum future_mark {
    FUTURE_OUTSIDE = FLOW_FIRST_OWN_MARK,
    FUTURE_VOLATILE = FLOW_FIRST_OWN_MARK << 1
};

struct future {
    struct race *race;
    const struct history *history;
    const struct check_probe *probe;
    uint64_t time;
    struct future_cpu cpus[CPU_COUNT];

    /* What may still change. Everything else keeps its present value. */
    struct key_set changes;
    bool has_pointer_stores; /* to SDRAM, at addresses that are not known */
    uint8_t pointer_storers; /* a bit for each CPU that makes any */
    bool has_grown;
    bool changes_all;      /* for one walk */
    bool is_learning;      /* stores go into `changes` */
    bool ignores_pointers; /* a store to an address that is not known changes nothing */

    /* How the next walks are steered. */
    const struct future_read *forced;
    struct value forced_value;
    const struct code_ranges *fence;               /* code outside is marked FUTURE_OUTSIDE... */
    bool stops_at_fence;                           /* ...and not followed */
    const struct finding_site *followed, *avoided; /* if set, other calls are stepped over */

    /* Of the last walk. */
    unsigned lowest_mask;
    bool has_purged;
    unsigned read_count;
    struct future_read reads[FUTURE_MAX_READS];
};

static inline uint64_t future_frames_ago(const struct future *future, unsigned frames)
{
    uint64_t span = frame_start_time(frames, future->race->context->pal);
    return future->time > span ? future->time - span : 0;
}

void future_init(struct future *future);

bool future_is_running(const struct future *future, enum cpu cpu);
uint32_t future_peek(const struct future *future, enum cpu cpu, uint32_t address, unsigned size);
bool future_may_change(const struct future *future, uint32_t key, unsigned size);

/* Whether an SH-2's cache holds something other than memory does. */
bool future_is_stale(const struct future *future, enum cpu cpu, uint32_t address, unsigned size);

/* The write that gave it its value, or NULL if the trace does not show one. */
const struct moment *future_last_change(const struct future *future,
                                        const struct future_read *read);

bool ranges_hold(const struct code_ranges *ranges, uint32_t pc);

/* From the CPU's present. The result is in the race check's walk. */
const struct flow_walk *future_walk(struct future *future, enum cpu cpu, unsigned max_distance);

enum future_scope {
    FUTURE_MAIN,     /* one CPU without its interrupts */
    FUTURE_HANDLERS, /* and with them */
    FUTURE_ALL,      /* every CPU; code that cannot be followed may write anything */
};

void future_forget_changes(struct future *future);

/* Makes `changes` all that this much of the machine can write. `awaited` may be NULL. */
void future_settle(struct future *future, enum cpu cpu, enum future_scope scope,
                   const struct future_read *awaited);

#endif
