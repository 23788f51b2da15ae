/* Skips loops that change nothing but registers counted by ADDQ, SUBQ or DBcc (loop_finder.h). A
 * pass may take traps and trace exceptions. */
#include "cosim/base/console.h"
#include "cosim/m68k/access.h"
#include "cosim/m68k/pass.h"

enum { EVERY_REGISTER = 0xffff };

struct counter {
    unsigned number, size;
    int32_t step;
};

struct counters {
    unsigned count;
    struct counter each[M68K_SP];
};

static bool is_dbcc(unsigned opcode)
{
    return (opcode & m68k_rows[ROW_dbcc].mask) == m68k_rows[ROW_dbcc].bits;
}

static unsigned counted_register(unsigned opcode)
{
    return opcode & (is_dbcc(opcode) ? 7 : 15);
}

/* Returns whether the CPU came back to where it was. */
static bool run_pass(struct m68k *cpu, struct pass *pass)
{
    struct m68k_state *s = cpu->state;
    pass->start = *s;
    pass->journal_mark = loop_finder_mark(&cpu->loops, cpu->journal);
    pass->trace_mark = cpu->trace ? cpu->trace->next - cpu->trace->events : 0;
    pass->count = cpu->read_count = 0;
    cpu->loops.countdown = LOOP_MAX_JUMPS;
    while (pass->count < LOOP_MAX_INSTRUCTIONS && cpu->loops.countdown > 0 && m68k_can_go_on(cpu) &&
           !cpu->loops.spoiled) {
        struct step *step = &pass->steps[pass->count++];
        unsigned opcode = s->trace_due ? m68k_rows[ROW_trap].bits : s->ir;
        *step = (struct step){opcode, s->irc, s->r[counted_register(opcode)],
                              s->r[M68K_D0 + m68k_upper_field(opcode)], 0};
        m68k_take_step(cpu);
        step->reads_end = cpu->read_count;
        if (s->irc_address == pass->start.irc_address && s->trace_due == pass->start.trace_due)
            return m68k_can_go_on(cpu) && !cpu->loops.spoiled;
    }
    return false;
}

static unsigned operand_registers(unsigned field)
{
    enum m68k_mode mode = m68k_mode_of(field);
    if (is_indexed(mode))
        return EVERY_REGISTER;
    if (mode == MODE_REGISTER)
        return 1U << (field & 15);
    return mode == MODE_IMMEDIATE || mode > MODE_INDEX ? 0 : 1U << (M68K_A0 + (field & 7));
}

unsigned m68k_registers_used(const struct m68k_row *row, unsigned opcode)
{
    unsigned used = 0;
    for (const char *c = strchr(row->syntax, '%'); c; c = strchr(c + 1, '%')) {
        if (c[1] == 'e' || c[1] == 'E')
            used |= operand_registers(c[1] == 'e' ? opcode : m68k_destination_field(opcode));
        else if (c[1] == 'd' || c[1] == 'a')
            used |= 1U << ((c[1] == 'a' ? M68K_A0 : M68K_D0) + (opcode & 7));
        else if (c[1] == 'D' || c[1] == 'A')
            used |= 1U << ((c[1] == 'A' ? M68K_A0 : M68K_D0) + m68k_upper_field(opcode));
        else if (c[1] == 'l')
            used = EVERY_REGISTER;
    }
    return used;
}

/* With a step of 0 if the instruction does anything but count a register. */
static struct counter as_counter(enum m68k_row_number row, unsigned opcode)
{
    struct counter counter = {counted_register(opcode), LONG, (int32_t)m68k_quick(opcode)};
    switch (row) {
    case ROW_dbcc:
        return (struct counter){counter.number, WORD, -1};
    case ROW_addq:
    case ROW_subq:
        counter.size = m68k_row_size(&m68k_rows[row], opcode);
        counter.step *= m68k_mode_of(opcode) != MODE_REGISTER ? 0 : row == ROW_addq ? 1 : -1;
        return counter;
    case ROW_addq_aw:
    case ROW_addq_al:
        return counter;
    case ROW_subq_aw:
    case ROW_subq_al:
        counter.step = -counter.step;
        return counter;
    default:
        return (struct counter){0};
    }
}

/* How many more passes will be like this one, which changed the registers in the set `changed`. */
static uint64_t find_counters(const struct pass *pass, unsigned changed, struct counters *counters)
{
    uint64_t passes = UINT64_MAX;
    unsigned counted = 0;
    for (unsigned i = 0; i < pass->count && changed; i++) {
        unsigned opcode = pass->steps[i].opcode;
        enum m68k_row_number row = m68k_find_row(opcode);
        unsigned used = m68k_registers_used(&m68k_rows[row], opcode) & changed;
        if (!used)
            continue;
        struct counter counter = as_counter(row, opcode);
        if (!counter.step || used & counted)
            return 0;
        counted |= used;
        counters->each[counters->count++] = counter;
        passes = time_min(
            passes, loop_counter_passes(pass->steps[i].operand, counter.step, 8 * counter.size));
    }
    return counted == changed ? passes : 0;
}

/* A rerun may take up the trace at any point of a pass that the first run had skipped, and so bring
 * an RTE without its exception. That misleads no reader of the trace if no handler is open and
 * nothing happens in this one, as in a program that has left SR's trace bit set. */
static bool may_go_untraced(const struct m68k *cpu, const struct pass *pass)
{
    if (!cpu->trace)
        return true;
    bool has_handlers = false, has_others = false;
    const struct trace_event *end = cpu->trace->next;
    for (const struct trace_event *event = cpu->trace->events + pass->trace_mark; event < end;
         event++) {
        if (event->kind == TRACE_EXCEPTION || event->kind == TRACE_RESUME) {
            if (event->kind != TRACE_EXCEPTION || event->value != VECTOR_TRACE || ++event == end ||
                event->kind != TRACE_RESUME)
                return false;
            has_handlers = true;
        } else {
            has_others |= event->kind > TRACE_FETCH;
        }
    }
    return !has_handlers || (!has_others && !cpu->handlers->unresumed);
}

static uint64_t passes_alike(const struct m68k *cpu, const struct pass *pass,
                             struct counters *counters)
{
    const struct m68k_state *s = cpu->state;
    unsigned changed = 0;
    counters->count = 0;
    for (unsigned number = 0; number < M68K_SP; number++)
        changed |= (unsigned)(s->r[number] != pass->start.r[number]) << number;
    /* A7 is no counter, and all that follows it in the state must be as it was. */
    size_t fixed = offsetof(struct m68k_state, r[M68K_SP]);
    if (memcmp((const char *)s + fixed, (const char *)&pass->start + fixed, sizeof *s - fixed) != 0)
        return 0;
    if (!loop_journal_is_unchanged(cpu->journal, pass->journal_mark) || !may_go_untraced(cpu, pass))
        return 0;
    return find_counters(pass, changed, counters);
}

void m68k_skip_loop(struct m68k *cpu)
{
    struct m68k_state *s = cpu->state;
    if (!loop_finder_begin(&cpu->loops, &cpu->bus.gate, s->cycles))
        return;
    struct pass pass;
    struct counters counters;
    counters.count = 0;
    uint64_t passes = 0;
    /* With no trace there are no checks to see the loop, and one pass may be proof enough. */
    for (unsigned run = 1; run <= LOOP_PASSES_RUN && !passes && run_pass(cpu, &pass); run++)
        if (run == LOOP_PASSES_RUN || !cpu->trace)
            passes = passes_alike(cpu, &pass, &counters);

    uint64_t pass_cycles = s->cycles - pass.start.cycles;
    bool lingers = passes && m68k_narrow_reads(cpu, &pass);
    passes =
        loop_finder_end(&cpu->loops, &cpu->bus.gate, s->cycles, &cpu->limit, pass_cycles, passes);
    /* Bits that the loop ignores are brought up to date by running the last pass, in this run. */
    passes -= lingers && passes;
    if (!passes)
        return;
    cpu->until += lingers ? pass_cycles : 0;
    profiling_skip(cpu->trace, s->cycles * SCLK_PER_M68K, passes, pass_cycles * SCLK_PER_M68K);
    if (cpu->trace && cpu->bus.skip)
        cpu->bus.skip(cpu->bus.context, pass.trace_mark, passes, pass_cycles);
    m68k_skip(cpu, passes * pass_cycles);
    profiling_skip(cpu->trace, s->cycles * SCLK_PER_M68K, 0, pass_cycles * SCLK_PER_M68K);
    for (unsigned i = 0; i < counters.count; i++) {
        const struct counter *counter = &counters.each[i];
        uint32_t *reg = &s->r[counter->number];
        set_low(reg, counter->size, *reg + (uint32_t)passes * counter->step);
    }
}
