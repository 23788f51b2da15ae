/* The profiler at work, as this folder's files see it.
 *
 * follow.c cuts each CPU's trace into legs, each a run of code up to a jump, and skips.c fills in
 * skipped loops. passes.c holds legs back until it is known whether they were part of a wait.
 * ledger.c then books them, waits.c finds what ended each wait, and path.c walks back through the
 * waits. */
#ifndef COSIM_PROFILE_STATE_H
#define COSIM_PROFILE_STATE_H

#include "cosim/check/calls.h"
#include "cosim/profile/list.h"
#include "cosim/profile/profiler.h"
#include "cosim/profile/shape.h"
#include "cosim/profile/table.h"

/* In a CPU's own cycles. No pass of a wait is longer: a delay that is, is taken for work. */
enum { LONGEST_PASS_CYCLES = 4096 };

enum block_kind {
    BLOCK_JUMPS, /* it ends with the jump at `end` */
    BLOCK_CUT,   /* it ends before `end` */
    BLOCK_SPOT,  /* no code: the entry to a handler, a sleep, the head of a wait */
};

/* A run of code under one chain of callers. */
struct block {
    struct place *context; /* of the last call */
    uint32_t start, end;
    enum block_kind kind;
    uint32_t generation; /* of the world, when its code was read */
    struct block *followers[2];

    bool is_known;                /* its code could be read */
    uint32_t cycles;              /* the most that a run takes with no wait */
    uint32_t instructions, reads; /* of an SH-2's */
    uint64_t signature;           /* of its place in memory and its code */

    struct place *place;  /* `context`, unless that has gone on into another function */
    struct place *callee; /* its last */
    uint32_t callee_address;
    struct block *head; /* of the last wait that it closed */
    /* Of a wait's head: the loads of its shape, and what the first leg of a pass last took. */
    uint64_t loads;
    uint32_t lead_busy, lead_stalls;

    uint64_t count; /* of runs outside waits */
    struct split split;
};

enum leg_exit { LEG_JUMPS, LEG_CALLS, LEG_RETURNS, LEG_RESUMES, LEG_STOPS, LEG_SLEEPS, LEG_SKIPS };

/* What the accesses of a leg showed, in one word so that each costs one addition. */
enum {
    SEEN_DEVICE = 0xf,  /* the enum wait_cause of the last device that it read */
    SEEN_EFFECT = 0x10, /* it did what no wait does */
    SEEN_NO_CACHE = 0x20,
    /* The shifts of three counts. */
    SEEN_COUNT_BITS = 18,
    SEEN_FETCH_MISSES = 8,
    SEEN_READ_MISSES = SEEN_FETCH_MISSES + SEEN_COUNT_BITS,
    SEEN_UNCACHED_READS = SEEN_READ_MISSES + SEEN_COUNT_BITS,
};
#define SEEN_ALL_UNCACHED (UINT64_MAX << SEEN_UNCACHED_READS)
static_assert(CAUSE_COUNT - 1 <= SEEN_DEVICE, "a cause fits");

/* One run through a block. The cycles that are neither `busy` nor `missed` are waits for a bus. */
struct leg {
    struct block *block;
    uint64_t cycles; /* of LEG_SKIPS, those of one pass */
    uint32_t busy, missed;
    uint32_t target, sp; /* of LEG_SKIPS, `target` is the number of passes */
    uint64_t changes;    /* the stores that changed something, as pc_bit()s */
    uint64_t seen;
    uint32_t exit;
    uint32_t level; /* of LEG_RESUMES */
};

/* A leg, or many that are alike, on its way to the ledger. */
struct item {
    struct leg leg;
    uint64_t start, weight;
    uint64_t end_age;   /* of its strand */
    struct block *head; /* of the wait that it is part of, or NULL */
    uint32_t period;    /* of that wait's pass */
    /* Only its end is part of the wait, unless these are UINT32_MAX. */
    uint32_t polled_busy, polled_stalls;
    uint32_t cut;   /* an inner loop began here, and took the rest; or 0 */
    uint32_t runs;  /* that `leg` is the sum of */
    uint32_t inner; /* a bit for the enum shape_kind of each loop that has just run */
};

/* Something that may have ended a wait. */
struct news {
    uint64_t age;
    uint64_t start, end; /* of a handler; the first is also the time of a read */
    enum wait_cause cause;
    struct signal signal;
    uint32_t address, read_pc; /* 0 for a handler */
};

struct episode {
    uint64_t start, end;
    enum wait_cause cause;
    struct signal signal; /* of CAUSE_CPU and CAUSE_FLIP */
    bool is_entry;        /* no wait, but the time from one handler to the next */
    bool is_crowded;      /* handlers took most of its time */
};

struct open_wait {
    const struct block *head; /* NULL for none */
    uint64_t start, end, end_age;
    uint64_t cycles, counted; /* the latter within the range */
    uint32_t period;
    uint8_t device;
};

/* A CPU's handlers, or the rest of its code. Each is followed as if the other took no time. */
struct strand {
    enum cpu cpu;
    uint32_t longest_pass;
    uint64_t age;
    struct item *items;
    uint32_t *trail; /* the items that no loop has swallowed */
    size_t item_count, trail_count, capacity;
    size_t barred, review_at; /* numbers of items */
    uint32_t inner;           /* for the next item */
    uint64_t settled_age;     /* the end of the pass that left the last wait */

    /* The video frame that the ledger is in, and what it has yet to add to that. */
    uint32_t frame;
    uint64_t frame_end;
    bool is_in_range;
    struct split split;

    struct slice slice;
    LIST_OF(struct slice) slices;
    struct open_wait wait;
    LIST_OF(struct news) news;
    LIST_OF(struct episode) episodes;
};

enum { HISTORY_LEGS = 1024 };

struct track {
    enum cpu cpu;
    uint64_t now; /* the end of the last leg */
    uint32_t pc;  /* where the next begins */
    bool is_running, is_asleep;
    uint64_t cache_state; /* SEEN_NO_CACHE or 0 */
    struct leg leg;       /* so far */
    uint32_t exit_pc;     /* of the call or return that `leg` has seen */
    bool has_missed;      /* the next access is the one that a line was filled for */
    struct block *last;
    struct place *root;
    struct place *contexts[CALL_MAX_DEPTH];
    struct call_stack stack;

    bool is_skipping; /* the history ends with a skip that has yet to be filled in */
    struct leg torn;  /* what the leg that began at `torn_at` was in the passes before */
    uint64_t torn_at;
    uint64_t history_start, history_end;
    struct leg history[HISTORY_LEGS];

    /* A TRACE_COUNT, from its next store on; with an `address` of 0 for none. */
    struct trace_event count;

    struct strand strands[2];
    struct news handler;   /* the one that is running, or ran last */
    struct signal command; /* its last CMD request */
    uint64_t requested_at[INTERRUPT_SOURCES];
    uint8_t on_chip_levels[INTERRUPT_SOURCES];
    uint32_t lines;
};

/* The last store that changed something. */
struct mark {
    uint64_t time;
    uint32_t pc;
    uint8_t cpu;
    bool in_handler;
    uint8_t unread; /* a bit for each strand of each CPU */
};

struct known_shape {
    uint64_t signature;
    struct shape shape;
};

struct flip {
    uint64_t time;
    struct signal request;
    bool is_blank;
};

enum { KNOWN_SHAPES = 1 << 14 };

struct profiler {
    struct profile_config config;
    struct profile profile;
    uint64_t first_time, end_time; /* of the range */
    uint64_t last_time;            /* of the run; TIME_NEVER until it has ended */
    bool has_event_listener;

    struct track tracks[CPU_COUNT];
    struct table functions, places, blocks, waits;
    size_t frame_capacity, game_frame_capacity;

    struct flip wanted;           /* with a time of 0 if none is */
    LIST_OF(struct signal) flips; /* the request for each game frame */
    size_t walked;                /* game frames whose path is known */
    uint64_t walked_at;
    bool has_shown_flip; /* in a mode other than blank */

    struct mark register_marks[MARS_PWM_CONTROL];
    struct mark sdram_marks[MARS_SDRAM_BYTES / 4];
    struct world world;
    struct call_tree tree;
    struct known_shape shapes[KNOWN_SHAPES];
    struct flow_walk walk;
};

#define FOR_EACH_LISTENER(listener, profiler, call)                                   \
    for (const struct profile_listener *(listener) = (profiler)->config.listeners;    \
         (listener) < (profiler)->config.listeners + PROFILE_LISTENERS; (listener)++) \
        if ((listener)->call)

static inline bool is_in_range(const struct profiler *profiler, uint64_t time)
{
    return time >= profiler->first_time && time < profiler->end_time;
}

static inline struct strand *strand_of(struct track *track)
{
    return &track->strands[track->stack.handlers != 0];
}

/* Within a handler, all that is not a wait counts as the interrupt's. */
static inline void split_as_interrupts(struct split *split)
{
    split->cycles[USE_INTERRUPTS] = split_busy(split);
    split->cycles[USE_WORK] = split->cycles[USE_MISSES] = split->cycles[USE_BUS] = 0;
}

static inline struct signal signal_of(const struct mark *mark)
{
    return (struct signal){mark->time, mark->pc, mark->cpu, mark->in_handler};
}

/* places.c */

/* The place for a call from `parent`; or with that NULL, for a handler or a start. */
struct place *place_enter(struct profiler *profiler, enum cpu cpu, struct place *parent,
                          uint32_t call_pc, uint32_t address, bool is_handler);
struct place *place_of_reset(struct profiler *profiler, enum cpu cpu);
struct block *block_find(struct profiler *profiler, struct place *context, uint32_t start,
                         uint32_t end, enum block_kind kind);
void block_study(struct profiler *profiler, struct block *block);

/* follow.c */

/* Takes any event but an access. */
void follow_event(struct profiler *profiler, struct track *track, const struct trace_event *event);
void follow_jump(struct profiler *profiler, struct track *track, const struct trace_event *event);
void follow_finish(struct profiler *profiler, struct track *track, uint64_t time);

/* skips.c */

void skips_take(struct profiler *profiler, struct track *track, const struct trace_event *event);

/* Fills in the skipped legs that end by `time`. */
void skips_end(struct profiler *profiler, struct track *track, uint64_t time);

/* accesses.c */

void accesses_read(struct profiler *profiler, struct track *track, const struct trace_event *event);
void accesses_write(struct profiler *profiler, struct track *track,
                    const struct trace_event *event);

/* Makes the stores of the track's count that come before `time`. */
void accesses_count(struct profiler *profiler, struct track *track, uint64_t time);
void accesses_tell(struct profiler *profiler, struct signal write, const struct trace_event *read);

/* interrupts.c */

/* Takes a TRACE_LINES or a TRACE_REQUEST. */
void interrupts_request(struct track *track, const struct trace_event *event);

/* Takes a TRACE_INTERRUPT or a TRACE_EXCEPTION, and says what brought it about. */
struct news interrupts_enter(struct profiler *profiler, struct track *track,
                             const struct trace_event *event);

/* ledger.c */

/* Books the first `count` items. */
void ledger_book(struct profiler *profiler, struct strand *strand, size_t count);
void ledger_finish(struct profiler *profiler, struct strand *strand);

/* waits.c */

void waits_extend(struct profiler *profiler, struct strand *strand, const struct item *item,
                  const struct block *head, uint64_t start);
void waits_end(struct profiler *profiler, struct strand *strand);
void waits_hear(struct strand *strand, struct news news);
void waits_count_message(struct profiler *profiler, enum cpu cpu, struct news news, bool is_comm);

/* flips.c */

/* Call the first before, and the second after, each write that may move a flip. */
void flips_settle(struct profiler *profiler, uint64_t time);
void flips_note(struct profiler *profiler, struct signal write);

/* Whether the flips so far count as game frames. */
bool flips_are_frames(const struct profiler *profiler);

/* Whether a recent flip falls in this time; if so, sets `request`. */
bool flips_find(const struct profiler *profiler, uint64_t from, uint64_t to,
                struct signal *request);

/* path.c */

/* Works out the path of the game frames that are far enough before `time`; or of all. */
void path_advance(struct profiler *profiler, uint64_t time);
void path_finish(struct profiler *profiler);

/* totals.c */

void totals_gather(struct profiler *profiler);
void totals_free(struct profiler *profiler);

#endif
