/* Frame rates, the critical path, what-ifs and expectations, on the variants of frames.s. */
#include "tests/profile/profiled.h"

#include <stdio.h>

#define REFRESH 59.9227

enum { FRAMES = 60, FRAME_CYCLES = 384017 };

static const struct {
    const char *stem;
    double video_frames; /* to a game frame */
    const char *kind, *cpu, *function;
} limits[] = {
    {"m68k-bound", 2.5, "cpu", "m68k", "think"}, {"msh2-bound", 2, "cpu", "msh2", "fill_spans"},
    {"ssh2-bound", 3, "cpu", "ssh2", "help"},    {"relayed", 2, "cpu", "msh2", "fill_spans"},
    {"blank", 3, "cpu", "ssh2", "help"},         {"light", 1, "display", NULL, NULL},
    {"paced", 2, "pacing", NULL, NULL},
};

START_TEST(the_first_line_names_the_limit)
{
    struct outcome *outcome = profile(limits[_i].stem, FRAMES, "--json", "--from", "8");
    ck_assert_status(outcome, 0);
    double rate = REFRESH / limits[_i].video_frames;
    ck_assert_double_eq_tol(profiled_number(outcome, "frame_rate.mean"), rate, _i ? 0.01 : 0.5);
    ck_assert_str_eq(outcome_text(outcome, "profile.limit.kind"), limits[_i].kind);
    if (limits[_i].cpu) {
        ck_assert_str_eq(outcome_text(outcome, "profile.limit.cpu"), limits[_i].cpu);
        ck_assert_str_eq(outcome_text(outcome, "profile.limit.function"), limits[_i].function);
        ck_assert_str_eq(outcome_text(outcome, "profile.game_frames.5.function"),
                         limits[_i].function);
    }
    struct outcome *text = profile(limits[_i].stem, FRAMES, "--from", "8");
    const char *summary = outcome_text(outcome, "profile.summary");
    ck_assert_int_eq(strncmp(text->out, summary, strlen(summary)), 0);
    outcome_free(outcome);
    outcome_free(text);
}
END_TEST

/* The master's 90% lies beside the slave's 230%, and so off the path. */
START_TEST(the_path_leaves_out_what_runs_beside_it)
{
    struct outcome *outcome = profile("ssh2-bound", FRAMES, "--json", "--from", "10");
    ck_assert_double_eq_tol(profiled_number(outcome, "game_frames.3.critical_path.ssh2"),
                            230 * 3840, 200);
    ck_assert_double_lt(profiled_number(outcome, "game_frames.3.critical_path.msh2"), 500);
    ck_assert_double_eq(profiled_function(outcome, "msh2", "fill_spans", "critical_cycles"), 0);
    ck_assert_double_eq(profiled_number(outcome, "frame_rate.spread.0.video_frames"), 3);
    ck_assert_double_eq(profiled_number(outcome, "frame_rate.deviation"), 0);

    /* The 68000's order is ready long before the master comes for it. */
    int index = profiled_wait(outcome, "handshakes", "master_main+0x4");
    ck_assert_double_eq(profiled_number(outcome, "handshakes.%d.waits", index), 0);
    ck_assert_double_eq_tol(profiled_number(outcome, "handshakes.%d.mean_slack_cycles", index),
                            3 * FRAME_CYCLES, 1000);
    outcome_free(outcome);
}
END_TEST

static const struct {
    const char *stem, *faster;
    double video_frames;
} what_ifs[] = {
    {"ssh2-bound", "msh2=66", 3},  {"ssh2-bound", "help=20", 2},
    {"ssh2-bound", "SSH2=60", 1},  {"ssh2-bound", "help=5", 3},
    {"msh2-bound", "draw", 1},     {"msh2-bound", "msh2:fill_spans=10", 2},
    {"m68k-bound", "think=20", 2},
};

START_TEST(a_what_if_is_answered_by_running_it)
{
    struct outcome *outcome =
        profile(what_ifs[_i].stem, 24, "--json", "--from", "8", "--faster", what_ifs[_i].faster);
    ck_assert_status(outcome, 0);
    ck_assert_double_eq_tol(outcome_at(outcome, "faster.0.profile.frame_rate.mean")->valuedouble,
                            REFRESH / what_ifs[_i].video_frames, 0.01);
    ck_assert_contains(outcome_text(outcome, "faster.0.summary"), "% faster, the frame rate would");
    outcome_free(outcome);
}
END_TEST

START_TEST(a_what_if_saves_its_share_and_no_more)
{
    struct outcome *outcome =
        profile("split", 12, "--json", "--faster", "outer=25", "--faster", "m68k_work=50");
    struct outcome faster = {.json = (cJSON *)outcome_at(outcome, "faster.0"), .err = ""};
    /* Two of the three calls are under `outer`. */
    ck_assert_double_eq_tol(profiled_function(&faster, "msh2", "work", "self.busy"),
                            profiled_function(outcome, "msh2", "work", "self.busy") * 2.5 / 3, 20);
    faster.json = (cJSON *)outcome_at(outcome, "faster.1");
    ck_assert_double_eq_tol(profiled_function(&faster, "m68k", "m68k_work", "self.busy"),
                            profiled_function(outcome, "m68k", "m68k_work", "self.busy") / 2, 100);
    ck_assert_double_eq(profiled_function(&faster, "m68k", "m68k_read_video", "self.busy"),
                        profiled_function(outcome, "m68k", "m68k_read_video", "self.busy"));
    outcome_free(outcome);
}
END_TEST

static const struct {
    const char *stem, *expectation;
    int status;
} expectations[] = {
    {"msh2-bound", "'frame_rate', 'at_least': 29.9", 0},
    {"msh2-bound", "'frame_rate', 'at_least': 30.1", 1},
    {"m68k-bound", "'least_frame_rate', 'at_least': 20.1", 1},
    {"stops", "'frame_rate', 'at_least': 59, 'to_frame': 12", 0},
    {"stops", "'frame_rate', 'at_least': 30", 1},
    {"light", "'load', 'cpu': 'ssh2', 'from_frame': 10, 'at_least': 19.9, 'at_most': 20.1", 0},
    {"msh2-bound", "'load', 'cpu': 'msh2', 'at_most': 90", 0},
    {"msh2-bound", "'peak_load', 'cpu': 'msh2', 'at_most': 90", 1},
    {"light", "'load', 'at_most': 90", 2},
    {"light", "'frame_rate', 'cpu': 'msh2', 'at_most': 90", 2},
    {"light", "'frame_rate', 'from_frame': 20, 'to_frame': 20, 'at_most': 90", 2},
    {"light", "'speed', 'at_most': 90", 2},
};

START_TEST(a_scenario_can_hold_a_rate_and_a_load)
{
    char more[200];
    snprintf(more, sizeof more, "'checks': false, 'expect': [{'measure': %s}]",
             expectations[_i].expectation);
    struct outcome *outcome = cosim("run", profiled_scenario(expectations[_i].stem, 40, more));
    ck_assert_status(outcome, expectations[_i].status);
    outcome_free(outcome);
}
END_TEST

START_TEST(a_measure_is_a_column_of_a_sweep)
{
    const char *more = "'checks': false, 'parameters': {'n': {'default': 10, 'min': 1, 'max': "
                       "20}}, 'values': {'fps': {'measure': "
                       "'frame_rate', 'to_frame': '=n'}, 'half': '=fps / 2'}";
    struct outcome *outcome =
        cosim("run", profiled_scenario("paced", 20, more), "--sweep", "n=2,20");
    ck_assert_status(outcome, 0);
    ck_assert_contains(outcome->out, "29.96");
    ck_assert_contains(outcome->out, "14.98");
    outcome_free(outcome);
}
END_TEST

START_TEST(two_runs_are_compared)
{
    struct outcome *saved = profile("msh2-bound", 30, "--json");
    scratch_write("saved", saved->out, strlen(saved->out));
    struct outcome *against = profile("light", 30, "--against", "saved");
    struct outcome *both = cosim("profile", "msh2-bound.json", "light.json");
    const struct outcome *outcomes[] = {against, both};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        ck_assert_status(outcomes[i], 0);
        ck_assert_contains(outcomes[i]->out,
                           "29.96        59.92       +29.96  game frames a second");
        ck_assert_contains(outcomes[i]->out, "msh2 fill_spans");
    }
    struct outcome *json = cosim("profile", "light.json", "--against", "saved", "--json");
    ck_assert(cJSON_Compare(outcome_at(json, "runs.0"), saved->json, true));
    ck_assert_str_eq(outcome_text(json, "runs.1.profile.limit.kind"), "display");
    outcome_free(saved);
    outcome_free(against);
    outcome_free(both);
    outcome_free(json);
}
END_TEST

static const char *const mistakes[][3] = {
    {"--faster", "drawn", "did you mean"},  {"--faster", "draw=100", "90"},
    {"--faster", "m68k:draw", "draw"},      {"--from", "10", "before frame 10"},
    {"--to", "11", "only 10 frames"},       {"--against", "light.json", "not what"},
    {"--filter", "reads", "needs --trace"}, {"--folded", "light.json", "is an input"},
};

START_TEST(a_mistake_is_refused_before_the_run)
{
    struct outcome *outcome = profile("light", 10, mistakes[_i][0], mistakes[_i][1]);
    ck_assert_status(outcome, 2);
    ck_assert_contains(outcome->err, mistakes[_i][2]);
    outcome_free(outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frames");
    TCase *tests = scratch_case(suite, "frames");
    tcase_add_loop_test(tests, the_first_line_names_the_limit, 0, COUNT_OF(limits));
    tcase_add_test(tests, the_path_leaves_out_what_runs_beside_it);
    tcase_add_loop_test(tests, a_what_if_is_answered_by_running_it, 0, COUNT_OF(what_ifs));
    tcase_add_test(tests, a_what_if_saves_its_share_and_no_more);
    tcase_add_loop_test(tests, a_scenario_can_hold_a_rate_and_a_load, 0, COUNT_OF(expectations));
    tcase_add_test(tests, a_measure_is_a_column_of_a_sweep);
    tcase_add_test(tests, two_runs_are_compared);
    tcase_add_loop_test(tests, a_mistake_is_refused_before_the_run, 0, COUNT_OF(mistakes));
    return suite;
}
