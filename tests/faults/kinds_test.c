/* What each kind of fault does to a program. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "tests/faults/victim.h"

#include <string.h>

#define M68K_HAS(name, value) "{'cpu': 'm68k', 'read16': '" name "', 'equals': " #value "}"
#define SH2_HAS(name, value) \
    "{'cpu': 'msh2', 'read32': '" name "+0x20000000', 'equals': " #value "}"
#define ON_COMM2 "'cpu': 'm68k', 'address': '0xA15124', 'at': 'ring'"

/* Each expectation holds with its fault, and fails without. */
static const struct effect {
    const char *fault, *expectation, *words;
} effects[] = {
    {"'kind': 'comm-drop', " ON_COMM2, M68K_HAS("later", 0),
     "the 68000's write to COMM2 is lost at ring"},
    {"'kind': 'comm-late', " ON_COMM2, M68K_HAS("at_once", 0) "," M68K_HAS("later", 4660),
     "arrives 1000 cycles late"},
    {"'kind': 'comm-double', 'cycles': 4500, " ON_COMM2, M68K_HAS("after_clear", 4660), "again"},
    {"'kind': 'comm-tear', " ON_COMM2, M68K_HAS("at_once", 4608) "," M68K_HAS("later", 4660),
     "low byte"},
    {"'kind': 'comm-read-drop', " ON_COMM2, M68K_HAS("at_once", 65535) "," M68K_HAS("later", 4660),
     "the 68000's read of COMM2 gives all ones"},
    {"'kind': 'comm-read-late', 'cycles': 9000, " ON_COMM2, M68K_HAS("later", 0),
     "gives the old value for 9000 cycles"},
    {"'kind': 'comm-read-tear', " ON_COMM2, M68K_HAS("at_once", 4608) "," M68K_HAS("later", 4660),
     "old low byte"},
    {"'kind': 'fifo-drop', 'cpu': 'm68k', 'at': 'ring'", M68K_HAS("fifo_length", 7), "FIFO"},
    {"'kind': 'bit-flip', 'cpu': 'm68k', 'address': 'untouched+1', 'bits': 5, 'at': 'ring'",
     M68K_HAS("untouched", 5), "bits 0x05 flipped"},
    {"'kind': 'bit-flip', 'cpu': 'ssh2', 'address': 'commands+3', 'bits': 6, 'frame': 8",
     SH2_HAS("commands", 7), "the slave's byte"},
    {"'kind': 'freeze', 'cpu': 'm68k', 'at': 'ring'", SH2_HAS("commands", 0), "freezes for ever"},
    {"'kind': 'freeze', 'cpu': 'msh2', 'at': 'filled'", SH2_HAS("commands", 0), "at filled"},
    {"'kind': 'lost-interrupt', 'cpu': 'msh2', 'level': 8", SH2_HAS("commands", 0),
     "the master's CMD interrupt is lost"},
    {"'kind': 'spurious-interrupt', 'cpu': 'msh2', 'level': 8, 'frame': 8", SH2_HAS("commands", 2),
     "with no cause"},
    {"'kind': 'erratum', 'cpu': 'ssh2', 'cycles': 500000", SH2_HAS("blanks", 0), "misses"},
    {"'kind': 'evict', 'cpu': 'msh2', 'address': 'datum', 'at': 'second_read'",
     SH2_HAS("reread", 1), "cache loses"},
    {"'kind': 'retain', 'cpu': 'msh2', 'address': 'datum', 'at': 'second_read'", SH2_HAS("kept", 0),
     "cache keeps"},
};

static const struct effect on_requests[] = {
    {"'kind': 'lost-interrupt', 'cpu': 'm68k', 'level': 6, 'frame': 5", M68K_HAS("ticks", 7),
     "the 68000's V interrupt is lost"},
    {"'kind': 'spurious-interrupt', 'cpu': 'm68k', 'level': 6, 'frame': 5", M68K_HAS("ticks", 9),
     "the 68000's V interrupt comes with no cause"},
    {"'kind': 'lost-interrupt', 'cpu': 'msh2', 'source': 'wdt'", SH2_HAS("overflows", 3),
     "the master's wdt interrupt is lost"},
    {"'kind': 'late-interrupt', 'cpu': 'msh2', 'source': 'wdt', 'cycles': 20000",
     SH2_HAS("overflows", 3), "comes 20000 cycles late"},
    {"'kind': 'spurious-interrupt', 'cpu': 'msh2', 'source': 'wdt', 'at': 'master_main'",
     SH2_HAS("overflows", 5), "with no cause"},
    {"'kind': 'wrong-vector', 'cpu': 'ssh2'", SH2_HAS("first_vector", 68), "a lower one's vector"},
};

static void check_effect(const char *program, const struct effect *effect)
{
    guest_build_as(program, "victim", NULL);
    victim_write("", effect->expectation);
    struct outcome *outcome = cosim("run", "victim.json");
    ck_assert_status(outcome, 1);
    outcome_free(outcome);

    char fault[200];
    snprintf(fault, sizeof fault, "{%s}", effect->fault);
    victim_write(fault, effect->expectation);
    outcome = cosim("run", "victim.json", "--json");
    ck_assert_status(outcome, 0);
    ck_assert_int_eq(outcome_length(outcome, "faults"), 1);
    ck_assert_contains(outcome_text(outcome, "faults.0.message"), effect->words);
    struct outcome *plain =
        cosim("run", "victim.json", "--json", "--schedule", "lockstep", "--interpret");
    ck_assert_str_eq(outcome_text(plain, "state_hash"), outcome_text(outcome, "state_hash"));
    outcome_free(plain);
    outcome_free(outcome);
}

START_TEST(a_fault_leaves_its_mark)
{
    check_effect("victim", &effects[_i]);
}
END_TEST

START_TEST(a_request_is_lost_or_false)
{
    check_effect("requests", &on_requests[_i]);
}
END_TEST

START_TEST(a_held_cpu_loses_nothing_from_the_fifo)
{
    static const char *const schedules[] = {"exact", "lockstep", "free"};
    guest_build_as("stream", "victim", NULL);
    victim_write("{'kind': 'stall', 'cpu': 'msh2', 'at': 'dreq_receive+30', 'cycles': 60000}",
                 SH2_HAS("result", 45150));
    struct outcome *outcome = cosim("run", "victim.json", "--json", "--schedule", schedules[_i]);
    ck_assert_status(outcome, 0);
    ck_assert_int_eq(outcome_length(outcome, "faults"), 1);
    outcome_free(outcome);
}
END_TEST

START_TEST(each_strike_is_at_a_visit_of_its_own)
{
    guest_build("victim", NULL);
    victim_write("{'kind': 'stall', 'cpu': 'm68k', 'at': 'ring', 'cycles': 4000, 'times': 2}", "");
    struct outcome *outcome = cosim("run", "victim.json", "--json");
    ck_assert_int_eq(outcome_length(outcome, "faults"), 1);
    outcome_free(outcome);
}
END_TEST

START_TEST(the_workaround_defeats_the_erratum)
{
    guest_build("victim", "FLIPS=1");
    victim_write("{'kind': 'erratum', 'cpu': 'ssh2', 'cycles': 500000}", SH2_HAS("blanks", 1));
    struct outcome *outcome = cosim("run", "victim.json");
    ck_assert_status(outcome, 0);
    outcome_free(outcome);
}
END_TEST

/* A fault puts off the moment at which a CPU reaches a label by `cycles`, give or take a poll. */
static const struct {
    const char *fault, *cpu, *label;
    int cycles, slack;
} delays[] = {
    {"'kind': 'stall', 'cpu': 'msh2', 'at': 'filled', 'cycles': 212", "msh2", "read_ten", 212, 0},
    {"'kind': 'stall', 'cpu': 'msh2', 'at': 'filled', 'cycles': 800000", "msh2", "master_cmd",
     800000, 50000},
    {"'kind': 'stall', 'cpu': 'm68k', 'at': 'ring', 'cycles': 300", "m68k", "m68k_done", 300, 12},
    {"'kind': 'stall', 'cpu': 'msh2', 'frame': 2, 'cycles': 5000", "msh2", "master_main", 5000,
     100},
    {"'kind': 'late-interrupt', 'cpu': 'msh2', 'cycles': 700", "msh2", "master_cmd", 700, 10},
    {"'kind': 'slow-fill', 'cpu': 'msh2', 'cycles': 900", "msh2", "filled", 900, 40},
    {"'kind': 'slow-bus', 'cpu': 'msh2', 'at': 'filled', 'cycles': 20", "msh2", "read_ten", 220,
     22},
};

/* A stall tells when it strikes. */
static long long time_at(const char *fault, const char *cpu, const char *label)
{
    char faults[300];
    snprintf(faults, sizeof faults, "{'kind': 'stall', 'cpu': '%s', 'at': '%s', 'cycles': 1}", cpu,
             label);
    if (fault)
        text_append(faults, sizeof faults, ", {%s}", fault);
    victim_write(faults, "");
    struct outcome *outcome = cosim("run", "victim.json", "--json");
    ck_assert_int_eq(outcome_length(outcome, "faults"), fault ? 2 : 1);
    long long time = outcome_number(outcome, fault ? "faults.1.time" : "faults.0.time");
    outcome_free(outcome);
    return time;
}

START_TEST(a_fault_takes_its_time)
{
    guest_build("victim", NULL);
    long long delay = time_at(delays[_i].fault, delays[_i].cpu, delays[_i].label) -
                      time_at(NULL, delays[_i].cpu, delays[_i].label);
    ck_assert_int_ge(delay, delays[_i].cycles - delays[_i].slack);
    ck_assert_int_le(delay, delays[_i].cycles + delays[_i].slack);
}
END_TEST

static long long first_of_many(int seed)
{
    char fault[100];
    snprintf(fault, sizeof fault,
             "{'kind': 'stall', 'cpu': 'ssh2', 'rate': '20', 'frame': 4, 'seed': %d}", seed);
    victim_write(fault, "");
    struct outcome *outcome = cosim("run", "victim.json", "--json");
    ck_assert_int_gt(outcome_length(outcome, "faults"), 80);
    ck_assert_int_lt(outcome_length(outcome, "faults"), 120);
    ck_assert_int_eq(outcome_number(outcome, "faults.0.frame"), 4);
    long long time = outcome_number(outcome, "faults.0.time");
    outcome_free(outcome);
    return time;
}

START_TEST(a_rate_follows_its_seed)
{
    guest_build("victim", NULL);
    long long first = first_of_many(1);
    ck_assert_int_eq(first, first_of_many(1));
    ck_assert_int_ne(first, first_of_many(2));
}
END_TEST

START_TEST(a_bad_fault_is_refused)
{
    static const char *const cases[][2] = {
        {"{'kind': 'stal', 'cpu': 'msh2'}", "stall"},
        {"{'kind': 'evict', 'cpu': 'm68k', 'address': 0}", "for an SH-2"},
        {"{'kind': 'evict', 'cpu': 'msh2'}", "address"},
        {"{'kind': 'stall', 'cpu': 'msh2', 'bits': 1}", "has no \"bits\""},
        {"{'kind': 'stall', 'cpu': 'msh2', 'at': 'nowhere'}", "nowhere"},
        {"{'kind': 'stall', 'cpu': 'msh2', 'rate': 0}", "above 0"},
        {"{'kind': 'stall', 'cpu': 'msh2', 'rate': 1000}", "limit of 16384"},
        {"{'kind': 'comm-drop', 'cpu': 'msh2', 'address': '0xA15120'}", "not in COMM"},
        {"{'kind': 'lost-interrupt', 'cpu': 'msh2', 'level': 7}", "8 (CMD)"},
        {"{'kind': 'lost-interrupt', 'cpu': 'm68k', 'level': 8}", "4 (H)"},
        {"{'kind': 'lost-interrupt', 'cpu': 'm68k', 'source': 'wdt'}", "on-chip"},
        {"{'kind': 'spurious-interrupt', 'cpu': 'msh2'}", "level"},
        {"{'kind': 'comm-read-late', 'cpu': 'msh2'}", "address"},
    };
    guest_build("victim", NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        victim_write(cases[i][0], "");
        struct outcome *outcome = cosim("run", "victim.json", "--frames", "100000000");
        ck_assert_status(outcome, 2);
        ck_assert_contains(outcome->err, "faults[0]");
        ck_assert_contains(outcome->err, cases[i][1]);
        outcome_free(outcome);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("kinds");
    TCase *effect = scratch_case(suite, "effects");
    tcase_add_loop_test(effect, a_fault_leaves_its_mark, 0, COUNT_OF(effects));
    tcase_add_loop_test(effect, a_request_is_lost_or_false, 0, COUNT_OF(on_requests));
    tcase_add_loop_test(effect, a_held_cpu_loses_nothing_from_the_fifo, 0, 3);
    tcase_add_test(effect, each_strike_is_at_a_visit_of_its_own);
    tcase_add_test(effect, the_workaround_defeats_the_erratum);
    tcase_add_loop_test(scratch_case(suite, "delays"), a_fault_takes_its_time, 0, COUNT_OF(delays));
    TCase *scenarios = scratch_case(suite, "scenarios");
    tcase_add_test(scenarios, a_rate_follows_its_seed);
    tcase_add_test(scenarios, a_bad_fault_is_refused);
    return suite;
}
