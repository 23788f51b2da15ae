/* Call stacks, from synthetic events. */
#include "cosim/check/calls.h"
#include "tests/support/suite.h"

#include <string.h>

enum { TOP = 0x06040000, LEVEL = 12 };

static struct call_stack stack;
static struct call_tree tree;

static void reset(void)
{
    memset(&stack, 0, sizeof stack);
    memset(&tree, 0, sizeof tree);
}

static void call(uint32_t pc, uint32_t sp)
{
    struct trace_event event = {.kind = TRACE_CALL, .pc = pc, .value = sp};
    if (!calls_call_again(&stack, &tree, &event))
        calls_follow(&stack, &tree, &event);
}

static void return_to(uint32_t address, uint32_t sp)
{
    struct trace_event event = {.kind = TRACE_RETURN, .address = address, .value = sp};
    if (!calls_return_plainly(&stack, &event))
        calls_follow(&stack, &tree, &event);
}

static void follow(enum trace_kind kind, uint32_t place, unsigned level)
{
    calls_follow(&stack, &tree,
                 &(struct trace_event){.kind = kind, .pc = place, .address = place, .size = level});
}

/* Innermost first, ending in 0. */
static void expect(const uint32_t callers[FINDING_MAX_CALLERS + 1])
{
    struct finding_site site = {0};
    calls_list(&tree, stack.node, &site);
    uint32_t found[FINDING_MAX_CALLERS + 1] = {0};
    memcpy(found, site.callers, site.caller_count * sizeof *found);
    ck_assert_mem_eq(found, callers, sizeof found);
}
#define EXPECT(...) expect((const uint32_t[FINDING_MAX_CALLERS + 1]){__VA_ARGS__})

START_TEST(a_tail_call_returns_to_the_first_caller)
{
    call(0x100, TOP);
    call(0x200, TOP - 8);
    EXPECT(0x200, 0x100, 0);
    return_to(0x204, TOP - 8);
    EXPECT(0x100, 0);
    return_to(0x104, TOP);
    EXPECT(0);
}
END_TEST

START_TEST(longjmp_unwinds_by_the_stack_pointer)
{
    call(0x100, TOP);
    call(0x200, TOP - 16);
    call(0x300, TOP - 32);
    return_to(0x180, TOP - 16);
    EXPECT(0x100, 0);
}
END_TEST

START_TEST(a_handler_may_use_a_stack_of_its_own)
{
    call(0x100, TOP - 0x1000);
    follow(TRACE_INTERRUPT, 0x250, LEVEL);
    call(0x900, TOP);
    EXPECT(0x900, 0x250, 0x100, 0);
    follow(TRACE_RESUME, 0x250, 2);
    EXPECT(0x100, 0);
    ck_assert(!stack.in_handler);
}
END_TEST

START_TEST(a_handler_that_restarts_the_program_is_left)
{
    call(0x100, TOP - 64);
    follow(TRACE_INTERRUPT, 0x250, LEVEL);
    follow(TRACE_MASK, 0, 2);
    call(0x400, TOP);
    EXPECT(0x400, 0);
    ck_assert_ptr_null(calls_handler(&stack));
}
END_TEST

START_TEST(a_task_switch_forgets_the_callers)
{
    call(0x100, TOP);
    follow(TRACE_INTERRUPT, 0x250, LEVEL);
    follow(TRACE_RESUME, 0x700, 2);
    EXPECT(0);
}
END_TEST

START_TEST(endless_recursion_stays_small)
{
    call(0x100, TOP);
    for (uint32_t i = 1; i < 100000; i++)
        call(i % 3 ? 0x200 : 0x300, TOP - 8 * i);
    ck_assert_uint_lt(tree.count, 10);
    ck_assert_uint_lt(stack.depth, CALL_MAX_DEPTH);
}
END_TEST

START_TEST(a_skipped_pass_may_lack_its_call)
{
    call(0x100, TOP);
    call(0x200, TOP);
    return_to(0x204, TOP);
    return_to(0x204, TOP);
    EXPECT(0x100, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("call stacks");
    TCase *cases = tcase_create("calls");
    tcase_add_checked_fixture(cases, reset, NULL);
    tcase_add_test(cases, a_tail_call_returns_to_the_first_caller);
    tcase_add_test(cases, longjmp_unwinds_by_the_stack_pointer);
    tcase_add_test(cases, a_handler_may_use_a_stack_of_its_own);
    tcase_add_test(cases, a_handler_that_restarts_the_program_is_left);
    tcase_add_test(cases, a_task_switch_forgets_the_callers);
    tcase_add_test(cases, endless_recursion_stays_small);
    tcase_add_test(cases, a_skipped_pass_may_lack_its_call);
    suite_add_tcase(suite, cases);
    return suite;
}
