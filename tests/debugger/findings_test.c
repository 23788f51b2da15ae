/* Stopping on findings, in runs and in replays. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "tests/debugger/rig.h"

#include <stdlib.h>

#define HAZARDS "/scenarios/hazards/"
#define TALKER BUILD_DIR "/tests/wiring/talker"

/* Gives the 68000 an odd frame pointer, and sends the store in an SH-2's delay slot to ROM. */
START_TEST(each_cpu_stops_at_its_guilty_instruction)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    run_to(gdb, "middle", 5);
    gdb_do(gdb, _i == CPU_M68K ? "set $fp = 0xFF0001" : "set $r5 = 0x22000400");
    gdb_do(gdb, "monitor stop-on warning");
    ck_assert_says(gdb, "SIGTRAP", "continue");
    ck_assert_contains(gdb->text, cpu_name(_i));
    ck_assert_at(gdb, _i == CPU_M68K ? "told" : "tells");
    ck_assert_uint_eq(gdb_value(gdb, "*(int *)&%s", patient_count(_i)), 5);

    /* It is met again on the way back to it. */
    gdb_do(gdb, "reverse-stepi");
    ck_assert_says(gdb, "SIGTRAP", "continue");
    ck_assert_at(gdb, _i == CPU_M68K ? "told" : "tells");
    gdb_quit(gdb);
    outcome_free(outcome_wait(target.outcome));
}
END_TEST

static const struct {
    const char *name, *level, *type;
    enum cpu cpu;
} hazards[] = {
    {"04-stale-pointer", "error", "[stale-read:", CPU_SSH2},
    {"12-skipped-join", "warning", "[read-race:", CPU_MSH2},
    {"16-odd-address", "error", "[rule-58:", CPU_MSH2},
};

START_TEST(an_example_stops_at_its_fault)
{
    char *path = text_format(SOURCE_DIR HAZARDS "%s.json", hazards[_i].name);
    char *stem = text_format(BUILD_DIR HAZARDS "%s", hazards[_i].name);
    struct target target = target("run", path);
    struct gdb *gdb = gdb_attach(&target, hazards[_i].cpu, stem);
    gdb_do(gdb, "monitor stop-on %s", hazards[_i].level);
    ck_assert_says(gdb, hazards[_i].type, "continue");
    ck_assert_at(gdb, "guilty");
    ck_assert_says(gdb, hazards[_i].type, "monitor findings");
    gdb_do(gdb, "monitor stop-on none");
    ck_assert_says(gdb, "exited", "continue");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
    free(stem);
    free(path);
}
END_TEST

START_TEST(a_failed_expectation_stops_at_its_frame)
{
    patient_write(
        PATIENT_FRAMES,
        "'expect': [{'at_frame': 7, 'cpu': 'ssh2', 'read32': 'slave_count', 'equals': 0}],");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, CPU_M68K, PATIENT);
    ck_assert_says(gdb, "slave_count", "continue");
    ck_assert_says(gdb, "frame 7, cycle 0", "monitor time");
    ck_assert_says(gdb, "exited with code 01", "continue");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_guests_assertion_stops_and_its_exit_ends_the_run)
{
    struct target target = target("run", (TALKER ".32x"));
    struct gdb *gdb = gdb_attach(&target, CPU_SSH2, TALKER);
    run_to(gdb, "slave_main", 1);
    gdb_do(gdb, "set *(int *)&broken = 1");
    ck_assert_says(gdb, "it is broken", "continue");
    ck_assert_says(gdb, "mov.w", "x/i $pc");
    ck_assert_says(gdb, "exited with code 01", "continue");
    gdb_quit(gdb);
    ck_assert_int_lt(outcome_number(outcome_wait(target.outcome), "frames"), PATIENT_FRAMES);
    outcome_free(target.outcome);
}
END_TEST

START_TEST(a_stress_failure_opens_in_the_debugger)
{
    struct outcome *stress =
        cosim("stress", (SOURCE_DIR HAZARDS "12-skipped-join.json"), "--runs=40", "--json");
    ck_assert_status(stress, 1);
    struct target target = target("replay", outcome_text(stress, "failures.0.recording"));
    struct gdb *gdb = gdb_attach(&target, CPU_MSH2, BUILD_DIR HAZARDS "12-skipped-join");
    ck_assert_says(gdb, "an injected delay", "continue");
    ck_assert_contains(gdb->text, "in guilty at");
    ck_assert_says(gdb, "frame 2,", "monitor time");
    gdb_do(gdb, "watch *(short *)0x20004024");
    ck_assert_says(gdb, "msh2 wrote 0x0001 to 0x20004024", "reverse-continue");
    gdb_quit(gdb);
    ck_assert_str_eq(outcome_text(outcome_wait(target.outcome), "replay.outcome"), "same");
    outcome_free(target.outcome);
    outcome_free(stress);
}
END_TEST

/* Input is played once and met again; sound and pictures are as with no debugger. */
START_TEST(outputs_and_input_survive_going_back)
{
    const char *scenario =
        _i ? BUILD_DIR "/tests/devices/pads.json" : BUILD_DIR "/tests/devices/pwm.json";
    struct target target = target("run", scenario, "--sound=a.wav", "--screenshot=a.png");
    struct gdb *gdb = gdb_attach(&target, CPU_M68K, NULL);
    for (unsigned frame = 3; frame <= 6; frame++) {
        gdb_do(gdb, "monitor stop-at %u", frame);
        gdb_do(gdb, "continue");
        gdb_do(gdb, "stepi 3");
        gdb_do(gdb, "reverse-continue");
    }
    gdb_quit(gdb);
    struct outcome *plain = cosim("run", scenario, "--sound=b.wav", "--screenshot=b.png", "--json");
    assert_same_run(outcome_wait(target.outcome), plain);
    const char *const pairs[][2] = {{"a.wav", "b.wav"}, {"a.png", "b.png"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct blob a = scratch_read(pairs[i][0]), b = scratch_read(pairs[i][1]);
        ck_assert(a.bytes == b.bytes && memcmp(a.data, b.data, a.bytes) == 0);
        free(a.data);
        free(b.data);
    }
    outcome_free(plain);
    outcome_free(target.outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("findings in a debugger");
    TCase *tcase = scratch_case(suite, "stops");
    tcase_add_loop_test(tcase, each_cpu_stops_at_its_guilty_instruction, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, an_example_stops_at_its_fault, 0, COUNT_OF(hazards));
    tcase_add_test(tcase, a_failed_expectation_stops_at_its_frame);
    tcase_add_test(tcase, a_guests_assertion_stops_and_its_exit_ends_the_run);
    tcase_add_test(tcase, a_stress_failure_opens_in_the_debugger);
    tcase_add_loop_test(tcase, outputs_and_input_survive_going_back, 0, 2);
    return suite;
}
