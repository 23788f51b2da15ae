/* The split of split.s, whose figures are worked out here from the manuals' timing. */
#include "tests/profile/profiled.h"

#include <stdio.h>

enum { FRAMES = 12, FRAME_CYCLES = 384017, LINES = 100, SDRAM_READ_CYCLES = 10, M68K_CYCLE = 3 };

static const char *const cpus[] = {"m68k", "msh2", "ssh2"};
static const char *const uses[] = {"work",       "cache_misses", "bus_waits",
                                   "interrupts", "polling",      "idle"};

static void assert_sums(const struct outcome *outcome, double cycles)
{
    ck_assert_double_eq(profiled_number(outcome, "cycles"), cycles);
    for (size_t cpu = 0; cpu < COUNT_OF(cpus); cpu++) {
        char path[100];
        snprintf(path, sizeof path, "profile.cpus.%s.functions", cpus[cpu]);
        double sum = 0;
        for (size_t use = 0; use < COUNT_OF(uses); use++) {
            double part = profiled_number(outcome, "cpus.%s.cycles.%s", cpus[cpu], uses[use]);
            sum += part;
            for (int i = 0; i < outcome_length(outcome, path); i++)
                part -= profiled_number(outcome, "cpus.%s.functions.%d.self.%s", cpus[cpu], i,
                                        uses[use]);
            ck_assert_double_eq(part, 0);
        }
        ck_assert_double_eq(sum, cycles);
    }
}

/* A frame is 262 lines of 3,420 master clocks, and a cycle 7/3 of those. */
START_TEST(the_split_adds_up_in_any_range)
{
    struct outcome *whole = profile("split", FRAMES, "--json");
    struct outcome *start = profile("split", FRAMES, "--json", "--to", "7");
    struct outcome *rest = profile("split", FRAMES, "--json", "--from", "7");
    assert_sums(whole, 4608206);
    assert_sums(start, 2688120);
    assert_sums(rest, 4608206 - 2688120);
    for (size_t i = 0; i < COUNT_OF(cpus) * COUNT_OF(uses); i++) {
        const char *cpu = cpus[i % COUNT_OF(cpus)], *use = uses[i / COUNT_OF(cpus)];
        ck_assert_double_eq(profiled_number(whole, "cpus.%s.cycles.%s", cpu, use),
                            profiled_number(start, "cpus.%s.cycles.%s", cpu, use) +
                                profiled_number(rest, "cpus.%s.cycles.%s", cpu, use));
    }
    ck_assert_int_eq(outcome_length(rest, "profile.load_per_frame.msh2"), FRAMES - 7);
    outcome_free(whole);
    outcome_free(start);
    outcome_free(rest);
}
END_TEST

START_TEST(work_and_stalls_are_exact)
{
    struct outcome *outcome = profile("split", FRAMES, "--json");
    ck_assert_double_eq(profiled_function(outcome, "m68k", "m68k_work", "self.work"),
                        M68K_CYCLE * (8 + 9999 * 10 + 14 + 16));
    ck_assert_double_eq(profiled_function(outcome, "m68k", "m68k_read_video", "self.bus_waits"),
                        M68K_CYCLE * 2 * 100);

    /* The load and its stall, 10,000 passes less the last jump, and the return. */
    double work = 2 + 4 * 10000 - 2 + 3;
    ck_assert_double_eq_tol(profiled_function(outcome, "msh2", "work", "self.work"), 3 * work, 3.5);
    ck_assert_double_eq(profiled_function(outcome, "msh2", "work", "calls"), 3);
    ck_assert_double_eq(profiled_function(outcome, "msh2", "work", "callers.0.calls"), 2);
    ck_assert_double_eq_tol(profiled_function(outcome, "msh2", "outer", "with_callees.work"),
                            2 * work, 20);

    /* Its own code and constant take up to three lines more; the slave's polling, up to 4 cycles
     * of each access. */
    double misses = profiled_function(outcome, "msh2", "miss", "self.cache_misses");
    ck_assert_double_ge(misses, LINES * SDRAM_READ_CYCLES);
    ck_assert_double_le(misses, (LINES + 3) * (SDRAM_READ_CYCLES + 4));
    ck_assert_double_eq(profiled_function(outcome, "msh2", "miss", "self.polling"), 0);
    ck_assert_double_eq(profiled_function(outcome, "msh2", "miss", "self.bus_waits"), 0);
    ck_assert_double_eq(profiled_function(outcome, "msh2", "read_through", "self.polling"), 0);
    double waits = profiled_function(outcome, "msh2", "read_through", "self.bus_waits");
    ck_assert_int_eq((int)waits % LINES, 0);
    ck_assert_double_eq_tol(waits / LINES, SDRAM_READ_CYCLES + 2, 2.5);
    ck_assert_double_eq_tol(profiled_number(outcome, "cpus.msh2.cache.data.misses"), LINES + 8,
                            8.5);
    ck_assert_double_eq_tol(profiled_function(outcome, "msh2", "master_cmd", "self.interrupts"),
                            8000 + 40, 40);
    ck_assert_double_gt(profiled_number(outcome, "cpus.ssh2.cycles.idle"), 6 * FRAME_CYCLES);
    outcome_free(outcome);
}
END_TEST

static const struct {
    const char *cpu, *function;
    double frames, most_busy; /* that it waits for; its cycles on the way in and out */
} polls[] = {
    {"msh2", "await_counting", 0.5, 200}, {"msh2", "await_calling", 1.9, 200},
    {"msh2", "await_in_time", 0.9, 200},  {"msh2", "await_delaying", 0.9, 1000},
    {"ssh2", "slave_main", 2.5, 200},     {"m68k", "m68k_await_tick", 4.9, 6 * 500},
};

START_TEST(a_wait_of_any_form_is_not_work)
{
    struct outcome *outcome = profile("split", FRAMES, "--json");
    const char *cpu = polls[_i].cpu, *function = polls[_i].function;
    ck_assert_double_gt(profiled_function(outcome, cpu, function, "with_callees.polling"),
                        polls[_i].frames * FRAME_CYCLES);
    ck_assert_double_lt(profiled_function(outcome, cpu, function, "with_callees.busy"),
                        polls[_i].most_busy);
    outcome_free(outcome);
}
END_TEST

START_TEST(each_wait_has_its_cause)
{
    struct outcome *outcome = profile("split", FRAMES, "--json");
    char path[100];
    int index = profiled_wait(outcome, "handshakes", "get_order");
    snprintf(path, sizeof path, "profile.handshakes.%d.signal.symbol", index);
    ck_assert_contains(outcome_text(outcome, path), "m68k_main");
    ck_assert_double_eq(
        profiled_number(outcome, "handshakes.%d.cost_cycles", index),
        profiled_function(outcome, "msh2", "await_calling", "with_callees.polling"));
    ck_assert_double_eq(profiled_number(outcome, "handshakes.%d.mean_slack_cycles", index), 0);

    index = profiled_wait(outcome, "waits", "m68k_await_tick");
    snprintf(path, sizeof path, "profile.waits.%d.for", index);
    ck_assert_str_eq(outcome_text(outcome, path), "v-blank");
    ck_assert_double_eq(profiled_number(outcome, "waits.%d.waits", index), 6);

    /* The next sample, the end of an instruction, and the entry with its pushes and vector. */
    ck_assert_str_eq(outcome_text(outcome, "profile.cpus.msh2.interrupts.0.source"), "CMD");
    ck_assert_double_eq(profiled_number(outcome, "cpus.msh2.interrupts.0.count"), 1);
    ck_assert_double_eq_tol(profiled_number(outcome, "cpus.msh2.interrupts.0.latency_cycles.most"),
                            13 + 35, 35);

    /* The start-up code clears COMM0 once. */
    ck_assert_double_eq(profiled_number(outcome, "comm.0.writes.m68k") -
                            profiled_number(outcome, "comm.1.writes.m68k"),
                        4);
    outcome_free(outcome);
}
END_TEST

START_TEST(without_symbols_code_goes_by_address)
{
    struct outcome *named = profile("split", FRAMES, "--json");
    struct outcome *bare =
        cosim("profile", (BUILD_DIR "/tests/profile/split.32x"), "--frames", "12", "--json");
    ck_assert_str_eq(outcome_text(named, "profile.cpus.msh2.functions.0.name"), "work");
    ck_assert_str_eq(outcome_text(bare, "profile.cpus.msh2.functions.0.name"),
                     outcome_text(named, "profile.cpus.msh2.functions.0.address"));
    ck_assert(cJSON_Compare(outcome_at(bare, "profile.cpus.msh2.functions.0.self"),
                            outcome_at(named, "profile.cpus.msh2.functions.0.self"), true));
    ck_assert_double_eq(profiled_number(bare, "cpus.msh2.hot_spots.0.runs"), 3 * 9998);
    outcome_free(named);
    outcome_free(bare);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("split");
    TCase *tests = scratch_case(suite, "split");
    tcase_add_test(tests, the_split_adds_up_in_any_range);
    tcase_add_test(tests, work_and_stalls_are_exact);
    tcase_add_loop_test(tests, a_wait_of_any_form_is_not_work, 0, COUNT_OF(polls));
    tcase_add_test(tests, each_wait_has_its_cause);
    tcase_add_test(tests, without_symbols_code_goes_by_address);
    return suite;
}
