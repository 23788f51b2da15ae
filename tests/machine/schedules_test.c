/* However it is reached, the result is that of lockstep on the interpreter. */
#include "cosim/base/bytes.h"
#include "tests/machine/chatter.h"
#include "tests/machine/same.h"
#include "tests/support/seeds.h"

#include <glob.h>
#include <stdlib.h>

/* With FM_POLL_SEED, FM changes during a skipped poll of the VDP. With FED_SEED, a DMA channel
 * turns to the FIFO during a skipped poll of what it wrote before. */
enum { SEEDS = 12, FM_POLL_SEED = 44, FED_SEED = 112, REPEATS = 20 };

#define CHATTER "run", "chatter.32x", "--frames", "8", "--json"
#define FAULTY "run", "chatter.json", "--json"
#define QUEUE "run", (BUILD_DIR "/scenarios/queue/corrected.32x"), "--frames", "12", "--json"

START_TEST(random_programs_give_one_result)
{
    static const char *const windows[] = {"700", "9000", "320000"};
    chatter_build((unsigned)_i);
    struct outcome *reference = cosim(CHATTER, REFERENCE);
    ck_assert_int_gt(outcome_number(reference, "stats.history_events"), 100);
    for (size_t i = 0; i < COUNT_OF(windows); i++)
        assert_same_result(reference, cosim(CHATTER, "--window", windows[i]), windows[i]);
    assert_same_result(reference, cosim(CHATTER, "--log-bytes", "128"), "tiny logs");
    assert_same_result(reference, cosim(CHATTER, "--run-loops"), "no skipping");
    assert_same_state(reference, cosim(CHATTER, "--checks", "off"), "no checks");
    assert_same_state(reference, cosim(CHATTER, "--screenshot", "last.png"), "drawn");
    outcome_free(reference);
}
END_TEST

START_TEST(random_faults_give_one_result)
{
    chatter_build((unsigned)_i);
    chatter_write_faults((unsigned)_i);
    struct outcome *reference = cosim(FAULTY, REFERENCE);
    ck_assert_int_gt(outcome_length(reference, "faults"), 40);
    assert_same_result(reference, cosim(FAULTY), "exact");
    assert_same_result(reference, cosim(FAULTY, "--window", "700", "--run-loops"), "no skipping");
    assert_same_state(reference, cosim(FAULTY, "--checks", "off"), "no checks");
    outcome_free(reference);
}
END_TEST

START_TEST(running_ahead_is_put_to_the_test)
{
    chatter_build(1);
    struct outcome *outcome = cosim(CHATTER);
    ck_assert_int_gt(outcome_number(outcome, "stats.reruns.msh2") +
                         outcome_number(outcome, "stats.reruns.ssh2"),
                     0);
    outcome_free(outcome);
}
END_TEST

START_TEST(tiny_logs_do_not_block_lockstep_on_one_core)
{
    chatter_build(2);
    struct outcome *reference = cosim(CHATTER);
    confine_to_one_core();
    assert_same_result(reference, cosim(CHATTER, REFERENCE, "--log-bytes", "128"), "lockstep");
    assert_same_result(reference, cosim(CHATTER, "--log-bytes", "128"), "exact");
    outcome_free(reference);
}
END_TEST

/* All at once, so that each is load for the others; with small logs, to fit a small /dev/shm. */
START_TEST(the_hash_repeats_on_any_cores_under_load)
{
    struct outcome *reference = cosim(QUEUE);
    if (_i)
        confine_to_one_core();
    struct outcome *runs[REPEATS];
    for (size_t i = 0; i < REPEATS; i++)
        runs[i] = outcome_start(COSIM_ARGUMENTS(QUEUE, "--log-bytes", "16384"));
    for (size_t i = 0; i < REPEATS; i++)
        assert_same_result(reference, outcome_wait(runs[i]), "a repeat");
    outcome_free(reference);
}
END_TEST

START_TEST(every_example_gives_one_result)
{
    glob_t found;
    ck_assert_int_eq(glob(BUILD_DIR "/scenarios/*/*.32x", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *rom = found.gl_pathv[i];
        struct outcome *reference = cosim("run", rom, "--frames", "8", "--json", REFERENCE);
        assert_same_result(reference, cosim("run", rom, "--frames", "8", "--json"), rom);
        outcome_free(reference);
    }
    globfree(&found);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("schedules");
    int count = seeds_wanted(SEEDS);
    tcase_add_loop_test(scratch_case(suite, "random"), random_programs_give_one_result, 0, count);
    tcase_add_loop_test(scratch_case(suite, "polls"), random_programs_give_one_result,
                        CHATTER_POLLING_SEEDS, CHATTER_POLLING_SEEDS + count / 2);
    tcase_add_loop_test(scratch_case(suite, "faults"), random_faults_give_one_result, 0, count);
    tcase_add_loop_test(scratch_case(suite, "fm"), random_programs_give_one_result, FM_POLL_SEED,
                        FM_POLL_SEED + 1);
    tcase_add_loop_test(scratch_case(suite, "fed"), random_programs_give_one_result, FED_SEED,
                        FED_SEED + 1);
    TCase *hosts = scratch_case(suite, "hosts");
    tcase_add_test(hosts, running_ahead_is_put_to_the_test);
    tcase_add_test(hosts, tiny_logs_do_not_block_lockstep_on_one_core);
    tcase_add_loop_test(hosts, the_hash_repeats_on_any_cores_under_load, 0, 2);
    tcase_add_test(scratch_case(suite, "examples"), every_example_gives_one_result);
    return suite;
}
