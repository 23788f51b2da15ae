/* A campaign as a whole: its repeatability, its ends, and its options. */
#include "cosim/base/bytes.h"
#include "tests/stress/stress.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PULSE HAZARD("26-doorbell-pulse")

/* Frees both. */
static bool are_alike(struct outcome *a, struct outcome *b)
{
    ck_assert_status(a, 1);
    ck_assert_status(b, 1);
    cJSON_DeleteItemFromObject(a->json, "stats");
    cJSON_DeleteItemFromObject(b->json, "stats");
    bool alike = cJSON_Compare(a->json, b->json, true);
    outcome_free(a);
    outcome_free(b);
    return alike;
}

START_TEST(jobs_and_tuning_change_no_result)
{
    ck_assert(
        are_alike(stress(PULSE, "--runs", "70"),
                  cosim("stress", PULSE, "--runs", "70", "--json", "--jobs", "3", "--interpret")));
}
END_TEST

START_TEST(the_seed_changes_the_faults)
{
    struct outcome *one = stress(PULSE, "--runs", "40", "--uniform");
    struct outcome *other =
        stress(PULSE, "--runs", "40", "--uniform", "--seed", "18446744073709551615");
    ck_assert_str_eq(outcome_text(other, "seed"), "18446744073709551615");
    ck_assert(!cJSON_Compare(outcome_at(one, "coverage.strikes"),
                             outcome_at(other, "coverage.strikes"), true));
    outcome_free(one);
    outcome_free(other);
}
END_TEST

START_TEST(a_failure_with_no_fault_is_told_as_such)
{
    struct outcome *outcome = stress(HAZARD("06-overwritten-data"), "--runs", "1");
    ck_assert_status(outcome, 1);
    ck_assert_str_eq(outcome_text(outcome, "failures.0.message"), "fails with no injected fault");
    ck_assert_contains(outcome->out, "stale-cache");
    outcome_free(outcome);
}
END_TEST

START_TEST(a_later_snapshot_leaves_earlier_frames_alone)
{
    struct outcome *outcome = stress(PULSE, "--runs", "20", "--from", "5");
    ck_assert_status(outcome, 0);
    ck_assert_int_eq(outcome_number(outcome, "coverage.from_frame"), 5);
    outcome_free(outcome);
}
END_TEST

START_TEST(a_free_failure_is_recorded_with_its_own_order)
{
    struct outcome *found = stress(HAZARD("26-doorbell-pulse-fixed"), "--runs", "16", "--schedule",
                                   "free", "--faults", "freeze");
    ck_assert_status(found, 1);
    struct outcome *again = cosim("replay", outcome_text(found, "failures.0.recording"), "--json");
    ck_assert_status(again, 1);
    ck_assert_str_eq(outcome_text(again, "schedule"), "free");
    ck_assert_str_eq(outcome_text(again, "state_hash"),
                     outcome_text(found, "failures.0.state_hash"));
    ck_assert_int_eq(glob("cosim-out/*.turns", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
    outcome_free(found);
    outcome_free(again);
}
END_TEST

/* An empty string if there is none. */
static char *saved_campaign(void)
{
    glob_t found = {0};
    char *path = strdup(glob("cosim-out/*.campaign", 0, NULL, &found) == 0 ? *found.gl_pathv : "");
    globfree(&found);
    return path;
}

static bool is_saved(void)
{
    char *path = saved_campaign();
    bool saved = *path;
    free(path);
    return saved;
}

START_TEST(an_interrupted_campaign_keeps_its_failures_and_resumes)
{
    enum { MORE_RUNS = 40 };
    struct outcome *cut = outcome_start(COSIM_ARGUMENTS(
        "stress", PULSE, "--json", "--jobs", "1", "--runs", "1000000", "--max-delay", "2000"));
    while (!is_saved())
        ck_assert_msg(outcome_lasts_a_moment(cut), "it ended: %s", outcome_wait(cut)->err);
    kill(cut->pid, SIGINT);
    outcome_wait(cut);
    ck_assert_status(cut, 1);
    ck_assert(cJSON_IsFalse(outcome_at(cut, "finished")));
    ck_assert_int_eq(access(outcome_text(cut, "failures.0.recording"), R_OK), 0);

    char runs[sizeof "1000000"];
    snprintf(runs, sizeof runs, "%d", (int)(outcome_number(cut, "runs") + MORE_RUNS) % 1000000);
    struct outcome *resumed = stress(PULSE, "--runs", runs, "--max-delay", "2000");
    ck_assert_int_eq(outcome_number(resumed, "stats.resumed_at"), outcome_number(cut, "runs"));
    ck_assert(!is_saved());
    ck_assert(are_alike(resumed, stress(PULSE, "--runs", runs, "--max-delay", "2000")));
    outcome_free(cut);
}
END_TEST

START_TEST(a_damaged_campaign_is_refused)
{
    struct outcome *timed = stress(HAZARD("26-doorbell-pulse-fixed"), "--seconds", "1");
    ck_assert_status(timed, 0);
    char *path = saved_campaign();
    struct blob saved = scratch_read(path);
    saved.data[saved.bytes / 2] ^= 1;
    scratch_write(path, saved.data, saved.bytes);

    struct outcome *refused = stress(HAZARD("26-doorbell-pulse-fixed"));
    ck_assert_status(refused, 2);
    ck_assert_contains(refused->err, path);
    free(path);
    free(saved.data);
    outcome_free(timed);
    outcome_free(refused);
}
END_TEST

static const char *const bad_options[][3] = {
    {"--runs", "0", "--runs"},
    {"--seed", "-1", "not a whole number"},
    {"--seed", "18446744073709551616", "not a whole number"},
    {"--faults", "stall,stal", "stall"},
    {"--from", "10", "not before the end"},
    {"--jobs", "257", "--jobs"},
    {"--out", "/dev/null/x", "/dev/null"},
    {"--uniform", "other.json", "one ROM or scenario"},
};

START_TEST(a_bad_option_is_named)
{
    struct outcome *outcome = stress(PULSE, bad_options[_i][0], bad_options[_i][1]);
    ck_assert_status(outcome, 2);
    ck_assert_contains(outcome_text(outcome, "error"), bad_options[_i][2]);
    outcome_free(outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("campaign");
    TCase *tests = scratch_case(suite, "campaign");
    tcase_add_test(tests, jobs_and_tuning_change_no_result);
    tcase_add_test(tests, the_seed_changes_the_faults);
    tcase_add_test(tests, a_failure_with_no_fault_is_told_as_such);
    tcase_add_test(tests, a_later_snapshot_leaves_earlier_frames_alone);
    tcase_add_test(tests, a_free_failure_is_recorded_with_its_own_order);
    tcase_add_test(tests, an_interrupted_campaign_keeps_its_failures_and_resumes);
    tcase_add_test(tests, a_damaged_campaign_is_refused);
    tcase_add_loop_test(tests, a_bad_option_is_named, 0, COUNT_OF(bad_options));
    return suite;
}
