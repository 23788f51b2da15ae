/* What the models share with the 32X: processes, schedules, recordings and bad input. */
#include "cosim/base/bytes.h"
#include "cosim/model/model.h"
#include "cosim/output/picture.h"
#include "tests/machine/same.h"
#include "tests/support/cosim.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCENARIOS SOURCE_DIR "/scenarios/"

static const struct {
    const char *scenario, *frames;
    int processes;
} systems[] = {
    {SCENARIOS "raybox/short.json", "2", 3},
    {SCENARIOS "nnsched/guarded.json", "4", 5},
    {SCENARIOS "xband/code.json", "150", 4},
};

#define run_system(index, ...) \
    cosim("run", systems[index].scenario, "--frames", systems[index].frames, "--json", __VA_ARGS__)

static void assert_passes_alike(const struct outcome *reference, struct outcome *other)
{
    ck_assert_status(other, 0);
    assert_same_state(reference, other, "a model");
}

START_TEST(each_actor_is_a_process_and_tuning_changes_nothing)
{
    struct outcome *reference = run_system(_i, "--schedule", "lockstep");
    ck_assert_status(reference, 0);
    ck_assert_int_eq(cJSON_GetArraySize(outcome_at(reference, "processes")), systems[_i].processes);
    const cJSON *first = outcome_at(reference, "processes")->child;
    for (const cJSON *process = first; process; process = process->next)
        for (const cJSON *other = first; other != process; other = other->next)
            ck_assert_int_ne(other->valueint, process->valueint);

    assert_passes_alike(reference, run_system(_i, "--window", "300000"));
    assert_passes_alike(reference, run_system(_i, "--window", "100000000"));
    assert_passes_alike(reference, run_system(_i, "--log-bytes", "128"));
    outcome_free(reference);
}
END_TEST

START_TEST(a_free_run_passes_and_replays)
{
    struct outcome *run = run_system(_i, "--schedule", "free", "--record", "a.rec");
    ck_assert_status(run, 0);
    assert_passes_alike(run, cosim("replay", "a.rec", "--json"));
    outcome_free(run);
}
END_TEST

START_TEST(the_receivers_short_cut_gives_what_every_clock_gives)
{
    static const char *const settings[] = {"variant=spi144", "variant=spi74", "select=always",
                                           "variant=short,extend=alternate"};
    scratch_text("a.json", "{'system': 'raybox', 'frames': 3, 'checks': false, 'faults': ["
                           "{'kind': 'comm-double', 'at': 'sclk', 'place': 7, 'rate': 9},"
                           "{'kind': 'comm-drop', 'at': 'abort', 'place': 33, 'rate': 7},"
                           "{'kind': 'stall', 'at': 'pause', 'place': 90, 'rate': 30}]}");
    struct outcome *reference =
        cosim("run", "a.json", "--json", "--set", settings[_i], "--set", "every_clock=1");
    ck_assert_int_gt(outcome_length(reference, "faults"), 50);
    assert_passes_alike(reference, cosim("run", "a.json", "--json", "--set", settings[_i]));
    outcome_free(reference);
}
END_TEST

/* The sky, at the right, has the colour of its line's view. */
START_TEST(a_screenshot_is_whole_split_or_torn)
{
    static const struct {
        const char *scenario;
        unsigned least_changes, most_changes;
    } cases[] = {{SCENARIOS "raybox/spi144.json", 0, 0},
                 {SCENARIOS "raybox/split.json", 1, 1},
                 {SCENARIOS "raybox/torn.json", 3, 8}};
    static struct picture picture;
    struct error err;
    outcome_free(cosim("run", cases[_i].scenario, "--screenshot", "a.png"));
    struct blob file = scratch_read("a.png");
    ck_assert(picture_decode("a.png", &file, &picture, &err));
    free(file.data);
    unsigned changes = 0, walls = 0;
    for (unsigned y = 1; y < picture.height; y++) {
        changes += picture_pixel(&picture, SCREEN_WIDTH - 1, y) !=
                   picture_pixel(&picture, SCREEN_WIDTH - 1, y - 1);
        walls += picture_pixel(&picture, SCREEN_WIDTH / 2, y) !=
                 picture_pixel(&picture, SCREEN_WIDTH / 2, y - 1);
    }
    ck_assert(changes >= cases[_i].least_changes && changes <= cases[_i].most_changes);
    ck_assert_uint_gt(walls, 10);
}
END_TEST

static double value_of(const cJSON *row, const char *name)
{
    return cJSON_GetObjectItem(cJSON_GetObjectItem(row, "values"), name)->valuedouble;
}

START_TEST(over_all_phases_the_slew_is_130_frames_and_locks_within_3_counts)
{
    scratch_text("a.json", "{'system': 'xband', 'frames': 310}");
    struct outcome *run =
        cosim("run", "a.json", "--json", "--sweep", "slave_phase_us=0..16688:334");
    ck_assert_status(run, 0);
    const cJSON *rows = outcome_at(run, "sweep");
    double sum = 0;
    for (const cJSON *row = rows->child; row; row = row->next) {
        sum += value_of(row, "master.slew_frames");
        ck_assert_double_gt(value_of(row, "slave.game_frames"), 0);
        ck_assert_double_le(value_of(row, "lock_error_us"), 512);
    }
    ck_assert_double_eq_tol(sum / cJSON_GetArraySize(rows), 130, 4);
    outcome_free(run);
}
END_TEST

static const struct {
    const char *members, *error;
} slips[] = {
    {"'system': './program'", "no system \"./program\" is installed"},
    {"'system': 'program'", "no system \"program\" is installed"},
    {"'system': '../busd'", "no system \"../busd\" is installed"},
    {"'system': ''", "no system \"\" is installed"},
    {"'system': 'xband', 'model': './program'", "unknown key \"model\""},
    {"'system': 'xband', 'rom': 'program'", "unknown key \"rom\""},
    {"'system': 'xband', 'set': {'delay_us': 120001}", "delay_us must be from 0 to 120000"},
    {"'system': 'xband', 'set': {'region': 'pal'}", "the parameter region"},
    {"'system': 'nnsched', 'set': {'audio_priority': 128}", "audio_priority must be from 1 to 127"},
    {"'system': 'raybox', 'set': {'varient': 'short'}", "did you mean \"variant\""},
    {"'system': 'raybox', 'expect': [{'finding': 'R7'}]", "unknown rule \"R7\""},
    {"'system': 'raybox', 'expect': [{'cpu': 'm68k', 'read8': 0, 'equals': 0}]", "no memory"},
    {"'system': 'raybox', 'expect': [{'register': 'shown', 'equals': 'all'}]",
     "not a whole number"},
    {"'system': 'raybox', 'outputs': [{'sound': 'a.wav'}]", "only for the 32X"},
    {"'system': 'raybox', 'faults': [{'kind': 'evict', 'at': 'sclk'}]", "takes: comm-drop"},
    {"'system': 'raybox', 'faults': [{'kind': 'bit-flip', 'at': 'mosi', 'place': 144}]",
     "from 0 to 143"},
    {"'system': 'xband', 'faults': [{'kind': 'stall', 'at': 'game'}]", "must name one"},
    {"'system': 'xband', 'faults': [{'kind': 'stall', 'at': 'game', 'actor': 'line'}]",
     "line does not pass game"},
};

START_TEST(a_slip_is_refused_by_name_and_starts_no_program)
{
    scratch_text("program", "#!/bin/sh\n: >started\n");
    ck_assert_int_eq(chmod("program", S_IRWXU), 0);
    scratch_text("a.json", "{%s}", slips[_i].members);

    struct outcome *run = cosim("run", "a.json");
    ck_assert_status(run, 2);
    ck_assert_contains(run->err, slips[_i].error);
    ck_assert_int_ne(access("started", F_OK), 0);
    outcome_free(run);
}
END_TEST

START_TEST(a_given_program_must_be_the_systems_model)
{
    static const char *const programs[][2] = {
        {"/bin/true", "is not a model"},
        {"absent", "cannot start ./absent"},
        {BUILD_DIR "/cosim/systems/xband/xband", "not of \"raybox\""}};
    struct outcome *run = run_system(0, "--model", programs[_i][0]);
    ck_assert_status(run, 2);
    ck_assert_contains(run->err, programs[_i][1]);
    outcome_free(run);
}
END_TEST

START_TEST(a_baseline_names_the_actor)
{
    outcome_free(run_system(0, "--set", "mutant=latch_at_once", "--write-baseline", "known"));
    struct blob file = scratch_read("known");
    ck_assert_contains((char *)file.data, "\"chip\"");
    free(file.data);
}
END_TEST

START_TEST(explain_knows_the_systems_and_their_rules)
{
    static const char *const cases[][2] = {{"xband", "25000; from 0 to 120000"},
                                           {"raybox", "host: comm-drop, comm-double; 144 places"},
                                           {"N6:284089ed", "deadlock: audio waits for an RSP"}};
    struct outcome *run = cosim("explain", cases[_i][0]);
    ck_assert_status(run, 0);
    ck_assert_contains(run->out, cases[_i][1]);
    outcome_free(run);
}
END_TEST

START_TEST(a_clock_gathers_no_error)
{
    const uint64_t year_s = 365 * 24 * 3600, ns_in_s = 1000000000;
    struct model_clock fast = {.phase_ns = 7, .hz = 53693175, .ppm = 1000000};
    ck_assert_uint_eq(model_clock_time(fast, 2 * year_s * fast.hz), year_s * ns_in_s + 7);

    struct model_clock slow = {.phase_ns = 7, .hz = 25175000, .ppm = -33};
    for (uint64_t edge = 1; edge < year_s * slow.hz; edge = 3 * edge + 1) {
        ck_assert_uint_eq(model_clock_edge(slow, model_clock_time(slow, edge)), edge);
        ck_assert_uint_eq(model_clock_edge(slow, model_clock_time(slow, edge) + 1), edge + 1);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("systems");
    TCase *all = scratch_case(suite, "shared");
    tcase_add_loop_test(all, each_actor_is_a_process_and_tuning_changes_nothing, 0,
                        COUNT_OF(systems));
    tcase_add_loop_test(all, a_free_run_passes_and_replays, 0, COUNT_OF(systems));
    tcase_add_loop_test(all, the_receivers_short_cut_gives_what_every_clock_gives, 0, 4);
    tcase_add_loop_test(all, a_screenshot_is_whole_split_or_torn, 0, 3);
    tcase_add_loop_test(all, a_slip_is_refused_by_name_and_starts_no_program, 0, COUNT_OF(slips));
    tcase_add_loop_test(all, a_given_program_must_be_the_systems_model, 0, 3);
    tcase_add_loop_test(all, explain_knows_the_systems_and_their_rules, 0, 3);
    tcase_add_test(all, over_all_phases_the_slew_is_130_frames_and_locks_within_3_counts);
    tcase_add_test(all, a_baseline_names_the_actor);
    tcase_add_test(all, a_clock_gathers_no_error);
    return suite;
}
