/* Call stacks, rebuilt from the trace's calls, returns and interrupts.
 *
 * Every stack that a CPU has had is a node in one tree, so that a 16-bit number records it. */
#ifndef COSIM_CHECK_CALLS_H
#define COSIM_CHECK_CALLS_H

#include "cosim/base/bytes.h"
#include "cosim/base/finding.h"
#include "cosim/base/trace.h"
#include "cosim/check/addresses.h"

enum {
    CALL_MAX_DEPTH = 128,
    CALL_EDGE_BITS = 15,
    CALL_MAX_EDGES = 3 << (CALL_EDGE_BITS - 2),
    CALL_ROOT = 0,
    CALL_MAX_BYTES = 6, /* of a call instruction */
};

/* An edge leads from `parent` through the call at `pc` to `node`. A node's number is one more than
 * the index of the edge that made it; recursion leads back to an older node. */
struct call_edge {
    uint32_t pc;
    uint16_t parent, node;
};

/* All zeroes is empty. */
struct call_tree {
    unsigned count;
    struct call_edge edges[1 << CALL_EDGE_BITS];
};

struct call_frame {
    uint32_t pc;   /* the call, or the interrupted instruction */
    uint32_t sp;   /* before the call; for a handler, the last one known */
    uint16_t node; /* the stack inside this frame */
    uint8_t level; /* of an interrupt; 0 for an exception */
    bool is_handler;
};

/* All zeroes is empty. frames[0] stands for the code that nothing called. */
struct call_stack {
    unsigned depth;
    unsigned handlers; /* how many frames are those of interrupts and exceptions */
    unsigned mask;     /* the interrupt mask's level */
    uint32_t sp;       /* the last one traced */
    uint16_t node;     /* the present stack */
    /* With `node`, the end of a struct moment, ready to be copied. */
    uint8_t cpu;
    bool in_handler;
    struct call_frame frames[CALL_MAX_DEPTH];
};

/* Takes any event, and ignores those that say nothing of the stack. */
void calls_follow(struct call_stack *stack, struct call_tree *tree,
                  const struct trace_event *event);

/* The innermost frame of an interrupt or exception, or NULL. */
static inline const struct call_frame *calls_handler(const struct call_stack *stack)
{
    if (!stack->handlers)
        return NULL;
    const struct call_frame *frame = &stack->frames[stack->depth];
    while (!frame->is_handler)
        frame--;
    return frame;
}

void calls_list(const struct call_tree *tree, uint32_t node, struct finding_site *site);

/* The edge's slot, or the empty one in which it would go. */
static inline unsigned calls_slot(const struct call_tree *tree, uint32_t parent, uint32_t pc)
{
    unsigned slot = (pc + (parent << 12)) * 0x9e3779b1U >> (32 - CALL_EDGE_BITS);
    while (UNLIKELY(tree->edges[slot].pc != pc || tree->edges[slot].parent != parent) &&
           tree->edges[slot].node)
        slot = (slot + 1) % COUNT_OF(tree->edges);
    return slot;
}

static inline void calls_push(struct call_stack *stack, struct call_frame frame)
{
    stack->frames[++stack->depth] = frame;
    stack->node = frame.node;
}

/* calls_follow() for a TRACE_CALL that nests and has been seen before; false for any other. */
static inline bool calls_call_again(struct call_stack *stack, const struct call_tree *tree,
                                    const struct trace_event *event)
{
    const struct call_edge *edge = &tree->edges[calls_slot(tree, stack->node, event->pc)];
    bool nests = stack->depth == 0 || event->value < stack->frames[stack->depth].sp;
    if (!nests || !edge->node || stack->depth >= CALL_MAX_DEPTH - 1)
        return false;
    stack->sp = event->value;
    calls_push(stack, (struct call_frame){event->pc, event->value, edge->node, 0, false});
    return true;
}

/* An SH-2 returns to 4 bytes past its call, and a 68000 to between 2 and 6. */
static inline bool calls_returns_to(const struct call_frame *frame, uint32_t address)
{
    return !frame->is_handler &&
           ((address - frame->pc - 2) & M68K_ADDRESS_MASK) <= CALL_MAX_BYTES - 2;
}

/* calls_follow() for a TRACE_RETURN that matches the last call; false for any other. */
static inline bool calls_return_plainly(struct call_stack *stack, const struct trace_event *event)
{
    if (!stack->depth || !calls_returns_to(&stack->frames[stack->depth], event->address))
        return false;
    stack->sp = event->value;
    stack->node = stack->frames[--stack->depth].node;
    return true;
}

#endif
