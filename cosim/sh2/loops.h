/* Finds loops that change nothing but counts, and skips their passes. */
#ifndef COSIM_SH2_LOOPS_H
#define COSIM_SH2_LOOPS_H

#include "cosim/sh2/loop_stores.h"
#include "cosim/sh2/polled_bits.h"

enum { LOOP_CANDIDATES = 3, LOOP_BRANCHES = 1 << 14 };

/* The target of a backward branch, and the pass that began there. */
struct loop_candidate {
    uint32_t head;
    uint32_t start[SH2_ZERO];
    uint64_t start_time, start_bus_cycles;
    uint64_t start_writing; /* cycles for which a write still held the bus */
    unsigned start_counts;
    struct sh2_pipeline start_pipeline;
    uint32_t strides[GENERAL_REGISTERS]; /* what each pass is thought to add to each register */
    uint32_t steps[GENERAL_REGISTERS];   /* by how much its present value would then differ */
    uint32_t count_step;                 /* of the counter in memory */
    uint16_t moving;                     /* a bit for each step that is not 0 */
    uint16_t touched;
    uint16_t inputs; /* registers that were read before they were written */
    uint16_t start_holders;
    uint64_t room; /* further passes in which every comparison would come out the same */
    bool has_strides;
    bool regular; /* nothing so far tells against the strides */
    bool narrow;  /* the last pass left polled bits that it did not need in registers, at most */
    unsigned passes, failures;
};

/* What the last loop to be skipped did. The next watch of it starts from this as a guess. */
struct loop_memory {
    uint32_t head;
    uint32_t strides[GENERAL_REGISTERS];
    bool has_strides;
    struct loop_store counter;
};

struct loop_watch {
    unsigned count; /* of candidates; 0 when not watching */
    struct loop_candidate candidates[LOOP_CANDIDATES];
    struct polled_bits bits;
    struct loop_stores stores;
    struct loop_memory last;
    uint32_t first_head, first_branch;

    unsigned budget;             /* instructions left to watch */
    unsigned strayed, may_stray; /* instructions since the last backward branch */
    bool polled,
        paid; /* the bus was read; enough of the first loop was skipped to be worth the watching */
    uint64_t units_steady; /* until when the on-chip registers that were read stay the same */
    /* By loop_index(): backward jumps left before the next watch, and how many came before the
     * last.
     */
    int32_t patience[LOOP_BRANCHES];
    uint16_t backoff[LOOP_BRANCHES];
};

struct sh2;

static inline unsigned loop_index(uint32_t branch)
{
    /* Near branches stay near, and those a round distance apart do not meet. */
    return (branch / 2 + (branch >> 15) * 2477) % LOOP_BRANCHES;
}

static inline bool sh2_may_close_loop(const struct sh2_insn *branch)
{
    return branch->op <= OP_JMP && !(branch->flags & INSN_CALLS);
}

/* Starts watching at PC, the target of a branch whose patience has run out. */
void sh2_loop_begin(struct sh2 *cpu, uint32_t branch);

/* While watching: before each instruction, and after each backward branch. */
void sh2_loop_observe(struct sh2 *cpu, const struct sh2_insn *insn);
void sh2_loop_arrive(struct sh2 *cpu, uint32_t branch);

/* The passes under way did something that the next ones may not, such as filling a line. */
static inline void sh2_loop_disturb(struct loop_watch *watch)
{
    for (unsigned n = 0; n < watch->count; n++)
        watch->candidates[n].regular = false;
}

#endif
