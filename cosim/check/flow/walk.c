#include "cosim/check/flow/step.h"

#include <string.h>

enum { MAX_STEPS = 30000, MAX_BLOCK_STEPS = 200, LEAD_IN_INSTRUCTIONS = 16 };

struct flow_state flow_state_unknown(uint32_t pc)
{
    struct flow_state state = {.pc = pc};
    for (unsigned i = 0; i < FLOW_SR; i++)
        state.registers[i].base = i + 1;
    for (unsigned i = FLOW_ZERO; i < FLOW_REGISTERS; i++)
        state.registers[i].known = ~1U;
    return state;
}

static struct value status_bit(const struct flow_state *state, unsigned bit)
{
    return value_and(value_right(state->registers[FLOW_SR], bit), value_of(1));
}

void flow_unpack_flags(struct flow_state *state, enum cpu cpu)
{
    enum { CARRY, OVERFLOW, ZERO, NEGATIVE };
    state->registers[FLOW_ZERO] = status_bit(state, cpu == CPU_M68K ? ZERO : 0);
    state->registers[FLOW_NEGATIVE] = status_bit(state, NEGATIVE);
    state->registers[FLOW_CARRY] = status_bit(state, CARRY);
    state->registers[FLOW_LESS] =
        value_xor(status_bit(state, NEGATIVE), status_bit(state, OVERFLOW));
}

static struct flow_step step_at(struct flow_walk *walk, uint32_t pc)
{
    return walk->cpu == CPU_M68K ? flow_step_m68k(walk, pc) : flow_step_sh2(walk, pc);
}

void flow_lead_in(struct flow_walk *walk, struct flow_state *state)
{
    if (walk->cpu == CPU_M68K)
        return;
    uint32_t end = state->pc - (flow_sh2_is_delayed(walk, state->pc - 2) ? 2 : 0);
    walk->state = *state;
    for (uint32_t pc = end - 2 * LEAD_IN_INSTRUCTIONS; (int32_t)(end - pc) > 0;) {
        struct flow_step step = step_at(walk, pc);
        if (step.exit != EXIT_NEXT && step.exit != EXIT_BRANCH)
            walk->state = *state;
        pc = step.next;
    }
    /* Whatever was lost on the way can still be told from itself. */
    for (unsigned i = 0; i < FLOW_SR; i++) {
        if (walk->state.registers[i].base || value_is_known(walk->state.registers[i]))
            state->registers[i] = walk->state.registers[i];
        else
            state->registers[i] = (struct value){.base = FLOW_SR + 1 + i};
    }
    state->pc = end;
}

static bool is_same_place(const struct flow_state *a, const struct flow_state *b)
{
    return a->pc == b->pc && a->call_count == b->call_count && a->has_returned == b->has_returned &&
           memcmp(a->returns, b->returns, a->call_count * sizeof a->returns[0]) == 0;
}

static bool join(struct flow_state *into, const struct flow_state *other)
{
    bool changed = flow_join_slots(into, other);
    for (unsigned i = 0; i < FLOW_REGISTERS; i++)
        changed |= value_join(&into->registers[i], other->registers[i]);
    return changed;
}

/* Returns the block that begins at the walk's state, or -1. */
static int enter(struct flow_walk *walk)
{
    const struct flow_state *state = &walk->state;
    for (unsigned i = 0; i < walk->block_count; i++) {
        if (is_same_place(&walk->blocks[i].entry, state)) {
            walk->blocks[i].is_pending |= join(&walk->blocks[i].entry, state);
            return (int)i;
        }
    }
    if (walk->block_count == FLOW_MAX_BLOCKS ||
        (walk->max_distance && state->distance > walk->max_distance))
        return -1;
    walk->blocks[walk->block_count] =
        (struct flow_block){.entry = *state, .end = state->pc, .is_pending = true};
    return (int)walk->block_count++;
}

static void go_to(struct flow_walk *walk, struct flow_block *from, struct value target)
{
    walk->state.pc = address_on_bus(walk->cpu, target.bits);
    int block = value_is_known(target) ? enter(walk) : -1;
    if (block < 0)
        walk->marks |= FLOW_LOST;
    else
        from->successors[from->successor_count++] = block;
}

/* By the calling conventions: R0-R7, or D0, D1, A0 and A1. */
static void step_over_call(struct flow_walk *walk)
{
    struct value *registers = walk->state.registers;
    for (unsigned i = 0; i < FLOW_SP; i++) {
        if (walk->cpu == CPU_M68K ? i % M68K_A0 < 2 : i < 8)
            registers[i] = (struct value){0};
    }
    for (unsigned i = FLOW_ZERO; i < FLOW_REGISTERS; i++)
        registers[i] = (struct value){.known = ~1U};
    walk->marks |= FLOW_STORES;
}

static void take_call(struct flow_walk *walk, struct flow_block *block, struct flow_step step)
{
    struct flow_state *state = &walk->state;
    if (state->call_count == FLOW_MAX_CALLS) {
        walk->marks |= FLOW_LOST;
        return;
    }
    state->returns[state->call_count++] = step.next;
    if (walk->cpu == CPU_M68K)
        flow_push(walk, 4, value_of(step.next));
    go_to(walk, block, step.target);
}

/* Where the call at `pc` returns to. */
static struct value return_address(struct flow_walk *walk, uint32_t pc)
{
    struct flow_state state = walk->state;
    unsigned marks = walk->marks;
    struct flow_step step = step_at(walk, pc);
    walk->state = state;
    walk->marks = marks;
    return step.exit == EXIT_CALL ? value_of(step.next) : (struct value){0};
}

/* The caller's registers are numbers of their own again, its frame pointer among them. */
static void name_unknowns(struct flow_state *state)
{
    enum { APART = 0x10000 };
    for (unsigned i = 0; i <= FLOW_SP; i++) {
        struct value *value = &state->registers[i];
        if (!value->tainted && !value->known && (!value->base || i == FLOW_SP))
            *value = (struct value){.bits = APART, .base = i + 1};
    }
}

static void take_return(struct flow_walk *walk, struct flow_block *block, struct value target)
{
    struct flow_state *state = &walk->state;
    flow_drop_dead_slots(state);
    if (state->call_count) {
        uint32_t expected = state->returns[--state->call_count];
        target = value_is_known(target) ? target : value_of(expected);
    } else if (!value_is_known(target) && walk->outer_call && !state->has_returned) {
        state->has_returned = true;
        name_unknowns(state);
        target = return_address(walk, walk->outer_call);
    }
    go_to(walk, block, target);
}

static void take_branch(struct flow_walk *walk, struct flow_block *block, struct flow_step step)
{
    bool is_decided = step.condition.known & 1;
    walk->marks |=
        (step.condition.tainted ? FLOW_TAINTED_BRANCH : 0) | (is_decided ? 0 : FLOW_UNDECIDED);
    if (!is_decided || step.condition.bits & 1)
        go_to(walk, block, step.target);
    if (!is_decided || !(step.condition.bits & 1))
        go_to(walk, block, value_of(step.next));
}

static void take_resume(struct flow_walk *walk, struct value target)
{
    walk->state.pc = target.bits;
    if (walk->all_marks & FLOW_RESUMES)
        join(&walk->resumed, &walk->state);
    else
        walk->resumed = walk->state;
    walk->marks |= FLOW_RESUMES;
}

static void leave(struct flow_walk *walk, struct flow_block *block, struct flow_step step)
{
    if (step.exit != EXIT_BRANCH && step.target.tainted)
        walk->marks |= FLOW_TAINTED_ADDRESS;
    bool is_result = step.exit == EXIT_RETURN && walk->state.registers[0].tainted;
    switch (step.exit) {
    case EXIT_NEXT:
        go_to(walk, block, value_of(step.next));
        break;
    case EXIT_BRANCH:
        take_branch(walk, block, step);
        break;
    case EXIT_JUMP:
        go_to(walk, block, step.target);
        break;
    case EXIT_CALL:
        take_call(walk, block, step);
        break;
    case EXIT_RETURN:
        take_return(walk, block, step.target);
        walk->marks |= is_result && walk->marks & FLOW_LOST ? FLOW_TAINTED_RESULT : 0;
        break;
    case EXIT_RESUME:
        take_resume(walk, step.target);
        break;
    case EXIT_LOST:
        walk->marks |= FLOW_LOST;
        break;
    }
}

/* Returns how many instructions it took. */
static unsigned visit(struct flow_walk *walk, struct flow_block *block)
{
    walk->state = block->entry;
    walk->marks = 0;
    block->is_pending = false;
    block->successor_count = 0;
    unsigned steps = 1;
    for (uint32_t pc = block->entry.pc;; pc = block->end, steps++) {
        enum flow_advice advice = walk->world.advise ? walk->world.advise(walk, pc) : FLOW_FOLLOW;
        if (advice == FLOW_STOP)
            break;
        struct flow_step step = step_at(walk, pc);
        walk->state.distance++;
        block->end = step.next;
        if (step.exit == EXIT_CALL && advice == FLOW_STEP_OVER) {
            step_over_call(walk);
            step.exit = EXIT_NEXT;
        }
        if (step.exit != EXIT_NEXT || steps == MAX_BLOCK_STEPS) {
            leave(walk, block, step);
            break;
        }
    }
    block->marks = walk->marks;
    walk->all_marks |= walk->marks;
    return steps;
}

void flow_walk(struct flow_walk *walk, const struct flow_state *start)
{
    walk->block_count = walk->compared_count = walk->all_marks = 0;
    walk->state = *start;
    enter(walk);
    unsigned steps = 0;
    for (bool is_settled = false; !is_settled;) {
        is_settled = true;
        for (unsigned i = 0; i < walk->block_count; i++) {
            if (!walk->blocks[i].is_pending)
                continue;
            is_settled = false;
            steps += visit(walk, &walk->blocks[i]);
            if (steps > MAX_STEPS) {
                walk->all_marks |= FLOW_LOST;
                return;
            }
        }
    }
}

unsigned flow_cycle_cost(const struct flow_walk *walk, unsigned block, unsigned costly,
                         unsigned barred)
{
    uint16_t costs[FLOW_MAX_BLOCKS];
    memset(costs, 0xff, sizeof costs);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 0; i < walk->block_count; i++) {
            const struct flow_block *from = &walk->blocks[i];
            if ((i != block && costs[i] == FLOW_NO_CYCLE) || from->marks & barred)
                continue;
            unsigned cost = (i == block ? 0 : costs[i]) + !!(from->marks & costly);
            for (unsigned j = 0; j < from->successor_count; j++) {
                if (cost < costs[from->successors[j]]) {
                    costs[from->successors[j]] = cost;
                    changed = true;
                }
            }
        }
    }
    return costs[block];
}
