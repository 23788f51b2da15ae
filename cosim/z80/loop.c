/* Skips loops that change nothing but R and registers counted by INC, DEC or DJNZ (loop_finder.h).
 */
#include "cosim/base/console.h"
#include "cosim/z80/alu.h"

enum { EVERY_REGISTER = (1 << Z80_REGISTERS) - 1, USES_A = 1 << Z80_A, USES_HL = 3 << Z80_H };
enum { OP_DJNZ = 0x10, OP_JR_NZ = 0x20, OP_JP_NZ = 0xc2, OP_LD_A = 0x78, OP_OR = 0xb0 };

struct pass {
    struct z80_state start;
    size_t journal_mark;
    unsigned count; /* 0 if it was not watched */
    unsigned opcodes[LOOP_MAX_INSTRUCTIONS];
    unsigned last_to_set_flags; /* its index, or LOOP_MAX_INSTRUCTIONS */
};

struct counter {
    unsigned number; /* of a pair, the upper register */
    int step;        /* 0 for an instruction that counts nothing */
    bool is_pair, sets_flags;
};

/* What a pass does, other than take time. */
struct effect {
    unsigned count;
    struct counter counters[Z80_IXH];
    bool tests_pair; /* the one counter is a pair, whose halves are ORed into A */
};

static void begin_pass(struct z80 *cpu, struct pass *pass)
{
    pass->start = *cpu->state;
    pass->journal_mark = loop_finder_mark(&cpu->loops, cpu->journal);
    pass->count = 0;
}

static bool can_go_on(const struct z80 *cpu, uint64_t until)
{
    return cpu->state->cycles < until && !is_diverted(cpu->state) && !cpu->loops.spoiled;
}

/* At full speed from one backward jump to the next, with no record of the opcodes. Returns whether
 * the CPU came back to where it was. */
static bool run_pass(struct z80 *cpu, struct pass *pass, uint64_t until)
{
    begin_pass(cpu, pass);
    for (unsigned jumps = 0; jumps < LOOP_MAX_JUMPS && can_go_on(cpu, until); jumps++) {
        cpu->loops.countdown = 0;
        z80_execute(cpu, until);
        if (cpu->state->pc == pass->start.pc)
            return can_go_on(cpu, until);
    }
    return false;
}

/* The first opcode, with the second below it after PREFIX_BITS. Code that is not in RAM cannot be
 * looked at, and passes for a prefix, which may use every register. */
static unsigned next_opcode(const struct z80 *cpu)
{
    unsigned pc = cpu->state->pc;
    if (pc + 1 >= cpu->ram_end)
        return PREFIX_EXTENDED;
    unsigned opcode = cpu->ram[pc % Z80_RAM_BYTES];
    return opcode == PREFIX_BITS ? opcode << 8 | cpu->ram[(pc + 1) % Z80_RAM_BYTES] : opcode;
}

/* As run_pass(), but one instruction at a time. */
static bool watch_pass(struct z80 *cpu, struct pass *pass, uint64_t until)
{
    begin_pass(cpu, pass);
    pass->last_to_set_flags = LOOP_MAX_INSTRUCTIONS;
    while (pass->count < LOOP_MAX_INSTRUCTIONS && can_go_on(cpu, until)) {
        pass->opcodes[pass->count] = next_opcode(cpu);
        z80_execute(cpu, 0);
        if (cpu->state->last == Z80_LAST_SET_FLAGS)
            pass->last_to_set_flags = pass->count;
        pass->count++;
        if (cpu->state->pc == pass->start.pc)
            return can_go_on(cpu, until);
    }
    return false;
}

static struct counter as_counter(unsigned opcode)
{
    unsigned y = field_y(opcode), z = field_z(opcode);
    if (opcode == OP_DJNZ)
        return (struct counter){.number = Z80_B, .step = -1};
    if (opcode < 0x40 && z == 3 && y < Z80_F)
        return (struct counter){.number = y & 6, .step = y & 1 ? -1 : 1, .is_pair = true};
    if (opcode < 0x40 && (z == 4 || z == 5) && y != AT_HL)
        return (struct counter){.number = y, .step = z == 5 ? -1 : 1, .sets_flags = true};
    return (struct counter){0};
}

static unsigned counter_registers(struct counter counter)
{
    return (counter.is_pair ? 3U : 1U) << counter.number;
}

static uint16_t counter_value(const struct z80_state *s, struct counter counter)
{
    return counter.is_pair ? get_pair(s, counter.number) : s->r[counter.number];
}

static unsigned operand_registers(unsigned number)
{
    return number == AT_HL ? USES_HL : 1U << number;
}

/* At least the registers but F that an instruction reads or writes. Only instructions that are
 * common in polls, and that never look at H, X or Y, get less than every register. */
static unsigned registers_used(unsigned opcode)
{
    enum { NOP = 0, JR = 0x18, LD_A_BC = 0x0a, LD_A_DE = 0x1a, LD_A_NN = 0x3a, JP = 0xc3 };
    unsigned y = field_y(opcode), z = field_z(opcode), group = opcode >> 6;
    if (opcode >> 8 == PREFIX_BITS)
        return operand_registers(z);
    if (opcode == NOP || opcode == JP || (group == 0 && z == 0 && opcode >= JR) ||
        (group == 3 && z == 2))
        return 0;
    if (opcode == LD_A_BC || opcode == LD_A_DE)
        return USES_A | 3U << (y & 6);
    if (opcode == LD_A_NN || (group == 0 && z == 7 && y <= RR) || (group == 3 && z == 6))
        return USES_A;
    if (group == 0 && z == 6)
        return operand_registers(y);
    if (group == 1 || group == 2)
        return operand_registers(z) | (group == 1 ? operand_registers(y) : USES_A);
    return EVERY_REGISTER;
}

/* The delay `dec rr; ld a,r; or r; jr nz`, in which A and the flags follow the counter. */
static bool is_pair_delay(const struct pass *pass)
{
    if (pass->count != 4)
        return false;
    const unsigned *opcodes = pass->opcodes;
    struct counter counter = as_counter(opcodes[0]);
    unsigned loaded = opcodes[1] - OP_LD_A;
    return counter.is_pair && (loaded & ~1U) == counter.number &&
           opcodes[2] == OP_OR + (loaded ^ 1) && (opcodes[3] == OP_JR_NZ || opcodes[3] == OP_JP_NZ);
}

/* Returns the set of registers that are counted, or EVERY_REGISTER if anything else uses one. */
static unsigned find_counters(const struct pass *pass, unsigned changed, struct effect *effect)
{
    unsigned counted = 0, used = 0;
    for (unsigned i = 0; i < pass->count; i++) {
        struct counter counter = as_counter(pass->opcodes[i]);
        unsigned registers =
            counter.step ? counter_registers(counter) : registers_used(pass->opcodes[i]);
        if (counter.step && registers & changed && !(registers & counted)) {
            counted |= registers;
            counter.sets_flags &= i == pass->last_to_set_flags;
            effect->counters[effect->count++] = counter;
        } else {
            used |= registers;
        }
    }
    return counted & used ? EVERY_REGISTER : counted;
}

/* Brings the state to where it is after that many more passes. */
static void apply(struct z80_state *s, const struct effect *effect, uint64_t passes)
{
    uint8_t last = s->last;
    for (unsigned i = 0; i < effect->count; i++) {
        struct counter counter = effect->counters[i];
        uint16_t value = counter_value(s, counter) + passes * counter.step;
        if (counter.is_pair)
            set_pair(s, counter.number, value);
        else if (counter.sets_flags)
            s->r[counter.number] = count(s, value - counter.step, counter.step < 0);
        else
            s->r[counter.number] = value;
        if (effect->tests_pair) {
            s->r[Z80_A] = value >> 8;
            alu(s, ALU_OR, value);
        }
    }
    s->last = last;
}

static uint64_t passes_alike(const struct z80 *cpu, const struct pass *pass, struct effect *effect)
{
    const struct z80_state *s = cpu->state;
    unsigned changed = 0;
    for (unsigned number = 0; number < Z80_IXH; number++)
        changed |= (unsigned)(s->r[number] != pass->start.r[number]) << number;
    if (is_pair_delay(pass))
        *effect = (struct effect){1, {as_counter(pass->opcodes[0])}, true};
    else if (changed && find_counters(pass, changed, effect) == EVERY_REGISTER)
        return 0;

    /* The effect must account for all that the pass did. */
    struct z80_state expected = pass->start;
    apply(&expected, effect, 1);
    expected.cycles = s->cycles;
    expected.refresh = s->refresh;
    if (memcmp(&expected, s, sizeof *s) != 0 ||
        !loop_journal_is_unchanged(cpu->journal, pass->journal_mark))
        return 0;

    uint64_t passes = UINT64_MAX;
    for (unsigned i = 0; i < effect->count; i++) {
        struct counter counter = effect->counters[i];
        passes = time_min(passes, loop_counter_passes(counter_value(&pass->start, counter),
                                                      counter.step, counter.is_pair ? 16 : 8));
    }
    return passes;
}

/* Returns how many more passes will be like the last. Only a loop that counts need be watched. */
static uint64_t try_loop(struct z80 *cpu, struct pass *pass, struct effect *effect, uint64_t until)
{
    if (!run_pass(cpu, pass, until))
        return 0;
    bool is_still = passes_alike(cpu, pass, effect);
    if (is_still && !cpu->is_traced)
        return UINT64_MAX;
    bool is_closed = is_still ? run_pass(cpu, pass, until) : watch_pass(cpu, pass, until);
    return is_closed ? passes_alike(cpu, pass, effect) : 0;
}

void z80_skip_loop(struct z80 *cpu, uint64_t until)
{
    struct z80_state *s = cpu->state;
    if (!loop_finder_begin(&cpu->loops, &cpu->bus.gate, s->cycles))
        return;
    struct pass pass;
    struct effect effect = {0};
    uint64_t passes = try_loop(cpu, &pass, &effect, until);
    uint64_t pass_cycles = s->cycles - pass.start.cycles;
    passes = loop_finder_end(&cpu->loops, &cpu->bus.gate, s->cycles, &until, pass_cycles, passes);
    if (passes == 0)
        return;
    s->cycles += passes * pass_cycles;
    s->refresh += passes * (uint8_t)(s->refresh - pass.start.refresh);
    apply(s, &effect, passes);
}
