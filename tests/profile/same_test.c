/* A profile changes no result, and does not depend on how the machine was run. */
#include "tests/machine/chatter.h"
#include "tests/profile/profiled.h"
#include "tests/support/seeds.h"

enum { SEEDS = 3 };

static void assert_same(const struct outcome *a, const struct outcome *b, const char *path)
{
    ck_assert_msg(outcome_at(a, path), "no %s: %.500s", path, a->err);
    ck_assert_msg(cJSON_Compare(outcome_at(a, path), outcome_at(b, path), true), "%s differs",
                  path);
}

static void assert_all_ways_agree(const char *file, const char *frames, const char *faster)
{
    struct outcome *run = cosim("run", file, "--frames", frames, "--json");
    struct outcome *quick =
        cosim("profile", file, "--frames", frames, "--json", "--checks", "on", "--faster", faster);
    struct outcome *plain = cosim("profile", file, "--frames", frames, "--json", "--faster", faster,
                                  "--schedule", "lockstep", "--interpret", "--run-loops");
    assert_same(run, quick, "state_hash");
    assert_same(run, quick, "findings");
    assert_same(run, plain, "state_hash");
    assert_same(quick, plain, "profile");
    assert_same(quick, plain, "faster");
    outcome_free(run);
    outcome_free(quick);
    outcome_free(plain);
}

START_TEST(for_the_programs_here)
{
    assert_all_ways_agree(profiled_scenario(_i ? "relayed" : "split", 12, ""), "12",
                          _i ? "msh2" : "m68k");
}
END_TEST

START_TEST(for_an_example)
{
    assert_all_ways_agree(SOURCE_DIR "/scenarios/queue/corrected.json", "12", "draw_sprite=70");
}
END_TEST

START_TEST(for_random_programs)
{
    static const char *const targets[] = {"m68k=45", "msh2=45", "ssh2=80"};
    chatter_build(_i);
    assert_all_ways_agree("chatter.32x", "6", targets[_i % COUNT_OF(targets)]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("same");
    TCase *tests = scratch_case(suite, "same");
    tcase_add_loop_test(tests, for_the_programs_here, 0, 2);
    tcase_add_test(tests, for_an_example);
    tcase_add_loop_test(tests, for_random_programs, 0, seeds_wanted(SEEDS));
    return suite;
}
