/* Between the walk and the two instruction sets. */
#ifndef COSIM_CHECK_FLOW_STEP_H
#define COSIM_CHECK_FLOW_STEP_H

#include "cosim/check/flow/walk.h"

enum flow_exit {
    EXIT_NEXT,
    EXIT_BRANCH,
    EXIT_JUMP,
    EXIT_CALL,
    EXIT_RETURN,
    EXIT_RESUME,
    EXIT_LOST
};

struct flow_step {
    enum flow_exit exit;
    uint32_t next; /* past the instruction and its delay slot */
    struct value target;
    struct value condition; /* of EXIT_BRANCH: 1 to take it */
};

/* Applies the instruction at `pc` to the walk's state. A call pushes nothing. */
struct flow_step flow_step_sh2(struct flow_walk *walk, uint32_t pc);
struct flow_step flow_step_m68k(struct flow_walk *walk, uint32_t pc);

bool flow_sh2_is_delayed(struct flow_walk *walk, uint32_t pc);

/* Zero-extended. */
struct value flow_load(struct flow_walk *walk, struct value address, unsigned size);
struct value flow_literal(struct flow_walk *walk, uint32_t address, unsigned size);
void flow_store(struct flow_walk *walk, struct value address, unsigned size, struct value value);
void flow_push(struct flow_walk *walk, unsigned size, struct value value);
struct value flow_pop(struct flow_walk *walk, unsigned size);

/* value_equal(), noting what a tainted value is compared with. */
struct value flow_equal(struct flow_walk *walk, struct value a, struct value b);

/* Makes the stores of `into` hold for `other` too. Returns whether `into` changed. */
bool flow_join_slots(struct flow_state *into, const struct flow_state *other);

/* Forgets what lies below the stack pointer. */
void flow_drop_dead_slots(struct flow_state *state);

#endif
