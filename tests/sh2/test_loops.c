/* That loops are skipped at all. test_equivalence.c shows that it changes nothing. */
#include "tests/sh2/both_ways.h"

/* No host could run this many cycles within a test's time. */
#define AGES (UINT64_C(1) << 44)

enum { FEW = 24 };

static void run_for_ages(const char *source)
{
    rig_assemble(bench, rig_assemble(bench, RIG_CODE, source), "sleep");
    chip->r[1] = THROUGH + RIG_DATA;
    chip->r[2] = THROUGH + RIG_CLOCK + 2;
    sh2_run(bench->cpu, AGES);
}

START_TEST(a_poll)
{
    run_for_ages("mov.l @r1,r0; tst r0,r0; bt .-4");
    ck_assert_uint_lt(bench->reads, FEW);
    uint64_t passes = (AGES - RIG_READ_CYCLES) / (RIG_READ_CYCLES + 6) + 1;
    ck_assert_uint_eq(chip->bus_cycles, RIG_READ_CYCLES * (passes + 1));
}
END_TEST

START_TEST(a_poll_that_counts_pauses_and_calls)
{
    run_for_ages("mov #100,r3; dt r3; bf .-2; bsr .+10; add #1,r4; tst r0,r0; bt .-12; nop; rts; "
                 "mov.w @r1,r0");
    ck_assert_uint_lt(bench->reads, FEW);
}
END_TEST

START_TEST(a_poll_that_pushes)
{
    run_for_ages("sts.l pr,@-r15; mov.l @r1,r0; lds.l @r15+,pr; tst r0,r0; bt .-8");
    ck_assert_uint_lt(bench->writes, FEW);
}
END_TEST

START_TEST(a_count_in_memory)
{
    enum { PASSES = 100000 };
    chip->r[3] = THROUGH + RIG_COUNTER;
    chip->r[4] = PASSES;
    run_for_ages("mov.w @r3,r0; add #3,r0; mov.w r0,@r3; dt r4; bf .-8");
    ck_assert_uint_lt(bench->writes, FEW);
    ck_assert_uint_eq(load16(&bench->memory[RIG_COUNTER]), 3 * PASSES % 0x10000);
}
END_TEST

START_TEST(a_poll_through_a_jump_table)
{
    chip->r[3] = RIG_CODE;
    run_for_ages("mov.l @r1,r0; add r3,r0; jmp @r0; nop");
    ck_assert_uint_lt(bench->reads, FEW);
}
END_TEST

START_TEST(a_poll_of_one_bit_among_busy_ones)
{
    run_for_ages("mov.w @r2,r0; shlr8 r0; tst #64,r0; bt .-6");
    ck_assert_uint_lt(bench->reads, FEW);
    ck_assert_uint_eq(rig_last(bench, TRACE_HALT).time >> (RIG_CLOCK_SHIFT + 14), 1);
    ck_assert_uint_eq(chip->r[0], 64);
}
END_TEST

START_TEST(a_poll_of_a_timer)
{
    chip->r[3] = 0xfffffe11;
    run_for_ages("mov.b @r3,r0; tst #2,r0; bt .-4");
    ck_assert_uint_lt(rig_count(bench, TRACE_READ), FEW);
    ck_assert_uint_eq(rig_last(bench, TRACE_HALT).time / 32, 8 * 0x10000 / 32);
}
END_TEST

START_TEST(a_delay)
{
    run_for_ages("dt r3; bf.s .-2; add #3,r4; nop; nop");
    ck_assert_uint_eq(rig_last(bench, TRACE_HALT).time, RIG_READ_CYCLES + (UINT64_C(4) << 32) + 1);
    ck_assert(chip->r[3] == 0 && chip->r[4] == 0);
}
END_TEST

START_TEST(skipping_outlasts_short_runs_up_to_the_gate)
{
    enum { LIMIT = 100000, GATE = 50000 };
    rig_assemble(bench, RIG_CODE, "mov.l @r1,r0; bra .-2; nop");
    chip->r[1] = THROUGH + RIG_DATA;
    sh2_set_skip_limit(bench->cpu, LIMIT, false);
    bench->skip_bound = GATE;
    while (chip->now < GATE / 2)
        sh2_run(bench->cpu, chip->now + 1);
    ck_assert_uint_lt(bench->reads, FEW);
    ck_assert(chip->now <= GATE && chip->now > GATE - 2 * RIG_READ_CYCLES);
    bench->skip_bound = TIME_NEVER;
    chip->asleep = true;
    sh2_run(bench->cpu, chip->now + 1);
    ck_assert_uint_eq(chip->now, LIMIT);
}
END_TEST

/* The gate learns from the trace which lines a loop hits. */
START_TEST(a_line_that_comes_under_watch_is_traced_before_a_skip)
{
    enum { WATCHED = RIG_DATA / (7 * SH2_LINE_BYTES) * 7 * SH2_LINE_BYTES + SH2_LINE_BYTES };
    enum { PASS_CYCLES = 8, LONG = 10000 };
    rig_assemble(bench, RIG_CODE, "mov.l @r1,r0; nop; nop; nop; nop; bra .-10; nop");
    chip->r[1] = WATCHED;
    for (unsigned phase = 0; phase < 8 * PASS_CYCLES; phase++) {
        bench->watch_some_lines = false;
        sh2_state_changed(bench->cpu);
        for (unsigned n = 0; n < phase; n++)
            sh2_run(bench->cpu, chip->now + 1);
        uint64_t since = chip->now;
        const size_t traced = bench->trace.next - bench->trace.events;
        bench->watch_some_lines = true;
        sh2_watch_line(bench->cpu, WATCHED);
        sh2_run(bench->cpu, since + LONG);
        const struct trace_event *event = bench->trace.events + traced;
        while (event < bench->trace.next && event->kind != TRACE_READ)
            event++;
        ck_assert(event < bench->trace.next);
        ck_assert_uint_lt(event->time - since, FEW);
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        a_poll,
        a_poll_that_counts_pauses_and_calls,
        a_poll_through_a_jump_table,
        a_poll_of_one_bit_among_busy_ones,
        a_poll_of_a_timer,
        a_poll_that_pushes,
        a_count_in_memory,
        a_delay,
        skipping_outlasts_short_runs_up_to_the_gate,
        a_line_that_comes_under_watch_is_traced_before_a_skip,
    };
    return both_ways_suite("sh2 loops", RIG_SKIP, tests, COUNT_OF(tests));
}
