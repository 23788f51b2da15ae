/* What the vectors leave out. Cycle counts are from the M68000 User's Manual, table 8-14. */
#include "tests/m68k/rig.h"
#include "tests/support/suite.h"

enum { SUPERVISOR = 0x2000, TRACED = 0x8000, RESET_SR = 0x2700, AUTOVECTOR = 24 };
enum { ADDRESS_ERROR = 3, ILLEGAL, ZERO_DIVIDE, PRIVILEGE = 8, TRACE, TRAP_0 = 32 };

static struct rig *rig;

static void free_rig(void)
{
    rig_free(rig);
}

static uint32_t get(enum m68k_register number)
{
    return m68k_get_register(&rig->state, number);
}

static void set(enum m68k_register number, uint32_t value)
{
    m68k_set_register(&rig->state, number, value);
}

/* Returns the cycles taken. */
static unsigned steps(unsigned count)
{
    uint64_t start = rig->state.cycles;
    while (count--)
        m68k_step(&rig->cpu);
    return rig->state.cycles - start;
}

static void expect_frame(unsigned vector, uint16_t sr, uint32_t return_address)
{
    ck_assert_uint_eq(get(M68K_PC), handler_of(vector));
    ck_assert_uint_eq(get(M68K_SR) & (SUPERVISOR | TRACED), SUPERVISOR);
    ck_assert_uint_eq(load16(&rig->ram[get(M68K_SP)]), sr);
    ck_assert_uint_eq(load32(&rig->ram[get(M68K_SP) + 2]), return_address);
}

/* Times are not compared. */
static void expect_events(const struct trace_event *events, size_t count)
{
    ck_assert_uint_eq(rig->trace.next - rig->trace.events, count);
    for (size_t i = 0; i < count; i++) {
        struct trace_event found = rig->trace.events[i];
        found.time = 0;
        ck_assert_msg(memcmp(&found, &events[i], sizeof found) == 0, "event %zu differs", i);
    }
}

#define EVENT(kind, pc, address, value, size)   \
    {                                           \
        0, pc, address, value, kind, size, 0, 0 \
    }

START_TEST(reset_loads_the_vectors)
{
    rig = rig_new(WORDS(0x4e70, NOP)); /* reset */
    ck_assert_uint_eq(steps(1), 132);
    set(M68K_SR, TRACED);
    m68k_reset(&rig->cpu);
    ck_assert_uint_eq(rig->state.cycles, 132 + 40);
    ck_assert_uint_eq(get(M68K_SR), RESET_SR);
    ck_assert_uint_eq(get(M68K_SP), STACK);
    ck_assert_uint_eq(get(M68K_USP), USER_STACK);
    expect_events(&(struct trace_event)EVENT(TRACE_START, PROGRAM, 0, STACK, 0), 1);
}
END_TEST

START_TEST(an_interrupt_waits_for_the_mask)
{
    rig = rig_new(WORDS(MOVE_TO_SR, 0x2400, MOVE_TO_SR, 0x0300, NOP));
    m68k_set_level(&rig->cpu, 4);
    rig_run(rig, 33);
    ck_assert_uint_eq(rig->state.cycles, 16 + 16 + 44);
    ck_assert_uint_eq(rig->acknowledged, 4);
    expect_frame(AUTOVECTOR + 4, 0x0300, PROGRAM + 8);
    ck_assert_uint_eq(get(M68K_SR), 0x2400);
    ck_assert_uint_eq(get(M68K_SP), STACK - 6);
    ck_assert_uint_eq(rig->trace.events[0].time, 8 * SCLK_PER_M68K);
}
END_TEST

START_TEST(level_7_is_taken_once_an_edge)
{
    rig = rig_new(WORDS(NOP));
    m68k_set_level(&rig->cpu, 7);
    steps(1);
    expect_frame(AUTOVECTOR + 7, RESET_SR, PROGRAM);
    m68k_set_level(&rig->cpu, 7);
    ck_assert_uint_eq(steps(1), 4);
    m68k_set_level(&rig->cpu, 0);
    m68k_set_level(&rig->cpu, 7);
    steps(1);
    expect_frame(AUTOVECTOR + 7, RESET_SR, handler_of(AUTOVECTOR + 7) + 2);
}
END_TEST

START_TEST(stop_waits_for_an_interrupt)
{
    rig = rig_new(WORDS(STOP, 0x2300));
    m68k_set_level(&rig->cpu, 3);
    rig_run(rig, 1001);
    ck_assert_uint_eq(rig->state.cycles, 1001);
    ck_assert_uint_eq(steps(1), 0);
    m68k_set_level(&rig->cpu, 6);
    ck_assert_uint_eq(steps(1), 44);
    expect_frame(AUTOVECTOR + 6, 0x2300, PROGRAM + 4);
}
END_TEST

START_TEST(tracing_begins_after_the_instruction_that_asks)
{
    rig = rig_new(WORDS(MOVE_TO_SR, TRACED | RESET_SR, STOP, RESET_SR));
    rig_run(rig, 16 + 4 + 1);
    ck_assert_uint_eq(rig->state.cycles, 16 + 4 + 34);
    expect_frame(TRACE, RESET_SR, PROGRAM + 8);
}
END_TEST

START_TEST(trap_then_trace_then_interrupt)
{
    rig = rig_new(WORDS(0x4e40)); /* trap #0 */
    set(M68K_SR, TRACED);
    steps(1);
    expect_frame(TRAP_0, TRACED, PROGRAM + 2);
    m68k_set_level(&rig->cpu, 2);
    steps(1);
    expect_frame(TRACE, SUPERVISOR, handler_of(TRAP_0));
    steps(1);
    expect_frame(AUTOVECTOR + 2, SUPERVISOR, handler_of(TRACE));
}
END_TEST

static const struct {
    uint16_t opcode, vector;
} refused[] = {
    {0x4afc, ILLEGAL}, {0x4e7a, ILLEGAL}, /* movec */
    {0x42c0, ILLEGAL},                    /* move ccr,d0 */
    {0x1008, ILLEGAL},                    /* move.b a0,d0 */
    {0x4a48, ILLEGAL},                    /* tst.w a0 */
    {0x0c7a, ILLEGAL},                    /* cmpi.w #,(d16,pc) */
    {RTE, PRIVILEGE},
};

START_TEST(a_refused_opcode_is_not_traced)
{
    rig = rig_new(&refused[_i].opcode, 1);
    set(M68K_SR, TRACED);
    ck_assert_uint_eq(steps(1), 34);
    expect_frame(refused[_i].vector, TRACED, PROGRAM);
    ck_assert_uint_eq(steps(1), 4);
}
END_TEST

START_TEST(division_by_zero_traps)
{
    rig = rig_new(WORDS(_i ? 0x81fc : 0x80fc, 0)); /* divs or divu #0,d0 */
    set(M68K_D0, 0x1234);
    set(M68K_SR, 0x11);
    ck_assert_uint_eq(steps(1), 38 + 4);
    expect_frame(ZERO_DIVIDE, 0x14, PROGRAM + 4);
    ck_assert_uint_eq(get(M68K_D0), 0x1234);
}
END_TEST

/* Random operands hardly ever meet these. */
static const struct {
    uint16_t opcode;
    uint32_t d0, d1, result, ccr;
} edges[] = {
    {0x81c1, 0x80000000, 0xffff, 0x80000000, 0x0a}, /* divs d1,d0 */
    {0x81c1, 0xffff8000, 1, 0x00008000, 0x08},
    {0x81c1, 0x00008000, 1, 0x00008000, 0x0a},
    {0x80c1, 0xfffeffff, 0xffff, 0xfffeffff, 0x08}, /* divu d1,d0 */
    {0xc1c1, 0x8000, 0x8000, 0x40000000, 0x00},     /* muls d1,d0 */
    {0x4480, 0x80000000, 0, 0x80000000, 0x1b},      /* neg.l d0 */
    {0xd081, 0xffffffff, 1, 0, 0x15},               /* add.l d1,d0 */
    {0xe3a0, 0xffffffff, 32, 0, 0x17},              /* asl.l d1,d0 */
};

START_TEST(edges_of_arithmetic)
{
    rig = rig_new(&edges[_i].opcode, 1);
    set(M68K_D0, edges[_i].d0);
    set(M68K_D0 + 1, edges[_i].d1);
    steps(1);
    ck_assert_uint_eq(get(M68K_D0), edges[_i].result);
    ck_assert_uint_eq(get(M68K_SR), RESET_SR | edges[_i].ccr);
}
END_TEST

START_TEST(dbra_falls_through_when_the_count_runs_out)
{
    rig = rig_new(WORDS(0x51c8, 0xfffe, NOP));
    set(M68K_D0, 0x50001);
    ck_assert_uint_eq(steps(2), 10 + 14);
    ck_assert_uint_eq(get(M68K_D0), 0x5ffff);
    ck_assert_uint_eq(get(M68K_PC), PROGRAM + 4);
}
END_TEST

START_TEST(an_address_error_is_traced)
{
    rig = rig_new(WORDS(0x2038, DATA + 1)); /* move.l DATA+1,d0 */
    rig_run(rig, 1);
    const struct trace_event events[] = {
        EVENT(TRACE_BAD_ALIGNMENT, PROGRAM, DATA + 1, 0, 4),
        EVENT(TRACE_EXCEPTION, PROGRAM, handler_of(ADDRESS_ERROR), ADDRESS_ERROR, 0),
    };
    expect_events(events, COUNT_OF(events));
    ck_assert_uint_eq(get(M68K_PC), handler_of(ADDRESS_ERROR));
}
END_TEST

START_TEST(an_odd_handler_is_an_address_error)
{
    rig = rig_new(WORDS(0x4afc));
    store32(&rig->ram[4 * ILLEGAL], 0x501);
    steps(1);
    ck_assert_uint_eq(get(M68K_PC), handler_of(ADDRESS_ERROR));
    ck_assert_uint_eq(get(M68K_SP), STACK - 6 - 14);
    ck_assert_uint_eq(load16(&rig->ram[get(M68K_SP)]) & 0x1f, 0x1e);
    ck_assert_uint_eq(load32(&rig->ram[get(M68K_SP) + 2]), 0x501);
}
END_TEST

START_TEST(a_double_fault_halts_until_reset)
{
    rig = rig_new(WORDS(0x3038, DATA + 1)); /* move.w DATA+1,d0 */
    if (_i == 0) {
        set(M68K_SP, STACK + 1);
    } else if (_i == 1) {
        store32(&rig->ram[4 * ADDRESS_ERROR], 0x501);
    } else {
        store32(&rig->ram[4], PROGRAM + 1);
        m68k_reset(&rig->cpu);
        store32(&rig->ram[4], PROGRAM);
    }
    steps(1);
    m68k_set_level(&rig->cpu, 7);
    rig_run(rig, 999);
    ck_assert_uint_eq(rig->state.activity, M68K_HALTED);
    ck_assert_uint_eq(rig->state.cycles, 999);
    ck_assert_uint_eq(rig->trace.next[-1].kind, TRACE_HALT);
    ck_assert_uint_eq(rig->trace.next[-1].value, 1);
    m68k_reset(&rig->cpu);
    ck_assert_uint_eq(rig->state.activity, M68K_RUNNING);
}
END_TEST

START_TEST(the_queue_hides_a_store_to_the_next_opcode)
{
    rig = rig_new(WORDS(0x3080, 0x7201)); /* move.w d0,(a0); moveq #1,d1 */
    set(M68K_D0, 0x7202);
    set(M68K_A0, PROGRAM + 2);
    steps(2);
    ck_assert_uint_eq(get(M68K_D0 + 1), 1);
    ck_assert_uint_eq(load16(&rig->ram[PROGRAM + 2]), 0x7202);
    journal_undo(&rig->journal, 0);
    ck_assert_uint_eq(load16(&rig->ram[PROGRAM + 2]), 0x7201);
}
END_TEST

START_TEST(a_longword_may_leave_its_page)
{
    rig = rig_new(WORDS(0x2010)); /* move.l (a0),d0 */
    set(M68K_A0, 0xff000000 + DEVICE - 2);
    store16(&rig->ram[DEVICE - 2], 0x1234);
    rig->device.period_cycles = 1;
    ck_assert_uint_eq(steps(1), 12 + 1);
    ck_assert_uint_eq(get(M68K_D0), 0x12340004);
    ck_assert_uint_eq(rig->last_access, M68K_LONG);
}
END_TEST

START_TEST(the_bus_decides_what_tas_writes)
{
    rig = rig_new(WORDS(0x4af8, DATA));
    steps(1);
    ck_assert_uint_eq(rig->last_access, M68K_BYTE | M68K_TAS);
    ck_assert_uint_eq(rig->ram[DATA], 0);
}
END_TEST

START_TEST(calls_and_returns_are_traced)
{
    rig = rig_new(WORDS(0x6104, 0x4e90, NOP, RTS)); /* bsr.s .+6; jsr (a0) */
    set(M68K_A0, PROGRAM + 6);
    steps(3);
    const struct trace_event events[] = {
        EVENT(TRACE_CALL, PROGRAM, PROGRAM + 6, STACK, 0),
        EVENT(TRACE_RETURN, PROGRAM + 6, PROGRAM + 2, STACK, 0),
        EVENT(TRACE_CALL, PROGRAM + 2, PROGRAM + 6, STACK, 0),
    };
    expect_events(events, COUNT_OF(events));
}
END_TEST

/* The handler's own TRAP returns without being taken for the handler's end. */
START_TEST(a_clobbered_register_is_traced)
{
    const uint32_t handler = handler_of(AUTOVECTOR + 6), trap = handler_of(TRAP_0);
    rig = rig_new(WORDS(STOP, SUPERVISOR));
    rig_put(rig, handler, WORDS(0x7605, 0x4e40, RTE)); /* moveq #5,d3; trap #0 */
    rig_put(rig, trap, WORDS(RTE));
    set(M68K_D0 + 3, 9);
    m68k_set_level(&rig->cpu, 6);
    steps(6);
    const struct trace_event events[] = {
        EVENT(TRACE_MASK, PROGRAM, 0, 0, 0),
        EVENT(TRACE_HALT, PROGRAM, 0, 0, 0),
        EVENT(TRACE_INTERRUPT, PROGRAM, handler, AUTOVECTOR + 6, 6),
        EVENT(TRACE_EXCEPTION, handler + 2, trap, TRAP_0, 0),
        EVENT(TRACE_RESUME, trap, handler + 4, STACK - 6, 6),
        EVENT(TRACE_CLOBBER, handler + 4, 9, 5, 3),
        EVENT(TRACE_RESUME, handler + 4, PROGRAM + 4, STACK, 0),
    };
    expect_events(events, COUNT_OF(events));
}
END_TEST

START_TEST(a_task_switch_is_no_clobber)
{
    rig = rig_new(WORDS(NOP));
    /* moveq #5,d3; addq.l #2,2(sp) */
    rig_put(rig, handler_of(AUTOVECTOR + 6), WORDS(0x7605, 0x54af, 2, RTE));
    set(M68K_SR, SUPERVISOR);
    m68k_set_level(&rig->cpu, 6);
    steps(4);
    ck_assert_int_eq(rig->trace.next - rig->trace.events, 2);
    ck_assert_uint_eq(rig->trace.events[1].kind, TRACE_RESUME);
    ck_assert_uint_eq(rig->handlers.count, 0);
}
END_TEST

START_TEST(registers_are_found_by_name)
{
    rig = rig_new(WORDS(NOP));
    ck_assert_int_eq(m68k_find_register("a3"), 11);
    ck_assert_int_eq(m68k_find_register("sr"), 16);
    ck_assert_int_eq(m68k_find_register("d8"), -1);
    ck_assert_uint_eq(get(m68k_find_register("sp")), STACK);
    set(M68K_SR, 0);
    ck_assert_uint_eq(get(m68k_find_register("a7")), USER_STACK);
    ck_assert_uint_eq(get(m68k_find_register("ssp")), STACK);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("core");
    tcase_add_checked_fixture(tests, NULL, free_rig);
    tcase_add_test(tests, reset_loads_the_vectors);
    tcase_add_test(tests, an_interrupt_waits_for_the_mask);
    tcase_add_test(tests, level_7_is_taken_once_an_edge);
    tcase_add_test(tests, stop_waits_for_an_interrupt);
    tcase_add_test(tests, tracing_begins_after_the_instruction_that_asks);
    tcase_add_test(tests, trap_then_trace_then_interrupt);
    tcase_add_loop_test(tests, a_refused_opcode_is_not_traced, 0, COUNT_OF(refused));
    tcase_add_loop_test(tests, division_by_zero_traps, 0, 2);
    tcase_add_loop_test(tests, edges_of_arithmetic, 0, COUNT_OF(edges));
    tcase_add_test(tests, dbra_falls_through_when_the_count_runs_out);
    tcase_add_test(tests, an_address_error_is_traced);
    tcase_add_test(tests, an_odd_handler_is_an_address_error);
    tcase_add_loop_test(tests, a_double_fault_halts_until_reset, 0, 3);
    tcase_add_test(tests, the_queue_hides_a_store_to_the_next_opcode);
    tcase_add_test(tests, a_longword_may_leave_its_page);
    tcase_add_test(tests, the_bus_decides_what_tas_writes);
    tcase_add_test(tests, calls_and_returns_are_traced);
    tcase_add_test(tests, a_clobbered_register_is_traced);
    tcase_add_test(tests, a_task_switch_is_no_clobber);
    tcase_add_test(tests, registers_are_found_by_name);
    Suite *suite = suite_create("m68k");
    suite_add_tcase(suite, tests);
    return suite;
}
