#include "cosim/base/bytes.h"
#include "tests/cli/probe.h"

#include <sys/stat.h>
#include <unistd.h>

static void write_base(const char *path)
{
    write_scenario(
        path, PROBE,
        "'parameters': {'count': {'default': 3, 'min': 0, 'max': 100},"
        "               'master': {'default': 'sound', 'choices': ['sound', 'stale']}},\n"
        "'poke': [{'cpu': 'm68k', 'write16': 'parameter', 'value': '=count * 2'},"
        "         {'cpu': 'msh2', 'write32': 'fault', 'value': '=master'}],\n"
        "'values': {'copy': {'cpu': 'm68k', 'read16': 'copy'},"
        "           'early': {'cpu': 'm68k', 'read16': 'ticks', 'at_frame': 12},"
        "           'late': {'cpu': 'm68k', 'read16': 'ticks'},"
        "           'rate': '=(late - early) * 60 / (frames - 12)'},\n"
        "'expect': [{'cpu': 'm68k', 'read16': 'copy', 'equals': '=count + count'},\n"
        "           {'value': 'copy', 'at_most': 100},\n"
        "           {'when': 'master.stale', 'finding': 'stale-cache'}]");
}

START_TEST(a_parameter_reaches_the_guest_and_the_report)
{
    write_base("s.json");
    struct outcome *run = cosim("run", "s.json", "--set", "count=21", "--json");
    ck_assert_status(run, 0);
    ck_assert_int_eq(outcome_number(run, "parameters.count"), 21);
    ck_assert_str_eq(outcome_text(run, "parameters.master"), "sound");
    ck_assert_int_eq(outcome_number(run, "values.copy"), 42);
    ck_assert_int_eq(outcome_number(run, "values.rate"), 60);
    ck_assert_int_eq(outcome_number(run, "expectations.held"), 2);
    outcome_free(run);
}
END_TEST

static const char *const refusals[][3] = {
    {"--set", "count=101", "count must be from 0 to 100, not 101"},
    {"--set", "count=1.5", "count must be a whole number"},
    {"--set", "cuont=1", "did you mean \"count\""},
    {"--set", "master=2", "the parameter master"},
    {"--set", "count", "expected NAME=VALUE"},
    {"--sweep", "count=99..101", "count must be from 0 to 100, not 101"},
    {"--sweep", "count=5..1", "a range that rises"},
};

START_TEST(a_bad_value_is_refused_by_name)
{
    write_base("s.json");
    struct outcome *run = cosim("run", "s.json", refusals[_i][0], refusals[_i][1]);
    ck_assert_contains(run->err, refusals[_i][2]);
    ck_assert_str_eq(run->out, "");
    assert_status(run, 2);
}
END_TEST

START_TEST(a_sweep_makes_one_table)
{
    write_base("s.json");
    struct outcome *run =
        cosim("run", "s.json", "--sweep", "master=sound,stale", "--sweep", "count=50..51");
    ck_assert_contains(run->out, "master  count  verdict  copy  early  late  rate  findings\n");
    ck_assert_contains(run->out, " sound     50  pass      100");
    ck_assert_contains(run->out, " sound     51  FAIL      102");
    ck_assert_contains(run->out, "60  1 stale-cache, 1 expectation\n1 passed, 3 failed\n");
    assert_status(run, 1);

    run = cosim("run", "s.json", "--sweep", "count=1,7", "--json");
    ck_assert_int_eq(outcome_number(run, "sweep.1.parameters.count"), 7);
    ck_assert_int_eq(outcome_number(run, "sweep.1.values.copy"), 14);
    ck_assert_int_eq(outcome_length(run, "runs"), 2);
    assert_status(run, 0);

    run = cosim("stress", "s.json", "--sweep", "count=50,51", "--runs", "2", "--json");
    ck_assert_str_eq(outcome_text(run, "sweep.0.verdict"), "pass");
    ck_assert_contains(outcome_text(run, "sweep.1.findings"), "1 failure");
    ck_assert_int_eq(outcome_length(run, "campaigns.1.failures"), 1);
    assert_status(run, 1);
}
END_TEST

START_TEST(a_variant_inherits_and_blames_the_right_file)
{
    mkdir("lib", S_IRWXU);
    write_base("lib/base.json");
    scratch_text("lib/middle.json", "{'extends': 'base.json', 'set': {'count': 60}}");
    scratch_text("s.json",
                 "{'extends': 'lib/middle.json', 'set': {'master': 'stale'}, 'frames': 22,"
                 " 'fail_on': 'expectation', 'expect': [{'no_finding': 'other'}]}");
    struct outcome *run = cosim("run", "s.json", "--json");
    ck_assert_int_eq(outcome_number(run, "frames"), 22);
    ck_assert_int_eq(outcome_number(run, "expectations.held"), 3);
    ck_assert_contains(text_of(finding_of_kind(run, "expectation"), "message"),
                       "base.json:6: at frame 22, copy is 120; expected at most 100");
    assert_status(run, 1);

    scratch_text("lib/middle.json", "{'extends': 'base.json', 'replace': ['expect'],"
                                    " 'expect': [{'value': 'rate', 'equals': 60}]}");
    run = cosim("run", "s.json", "--json");
    ck_assert_int_eq(outcome_number(run, "expectations.held"), 1);
    ck_assert_contains(text_of(finding_of_kind(run, "expectation"), "message"), "rules out");
    assert_status(run, 1);

    scratch_text("lib/middle.json", "{'extends': 'base.json',\n'poke': [{'cpu': 'z80'}]}");
    run = cosim("run", "s.json");
    ck_assert_contains(run->err, "lib/middle.json:2:10: poke[0]: ");
    assert_status(run, 2);

    scratch_text("lib/middle.json", "{'extends': 'base.json', 'replace': ['expcet']}");
    run = cosim("run", "s.json");
    ck_assert_contains(run->err, "did you mean \"expect\"");
    assert_status(run, 2);

    scratch_text("lib/middle.json", "{'extends': '../s.json'}");
    run = cosim("run", "s.json");
    ck_assert_contains(run->err, "is it a loop?");
    assert_status(run, 2);
}
END_TEST

START_TEST(a_recording_carries_parameters_and_bases)
{
    write_base("base.json");
    scratch_text("s.json", "{'extends': 'base.json'}");
    struct outcome *run = cosim("stress", "s.json", "--set", "count=70", "--runs", "2", "--json");
    ck_assert_status(run, 1);
    ck_assert_int_eq(outcome_number(run, "parameters.count"), 70);
    const char *recording = outcome_text(run, "failures.0.recording");
    unlink("base.json");
    unlink("s.json");

    struct outcome *replay = cosim("replay", recording, "--json");
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "same");
    ck_assert_int_eq(outcome_number(replay, "values.copy"), 140);
    assert_status(replay, 1);
    assert_status(cosim("replay", recording, "--set", "count=4"), 0);
    outcome_free(run);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("parameters");
    TCase *tests = scratch_case(suite, "all");
    tcase_add_test(tests, a_parameter_reaches_the_guest_and_the_report);
    tcase_add_loop_test(tests, a_bad_value_is_refused_by_name, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_sweep_makes_one_table);
    tcase_add_test(tests, a_variant_inherits_and_blames_the_right_file);
    tcase_add_test(tests, a_recording_carries_parameters_and_bases);
    return suite;
}
