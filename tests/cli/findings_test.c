#include "cosim/base/text.h"
#include "tests/cli/probe.h"

#include <stdlib.h>

#define FAULT "'poke': [{'cpu': 'msh2', 'write32': 'fault', 'value': 1}]"

START_TEST(a_finding_reads_like_a_compilers_error)
{
    struct outcome *json = run_probe(FAULT), *text = cosim("run", "s.json");
    const cJSON *finding = finding_of_kind(json, "stale-cache");
    ck_assert_status(text, 1);
    ck_assert_str_eq(text_of(finding, "symbol"), "read_result");
    ck_assert_str_eq(text_of(finding, "address_symbol"), "shared");
    static const char *const parts[] = {
        "probe.s:",       ": error: ",      "@r1,r2",
        "in read_result", "in slave_main+", "called from master_main+",
        "  why: ",        "  fix: ",        "FAIL s.json"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        ck_assert_contains(text->out, parts[i]);

    struct outcome *more = cosim("explain", text_of(finding, "id")), *list = cosim("explain");
    ck_assert_contains(more->out, "Kind: stale-cache");
    ck_assert_contains(list->out, text_of(finding, "type"));
    outcome_free(json);
    outcome_free(text);
    outcome_free(more);
    assert_status(list, 0);
}
END_TEST

static int status_with(const char *members, const char *fail_on)
{
    write_scenario("s.json", PROBE, members);
    struct outcome *outcome = cosim("run", "s.json", "--fail-on", fail_on);
    int status = outcome->status;
    outcome_free(outcome);
    return status;
}

#define EXPECTING(members) FAULT ", 'expect': [{" members "}]"

START_TEST(a_scenario_can_expect_a_finding)
{
    const char *right = EXPECTING("'finding': 'stale-cache', 'cpu': 'msh2', 'severity': 'error',"
                                  "'symbol': 'read_result', 'address': 'shared+0x20000000'");
    ck_assert_int_eq(status_with(right, "expectation"), 0);
    ck_assert_int_eq(status_with(right, "error"), 1);

    static const char *const wrong[] = {
        EXPECTING("'finding': 'hang'"),
        EXPECTING("'finding': 'stale-cache', 'cpu': 'ssh2'"),
        EXPECTING("'finding': 'stale-cache', 'symbol': 'master_main'"),
        EXPECTING("'finding': 'stale-cache', 'address': 'fault'"),
        EXPECTING("'finding': 'stale-cache', 'severity': 'note'"),
        EXPECTING("'no_finding': 'any', 'severity': 'warning'"),
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_msg(status_with(wrong[i], "expectation") == 1, "%s", wrong[i]);
}
END_TEST

START_TEST(the_failing_severity_is_a_choice)
{
    /* The cartridge lacks Sega's start-up code, which is a note. */
    ck_assert_int_eq(status_with("'checks': true", "warning"), 0);
    ck_assert_int_eq(status_with("'checks': true", "note"), 1);
}
END_TEST

START_TEST(a_suppression_keeps_its_reason)
{
    struct outcome *outcome = run_probe(
        FAULT
        ", 'suppress': [{'finding': 'stale-cache', 'symbol': 'read_result', 'reason': 'known'},"
        "\n{'finding': 'hang', 'reason': 'gone'}]");
    ck_assert_status(outcome, 0);
    ck_assert_str_eq(outcome_text(outcome, "suppressed.0.reason"), "known");
    ck_assert_str_eq(outcome_text(outcome, "remarks.0"),
                     "the suppression on line 3 of s.json matched no finding");

    char *by_id = text_format(FAULT ", 'suppress': [{'finding': '%s', 'reason': 'known'}]",
                              outcome_text(outcome, "suppressed.0.id"));
    assert_status(run_probe(by_id), 0);
    free(by_id);
    outcome_free(outcome);
}
END_TEST

START_TEST(a_baseline_outlasts_relinking)
{
    write_scenario("sound.json", PROBE, "'checks': true");
    write_scenario("faulty.json", PROBE, FAULT);
    write_scenario("moved.json", PROBE "-moved", FAULT);
    assert_status(cosim("run", "sound.json", "--write-baseline", "known.json"), 0);
    assert_status(cosim("run", "faulty.json", "--baseline", "known.json"), 1);
    assert_status(cosim("run", "faulty.json", "--write-baseline", "known.json"), 0);
    assert_status(cosim("run", "moved.json", "--baseline", "known.json", "--fail-on", "note"), 0);
}
END_TEST

START_TEST(many_scenarios_make_one_report)
{
    write_scenario("a.json", PROBE, FAULT ", 'outputs': [{'screenshot': 'end.png'}]");
    write_scenario("b.json", PROBE, "'outputs': [{'screenshot': 'end.png'}]");
    struct outcome *outcome = cosim("run", "a.json", "b.json", "--json", "--junit", "all.xml");
    ck_assert_status(outcome, 1);
    ck_assert_str_eq(outcome_text(outcome, "verdict"), "fail");
    ck_assert_str_eq(outcome_text(outcome, "runs.1.verdict"), "pass");
    ck_assert_str_eq(outcome_text(outcome, "runs.1.outputs.0"), "cosim-out/b/end.png");
    outcome_free(outcome);

    char *xml = (char *)scratch_read("all.xml").data;
    ck_assert_contains(xml, "tests=\"2\" failures=\"1\" errors=\"0\"");
    ck_assert_contains(xml, "<failure type=\"stale-cache\"");
    free(xml);
}
END_TEST

/* A cartridge of optimised C, whose inlined `load` reads a word at an odd address. */
static const char c_program[] =
    "__asm__(\".pushsection .init,\\\"ax\\\"; .long 0xFFFE00,start; .rept 62; .long stay; "
    ".endr\\n\"\n"
    "        \".ascii \\\"SEGA 32X\\\"; .org 0x400; start: jsr game; stay: bra stay; "
    ".popsection\");\n"
    "volatile short *volatile where = (short *)0xFF0001;\n"
    "static inline short load(void) { return *where; }\n"                 /* line 4 */
    "__attribute__((noinline)) int update(void) { return load() + 1; }\n" /* line 5 */
    "void game(void) { *(volatile int *)0xFF0100 = update(); }\n";        /* line 6 */

static void assert_tool_works(const char *const arguments[])
{
    assert_status(outcome_wait(outcome_start(arguments)), 0);
}

START_TEST(optimised_c_has_lines_and_a_call_stack)
{
    scratch_write("game.c", c_program, strlen(c_program));
    assert_tool_works((const char *const[]){
        "m68k-linux-gnu-gcc", "-m68000", "-O2", "-g", "-nostdlib", "-static",
        "-Wl,-e,0,--build-id=none,--section-start=.init=0", "game.c", "-o", "game.elf", NULL});
    assert_tool_works(
        (const char *const[]){"m68k-linux-gnu-objcopy", "-Obinary", "game.elf", "game.32x", NULL});

    struct outcome *outcome = cosim("run", "game.32x", "--frames=2", "--symbols", "m68k=game.elf");
    ck_assert_status(outcome, 1);
    ck_assert_contains(outcome->out, "game.c:4: error: ");
    ck_assert_contains(outcome->out, "in load at game.c:4\n      inlined in update+");
    ck_assert_contains(outcome->out, " at game.c:5\n      called from game");
    ck_assert_contains(outcome->out, " at game.c:6\n");
    outcome_free(outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("findings");
    TCase *tcase = scratch_case(suite, "findings");
    tcase_add_test(tcase, a_finding_reads_like_a_compilers_error);
    tcase_add_test(tcase, a_scenario_can_expect_a_finding);
    tcase_add_test(tcase, the_failing_severity_is_a_choice);
    tcase_add_test(tcase, a_suppression_keeps_its_reason);
    tcase_add_test(tcase, a_baseline_outlasts_relinking);
    tcase_add_test(tcase, many_scenarios_make_one_report);
    tcase_add_test(tcase, optimised_c_has_lines_and_a_call_stack);
    return suite;
}
