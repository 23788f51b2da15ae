/* The monitor commands, through a real GDB. */
#include "cosim/base/text.h"
#include "tests/debugger/rig.h"

#include <stdlib.h>

#define QUEUE BUILD_DIR "/scenarios/queue/corrected"

START_TEST(looking_has_no_side_effects)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    ck_assert_says(gdb, "msh2: 0x00000000, in reset", "monitor time");
    ck_assert_says(gdb, "no frame is whole", "monitor screenshot a.png");
    run_to(gdb, "told", 9);
    ck_assert_says(gdb, "beam: line ", "monitor time");
    char *last = text_format("%s wrote 0x0009 to 0x%X", cpu_name(_i), patient_word(_i, _i));
    ck_assert_says(gdb, last, "monitor comm");
    ck_assert_contains(gdb->text, "0x0009\nCOMM");
    free(last);
    ck_assert_says(gdb, "msh2: mask 2, request level 0; enabled: V;", "monitor interrupts");
    ck_assert_says(gdb, "same as memory\nssh2    not cached", "monitor cache master_count");

    /* A read by a program would pop the FIFO, step the VDP's address or arm a flag's clearing. */
    gdb_do(gdb, "x/64xh %#x", _i == CPU_M68K ? 0xa15100 : 0x20004000);
    gdb_do(gdb, "x/1xh %#x", _i == CPU_M68K ? 0xa15112 : 0x20004012);
    gdb_do(gdb, "x/8xb %#x", _i == CPU_M68K ? 0xc00004 : 0xfffffe10);
    gdb_do(gdb, "x/64xw &spare");

    ck_assert_says(gdb, "inject KIND", "monitor help");
    ck_assert_says(gdb, "did you mean \"comm\"", "monitor com");
    ck_assert_says(gdb, "usage: monitor cache ADDRESS", "monitor cache");
    ck_assert_says(gdb, "no memory to cache", "monitor cache 0xFFFFFE92");
    ck_assert_says(gdb, "must end in .png", "monitor screenshot " PATIENT ".32x");
    ck_assert_says(gdb, "unknown CPU", "monitor hold z80");
    ck_assert_says(gdb, "has no \"bits\"", "monitor inject stall bits=1");
    ck_assert_says(gdb, "expected KEY=VALUE", "monitor inject stall rate=2");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(shows_a_pending_interrupt_and_a_stale_line)
{
    patient_write(PATIENT_FRAMES, "'checks': false,");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, CPU_MSH2, PATIENT);
    run_to(gdb, "master_v", 2);
    ck_assert_says(gdb, "msh2: mask 15, request level 12; enabled: V; pending: V",
                   "monitor interrupts");
    ck_assert_says(gdb, "V blank", "monitor time");
    gdb_do(gdb, "set *(int *)((char *)&master_count + 0x20000000) = 0xCAFE");
    ck_assert_says(gdb, "memory  0000CAFE", "monitor cache master_count");
    ck_assert_contains(gdb->text, ", stale");
    ck_assert_uint_ne(gdb_value(gdb, "*(int *)&master_count"), 0xcafe);
    gdb_quit(gdb);
    outcome_free(outcome_wait(target.outcome));
}
END_TEST

START_TEST(injects_a_fault)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    run_to(gdb, "middle", 4);
    ck_assert_says(gdb, "From frame ", "monitor inject comm-drop");
    run_to(gdb, "told", 1);
    ck_assert_uint_eq(word_of(gdb, _i, _i), 3);
    run_to(gdb, "told", 1);
    ck_assert_uint_eq(word_of(gdb, _i, _i), 5);
    gdb_do(gdb, "monitor inject bit-flip address=%#x bits=0x80", patient_word(_i, _i));
    ck_assert_uint_eq(word_of(gdb, _i, _i) & UINT16_MAX, 0x8005);
    gdb_quit(gdb);
    ck_assert_contains(outcome_wait(target.outcome)->out, "comm-drop");
    outcome_free(target.outcome);
}
END_TEST

START_TEST(takes_a_screenshot_of_the_past)
{
    struct target target = target("run", (QUEUE ".32x"), "--frames=40", "--checks=off");
    struct gdb *gdb = gdb_attach(&target, CPU_SSH2, QUEUE);
    gdb_do(gdb, "monitor stop-at 38");
    gdb_do(gdb, "continue");
    gdb_do(gdb, "monitor stop-at 30");
    gdb_do(gdb, "reverse-continue");
    gdb_do(gdb, "stepi");
    ck_assert_says(gdb, "Wrote", "monitor screenshot in gdb.png");
    gdb_quit(gdb);
    target_assert_unharmed(&target);

    outcome_free(
        cosim("run", (QUEUE ".32x"), "--frames=30", "--checks=off", "--screenshot=plain.png"));
    struct blob taken = scratch_read("in gdb.png"), plain = scratch_read("plain.png");
    ck_assert(taken.bytes == plain.bytes && memcmp(taken.data, plain.data, plain.bytes) == 0);
    free(taken.data);
    free(plain.data);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("monitor commands");
    TCase *tcase = scratch_case(suite, "commands");
    tcase_add_loop_test(tcase, looking_has_no_side_effects, 0, CPU_COUNT);
    tcase_add_test(tcase, shows_a_pending_interrupt_and_a_stale_line);
    tcase_add_loop_test(tcase, injects_a_fault, 0, CPU_COUNT);
    tcase_add_test(tcase, takes_a_screenshot_of_the_past);
    return suite;
}
