/* What a campaign with default options finds, and what it leaves alone. */
#include "cosim/base/bytes.h"
#include "tests/stress/stress.h"

static const struct {
    const char *faulty, *fixed, *words;
    bool is_race;
} hazards[] = {
    {HAZARD("12-skipped-join"), HAZARD("12-skipped-join-fixed"), "the slave is held", true},
    {HAZARD("13-reused-buffer"), HAZARD("13-reused-buffer-fixed"), "the slave is held", true},
    {HAZARD("25-late-clear"), HAZARD("25-late-clear-fixed"), " cycles at guilty ", false},
    {HAZARD("26-doorbell-pulse"), HAZARD("26-doorbell-pulse-fixed"), "the master is held", true},
};

static bool has_race_error(const cJSON *findings)
{
    for (const cJSON *finding = findings->child; finding; finding = finding->next)
        if (strcmp(cJSON_GetObjectItem(finding, "kind")->valuestring, "race") == 0 &&
            strcmp(cJSON_GetObjectItem(finding, "severity")->valuestring, "error") == 0)
            return true;
    return false;
}

START_TEST(a_hazard_is_found_and_replays)
{
    struct outcome *found = stress(hazards[_i].faulty, "--runs", "64");
    ck_assert_status(found, 1);
    ck_assert_str_eq(outcome_text(found, "verdict"), "fail");
    ck_assert_int_eq(outcome_number(found, "runs"), 64);
    ck_assert_int_eq(outcome_length(found, "failures"), 1);
    ck_assert_int_eq(outcome_length(found, "failures.0.faults"), 1);
    ck_assert_contains(outcome_text(found, "failures.0.message"), hazards[_i].words);
    const cJSON *findings = outcome_at(found, "failures.0.findings");
    ck_assert_int_eq(has_race_error(findings), hazards[_i].is_race);

    struct outcome *again = cosim("replay", outcome_text(found, "failures.0.recording"), "--json");
    ck_assert_status(again, 1);
    ck_assert(cJSON_Compare(findings, outcome_at(again, "findings"), true));
    ck_assert_str_eq(outcome_text(again, "state_hash"),
                     outcome_text(found, "failures.0.state_hash"));
    outcome_free(found);
    outcome_free(again);
}
END_TEST

START_TEST(a_twin_passes_with_its_close_orders_tried)
{
    struct outcome *outcome = stress(hazards[_i].fixed, "--runs", "64");
    ck_assert_status(outcome, 0);
    ck_assert_int_eq(outcome_length(outcome, "warnings"), 0);
    ck_assert_int_gt(outcome_number(outcome, "coverage.close_orders.struck"), 10);
    outcome_free(outcome);
}
END_TEST

static const struct {
    enum stress_case number;
    int faults; /* that it shrinks to, or 0 for any number */
    const char *kinds, *words;
} cases[] = {
    {IN_SLOT, 1, "timing", "the slave is held"},
    {BEFORE_INTERRUPT, 1, "timing", " cycles at late "},
    {AFTER_INTERRUPT, 0, "timing", "the master's CMD interrupt comes"},
    {TWO_HOLDS, 2, "timing", ", and the slave is held"},
    {FILL, 1, "timing", "the master's fill takes"},
    {BEFORE_SLEEP, 1, "timing", " cycles at nap "},
    {TORN_LONG, 1, "timing", "the 68000 is held"},
    {ROOMY, 1, "comm-drop", "write to COMM"},
};

START_TEST(each_sort_of_fault_finds_its_case)
{
    struct outcome *outcome = stress(write_case(cases[_i].number), "--faults", cases[_i].kinds);
    ck_assert_status(outcome, 1);
    ck_assert_int_gt(outcome_number(outcome, "failures.0.run"), 0);
    ck_assert_contains(outcome_text(outcome, "failures.0.message"), cases[_i].words);
    if (cases[_i].faults)
        ck_assert_int_eq(outcome_length(outcome, "failures.0.faults"), cases[_i].faults);
    outcome_free(outcome);
}
END_TEST

START_TEST(faults_keep_within_their_limits)
{
    struct outcome *roomy = stress(write_case(ROOMY));
    ck_assert_status(roomy, 0);
    struct outcome *longer =
        stress("case.json", "--max-delay", "30000", "--max-load", "10", "--runs", "40");
    ck_assert_status(longer, 1);
    struct outcome *lighter = stress(write_case(TWO_HOLDS), "--max-load", "1");
    ck_assert_status(lighter, 0);
    outcome_free(roomy);
    outcome_free(longer);
    outcome_free(lighter);
}
END_TEST

START_TEST(a_missed_raster_deadline_is_a_warning)
{
    struct outcome *outcome = stress(write_case(BEAM), "--runs", "40", "--fail-on", "note");
    ck_assert_int_gt(outcome_length(outcome, "warnings"), 0);
    ck_assert_contains(outcome_text(outcome, "warnings.0.message"),
                       "misses a deadline if the master");
    const cJSON *failure;
    cJSON_ArrayForEach(failure, outcome_at(outcome, "failures"))
        ck_assert_int_eq(cJSON_GetArraySize(cJSON_GetObjectItem(failure, "faults")), 0);
    outcome_free(outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("aim");
    TCase *tests = scratch_case(suite, "aim");
    tcase_add_loop_test(tests, a_hazard_is_found_and_replays, 0, COUNT_OF(hazards));
    tcase_add_loop_test(tests, a_twin_passes_with_its_close_orders_tried, 0, COUNT_OF(hazards));
    tcase_add_loop_test(tests, each_sort_of_fault_finds_its_case, 0, COUNT_OF(cases));
    tcase_add_test(tests, faults_keep_within_their_limits);
    tcase_add_test(tests, a_missed_raster_deadline_is_a_warning);
    return suite;
}
