/* The run loop. */
#include "cosim/base/console.h"
#include "cosim/m68k/core.h"

/* The level of the interrupt to take at this boundary, or 0. */
static unsigned interrupt_due(const struct m68k_state *s)
{
    if (s->level_7_due)
        return M68K_LEVELS;
    return s->level > mask_level(s) ? s->level : 0;
}

bool m68k_is_interrupted(const struct m68k_state *state)
{
    return interrupt_due(state) != 0;
}

static bool is_plain(const struct m68k_state *s)
{
    return s->activity == M68K_RUNNING && !(s->system & SR_TRACE) && !s->trace_due &&
           !interrupt_due(s);
}

static bool is_idle(const struct m68k_state *s)
{
    return s->activity == M68K_HALTED ||
           (s->activity == M68K_STOPPED && !s->trace_due && !interrupt_due(s));
}

bool m68k_can_go_on(const struct m68k *cpu)
{
    const struct m68k_state *s = cpu->state;
    return s->cycles < cpu->until && s->activity == M68K_RUNNING && !interrupt_due(s);
}

static void settle_pc(struct m68k_state *s)
{
    s->pc = s->irc_address - WORD;
}

void m68k_take_step(struct m68k *cpu)
{
    struct m68k_state *s = cpu->state;
    settle_pc(s);
    if (s->trace_due) {
        m68k_take_trace(cpu);
    } else if (interrupt_due(s)) {
        m68k_take_interrupt(cpu, interrupt_due(s));
    } else {
        s->trace_due = s->system & SR_TRACE;
        cpu->pause_at = 0;
        m68k_execute(cpu);
    }
}

void m68k_skip(struct m68k *cpu, uint64_t cycles)
{
    cpu->state->cycles += cycles;
    cpu->skipped_cycles += cycles;
    cpu->until = time_min(cpu->until + cycles, cpu->limit);
}

/* The emptiest of loops. It reads nothing, so the gate is only told, and may lower `limit`. */
static void idle(struct m68k *cpu)
{
    const struct loop_gate *gate = &cpu->bus.gate;
    if (gate->begin) {
        gate->begin(gate->context);
        gate->steady_until(gate->context, cpu->limit);
    }
    m68k_skip(cpu, cpu->limit - time_min(cpu->limit, cpu->state->cycles));
}

/* For a trace of instructions or a what-if, whose credit is in the 68000's own cycles. */
static void step_profiled(struct m68k *cpu)
{
    struct m68k_state *s = cpu->state;
    struct profiling_state *profiling = &cpu->handlers->profiling;
    uint64_t start = s->cycles;
    settle_pc(s);
    struct profiled_step profiled = profiling_begin_step(
        cpu->trace, CPU_M68K, start * SCLK_PER_M68K, s->pc, !s->trace_due && !interrupt_due(s));
    m68k_take_step(cpu);
    if (!haste_covers(cpu->trace, profiling, profiled))
        return;
    uint64_t least = time_max(haste_last_access(cpu->trace, profiled) / SCLK_PER_M68K, start);
    s->cycles -= haste_save(cpu->trace, &profiling->credit, s->cycles - start, s->cycles - least);
    haste_end_step(cpu->trace, profiled, s->cycles * SCLK_PER_M68K);
}

static void run(struct m68k *cpu)
{
    struct m68k_state *s = cpu->state;
    bool is_stepped = profiling_steps(cpu->trace);
    while (s->cycles < cpu->until) {
        if (is_stepped && !is_idle(s)) {
            step_profiled(cpu);
        } else if (is_plain(s)) {
            cpu->pause_at = cpu->until;
            m68k_execute(cpu);
        } else if (is_idle(s)) {
            idle(cpu);
        } else {
            m68k_take_step(cpu);
        }
        if (cpu->loops.countdown < 0 && !is_stepped)
            m68k_skip_loop(cpu);
    }
}

void m68k_run(struct m68k *cpu, uint64_t until, uint64_t limit)
{
    cpu->until = until;
    cpu->limit = limit;
    cpu->skipped_cycles = 0;
    loop_finder_mark(&cpu->loops, cpu->journal);
    (void)setjmp(cpu->abandon);
    run(cpu);
    settle_pc(cpu->state);
}

void m68k_step(struct m68k *cpu)
{
    if (is_idle(cpu->state))
        return;
    loop_finder_mark(&cpu->loops, cpu->journal);
    if (setjmp(cpu->abandon) == 0)
        m68k_take_step(cpu);
    settle_pc(cpu->state);
}

void m68k_reset(struct m68k *cpu)
{
    if (setjmp(cpu->abandon) == 0)
        m68k_take_reset(cpu);
}

void m68k_stop(struct m68k *cpu, uint64_t until)
{
    cpu->until = time_min(cpu->until, until);
    cpu->limit = time_min(cpu->limit, until);
    cpu->pause_at = time_min(cpu->pause_at, until);
}

void m68k_set_level(struct m68k *cpu, unsigned level)
{
    struct m68k_state *s = cpu->state;
    s->level_7_due = level == M68K_LEVELS && (s->level_7_due || s->level != M68K_LEVELS);
    s->level = level;
    cpu->pause_at = 0;
}
