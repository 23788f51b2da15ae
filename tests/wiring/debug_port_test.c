#include "cosim/base/bytes.h"
#include "tests/cli/probe.h"

#include <stdlib.h>

#define TALKER BUILD_DIR "/tests/wiring/talker"

enum { LINES = 1 + 2 * 40 };

static struct outcome *run_talker(const char *members)
{
    write_scenario("s.json", TALKER, members);
    return cosim("run", "s.json", "--json");
}

static const char *const ways[][2] = {{"--checks", "on"}, {"--checks", "off"}, {"--window", "900"}};

START_TEST(each_line_comes_once_and_in_order)
{
    struct outcome *plain = cosim("run", (TALKER ".32x"), "--json", "--schedule", "lockstep");
    struct outcome *fast = cosim("run", (TALKER ".32x"), "--json", ways[_i][0], ways[_i][1]);
    ck_assert_str_eq(outcome_text(fast, "printed.0.text"), "68000: -5, 0x0000600D 0xFEEDBEEF");
    ck_assert_int_eq(outcome_length(fast, "printed"), LINES);
    ck_assert(cJSON_Compare(outcome_at(plain, "printed"), outcome_at(fast, "printed"), true));
    ck_assert_str_eq(outcome_text(plain, "state_hash"), outcome_text(fast, "state_hash"));
    ck_assert_int_lt(outcome_number(fast, "frames"), 10);
    ck_assert_str_eq(outcome_text(fast, "exit.cpu"), "m68k");
    assert_status(plain, 0);
    assert_status(fast, 0);
}
END_TEST

#define BROKEN "'poke': [{'cpu': 'ssh2', 'write32': 'broken', 'value': 1}]"
#define EXIT_3 "'poke': [{'cpu': 'm68k', 'write16': 'failing', 'value': 1}]"

static const char *const failures[][2] = {
    {BROKEN, "an assertion of ssh2 failed: it is broken"},
    {EXIT_3, "m68k exited with status 3"},
    {"'expect': [{'exit': 3}]", "exited with status 0; expected 3"},
    {"'expect': [{'prints': 'too late'}]", "has \"too late\""},
    {"'expect': [{'cpu': 'm68k', 'read16': '0xA15124', 'equals': 0}]", "is 0x0028"},
};

START_TEST(the_guest_can_fail_a_run)
{
    struct outcome *run = run_talker(failures[_i][0]);
    ck_assert_contains(text_of(finding_of_kind(run, "expectation"), "message"), failures[_i][1]);
    assert_status(run, 1);
}
END_TEST

START_TEST(a_scenario_can_expect_what_it_says)
{
    struct outcome *run = run_talker(EXIT_3 ", 'expect': [{'exit': 3}, {'prints': '-5, 0x'},"
                                            "{'no_finding': 'any', 'severity': 'warning'}]");
    ck_assert_int_eq(outcome_number(run, "expectations.held"), 3);
    assert_status(run, 0);
    assert_status(run_talker(BROKEN ", 'fail_on': 'expectation', 'expect': "
                                    "[{'finding': 'failed-assertion', 'symbol': 'slave_main'}]"),
                  0);
}
END_TEST

START_TEST(stress_and_replay_follow_an_exit)
{
    write_scenario("s.json", TALKER, "'expect': [{'exit': 0}, {'prints': '68000'}]");
    assert_status(cosim("stress", "s.json", "--runs", "10"), 0);
    assert_status(cosim("stress", "s.json", "--runs", "3", "--from", "15"), 0);
    assert_status(cosim("run", "s.json", "--schedule", "free", "--record", "r.rec"), 0);
    struct outcome *replay = cosim("replay", "r.rec", "--json");
    ck_assert_int_eq(outcome_length(replay, "printed"), LINES);
    assert_status(replay, 0);
}
END_TEST

START_TEST(a_console_has_no_port)
{
    struct outcome *run = run_talker("'debug_port': false");
    finding_of_kind(run, "bad-access");
    ck_assert_int_eq(outcome_length(run, "printed"), 0);
    outcome_free(run);

    write_scenario("s.json", TALKER "-off", "'debug_port': true");
    run = cosim("run", "s.json", "--json");
    ck_assert_int_eq(outcome_length(run, "printed"), 0);
    ck_assert_int_eq(outcome_number(run, "frames"), 20);
    assert_status(run, 0);
}
END_TEST

static const char c_source[] = "#include <cosim-debug.h>\n"
                               "void start(void)\n"
                               "{\n"
                               "    int depth = -70000;\n"
                               "    cosim_print(\"depth \");\n"
                               "    cosim_print_decimal(depth);\n"
                               "    cosim_print_hex(0x600D);\n"
                               "    cosim_print(\"\\n\");\n"
                               "    cosim_assert(depth < 0);\n"
                               "    cosim_assert(depth > LEAST);\n"
                               "    if (LEAST == 0) cosim_exit(0);\n"
                               "}\n";

/* Debian has no GCC for the SH-2, but what its SH-4 one makes of this runs on either. */
static const char *const compilers[][5] = {
    {"m68k-linux-gnu-gcc", "-m68000", "-DLEAST=-80000", "m68k-linux-gnu-ld", "0x890000"},
    {"sh4-linux-gnu-gcc", "-mb", "-DLEAST=0", "sh-elf-ld", "0x02011000"},
};

#define RUN(...) \
    assert_status(outcome_wait(outcome_start((const char *const[]){__VA_ARGS__, NULL})), 0)

static struct blob compile(const char *const tools[], const char *define)
{
    scratch_write("c.c", c_source, strlen(c_source));
    RUN(tools[0], tools[1], tools[2], define, "-I", (SOURCE_DIR "/scenarios/lib"), "-std=c89",
        "-Wall", "-Wextra", "-Werror", "-O2", "-fno-asynchronous-unwind-tables", "-c", "c.c");
    scratch_text("c.ld", "SECTIONS { .text %s : { *(.text) *(.rodata*) } /DISCARD/ : { *(*) } }",
                 tools[4]);
    RUN(tools[3], "-T", "c.ld", "-EB", "-e", "start", "--oformat=binary", "c.o", "-o", "c.bin");
    return scratch_read("c.bin");
}

START_TEST(c_programs_use_it)
{
    enum { C_START = 0x10000, C_BYTES = 0x1000, ROM_BYTES = C_START + 2 * C_BYTES };
    static uint8_t image[ROM_BYTES];
    struct blob rom = scratch_read(BUILD_DIR "/tests/wiring/caller.32x");
    memcpy(image, rom.data, rom.bytes);
    free(rom.data);
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        struct blob off = compile(compilers[i], "-UCOSIM_DEBUG");
        struct blob on = compile(compilers[i], "-DCOSIM_DEBUG");
        ck_assert_uint_le(off.bytes, 4); /* only the return */
        ck_assert_uint_le(on.bytes, C_BYTES);
        memcpy(image + C_START + i * C_BYTES, on.data, on.bytes);
        free(off.data);
        free(on.data);
    }
    scratch_write("c.32x", image, sizeof image);

    struct outcome *run = cosim("run", "c.32x", "--json");
    ck_assert_str_eq(outcome_text(run, "printed.0.text"), "depth -700000x0000600D");
    ck_assert_str_eq(outcome_text(run, "printed.1.text"), "depth -700000x0000600D");
    ck_assert_str_eq(outcome_text(run, "exit.cpu"), "ssh2");
    ck_assert_str_eq(text_of(finding_of_kind(run, "expectation"), "message"),
                     "an assertion of ssh2 failed: c.c:10: depth > LEAST");
    assert_status(run, 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("debug-port");
    TCase *tests = scratch_case(suite, "all");
    tcase_add_loop_test(tests, each_line_comes_once_and_in_order, 0, COUNT_OF(ways));
    tcase_add_loop_test(tests, the_guest_can_fail_a_run, 0, COUNT_OF(failures));
    tcase_add_test(tests, a_scenario_can_expect_what_it_says);
    tcase_add_test(tests, stress_and_replay_follow_an_exit);
    tcase_add_test(tests, a_console_has_no_port);
    tcase_add_test(tests, c_programs_use_it);
    return suite;
}
