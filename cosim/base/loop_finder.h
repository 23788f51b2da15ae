/* What the 68000 and the Z80 share of finding loops to skip (loop_gate.h).
 *
 * A CPU counts its backward jumps. Every so often it takes the jump's target for the head of a
 * loop, and runs a pass or two. If the last leaves all as it was but for counters, and nothing but
 * their own steps looks at them, then the passes to come are the same, until a step gives other
 * flags or the gate says that a read may change. */
#ifndef COSIM_BASE_LOOP_FINDER_H
#define COSIM_BASE_LOOP_FINDER_H

#include "cosim/base/loop_gate.h"
#include "shm/journal.h"

#include <stdbool.h>

enum { LOOP_MAX_INSTRUCTIONS = 256 };

/* A pass with more backward jumps has most likely left its loop for another, which wants a try
 * itself. */
enum { LOOP_MAX_JUMPS = 8 };

/* No result depends on this, so it is no guest state. All zeroes is ready for use. */
struct loop_finder {
    int countdown; /* backward jumps until the next try */
    int patience;  /* grows while tries fail */
    bool is_trying;
    bool spoiled; /* the CPU sets this when it does what no skipped pass may do */
    /* After a skip to near the end of a run, the rest is not worth a try. */
    uint64_t rest_from, rest_until;
    uintptr_t saved_last; /* which eight bytes, since the last mark */
};

/* Call at each backward jump. */
static inline bool loop_finder_is_due(struct loop_finder *finder)
{
    return --finder->countdown < 0;
}

/* Starts a try. Returns false if the gate allows none, or it is a time of rest. */
bool loop_finder_begin(struct loop_finder *finder, const struct loop_gate *gate, uint64_t now);

/* Ends a try, of which the CPU could skip up to `passes` more of `pass_cycles` each from `now`.
 * Returns how many to skip. `until` is the run's end, which the gate may lower. */
uint64_t loop_finder_end(struct loop_finder *finder, const struct loop_gate *gate, uint64_t now,
                         const uint64_t *until, uint64_t pass_cycles, uint64_t passes);

/* Where a journal, which may be NULL, stands now. Call it before each pass, and before each run,
 * since the board may have marked the journal too. */
size_t loop_finder_mark(struct loop_finder *finder, const struct journal *journal);

/* As journal_save(), but a run of writes to the same eight bytes saves them once. That also spares
 * the host a stall, on loading bytes of which it has just stored some. */
static inline void loop_finder_save(struct loop_finder *finder, struct journal *journal,
                                    void *place)
{
    uintptr_t bytes = (uintptr_t)place / sizeof journal->entries->old;
    if (bytes != finder->saved_last)
        journal_save(journal, place);
    finder->saved_last = bytes;
}

/* Whether the writes since the mark have, all told, left memory as it was. */
bool loop_journal_is_unchanged(const struct journal *journal, size_t mark);

/* A counter of `bits` bits has just gone from `before` by `step`. How many more steps keep the
 * sign, and stay off zero, both before and after? Those give the same flags. */
uint64_t loop_counter_passes(uint32_t before, int32_t step, unsigned bits);

#endif
