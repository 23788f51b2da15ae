/* The run loop, prefixes and interrupts. */
#include "cosim/z80/base.h"

enum { ACKNOWLEDGE_CYCLES = 6, MODE_1_HANDLER = 0x38, RST_TARGET_MASK = 0x38 };

NEVER_INLINE void run_indexed(struct z80 *cpu, unsigned hl, enum z80_last last)
{
    struct core core = core_load(cpu);
    unsigned opcode = fetch_opcode(&core);
    core_store(&core);
    if (opcode == PREFIX_IX || opcode == PREFIX_IY) {
        cpu->state->last = opcode == PREFIX_IX ? Z80_LAST_PREFIX_IX : Z80_LAST_PREFIX_IY;
        pause_run(&core);
    } else if (opcode == PREFIX_BITS) {
        z80_run_indexed_bits(cpu, hl);
    } else if (opcode == PREFIX_EXTENDED) {
        z80_run_extended(cpu);
    } else {
        run_base(&core, opcode, hl, last);
        core_store(&core);
    }
}

ALWAYS_INLINE void run_prefixed(struct core *c, unsigned prefix, enum z80_last last)
{
    core_store(c);
    if (prefix == PREFIX_BITS)
        z80_run_bits(c->cpu);
    else if (prefix == PREFIX_EXTENDED)
        z80_run_extended(c->cpu);
    else
        run_indexed(c->cpu, prefix == PREFIX_IX ? Z80_IXH : Z80_IYH, last);
    *c = core_load(c->cpu);
}

ALWAYS_INLINE void run_opcode(struct core *c, unsigned opcode)
{
    enum z80_last last = c->state->last;
    c->state->last = Z80_LAST_PLAIN;
    if (opcode == PREFIX_BITS || opcode == PREFIX_IX || opcode == PREFIX_EXTENDED ||
        opcode == PREFIX_IY)
        run_prefixed(c, opcode, last);
    else
        run_base(c, opcode, Z80_H, last);
}

/* clang-format off */
#define EACH_IN_ROW(F, row) \
    F(row##0) F(row##1) F(row##2) F(row##3) F(row##4) F(row##5) F(row##6) F(row##7) \
    F(row##8) F(row##9) F(row##a) F(row##b) F(row##c) F(row##d) F(row##e) F(row##f)
#define EACH_OPCODE(F) \
    EACH_IN_ROW(F, 0x0) EACH_IN_ROW(F, 0x1) EACH_IN_ROW(F, 0x2) EACH_IN_ROW(F, 0x3) \
    EACH_IN_ROW(F, 0x4) EACH_IN_ROW(F, 0x5) EACH_IN_ROW(F, 0x6) EACH_IN_ROW(F, 0x7) \
    EACH_IN_ROW(F, 0x8) EACH_IN_ROW(F, 0x9) EACH_IN_ROW(F, 0xa) EACH_IN_ROW(F, 0xb) \
    EACH_IN_ROW(F, 0xc) EACH_IN_ROW(F, 0xd) EACH_IN_ROW(F, 0xe) EACH_IN_ROW(F, 0xf)
/* clang-format on */

/* Each opcode's code ends in a jump of its own to the next, as a host predicts that best. */
#define DISPATCH()                        \
    core.state->instruction_pc = core.pc; \
    goto *labels[fetch_opcode(&core)]
#define AS_LABEL(opcode) &&run_##opcode,
#define AS_CODE(opcode)                         \
    run_##opcode : run_opcode(&core, opcode);   \
    if (UNLIKELY(core.cycles >= cpu->pause_at)) \
        goto paused;                            \
    DISPATCH();

void z80_execute(struct z80 *cpu, uint64_t until)
{
    static const void *const labels[] = {EACH_OPCODE(AS_LABEL)};
    struct core core = core_load(cpu);
    cpu->pause_at = until;
    pause_if_interrupted(&core); /* after EI */
    DISPATCH();
    EACH_OPCODE(AS_CODE)
paused:
    core_store(&core);
}

static void take_interrupt(struct z80 *cpu)
{
    struct z80_state *s = cpu->state;
    /* LD A,I and LD A,R read IFF2 after the interrupt has cleared it. */
    if (s->last == Z80_LAST_READ_IFF2)
        s->r[Z80_F] &= ~FLAG_P;
    s->last = Z80_LAST_PLAIN;
    s->iff1 = s->iff2 = s->halted = false;
    s->refresh++;
    uint8_t supplied = cpu->bus.acknowledge ? cpu->bus.acknowledge(cpu->bus.context) : FLOATING_BUS;
    s->cycles += ACKNOWLEDGE_CYCLES;
    struct core core = core_load(cpu);
    push(&core, core.pc);
    core.pc = s->memptr = s->mode == 2   ? read_word(&core, s->i << 8 | supplied)
                          : s->mode == 1 ? MODE_1_HANDLER
                                         : supplied & RST_TARGET_MASK;
    core_store(&core);
}

/* A halted Z80 fetches and ignores one opcode after another; the bus does not see them here. */
static void stay_halted(struct z80_state *s, uint64_t until)
{
    uint64_t fetches = (until - s->cycles + FETCH_CYCLES - 1) / FETCH_CYCLES;
    s->cycles += fetches * FETCH_CYCLES;
    s->refresh += fetches;
}

void z80_run(struct z80 *cpu, uint64_t until)
{
    struct z80_state *s = cpu->state;
    loop_finder_mark(&cpu->loops, cpu->journal);
    while (s->cycles < until) {
        if (!is_diverted(s)) {
            z80_execute(cpu, until);
            if (cpu->loops.countdown < 0)
                z80_skip_loop(cpu, until);
        } else if (s->last >= Z80_LAST_PREFIX_IX) {
            unsigned hl = s->last == Z80_LAST_PREFIX_IX ? Z80_IXH : Z80_IYH;
            s->last = Z80_LAST_PLAIN;
            run_indexed(cpu, hl, Z80_LAST_PLAIN);
        } else if (is_interrupted(s)) {
            take_interrupt(cpu);
        } else {
            stay_halted(s, until);
        }
    }
}

void z80_reset(struct z80_state *state)
{
    state->pc = state->memptr = 0;
    state->i = state->refresh = state->refresh_bit_7 = state->mode = 0;
    state->iff1 = state->iff2 = state->halted = false;
    state->last = Z80_LAST_PLAIN;
    /* The manual leaves these undefined; chips are reported to set them. */
    state->sp = UINT16_MAX;
    set_pair(state, Z80_F, UINT16_MAX);
}
