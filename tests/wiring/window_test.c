#include "cosim/base/bytes.h"
#include "tests/cli/probe.h"

#include <stdlib.h>

#define WORDS "the 68000 has a window onto SDRAM at 0x400000-0x43FFFF"

static void write_window_scenario(void)
{
    write_scenario(
        "s.json", BUILD_DIR "/tests/wiring/window",
        "'parameters': {'wired': {'default': 1, 'min': 0, 'max': 1},"
        "  'flaw': {'default': 'none', 'choices': ['none', 'cached', 'hasty', 'silent']}},"
        "'what_if': {'when': 'wired', 'm68k_sdram_window': '0x400000'},"
        "'poke': [{'cpu': 'm68k', 'write16': 'flaw', 'value': '=flaw'},"
        "         {'cpu': 'msh2', 'write32': 'flaw', 'value': '=flaw'}],"
        "'expect': [{'cpu': 'msh2', 'read32': 'sum+0x20000000', 'equals': 1275},"
        "           {'when': 'wired', 'cpu': 'm68k', 'read32': '0x400000', 'not_equals': 0}]");
}

static const char *const ways[][4] = {
    {"--schedule", "exact", "--checks", "on"},
    {"--schedule", "exact", "--checks", "off"},
    {"--window", "300", "--log-bytes", "128"},
};

START_TEST(exact_equals_lockstep)
{
    write_window_scenario();
    struct outcome *plain =
        cosim("run", "s.json", "--json", "--schedule", "lockstep", "--interpret");
    struct outcome *fast =
        cosim("run", "s.json", "--json", ways[_i][0], ways[_i][1], ways[_i][2], ways[_i][3]);
    ck_assert_str_eq(outcome_text(plain, "state_hash"), outcome_text(fast, "state_hash"));
    assert_status(plain, 0);
    assert_status(fast, 0);
}
END_TEST

START_TEST(a_free_run_replays)
{
    write_window_scenario();
    assert_status(cosim("run", "s.json", "--schedule", "free", "--record", "r.rec"), 0);
    struct outcome *replay = cosim("replay", "r.rec", "--json");
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "same");
    ck_assert_str_eq(outcome_text(replay, "what_if.0"), WORDS);
    assert_status(replay, 0);
}
END_TEST

static const char *const flaws[][3] = {
    {"flaw=cached", "stale-cache", "the 68000 wrote it"},
    {"flaw=hasty", "race", "the 68000"},
    {"flaw=silent", "hang", "the 68000"},
    {"wired=0", "bad-access", "where it has nothing"},
};

START_TEST(the_checks_see_through_it)
{
    write_window_scenario();
    struct outcome *run = cosim("run", "s.json", "--json", "--set", flaws[_i][0]);
    ck_assert_contains(text_of(finding_of_kind(run, flaws[_i][1]), "message"), flaws[_i][2]);
    assert_status(run, 1);
}
END_TEST

START_TEST(every_report_shows_it)
{
    write_window_scenario();
    struct outcome *run = cosim("run", "s.json", "--junit", "j.xml");
    ck_assert_contains(run->out, "what-if: " WORDS);
    assert_status(run, 0);
    struct blob junit = scratch_read("j.xml");
    ck_assert_contains((char *)junit.data, "<property name=\"what_if\" value=\"" WORDS "\"/>");
    free(junit.data);

    run = cosim("run", "s.json", "--sweep", "wired=1");
    ck_assert_contains(run->out, "what-if");
    assert_status(run, 0);
    run = cosim("stress", "s.json", "--runs", "8");
    ck_assert_contains(run->out, "what-if: " WORDS);
    assert_status(run, 0);
    run = cosim("stress", "s.json", "--runs", "1", "--json");
    ck_assert_str_eq(outcome_text(run, "what_if.0"), WORDS);
    assert_status(run, 0);
}
END_TEST

START_TEST(a_bad_address_is_refused)
{
    write_scenario("s.json", BUILD_DIR "/tests/wiring/window",
                   "'what_if': {'m68k_sdram_window': '0x880000'}");
    struct outcome *run = cosim("run", "s.json");
    ck_assert_contains(run->err, "what_if.m68k_sdram_window: expected a multiple of 0x40000 below");
    assert_status(run, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("window");
    TCase *tests = scratch_case(suite, "all");
    tcase_add_loop_test(tests, exact_equals_lockstep, 0, COUNT_OF(ways));
    tcase_add_test(tests, a_free_run_replays);
    tcase_add_loop_test(tests, the_checks_see_through_it, 0, COUNT_OF(flaws));
    tcase_add_test(tests, every_report_shows_it);
    tcase_add_test(tests, a_bad_address_is_refused);
    return suite;
}
