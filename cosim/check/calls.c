#include "cosim/check/calls.h"

#include <string.h>

enum { SH2_RESET_MASK = 15, M68K_RESET_MASK = 7 };

/* The node in which `pc` was already called, if it is among the callers that a site shows.
 * Folding recursion keeps the tree small. */
static uint32_t find_recursion(const struct call_tree *tree, uint32_t node, uint32_t pc)
{
    for (unsigned i = 0; node != CALL_ROOT && i < FINDING_MAX_CALLERS; i++) {
        if (tree->edges[node - 1].pc == pc)
            return node;
        node = tree->edges[node - 1].parent;
    }
    return CALL_ROOT;
}

/* Once the tree is full, a new stack is recorded as empty. */
NEVER_INLINE uint16_t add_edge(struct call_tree *tree, unsigned slot, uint32_t parent, uint32_t pc)
{
    if (tree->count == CALL_MAX_EDGES)
        return CALL_ROOT;
    tree->count++;
    uint32_t older = find_recursion(tree, parent, pc);
    tree->edges[slot] = (struct call_edge){pc, parent, older ? older : slot + 1};
    return tree->edges[slot].node;
}

static void cut_to(struct call_stack *stack, unsigned depth)
{
    for (; stack->depth > depth; stack->depth--)
        stack->handlers -= stack->frames[stack->depth].is_handler;
    stack->node = stack->frames[depth].node;
}

NEVER_INLINE void forget_outer_half(struct call_stack *stack)
{
    enum { HALF = CALL_MAX_DEPTH / 2 };
    for (unsigned i = 1; i <= HALF; i++)
        stack->handlers -= stack->frames[i].is_handler;
    stack->depth -= HALF;
    memmove(&stack->frames[1], &stack->frames[1 + HALF], stack->depth * sizeof stack->frames[0]);
}

static void push(struct call_stack *stack, struct call_tree *tree, struct call_frame frame)
{
    if (stack->depth == CALL_MAX_DEPTH - 1)
        forget_outer_half(stack);
    unsigned slot = calls_slot(tree, stack->node, frame.pc);
    frame.node = tree->edges[slot].node;
    if (!frame.node)
        frame.node = add_edge(tree, slot, stack->node, frame.pc);
    stack->handlers += frame.is_handler;
    calls_push(stack, frame);
}

/* Whether code at stack pointer `sp` can no longer be inside the frame. A handler may move to a
 * stack of its own, so it counts as left only once it has also lowered the mask. */
static bool is_dead(const struct call_stack *stack, const struct call_frame *frame, uint32_t sp)
{
    return frame->sp < sp && (!frame->is_handler || stack->mask < frame->level);
}

static void unwind(struct call_stack *stack, uint32_t sp)
{
    while (stack->depth && is_dead(stack, &stack->frames[stack->depth], sp))
        cut_to(stack, stack->depth - 1);
}

static void follow_call(struct call_stack *stack, struct call_tree *tree,
                        const struct trace_event *event)
{
    stack->sp = event->value;
    unwind(stack, event->value);
    /* The same call on the same stack cannot be inside itself: it was left by a jump. */
    for (unsigned i = stack->depth; i && stack->frames[i].sp == event->value; i--) {
        if (stack->frames[i].pc == event->pc && !stack->frames[i].is_handler) {
            cut_to(stack, i - 1);
            break;
        }
    }
    push(stack, tree, (struct call_frame){.pc = event->pc, .sp = event->value});
}

static void follow_return(struct call_stack *stack, const struct call_tree *tree,
                          const struct trace_event *event)
{
    stack->sp = event->value;
    for (unsigned i = stack->depth; i; i--) {
        if (calls_returns_to(&stack->frames[i], event->address)) {
            cut_to(stack, i - 1);
            return;
        }
    }
    /* A rerun can take up a skipped loop between one of its calls and the return. */
    for (unsigned length = 2; length <= CALL_MAX_BYTES; length += 2)
        if (tree->edges[calls_slot(tree, stack->node, event->address - length)].node)
            return;
    /* A longjmp, or a jump by way of the return instruction. */
    unwind(stack, event->value + 1);
}

static void follow_resume(struct call_stack *stack, const struct trace_event *event)
{
    stack->sp = event->value;
    stack->mask = event->size;
    const struct call_frame *handler = calls_handler(stack);
    if (!handler)
        return;
    /* An interrupt that resumes elsewhere has switched tasks, and the new one's callers are not
     * known. */
    bool switched = handler->level && ((handler->pc ^ event->address) & M68K_ADDRESS_MASK);
    cut_to(stack, switched && stack->handlers == 1 ? 0 : handler - stack->frames - 1);
}

void calls_follow(struct call_stack *stack, struct call_tree *tree, const struct trace_event *event)
{
    switch (event->kind) {
    case TRACE_CALL:
        follow_call(stack, tree, event);
        break;
    case TRACE_RETURN:
        follow_return(stack, tree, event);
        break;
    case TRACE_INTERRUPT:
        stack->mask = event->size;
        push(stack, tree, (struct call_frame){event->pc, stack->sp, 0, event->size, true});
        break;
    case TRACE_EXCEPTION:
        push(stack, tree, (struct call_frame){event->pc, stack->sp, 0, 0, true});
        break;
    case TRACE_RESUME:
        follow_resume(stack, event);
        break;
    case TRACE_MASK:
        stack->mask = event->size;
        break;
    case TRACE_START:
        cut_to(stack, 0);
        stack->sp = event->value;
        stack->mask = event->cpu == CPU_M68K ? M68K_RESET_MASK : SH2_RESET_MASK;
        break;
    case TRACE_FRAME:
        stack->sp = event->value;
        break;
    default:
        break;
    }
    stack->in_handler = stack->handlers;
}

void calls_list(const struct call_tree *tree, uint32_t node, struct finding_site *site)
{
    site->caller_count = 0;
    for (; node != CALL_ROOT && site->caller_count < FINDING_MAX_CALLERS;
         node = tree->edges[node - 1].parent)
        site->callers[site->caller_count++] = tree->edges[node - 1].pc;
}
