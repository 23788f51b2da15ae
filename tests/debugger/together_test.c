/* Several real GDBs on one machine. */
#include "cosim/base/text.h"
#include "tests/debugger/rig.h"

#include <stdlib.h>

static void refresh(struct gdb *gdb)
{
    gdb_do(gdb, "maintenance flush register-cache");
}

/* What `monitor time` says of each CPU is what that CPU's debugger sees. */
static void assert_one_moment(struct gdb *gdbs[CPU_COUNT])
{
    char *time = text_format("%s", gdb_do(gdbs[0], "monitor time"));
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        ck_assert_str_eq(gdb_do(gdbs[cpu], "monitor time"), time);
        char *place = text_format("%s: 0x%0*X", cpu_name(cpu), cpu == CPU_M68K ? 6 : 8,
                                  gdb_value(gdbs[cpu], "$pc"));
        ck_assert_contains(time, place);
        free(place);
    }
    free(time);
}

START_TEST(one_stop_halts_all_three)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdbs[CPU_COUNT], *first = gdbs[_i] = gdb_attach(&target, _i, PATIENT);
    enum cpu second = (_i + 1) % CPU_COUNT, third = (_i + 2) % CPU_COUNT;
    run_to(first, "middle", 3);
    gdbs[second] = gdb_attach(&target, second, PATIENT);
    gdbs[third] = gdb_attach(&target, third, PATIENT);
    assert_one_moment(gdbs);

    /* The other two wait for the one whose stop it is. */
    unsigned frame = frame_of(first);
    gdb_do(gdbs[second], "break *writes");
    gdb_continue(gdbs[second]);
    gdb_continue(gdbs[third]);
    ck_assert_uint_eq(frame_of(first), frame);
    ck_assert_says(first, "has stopped the machine", "continue");
    ck_assert_contains(gdb_await(gdbs[second]), "Breakpoint 1,");
    ck_assert_contains(gdbs[second]->text, "Waiting for the debugger of");
    ck_assert_contains(gdb_await(gdbs[third]), "has stopped the machine");
    ck_assert_at(gdbs[second], "writes");
    assert_one_moment(gdbs);

    /* Going back takes all three back. */
    gdb_do(first, "watch *(short *)%#x", patient_word(_i, third));
    gdb_do(first, "reverse-continue");
    refresh(gdbs[second]);
    refresh(gdbs[third]);
    ck_assert_at(gdbs[third], "tells");
    assert_one_moment(gdbs);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        gdb_quit(gdbs[cpu]);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_held_cpu_lets_the_others_pass)
{
    patient_write(2 * PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    enum cpu other = (_i + 1) % CPU_COUNT;
    run_to(gdb, "tells", 3);
    gdb_do(gdb, "stepi");
    uint32_t others_count = word_of(gdb, _i, other);
    ck_assert_says(gdb, "is held until", "monitor hold");
    gdb_do(gdb, "monitor stop-at 8");
    gdb_do(gdb, "continue");
    ck_assert_at(gdb, "told");
    ck_assert_says(gdb, ", held", "monitor time");
    ck_assert_uint_eq(word_of(gdb, _i, _i), 3);
    ck_assert_uint_gt(word_of(gdb, _i, other), others_count + 20);

    gdb_do(gdb, "monitor release");
    run_to(gdb, "tells", 1);
    gdb_do(gdb, "stepi");
    ck_assert_uint_eq(word_of(gdb, _i, _i), 4);

    /* A hold with a length ends by itself, and the instruction that it delayed runs once. */
    gdb_do(gdb, "break *told");
    gdb_do(gdb, "monitor hold 100000");
    gdb_do(gdb, "continue");
    ck_assert_uint_eq(word_of(gdb, _i, _i), 5);
    ck_assert_says(gdb, "frame 8, cycle 2", "monitor time");
    gdb_quit(gdb);
    outcome_free(outcome_wait(target.outcome));
}
END_TEST

/* The program passes only because the slave is quick. */
START_TEST(a_hold_forces_a_race)
{
    struct target target = target("run", (SOURCE_DIR "/scenarios/hazards/12-skipped-join.json"));
    struct gdb *gdb = gdb_attach(&target, CPU_MSH2, BUILD_DIR "/scenarios/hazards/12-skipped-join");
    run_to(gdb, "collect", 2);
    gdb_do(gdb, "monitor hold ssh2");
    run_to(gdb, "guilty", 1);
    gdb_do(gdb, "stepi");
    ck_assert_uint_eq(gdb_value(gdb, "$r2"), 10);
    gdb_quit(gdb);
    ck_assert_status(outcome_wait(target.outcome), 1);
    ck_assert_contains(target.outcome->out, "(20); expected");
    outcome_free(target.outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("several debuggers");
    TCase *tcase = scratch_case(suite, "each CPU");
    tcase_add_loop_test(tcase, one_stop_halts_all_three, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, a_held_cpu_lets_the_others_pass, 0, CPU_COUNT);
    tcase_add_test(tcase, a_hold_forces_a_race);
    return suite;
}
