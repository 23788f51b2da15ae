/* One real GDB, on each CPU in turn. */
#include "cosim/base/text.h"
#include "tests/debugger/rig.h"

#include <signal.h>
#include <stdlib.h>

#define BURSTS "/scenarios/idioms/10-dreq-bursts"

enum { MOST_STEPS = 50 };

static const char *first_register(enum cpu cpu)
{
    return cpu == CPU_M68K ? "$d0" : "$r0";
}

static uint32_t count_of(struct gdb *gdb, enum cpu cpu)
{
    return gdb_value(gdb, "*(int *)&%s", patient_count(cpu));
}

START_TEST(breaks_steps_and_shows_source)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    ck_assert_says(gdb, "frame 0, cycle 0", "monitor time");
    run_to(gdb, "reads", 3);
    ck_assert_uint_eq(count_of(gdb, _i), 2);
    ck_assert_says(gdb, "patient.s\" starts at", "info line");
    ck_assert_says(gdb, "in outer () at", "backtrace");
    ck_assert_contains(gdb->text, "_main () at");
    gdb_do(gdb, "stepi");
    ck_assert_says(gdb, "writes:", "next");
    ck_assert_uint_eq(gdb_value(gdb, "%s", first_register(_i)), 3);

    /* On the SH-2s this is a delay slot. */
    gdb_do(gdb, "break *tells");
    ck_assert_says(gdb, "Breakpoint 2,", "continue");
    ck_assert_at(gdb, "tells");
    ck_assert_uint_eq(word_of(gdb, _i, _i), 2);
    gdb_do(gdb, "stepi");
    ck_assert_at(gdb, "told");
    ck_assert_uint_eq(word_of(gdb, _i, _i), 3);
    gdb_do(gdb, "finish");
    ck_assert_at(gdb, "after");

    gdb_do(gdb, "condition 2 %s == 9", first_register(_i));
    gdb_do(gdb, "continue");
    ck_assert_uint_eq(count_of(gdb, _i), 9);
    gdb_do(gdb, "delete");
    ck_assert_says(gdb, "exited normally", "continue");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

/* Nearly all of the time goes in one line, and a V interrupt comes in it. */
START_TEST(step_runs_through_an_interrupt_and_stepi_enters_it)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    run_to(gdb, _i == CPU_M68K ? "m68k_vblank" : "master_v", 2);
    unsigned steps = 0;
    while (!strstr(gdb_do(gdb, "info symbol $pc"), "_main") && ++steps < MOST_STEPS)
        gdb_do(gdb, "reverse-stepi");
    gdb_do(gdb, "stepi");
    ck_assert(!strstr(gdb_do(gdb, "info symbol $pc"), "_main"));
    gdb_do(gdb, "reverse-stepi");
    gdb_do(gdb, "step");
    ck_assert_says(gdb, _i == CPU_M68K ? "m68k_main" : "outer", "info symbol $pc");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

/* The address of the CPU's count by another alias than the program's. */
static uint32_t alias_of_count(struct gdb *gdb, enum cpu cpu)
{
    return gdb_value(gdb, "&%s", patient_count(cpu)) ^ (cpu == CPU_M68K ? 0x110000 : 0x20040000);
}

START_TEST(watches_through_aliases)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    run_to(gdb, "middle", 3);
    uint32_t alias = alias_of_count(gdb, _i);
    gdb_do(gdb, "watch *(int *)%#x", alias);
    ck_assert_says(gdb, "Old value = 2\nNew value = 3", "continue");
    ck_assert_contains(gdb->text, "<writes");
    gdb_do(gdb, "delete");

    /* An SH-2 has this in its cache. */
    gdb_do(gdb, "rwatch *(int *)%#x", alias);
    for (unsigned count = 3; count < 5; count++) {
        ck_assert_says(gdb, "<reads>", "continue");
        ck_assert_uint_eq(gdb_value(gdb, "%s", first_register(_i)), count);
    }
    gdb_do(gdb, "delete");
    gdb_do(gdb, "awatch *(int *)%#x", alias);
    ck_assert_says(gdb, "New value = 5", "continue");
    ck_assert_says(gdb, "<reads>", "continue");
    ck_assert_says(gdb, "<reads>", "reverse-continue");
    ck_assert_at(gdb, "reads");
    ck_assert_says(gdb, "Old value = 5\nNew value = 4", "reverse-continue");
    ck_assert_at(gdb, "writes");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_breakpoint_is_reached_by_an_alias)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    gdb_do(gdb, "break *((int)&reads ^ %#x)", _i == CPU_M68K ? 0x880000 : 0x20000000);
    for (unsigned count = 0; count < 2; count++) {
        ck_assert_says(gdb, "reached by another address", "continue");
        ck_assert_at(gdb, "reads");
        ck_assert_uint_eq(count_of(gdb, _i), count);
    }
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_watchpoint_sees_the_dmac)
{
    struct target target = target("run", (SOURCE_DIR BURSTS ".json"));
    struct gdb *gdb = gdb_attach(&target, CPU_SSH2, BUILD_DIR BURSTS);
    gdb_do(gdb, "watch *(short *)((char *)&packet + 0x2000000A)");
    ck_assert_says(gdb, "msh2's DMAC wrote 0x0003", "continue");
    ck_assert_contains(gdb->text, "New value = 3");
    ck_assert_says(gdb, "Old value = 3\nNew value = 0", "reverse-continue");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(goes_back_to_whoever_wrote)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    gdb_do(gdb, "monitor stop-at 11");
    ck_assert_says(gdb, "Stopped at frame 11, cycle 0", "continue");
    for (enum cpu teller = 0; teller < CPU_COUNT; teller++) {
        uint32_t value = word_of(gdb, _i, teller);
        char *wrote = text_format("%s wrote 0x%04X", cpu_name(teller), value);
        gdb_do(gdb, "watch *(short *)%#x", patient_word(_i, teller));
        ck_assert_says(gdb, wrote, "reverse-continue");
        ck_assert_uint_eq(word_of(gdb, _i, teller), value - 1);
        ck_assert_says(gdb, "<tells>", "monitor time");
        gdb_do(gdb, "delete");
        free(wrote);
    }

    gdb_do(gdb, "break *writes");
    gdb_do(gdb, "reverse-continue");
    uint32_t count = count_of(gdb, _i);
    gdb_do(gdb, "reverse-continue");
    ck_assert_uint_eq(count_of(gdb, _i), count - 1);
    gdb_do(gdb, "reverse-stepi 2");
    ck_assert_at(gdb, "reads");
    gdb_do(gdb, "delete");
    ck_assert_says(gdb, "No more reverse-execution history", "reverse-continue");
    ck_assert_says(gdb, "frame 0, cycle 0", "monitor time");
    run_to(gdb, "writes", 2);
    ck_assert_uint_eq(count_of(gdb, _i), 1);
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(edits_last_and_are_met_again)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    run_to(gdb, "middle", 2);
    gdb_do(gdb, "set *(int *)&%s = 1000", patient_count(_i));
    ck_assert_uint_eq(count_of(gdb, _i), 1000);
    run_to(gdb, "tells", 1);
    gdb_do(gdb, "set %s = %s + 500", first_register(_i), first_register(_i));
    gdb_do(gdb, "stepi");
    ck_assert_uint_eq(word_of(gdb, _i, _i), 1501);
    ck_assert_says(gdb, "Cannot access memory", "set *(short *)%#x = 0",
                   _i == CPU_M68K ? 0x880400 : 0x22000400);

    gdb_do(gdb, "reverse-continue");
    run_to(gdb, "told", 2);
    ck_assert_uint_eq(word_of(gdb, _i, _i), 1501);

    /* The checks have passed this moment, so they start again. */
    run_to(gdb, "reads", 20);
    gdb_do(gdb, "break *reads");
    gdb_do(gdb, "ignore $bpnum 9");
    gdb_do(gdb, "reverse-continue");
    ck_assert_uint_eq(count_of(gdb, _i), 1010);
    gdb_do(gdb, "set %s = 7", first_register(_i));
    gdb_do(gdb, "jump *writes");
    ck_assert_uint_eq(count_of(gdb, _i), 7);
    gdb_quit(gdb);

    ck_assert_status(outcome_wait(target.outcome), 0);
    ck_assert_contains(target.outcome->out, "the run was changed from a debugger");
    outcome_free(target.outcome);
}
END_TEST

START_TEST(works_without_an_elf)
{
    struct target target = target("run", (PATIENT ".32x"), "--frames=6", "--checks=off");
    struct gdb *gdb = gdb_attach(&target, _i, NULL);
    ck_assert_uint_eq(gdb_value(gdb, "*(int *)%#x", _i == CPU_M68K ? 0x100 : 0x22000100),
                      0x53454741);
    gdb_do(gdb, "watch *(short *)%#x", patient_word(_i, _i));
    gdb_do(gdb, "condition 1 *(short *)%#x == 4", patient_word(_i, _i));
    ck_assert_says(gdb, "New value = 4", "continue");
    ck_assert_uint_eq(gdb_value(gdb, "%s", first_register(_i)), 4);
    ck_assert_says(gdb, _i == CPU_M68K ? "unlk" : "rts", "x/i $pc");
    ck_assert_says(gdb, _i == CPU_M68K ? "\nps " : "\nmacl ", "info registers");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(interrupts_detaches_and_attaches_again)
{
    patient_write(ENDLESS_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    run_to(gdb, "middle", 1);
    unsigned frame = frame_of(gdb);
    gdb_continue(gdb);
    kill(gdb->pid, SIGINT);
    ck_assert_contains(gdb_await(gdb), "SIGINT");
    ck_assert_uint_gt(frame_of(gdb), frame);

    frame = frame_of(gdb);
    gdb_do(gdb, "detach");
    gdb_do(gdb, "target remote 127.0.0.1:%u", target.port + _i);
    ck_assert_uint_gt(frame_of(gdb), frame);
    run_to(gdb, "told", 1);
    ck_assert_uint_eq(word_of(gdb, _i, _i), count_of(gdb, _i));
    char *frames = text_format("--frames=%u", frame_of(gdb) + 1);
    gdb_do(gdb, "kill");
    gdb_quit(gdb);
    target.arguments = COSIM_ARGUMENTS(RUN_PATIENT, frames, "--json");
    target_assert_unharmed(&target);
    free(frames);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("one debugger");
    TCase *tcase = scratch_case(suite, "each CPU");
    tcase_add_loop_test(tcase, breaks_steps_and_shows_source, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, step_runs_through_an_interrupt_and_stepi_enters_it, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, watches_through_aliases, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, a_breakpoint_is_reached_by_an_alias, 0, CPU_COUNT);
    tcase_add_test(tcase, a_watchpoint_sees_the_dmac);
    tcase_add_loop_test(tcase, goes_back_to_whoever_wrote, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, edits_last_and_are_met_again, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, works_without_an_elf, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, interrupts_detaches_and_attaches_again, 0, CPU_COUNT);
    return suite;
}
