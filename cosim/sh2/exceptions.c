/* Exceptions (section 4) and the taking of interrupts (5.4). */
#include "cosim/sh2/external.h"
#include "cosim/sh2/units.h"

#include <string.h>

/* Table 5.8: the sequence itself, and the time that the controller needs to decide before it. */
enum { ENTRY_CYCLES = 8, ON_CHIP_DECISION_CYCLES = 2, EXTERNAL_DECISION_CYCLES = 5 };

void sh2_raise_fault(struct sh2 *cpu, enum sh2_vector vector, uint32_t address, unsigned size,
                     unsigned flags)
{
    struct sh2_state *state = cpu->state;
    if (!state->fault.vector)
        state->fault = (struct sh2_fault){state->pc, address, vector, size, flags, 0};
    cpu->deadline = 0;
}

static void push(struct sh2 *cpu, uint32_t value)
{
    cpu->state->r[SH2_SP] -= 4;
    uint32_t address = cpu->state->r[SH2_SP];
    if (sh2_is_external(cpu, address, 4))
        sh2_write_external(cpu, address, 4, TRACE_STACK, value);
    else
        cpu->port.write(cpu, address, 4, TRACE_STACK, value);
    cpu->state->now++;
}

/* Returns the handler's address. PC stays, for the trace. */
static uint32_t enter(struct sh2 *cpu, unsigned vector, uint32_t return_address)
{
    struct sh2_state *state = cpu->state;
    sh2_forget_loop(cpu);
    push(cpu, sh2_get_register(state, SH2_SR));
    push(cpu, return_address);
    uint32_t handler = sh2_read(cpu, state->vbr + vector * 4, 4, 0);
    state->now += ENTRY_CYCLES - 2;
    state->pipeline = (struct sh2_pipeline){0};
    state->prefetch_pc = 0;
    state->asleep = false;
    return handler;
}

void sh2_take_exception(struct sh2 *cpu, unsigned vector, uint32_t return_address)
{
    uint32_t handler = enter(cpu, vector, return_address);
    sh2_trace(cpu, TRACE_EXCEPTION, handler, vector, 0, 0);
    cpu->state->pc = handler;
}

void sh2_take_fault(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    struct sh2_fault fault = state->fault;
    uint32_t return_address = state->pc;
    state->pc = fault.pc;
    uint32_t handler = enter(cpu, fault.vector, return_address);
    /* An address error in this one's own stacking is not taken (4.8.3). */
    state->fault = (struct sh2_fault){0};
    sh2_trace(cpu, TRACE_BAD_ALIGNMENT, fault.address, 0, fault.size, fault.flags);
    sh2_trace(cpu, TRACE_EXCEPTION, handler, fault.vector, 0, 0);
    state->pc = handler;
    sh2_set_deadline(cpu);
}

static void remember_registers(struct sh2_state *state)
{
    struct sh2_handlers *handlers = &state->handlers;
    if (handlers->depth == SH2_HANDLER_DEPTH)
        memmove(handlers->saved[0], handlers->saved[1],
                --handlers->depth * sizeof *handlers->saved);
    memcpy(handlers->saved[handlers->depth++], state->registers, sizeof *handlers->saved);
}

void sh2_take_interrupt(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    if (cpu->spying.spy)
        cpu->spying.spy->interrupted(cpu->spying.spy->context, state->now, state->pc);
    bool is_external = state->units.intc.irl >= cpu->on_chip_level;
    unsigned level = is_external ? state->units.intc.irl : cpu->on_chip_level;
    unsigned source = is_external ? SH2_SOURCE_COUNT : cpu->on_chip_source;
    int vector = (int)(is_external ? VECTOR_AUTO + level / 2 : intc_vector(&state->units, source));
    if (cpu->bus.intercept)
        vector = cpu->bus.intercept(cpu->bus.context, source, vector);
    if (vector < 0)
        return;
    if (cpu->trace)
        remember_registers(state);
    if (is_external)
        cpu->bus.acknowledged(cpu->bus.context, level);
    state->now += is_external ? EXTERNAL_DECISION_CYCLES : ON_CHIP_DECISION_CYCLES;
    uint32_t handler = enter(cpu, vector, state->pc);
    state->sr_without_t = (state->sr_without_t & ~SR_I) | level << SR_I_SHIFT;
    sh2_trace(cpu, TRACE_INTERRUPT, handler, vector, level, 0);
    state->pc = handler;
    sh2_set_deadline(cpu);
}

int sh2_rival_vector(const struct sh2 *cpu, unsigned source, unsigned levels)
{
    const struct sh2_units *units = &cpu->state->units;
    unsigned level = levels ? 31 - (unsigned)__builtin_clz(levels) : 0;
    int vector = level ? (int)(VECTOR_AUTO + level / 2) : -1;
    for (unsigned left = units->intc.requests & ~(1U << source); left; left &= left - 1) {
        enum sh2_source rival = __builtin_ctz(left);
        if (intc_level(&units->intc, rival) > level) {
            level = intc_level(&units->intc, rival);
            vector = (int)intc_vector(units, rival);
        }
    }
    return vector;
}

/* An RTE that goes elsewhere, as a task switch does, is compared with nothing. */
static void trace_clobbers(struct sh2 *cpu, uint32_t target)
{
    struct sh2_state *state = cpu->state;
    for (unsigned depth = state->handlers.depth; depth--;) {
        const uint32_t *saved = state->handlers.saved[depth];
        if (saved[SH2_PC] != target || saved[SH2_SP] != state->r[SH2_SP])
            continue;
        for (unsigned r = 0; r < SH2_SR; r++)
            if (r != SH2_PC && saved[r] != state->registers[r])
                sh2_trace(cpu, TRACE_CLOBBER, saved[r], state->registers[r], r, 0);
        state->handlers.depth = depth;
        return;
    }
}

void sh2_trace_resume(struct sh2 *cpu, uint32_t target)
{
    trace_clobbers(cpu, target);
    sh2_trace(cpu, TRACE_RESUME, target, cpu->state->r[SH2_SP], sh2_mask_level(cpu->state), 0);
}
