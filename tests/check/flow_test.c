/* The analysis of guest code must never claim to know what is not so. */
#include "cosim/base/bytes.h"
#include "cosim/check/flow/step.h"
#include "cosim/m68k/m68k.h"
#include "tests/sh2/rig.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 200000, START = 0x1000 };

static uint32_t draw(void)
{
    static unsigned short seed[3] = {1, 2, 3};
    return (uint32_t)jrand48(seed);
}

static struct value blurred(uint32_t number)
{
    static const uint32_t masks[] = {UINT32_MAX, UINT32_MAX, 0xffff, 0xffff0000, 0xff, 0};
    uint32_t known = draw() % 4 ? masks[draw() % COUNT_OF(masks)] : draw();
    return (struct value){.bits = number & known, .known = known};
}

static void expect(struct value value, uint32_t number)
{
    if ((value.bits ^ number) & value.known)
        ck_abort_msg("%08x under %08x is not %08x", value.bits, value.known, number);
}

START_TEST(known_bits_are_right)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        uint32_t x = draw() >> draw() % 32, y = draw() % 4 ? draw() >> draw() % 32 : x;
        struct value a = blurred(x), b = blurred(y), joined = a;
        unsigned count = draw() % 32;
        expect(value_add(a, b), x + y);
        expect(value_sub(a, b), x - y);
        expect(value_and(a, b), x & y);
        expect(value_or(a, b), x | y);
        expect(value_xor(a, b), x ^ y);
        expect(value_left(a, count), x << count);
        expect(value_right(a, count), x >> count);
        expect(value_right_signed(a, count), (int32_t)x >> count);
        expect(value_signed(a, 2), (int16_t)x);
        expect(value_insert(a, b, 1), (x & ~0xffU) | (y & 0xff));
        expect(value_equal(a, b), x == y);
        expect(value_below(a, b), x < y);
        expect(value_less(a, b), (int32_t)x < (int32_t)y);
        value_join(&joined, b);
        expect(joined, x);
        expect(joined, y);
    }
}
END_TEST

static uint8_t code[16];

static bool read_code(void *context, uint32_t address, unsigned size, uint32_t *value)
{
    (void)context;
    if (address - START > sizeof code - size)
        return false;
    *value = load_sized(code + address - START, size);
    return true;
}

static struct value load(struct flow_walk *walk, struct value address, unsigned size,
                         const struct value *stored)
{
    (void)walk, (void)address, (void)size, (void)stored;
    return (struct value){0};
}

static bool store(struct flow_walk *walk, struct value address, unsigned size, struct value value)
{
    (void)walk, (void)address, (void)size, (void)value;
    return false;
}

START_TEST(each_68000_instruction_has_the_disassemblers_length)
{
    static struct flow_walk walk = {.cpu = CPU_M68K, .world = {NULL, read_code, load, store, NULL}};
    unsigned followed = 0;
    for (unsigned opcode = 0; opcode <= UINT16_MAX; opcode++) {
        char text[128];
        store16(code, opcode);
        unsigned length = m68k_disassemble(code, sizeof code, START, text);
        walk.state = flow_state_unknown(START);
        struct flow_step step = flow_step_m68k(&walk, START);
        if (step.exit == EXIT_LOST || strncmp(text, "dc.", 3) == 0 || text[0] == '.')
            continue;
        followed++;
        if (step.next != START + length)
            ck_abort_msg("%04x, %s, has %u bytes, not %u", opcode, text, length, step.next - START);
    }
    ck_assert_uint_gt(followed, 45000);
}
END_TEST

/* The rig's memory repeats through the bus. */
static bool read_rig(void *context, uint32_t address, unsigned size, uint32_t *value)
{
    const struct rig *rig = context;
    *value = load_sized(rig->memory + address % RIG_MEMORY_BYTES, size);
    return true;
}

static struct value load_rig(struct flow_walk *walk, struct value address, unsigned size,
                             const struct value *stored)
{
    (void)stored;
    return flow_literal(walk, address.bits, size);
}

static const uint8_t sh2_controls[][2] = {
    {FLOW_PR, SH2_PR}, {FLOW_GBR, SH2_GBR}, {FLOW_VBR, SH2_VBR}, {FLOW_T, SH2_T}};

/* An instruction that reaches memory gets addresses that are good for it. */
static void draw_registers(struct rig *rig, struct flow_state *state, bool are_addresses)
{
    uint32_t *registers = rig->state.registers;
    for (unsigned i = 0; i <= SH2_VBR; i++)
        registers[i] =
            are_addresses ? RIG_DATA / 2 + (draw() % RIG_CODE & ~3U) : draw() >> draw() % 32;
    registers[SH2_T] = draw() % 2;
    registers[SH2_PC] = THROUGH + RIG_CODE;
    *state = flow_state_unknown(registers[SH2_PC]);
    for (unsigned i = 0; i <= SH2_SP; i++)
        state->registers[i] = are_addresses ? value_of(registers[i]) : blurred(registers[i]);
    for (unsigned i = 0; i < COUNT_OF(sh2_controls); i++)
        state->registers[sh2_controls[i][0]] = value_of(registers[sh2_controls[i][1]]);
}

START_TEST(each_sh2_instruction_does_what_the_interpreter_does)
{
    static struct flow_walk walk = {.cpu = CPU_MSH2};
    struct rig *rig = rig_new(0);
    walk.world = (struct flow_world){rig, read_rig, load_rig, store, NULL};
    for (unsigned i = RIG_CODE + 4; i < RIG_MEMORY_BYTES; i++)
        rig->memory[i] = draw();
    store16(rig->memory + RIG_CODE + 2, SH2_NOP);
    for (unsigned opcode = 0; opcode <= UINT16_MAX; opcode++) {
        struct sh2_insn insn = sh2_decode(opcode);
        sh2_reset(rig->cpu);
        store16(rig->memory + RIG_CODE, opcode);
        draw_registers(rig, &walk.state, insn.flags & INSN_MEMORY || sh2_changes_pc(&insn));
        sh2_state_changed(rig->cpu);
        struct flow_step step = flow_step_sh2(&walk, walk.state.pc);
        ck_assert_int_eq(step.exit == EXIT_LOST, insn.op == OP_ILLEGAL || insn.op == OP_TRAPA);
        if (step.exit == EXIT_LOST || step.exit == EXIT_RESUME)
            continue;
        sh2_run(rig->cpu, rig->state.now + 1);
        bool goes_on = step.exit == EXIT_NEXT || (step.exit == EXIT_BRANCH && !step.condition.bits);
        ck_assert_uint_eq(goes_on ? walk.state.pc + 2 : step.target.bits, rig->state.pc);
        for (unsigned i = 0; i <= SH2_SP; i++)
            expect(walk.state.registers[i], rig->state.r[i]);
        for (unsigned i = 0; i < COUNT_OF(sh2_controls); i++)
            expect(walk.state.registers[sh2_controls[i][0]],
                   rig->state.registers[sh2_controls[i][1]]);
    }
    rig_free(rig);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("flow");
    TCase *cases = tcase_create("flow");
    tcase_add_test(cases, known_bits_are_right);
    tcase_add_test(cases, each_68000_instruction_has_the_disassemblers_length);
    tcase_add_test(cases, each_sh2_instruction_does_what_the_interpreter_does);
    suite_add_tcase(suite, cases);
    return suite;
}
