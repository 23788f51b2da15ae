/* Running one instruction at a time, for a trace of instructions or a what-if. */
#include "cosim/sh2/access.h"

/* When the bus's write FIFO will be empty, or NULL if it has none. */
static uint64_t *fifo_end(const struct sh2 *cpu)
{
    for (unsigned i = 0; i < SH2_POSTINGS; i++)
        if (cpu->bus.shortcuts.postings[i].drained_at)
            return cpu->bus.shortcuts.postings[i].drained_at;
    return NULL;
}

/* A write that is still on the bus ends sooner too. */
static void hasten_write(struct sh2 *cpu, uint64_t cycles)
{
    struct sh2_state *state = cpu->state;
    uint64_t left = time_max(state->bus_free_at, state->now) - state->now;
    state->bus_free_at -= haste_save(cpu->trace, &state->profiling.bus_credit, cycles, left);
}

/* A wait for the write before earns nothing here, since that write has. Bus calls may not go back
 * in time, and the fetch of a delay slot is one that the trace need not show. */
static void hasten(struct sh2 *cpu, struct profiled_step step, uint64_t start, uint64_t free_at)
{
    struct sh2_state *state = cpu->state;
    uint64_t least = time_max(haste_last_access(cpu->trace, step), start);
    uint64_t waited = 0;
    if (state->bus_free_at != free_at) {
        waited = time_max(free_at, start) - start;
        least = time_max(least, state->pc == step.pc + 2 ? free_at : state->bus_free_at);
    }
    uint64_t end = state->now;
    bool writes = state->bus_free_at != free_at && state->bus_free_at > end;
    state->now -= haste_save(cpu->trace, &state->profiling.credit,
                             end - time_min(start + waited, end), end - time_min(least, end));
    haste_end_step(cpu->trace, step, state->now);
    if (writes)
        hasten_write(cpu, state->bus_free_at - least);
    else if (state->bus_free_at != free_at)
        state->bus_free_at = time_min(state->bus_free_at, state->now);
}

void sh2_step_profiled(struct sh2 *cpu, bool is_instruction)
{
    struct sh2_state *state = cpu->state;
    uint64_t start = state->now, free_at = state->bus_free_at;
    uint64_t *drained_at = fifo_end(cpu);
    uint64_t drained_before = drained_at ? time_max(*drained_at, start) : 0;
    struct profiled_step step =
        profiling_begin_step(cpu->trace, CPU_MSH2, start, state->pc, is_instruction);
    if (is_instruction)
        sh2_execute(cpu, sh2_fetch(cpu, state->pc));
    else
        sh2_take_interrupt(cpu);
    if (!haste_covers(cpu->trace, &state->profiling, step))
        return;
    hasten(cpu, step, start, free_at);
    if (drained_at && *drained_at > drained_before) {
        uint64_t added = *drained_at - drained_before;
        *drained_at -= haste_save(cpu->trace, &state->profiling.fifo_credit, added, added);
    }
}
