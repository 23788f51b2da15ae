/* Opens pages in headless Chromium, with probe.js added. */
#include "cosim/base/text.h"
#include "tests/cli/probe.h"

#include <stdlib.h>
#include <unistd.h>

#define STALE "'poke': [{'cpu': 'msh2', 'write32': 'fault', 'value': 1}]"

/* The outcome's JSON is what the probe saw. */
static struct outcome *open_page(const char *path)
{
    struct blob page = scratch_read(path), probe = scratch_read(SOURCE_DIR "/tests/page/probe.js");
    char *html = text_format("%s<script>%s</script>", (char *)page.data, (char *)probe.data);
    scratch_write("probed.html", html, strlen(html));
    struct outcome *browser = outcome_wait(outcome_start((const char *const[]){
        "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
        "--disable-background-networking", "--disable-component-update", "--disable-sync",
        "--user-data-dir=profile", "--enable-logging=stderr", "--window-size=1200,800",
        "--dump-dom", "probed.html", geteuid() == 0 ? "--no-sandbox" : NULL, NULL}));
    ck_assert_status(browser, 0);
    ck_assert_msg(!strstr(browser->err, ":CONSOLE"), "%.900s", strstr(browser->err, ":CONSOLE"));
    const char *seen = strstr(browser->out, ">SEEN{");
    ck_assert_ptr_nonnull(seen);
    browser->json = cJSON_Parse(strchr(seen, '{'));
    ck_assert_int_eq(outcome_number(browser, "errors"), 0);
    free(html);
    free(page.data);
    free(probe.data);
    return browser;
}

START_TEST(a_finding_is_on_a_timeline_and_names_stay_text)
{
    const char *name = "<b id=evil><!--<script>.json";
    write_scenario(name, PROBE,
                   STALE ", 'expect': [{'name': '</script><b id=evil>', 'cpu': 'm68k', 'read16': "
                         "'ticks', 'equals': 0}]");
    assert_status(cosim("run", name, "--report", "r.html"), 1);
    struct outcome *page = open_page("r.html");
    ck_assert_contains(outcome_text(page, "title"), "FAIL _b id=evil__!--_script_.json");
    ck_assert_contains(outcome_text(page, "text"), "_/script__b id=evil_: at frame 20");
    ck_assert_int_eq(outcome_number(page, "injected"), 0);
    ck_assert_str_eq(outcome_text(page, "lanes"), "m68k|msh2|ssh2");
    ck_assert_str_eq(outcome_text(page, "flags"), "3 line filled|2 written|1 read");
    ck_assert_contains(outcome_text(page, "items"), "|read_result");
    ck_assert_contains(outcome_text(page, "items"), "shared \u2190 0x00000001");
    ck_assert_int_eq(outcome_number(page, "zoomed_out_percent"), 130);
    ck_assert_contains(outcome_text(page, "tip"), "called from");
    ck_assert_int_eq(outcome_number(page, "timelines"), 4);
    ck_assert_int_gt(outcome_number(page, "pictures"), 1);
    ck_assert_int_eq(outcome_number(page, "curves"), 3);
    ck_assert_contains(outcome_text(page, "text"), "Hot functions, frames 0 to 20");
    outcome_free(page);
}
END_TEST

START_TEST(stress_shows_its_failures_and_the_wiring)
{
    write_scenario("s.json", PROBE, STALE ", 'what_if': {'m68k_sdram_window': '0x400000'}");
    assert_status(cosim("stress", "s.json", "--runs", "2", "--report", "r.html"), 1);
    struct outcome *page = open_page("r.html");
    ck_assert_contains(outcome_text(page, "text"), "What-if: the 68000 has a window onto SDRAM");
    ck_assert_contains(outcome_text(page, "text"), "cosim replay cosim-out/");
    ck_assert_contains(outcome_text(page, "flags"), "1 read");
    outcome_free(page);
}
END_TEST

START_TEST(a_sweep_of_a_talkative_guest_is_one_page)
{
    write_scenario("s.json", BUILD_DIR "/tests/wiring/talker",
                   "'parameters': {'broken': {'default': 0, 'min': 0, 'max': 1}},"
                   "'poke': [{'cpu': 'ssh2', 'write32': 'broken', 'value': '=broken'}]");
    assert_status(cosim("run", "s.json", "--sweep", "broken=0,1", "--report", "r.html"), 1);
    struct outcome *page = open_page("r.html");
    ck_assert_contains(outcome_text(page, "text"), "0passnone1fail1 expectation");
    ck_assert_contains(outcome_text(page, "text"), "68000: -5, 0x0000600D");
    outcome_free(page);
}
END_TEST

START_TEST(a_profile_has_its_range_and_its_what_if)
{
    write_scenario("s.json", PROBE, "'checks': false");
    assert_status(
        cosim("profile", "s.json", "--from", "5", "--faster", "m68k=30", "--report", "r.html"), 0);
    struct outcome *page = open_page("r.html");
    ck_assert_contains(outcome_text(page, "text"), "With m68k 30% faster");
    ck_assert_contains(outcome_text(page, "text"), "Hot functions, frames 5 to 20m68km68k_vblank");
    outcome_free(page);
}
END_TEST

START_TEST(a_model_has_its_own_lanes_and_plots)
{
    assert_status(cosim("run", (SOURCE_DIR "/scenarios/raybox/torn.json"), "--report", "r.html"),
                  1);
    struct outcome *page = open_page("r.html");
    ck_assert_str_eq(outcome_text(page, "lanes"), "host|chip");
    ck_assert_str_ne(outcome_text(page, "items"), "");
    ck_assert_int_gt(outcome_number(page, "curves"), 0);
    outcome_free(page);
}
END_TEST

START_TEST(a_free_run_and_its_replay_have_pages)
{
    write_scenario("s.json", PROBE, "'schedule': 'free'");
    assert_status(cosim("run", "s.json", "--record", "r.rec", "--report", "a.html"), 0);
    assert_status(cosim("replay", "r.rec", "--report", "b.html"), 0);
    ck_assert_int_eq(access("a.html", R_OK) | access("b.html", R_OK), 0);
    struct outcome *run = cosim("replay", "r.rec", "--report", "r.rec");
    ck_assert_contains(run->err, "it is an input");
    assert_status(run, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("page");
    TCase *tests = scratch_case(suite, "all");
    tcase_add_test(tests, a_finding_is_on_a_timeline_and_names_stay_text);
    tcase_add_test(tests, stress_shows_its_failures_and_the_wiring);
    tcase_add_test(tests, a_sweep_of_a_talkative_guest_is_one_page);
    tcase_add_test(tests, a_profile_has_its_range_and_its_what_if);
    tcase_add_test(tests, a_model_has_its_own_lanes_and_plots);
    tcase_add_test(tests, a_free_run_and_its_replay_have_pages);
    return suite;
}
