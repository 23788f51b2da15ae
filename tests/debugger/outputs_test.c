/* What a run under a debugger measures, records and reports. */
#include "cosim/base/bytes.h"
#include "tests/debugger/rig.h"

#include <unistd.h>

#define FAILING_MEASURE "{'measure': 'load', 'cpu': 'm68k', 'at_most': 1}"
#define MEASURED \
    "'values': {'busy': {'measure': 'load', 'cpu': 'msh2'}}, 'expect': [" FAILING_MEASURE "],"

START_TEST(a_failed_measure_replays_the_same)
{
    patient_write(PATIENT_FRAMES, MEASURED);
    struct outcome *plain = cosim(RUN_PATIENT, "--record=a.rec", "--json");
    ck_assert_status(plain, 1);
    struct target target = target("replay", "a.rec", "--report=a.html");
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    run_to(gdb, "middle", 4);
    gdb_do(gdb, "awatch *(int *)&%s", patient_count(_i));
    gdb_do(gdb, "continue");
    gdb_do(gdb, "reverse-stepi 3");
    gdb_do(gdb, "delete");
    ck_assert_says(gdb, "expected at most 1", "continue");
    gdb_quit(gdb);
    ck_assert_str_eq(outcome_text(outcome_wait(target.outcome), "replay.outcome"), "same");
    ck_assert(cJSON_Compare(outcome_at(target.outcome, "values"), outcome_at(plain, "values"), 1));
    ck_assert_int_eq(access("a.html", F_OK), 0);
    outcome_free(target.outcome);
    outcome_free(plain);
}
END_TEST

/* Stress takes no profile, so neither may the replay that is compared with it. */
START_TEST(a_stress_failure_replays_unmeasured)
{
    patient_write(PATIENT_FRAMES, "'expect': [" FAILING_MEASURE ", "
                                  "{'cpu': 'm68k', 'read32': 'count', 'equals': 0}],");
    struct outcome *stress = cosim("stress", "patient.json", "--runs=1", "--json");
    struct target target = target("replay", outcome_text(stress, "failures.0.recording"));
    gdb_quit(gdb_attach(&target, CPU_M68K, NULL));
    ck_assert_str_eq(outcome_text(outcome_wait(target.outcome), "replay.outcome"), "same");
    ck_assert_int_eq(outcome_number(target.outcome, "expectations.not_judged"), 1);
    outcome_free(target.outcome);
    outcome_free(stress);
}
END_TEST

START_TEST(a_change_to_the_past_is_measured)
{
    patient_write(PATIENT_FRAMES, MEASURED);
    struct outcome *plain = cosim(RUN_PATIENT, "--json");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, CPU_SSH2, PATIENT);
    run_to(gdb, "middle", 9);
    gdb_do(gdb, "reverse-stepi");
    gdb_do(gdb, "set *(int *)&slave_count = 100");
    gdb_quit(gdb);
    ck_assert_status(outcome_wait(target.outcome), 1);
    ck_assert(cJSON_Compare(outcome_at(target.outcome, "values"), outcome_at(plain, "values"), 1));
    outcome_free(target.outcome);
    outcome_free(plain);
}
END_TEST

static const struct {
    const char *schedule, *command;
} repeatable[] = {
    {"--schedule=exact", "reverse-stepi"},
    {"--schedule=free", "reverse-stepi"},
    {"--schedule=exact", "monitor inject stall cycles=5000"},
    {"--schedule=exact", "kill"},
};

START_TEST(a_debugged_run_is_recorded_and_reported)
{
    patient_write(8 * PATIENT_FRAMES, "");
    struct target target =
        target(RUN_PATIENT, repeatable[_i].schedule, "--record=a.rec", "--report=a.html");
    struct gdb *gdb = gdb_attach(&target, CPU_MSH2, PATIENT);
    run_to(gdb, "middle", 30);
    gdb_do(gdb, "%s", repeatable[_i].command);
    gdb_quit(gdb);
    ck_assert_status(outcome_wait(target.outcome), 0);
    ck_assert_int_eq(access("a.html", F_OK), 0);
    struct outcome *again = cosim("replay", "a.rec", "--json");
    ck_assert_str_eq(outcome_text(again, "replay.outcome"), "same");
    assert_same_run(again, target.outcome);
    outcome_free(again);
    outcome_free(target.outcome);
}
END_TEST

START_TEST(an_edited_run_says_what_it_has_not_written)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT, "--record=a.rec", "--report=a.html");
    struct gdb *gdb = gdb_attach(&target, CPU_M68K, PATIENT);
    run_to(gdb, "middle", 2);
    gdb_do(gdb, "set *(int *)&count = 100");
    gdb_quit(gdb);
    ck_assert_status(outcome_wait(target.outcome), 0);
    ck_assert_contains(outcome_text(target.outcome, "remarks.1"), "a.rec was not written");
    ck_assert_contains(outcome_text(target.outcome, "remarks.2"), "a.html was not written");
    ck_assert(access("a.rec", F_OK) != 0 && access("a.html", F_OK) != 0);
    outcome_free(target.outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("outputs under a debugger");
    TCase *tcase = scratch_case(suite, "outputs");
    tcase_add_loop_test(tcase, a_failed_measure_replays_the_same, 0, CPU_COUNT);
    tcase_add_test(tcase, a_stress_failure_replays_unmeasured);
    tcase_add_test(tcase, a_change_to_the_past_is_measured);
    tcase_add_loop_test(tcase, a_debugged_run_is_recorded_and_reported, 0, COUNT_OF(repeatable));
    tcase_add_test(tcase, an_edited_run_says_what_it_has_not_written);
    return suite;
}
