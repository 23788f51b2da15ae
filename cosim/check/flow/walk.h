/* Follows every path through the guest's code from one place, with what is known of the registers.
 *
 * The trace says what a program did. This says what it would do: whether it branches on a value,
 * which values end a loop, and what it can still write. */
#ifndef COSIM_CHECK_FLOW_WALK_H
#define COSIM_CHECK_FLOW_WALK_H

#include "cosim/check/addresses.h"
#include "cosim/check/flow/value.h"
#include "cosim/sh2/instructions.h"

enum {
    /* R0-R15, or D0-D7 and A0-A7, come first. */
    FLOW_FRAME_POINTER = 14, /* of unoptimised code */
    FLOW_SP,
    FLOW_PR,
    FLOW_GBR,
    FLOW_VBR,
    FLOW_SR, /* for its interrupt mask */
    FLOW_ZERO,
    FLOW_T = FLOW_ZERO,
    FLOW_NEGATIVE,
    FLOW_CARRY,
    FLOW_LESS, /* N xor V */
    FLOW_REGISTERS,
};

enum { FLOW_MAX_SLOTS = 40, FLOW_MAX_CALLS = 8, FLOW_MAX_BLOCKS = 768, FLOW_MAX_COMPARED = 8 };

enum { FLOW_DECODED = 1021 }; /* a prime, since opcodes differ in fields */

/* A store that later loads can see. */
struct flow_slot {
    struct value address, value;
    uint8_t size;
};

struct flow_state {
    uint32_t pc;
    unsigned distance; /* instructions from the start, on the first path that came here */
    struct value registers[FLOW_REGISTERS];
    unsigned call_count, slot_count;
    uint32_t returns[FLOW_MAX_CALLS];
    bool has_returned; /* out of the function in which the walk began */
    bool spilled;      /* stores have been forgotten */
    struct flow_slot slots[FLOW_MAX_SLOTS];
};

enum flow_mark {
    FLOW_TAINTED_BRANCH = 1 << 0,
    FLOW_UNDECIDED = 1 << 1, /* its branch may go either way */
    FLOW_TAINTED_ADDRESS = 1 << 2,
    FLOW_STORES = 1 << 3,         /* outside the stack */
    FLOW_LOST = 1 << 4,           /* where it leads is not known */
    FLOW_RESUMES = 1 << 5,        /* it ends in RTE */
    FLOW_TAINTED_RESULT = 1 << 6, /* it returns a tainted value to a caller that is not known */
    FLOW_FIRST_OWN_MARK = 1 << 7,
};

/* A run of instructions with one way in, in one chain of calls. */
struct flow_block {
    struct flow_state entry;
    uint32_t end;
    unsigned marks; /* of the last visit, which holds for all */
    unsigned successor_count;
    uint16_t successors[2];
    bool is_pending;
};

enum flow_advice { FLOW_FOLLOW, FLOW_STEP_OVER, FLOW_STOP };

struct flow_walk;

/* `advise` may be NULL. */
struct flow_world {
    void *context;
    /* Instructions and literals. */
    bool (*code)(void *context, uint32_t address, unsigned size, uint32_t *value);
    /* `stored` is what the walk itself left there, or NULL. The result's high bits are ignored. */
    struct value (*load)(struct flow_walk *walk, struct value address, unsigned size,
                         const struct value *stored);
    /* Returns whether later loads may rely on it, as they do on the stack in any case. */
    bool (*store)(struct flow_walk *walk, struct value address, unsigned size, struct value value);
    /* Asked before each instruction. FLOW_STEP_OVER matters only to a call. */
    enum flow_advice (*advise)(struct flow_walk *walk, uint32_t pc);
};

struct flow_walk {
    /* The caller sets these. */
    enum cpu cpu;
    struct flow_world world;
    unsigned max_distance; /* 0 for no limit */
    uint32_t outer_call;   /* the call that led to the start, if the state does not show it */

    /* For the world's calls. It may add marks of its own. */
    uint32_t pc;
    unsigned marks;
    struct flow_state state;

    /* Results. */
    unsigned all_marks;
    struct flow_state resumed; /* with FLOW_RESUMES: what RTE leads to */
    unsigned compared_count;
    uint32_t compared[FLOW_MAX_COMPARED]; /* numbers that tainted values were compared with */
    unsigned block_count;
    struct flow_block blocks[FLOW_MAX_BLOCKS];

    /* SH-2 opcodes that earlier walks met, since the table is slow to search. Zeroes at first. */
    struct flow_decoded {
        uint16_t opcode;
        struct sh2_insn insn;
    } decoded[FLOW_DECODED];
};

/* A state at `pc` in which each register holds a number of its own that is not known. */
struct flow_state flow_state_unknown(uint32_t pc);

/* Sets the condition codes from FLOW_SR. */
void flow_unpack_flags(struct flow_state *state, enum cpu cpu);

/* Adds what the SH-2 instructions straight before `state->pc` tell, and moves it out of a delay
 * slot. The world sees their loads and stores. */
void flow_lead_in(struct flow_walk *walk, struct flow_state *state);

/* The first block is that of `start`. Past any limit, a path is FLOW_LOST. */
void flow_walk(struct flow_walk *walk, const struct flow_state *start);

enum { FLOW_NO_CYCLE = 0xffff };

/* The fewest blocks with a mark in `costly` on a way from `block` back to it that meets no mark in
 * `barred`; or FLOW_NO_CYCLE. */
unsigned flow_cycle_cost(const struct flow_walk *walk, unsigned block, unsigned costly,
                         unsigned barred);

static inline bool flow_block_holds(const struct flow_block *block, uint32_t pc)
{
    return pc - block->entry.pc < block->end - block->entry.pc;
}

#endif
