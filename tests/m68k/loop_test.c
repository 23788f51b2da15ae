/* Skipping a loop gives the same state as running it, however the time is cut. */
#include "tests/m68k/rig.h"
#include "tests/support/random.h"
#include "tests/support/random_loops.h"

enum { PROGRAMS = 1500, STRETCHES = 6, SUBROUTINE = 0x2000, MAX_WORDS = 32 };
enum { TRACE_BIT = 0x8000, TRACE_VECTOR = 9, LONG_RUN = 500000 };

/* A0 is the device, A1 is RAM and A2 is a subroutine. */
static const uint16_t skippable[][6] = {
    {0x60fe},                         /* bra . */
    {0x4ef8, PROGRAM},                /* jmp . */
    {0x4a50, 0x67fc},                 /* tst.w (a0); beq */
    {0x51c8, 0xfffe},                 /* dbra d0 */
    {0x5380, 0x66fc},                 /* subq.l #1,d0; bne */
    {0x5281, 0x544b, 0x4a11, 0x67f8}, /* addq.l #1,d1; addq #2,a3; tst.b (a1); beq */
    {0x4a50, 0x56c8, 0xfffc},         /* tst.w (a0); dbne d0 */
    {0x3410, 0x5342, 0x66fa},         /* move.w (a0),d2; subq.w #1,d2; bne */
    {0x4e92, 0x4e92, 0x60fa},         /* jsr (a2); jsr (a2); bra */
};

/* `vary` has the bits of the opcode that are chosen at random. */
static const struct {
    uint16_t opcode, vary, extension;
} parts[] = {
    {0x5000, 0x0f03, 0},      /* addq.b or subq.b to Dn */
    {0x5040, 0x0f03, 0},      /* the same, .w */
    {0x5080, 0x0f03, 0},      /* the same, .l */
    {0x504b, 0x0f00, 0},      /* the same, to A3 */
    {0x5051, 0x0f00, 0},      /* the same, to (a1) */
    {0x4a50, 0x0001, 0},      /* tst.w (a0) or (a1) */
    {0x3010, 0x0601, 0},      /* move.w (a0) or (a1),Dn */
    {0x3080, 0x0203, 0},      /* move.w Dn,(a0) or (a1) */
    {0xb040, 0x060b, 0},      /* cmp.w Rn,Dn */
    {0x0800, 0x0003, 5},      /* btst #5,Dn */
    {0x4a31, 0x0000, 0x1001}, /* tst.b 1(a1,d1.w) */
    {0x4a13, 0x0000, 0},      /* tst.b (a3) */
    {0x4891, 0x0000, 0x0006}, /* movem.w d1-d2,(a1) */
    {0x50c0, 0x0f03, 0},      /* scc Dn */
    {0x40c0, 0x0003, 0},      /* move sr,Dn */
    {0xd140, 0x0603, 0},      /* addx.w */
    {0xc0c0, 0x0603, 0},      /* mulu, whose time depends on its operand */
    {0xe068, 0x0703, 0},      /* lsr or lsl by Dn */
    {0xc140, 0x0603, 0},      /* exg */
    {0x7000, 0x0603, 0},      /* moveq */
    {0x4e92, 0x0000, 0},      /* jsr (a2) */
    {0x4e40, 0x0000, 0},      /* trap #0 */
    {0x50c8, 0x0f03, 2},      /* dbcc to the next instruction */
};

static struct rig *new_looper(const uint16_t *words, size_t count, bool skips)
{
    struct rig *rig = rig_new(words, count);
    rig_put(rig, SUBROUTINE, WORDS(0x4a50, RTS));
    m68k_set_register(&rig->state, M68K_SR, 0x2000);
    rig->state.r[M68K_A0] = DEVICE;
    rig->state.r[M68K_A0 + 1] = DATA;
    rig->state.r[M68K_A0 + 2] = SUBROUTINE;
    if (skips)
        rig->cpu.bus.gate = polled_gate(&rig->device);
    return rig;
}

/* Only the one that skips has its time cut in two, at a point that its skips put off. */
static void run_both(struct rig *rigs[2], uint64_t cut, uint64_t until, unsigned seed)
{
    m68k_run(&rigs[1]->cpu, cut, until);
    for (unsigned i = 0; i < 2; i++)
        rig_run(rigs[i], until);
    if (memcmp(&rigs[0]->state, &rigs[1]->state, sizeof rigs[0]->state) != 0 ||
        memcmp(rigs[0]->ram, rigs[1]->ram, sizeof rigs[0]->ram) != 0 ||
        rigs[0]->device.writes_hash != rigs[1]->device.writes_hash)
        ck_abort_msg("seed %u differs at cycle %llu", seed, (unsigned long long)until);
}

START_TEST(common_loops_are_skipped)
{
    struct rig *rigs[2];
    for (unsigned i = 0; i < 2; i++) {
        rigs[i] = new_looper(skippable[_i], COUNT_OF(skippable[_i]), i);
        rigs[i]->state.r[M68K_D0] = 0xffff;
    }
    run_both(rigs, 0, LONG_RUN, _i);
    ck_assert_uint_gt(rigs[1]->device.cycles_granted, LONG_RUN - 1000);
    ck_assert_uint_lt(rigs[1]->device.reads, 20);
    rig_free(rigs[0]);
    rig_free(rigs[1]);
}
END_TEST

START_TEST(skipped_time_puts_off_the_end_of_a_run)
{
    /* dbra d0; addq.l #1,DATA; bra to that */
    struct rig *rig = new_looper(WORDS(0x51c8, 0xfffe, 0x52b8, DATA, 0x60fa), true);
    rig->state.r[M68K_D0] = 10000;
    m68k_run(&rig->cpu, 1000, LONG_RUN);
    ck_assert_uint_gt(rig->cpu.skipped_cycles, 99000);
    ck_assert_uint_lt(rig->state.cycles - (rig->cpu.skipped_cycles + 1000), 30);
    rig_free(rig);
}
END_TEST

/* Polls, with SR's trace bit set or a trap in them, and the first word of the trace's handler. */
static const struct {
    uint16_t words[6], handler;
    bool is_skipped_in_a_trace;
} with_exceptions[] = {
    {{MOVE_TO_SR, 0xa000, 0x4a50, 0x67fc}, NOP, true},
    {{MOVE_TO_SR, 0x8000, 0x5281, 0x4a50, 0x67fa}, NOP, true},  /* counts, in user mode */
    {{MOVE_TO_SR, 0xa000, 0x4a50, 0x67fc}, 0x4e92, false},      /* the handler makes a call */
    {{MOVE_TO_SR, 0xa000, 0x4e92, 0x67fc}, NOP, false},         /* the loop does */
    {{0x4e41, MOVE_TO_SR, 0xa000, 0x4a50, 0x67fc}, NOP, false}, /* in the handler of trap #1 */
    {{0x4e40, 0x4a50, 0x67fa}, NOP, false},                     /* trap #0 */
};

START_TEST(a_loop_with_exceptions_is_skipped_if_no_trace_would_mislead)
{
    enum { TRAP_1_VECTOR = 33 };
    bool is_traced = _i % 2;
    struct rig *rigs[2];
    for (unsigned i = 0; i < 2; i++) {
        rigs[i] = new_looper(with_exceptions[_i / 2].words, COUNT_OF(with_exceptions->words), i);
        rig_put(rigs[i], handler_of(TRACE_VECTOR), &with_exceptions[_i / 2].handler, 1);
        rig_put(rigs[i], 4 * TRAP_1_VECTOR, WORDS(0, PROGRAM + 2));
        rigs[i]->cpu.trace = is_traced ? &rigs[i]->trace : NULL;
    }
    run_both(rigs, 0, LONG_RUN, _i);
    if (!is_traced || with_exceptions[_i / 2].is_skipped_in_a_trace)
        ck_assert_uint_lt(rigs[1]->device.reads, 20);
    else
        ck_assert_uint_eq(rigs[1]->device.reads, rigs[0]->device.reads);
    rig_free(rigs[0]);
    rig_free(rigs[1]);
}
END_TEST

/* Each looks at its counter in a way that the opcode does not show, and ends at a count of 256. */
static const uint16_t devious[][12] = {
    /* addq.w #1,d1; tst.b (a1,d1.w); beq; bra . */
    {0x5241, 0x4a31, 0x1000, 0x67f8, 0x60fe},
    /* addq.w #1,d1; movem.w d1,(a1); move.b (a1),d2; clr.w (a1); tst.b d2; beq; bra . */
    {0x5241, 0x4891, 0x0002, 0x1411, 0x4251, 0x4a02, 0x67f2, 0x60fe},
};

START_TEST(a_counter_that_is_looked_at_is_not_skipped)
{
    struct rig *rig = new_looper(devious[_i], COUNT_OF(devious[_i]), true);
    rig->ram[DATA + 256] = 1;
    rig_run(rig, 100000);
    ck_assert_uint_eq(rig->state.r[M68K_D0 + 1], 256);
    rig_free(rig);
}
END_TEST

/* Some parts, a branch or DBcc back to them, and a count of the times that it fell through. */
static size_t write_loop(struct random *random, uint16_t words[MAX_WORDS])
{
    size_t count = 0;
    for (unsigned left = random_below(random, 5); left > 0; left--) {
        unsigned part = random_below(random, COUNT_OF(parts));
        words[count++] = parts[part].opcode | (random_bits(random) & parts[part].vary);
        if (parts[part].extension)
            words[count++] = parts[part].extension;
    }
    uint16_t back = -2 * (count + 1), code = random_below(random, 16) << 8;
    if (random_below(random, 2)) {
        words[count++] = 0x6000 | (code == 0x100 ? 0 : code) | (uint8_t)back;
    } else {
        words[count++] = 0x50c8 | code | random_below(random, 4);
        words[count++] = back;
    }
    words[count++] = 0x52b8; /* addq.l #1,DATA+8 */
    words[count++] = DATA + 8;
    words[count++] = 0x4ef8; /* jmp PROGRAM */
    words[count++] = PROGRAM;
    return count;
}

static uint32_t near_an_edge(struct random *random)
{
    static const uint32_t edges[] = {0, 0x80, 0x8000, 0x10000, 0x80000000};
    return edges[random_below(random, COUNT_OF(edges))] + random_below(random, 600) - 300;
}

/* Returns whether anything was skipped. */
static bool compare_runs(unsigned seed, bool wild)
{
    struct random random = random_from(seed);
    uint16_t words[MAX_WORDS];
    size_t count = write_loop(&random, words);
    struct rig *rigs[2] = {new_looper(words, count, false), new_looper(words, count, true)};
    for (unsigned number = 0; number < 4; number++)
        rigs[0]->state.r[number] = rigs[1]->state.r[number] = near_an_edge(&random);
    rigs[0]->device.period_cycles = rigs[1]->device.period_cycles = 1 + random_below(&random, 9000);
    for (unsigned i = 0; i < 2; i++) {
        rigs[i]->state.system |= seed % 3 == 0 ? TRACE_BIT : 0;
        rigs[i]->cpu.trace = seed % 2 ? &rigs[i]->trace : NULL;
    }
    for (unsigned address = HANDLERS; wild && address < DATA; address++)
        rigs[0]->ram[address] = rigs[1]->ram[address] = random_below(&random, 256);

    uint64_t now = 0;
    for (unsigned stretch = 0; stretch < STRETCHES; stretch++) {
        uint32_t cycles = random_below(&random, 12000);
        run_both(rigs, now + random_below(&random, cycles), now + cycles, seed);
        now += cycles;
        unsigned level = random_below(&random, 4) ? 0 : 4;
        m68k_set_level(&rigs[0]->cpu, level);
        m68k_set_level(&rigs[1]->cpu, level);
    }
    bool skipped = rigs[1]->device.cycles_granted;
    rig_free(rigs[0]);
    rig_free(rigs[1]);
    return skipped;
}

START_TEST(random_programs_give_the_same_state)
{
    compare_random_loops(compare_runs, PROGRAMS);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("loops");
    tcase_add_loop_test(tests, common_loops_are_skipped, 0, COUNT_OF(skippable));
    tcase_add_test(tests, skipped_time_puts_off_the_end_of_a_run);
    tcase_add_loop_test(tests, a_loop_with_exceptions_is_skipped_if_no_trace_would_mislead, 0,
                        2 * COUNT_OF(with_exceptions));
    tcase_add_loop_test(tests, a_counter_that_is_looked_at_is_not_skipped, 0, COUNT_OF(devious));
    tcase_add_test(tests, random_programs_give_the_same_state);
    Suite *suite = suite_create("m68k loops");
    suite_add_tcase(suite, tests);
    return suite;
}
