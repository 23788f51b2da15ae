#include "tests/cli/probe.h"

#include <stdlib.h>
#include <unistd.h>

static struct outcome *make(const char *target)
{
    return outcome_wait(outcome_start((const char *const[]){
        "make", "-s", ("COSIM=" BUILD_DIR "/cosim/cli/cosim"), target, NULL}));
}

START_TEST(a_new_project_builds_and_passes)
{
    assert_status(cosim("new", "my game"), 0);
    ck_assert_int_eq(chdir("my game"), 0);
    struct outcome *run = make("test");
    ck_assert_contains(run->out, "the slave's total is 105\n");
    ck_assert_contains(run->out, "expectations: 4 of 4 held");
    assert_status(run, 0);
    assert_status(cosim("stress", "scenario.json", "--runs", "10"), 0);

    run = cosim("run", "scenario.json", "--set", "hasty=1", "--json");
    finding_of_kind(run, "race");
    assert_status(run, 1);

    assert_status(make("console"), 0);
    run = cosim("run", "build/console.32x", "--frames", "20", "--json", "--fail-on", "warning");
    ck_assert_int_eq(outcome_length(run, "printed"), 0);
    assert_status(run, 0);
}
END_TEST

START_TEST(it_replaces_nothing)
{
    scratch_text("taken", "mine");
    struct outcome *run = cosim("new", "taken");
    ck_assert_contains(run->err, "taken: cannot make a new folder");
    assert_status(run, 2);
    struct blob kept = scratch_read("taken");
    ck_assert_str_eq((char *)kept.data, "mine");
    free(kept.data);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("starter");
    TCase *tests = scratch_case(suite, "all");
    tcase_add_test(tests, a_new_project_builds_and_passes);
    tcase_add_test(tests, it_replaces_nothing);
    return suite;
}
