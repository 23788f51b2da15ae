/* The checks on small programs. Both schedules must give the same findings. */
#include "cosim/base/bytes.h"
#include "tests/support/cosim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 16, SHORT_RUN = 7, LONG_RUN = 130 };

struct program {
    const char *source, *parameters;
    const char *type, *severity; /* of the finding at the label `guilty`; NULL for silence */
    const char *text;            /* in its message */
    unsigned frames;
};

static void build(const char *source, const char *parameters)
{
    char path[512], *words = strdup(parameters), *rest = words;
    snprintf(path, sizeof path, SOURCE_DIR "/tests/check/programs/%s.s", source);
    const char *arguments[MAX_ARGUMENTS] = {SOURCE_DIR "/scenarios/lib/build-rom", path, "p"};
    for (unsigned i = 3; rest && i < MAX_ARGUMENTS - 1; i++)
        arguments[i] = strsep(&rest, " ");
    struct outcome *outcome = outcome_wait(outcome_start(arguments));
    ck_assert_status(outcome, 0);
    outcome_free(outcome);
    free(words);
}

static struct outcome *run(unsigned frames, const char *schedule)
{
    char count[16];
    snprintf(count, sizeof count, "%u", frames);
    return cosim("run", "p.32x", "--json", "--frames", count, "--schedule", schedule, "--symbols",
                 "m68k=p.m68k.elf", "--symbols", "sh2=p.sh2.elf");
}

static bool says(const cJSON *object, const char *key, const char *text)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return value && strstr(value, text);
}

static bool is_guilty(const cJSON *finding)
{
    const char *symbol = cJSON_GetStringValue(cJSON_GetObjectItem(finding, "symbol"));
    return symbol && strcmp(symbol, "guilty") == 0;
}

static void check_findings(const struct program *program, const struct outcome *outcome)
{
    bool is_found = false;
    const cJSON *finding;
    ck_assert_ptr_nonnull(outcome_at(outcome, "findings"));
    cJSON_ArrayForEach(finding, outcome_at(outcome, "findings"))
    {
        if (!says(finding, "kind", "race") && !says(finding, "kind", "stale-cache") &&
            !says(finding, "kind", "hang") && !says(finding, "type", "rule-47"))
            continue;
        ck_assert_msg(program->type, "%s %s is not quiet: %s", program->source, program->parameters,
                      cJSON_GetStringValue(cJSON_GetObjectItem(finding, "message")));
        is_found |= says(finding, "type", program->type) && is_guilty(finding) &&
                    says(finding, "severity", program->severity) &&
                    (!program->text || says(finding, "message", program->text));
    }
    ck_assert_msg(is_found || !program->type, "%s %s has no %s at `guilty`", program->source,
                  program->parameters, program->type);
}

static void check_program(const struct program *program)
{
    build(program->source, program->parameters);
    struct outcome *exact = run(program->frames ? program->frames : SHORT_RUN, "exact");
    check_findings(program, exact);
    if (program->type && !program->frames) {
        struct outcome *lockstep = run(SHORT_RUN, "lockstep");
        ck_assert(
            cJSON_Compare(outcome_at(exact, "findings"), outcome_at(lockstep, "findings"), true));
        ck_assert(cJSON_Compare(outcome_at(exact, "handshakes"), outcome_at(lockstep, "handshakes"),
                                true));
        outcome_free(lockstep);
    }
    outcome_free(exact);
}

/* Each fault has a twin with FAULT=0 that must be quiet. */
static const struct program faults[] = {
    {"protocols", "PROTOCOL=0", "comm-read-race", "warning", "COMM2", 0},
    {"protocols", "PROTOCOL=0 CLIENT=1 SERVER=0 CODING=2 WIDTH=4 CHECKS=1 ROUNDS=10",
     "comm-read-race", "warning", NULL, 0},
    {"protocols", "PROTOCOL=0 CLIENT=2 IN_SDRAM=1 CODING=1 WIDTH=1 ROUNDS=3", "read-race",
     "warning", NULL, 0},
    {"protocols", "PROTOCOL=0 CLIENT=2 IN_SDRAM=1 CODING=2 CHECKS=1", "read-race", "warning", NULL,
     0},
    {"protocols", "PROTOCOL=1 SERVER=2 WIDTH=4 ROUNDS=10", "parameter-rewritten", "warning", NULL,
     0},
    {"protocols", "PROTOCOL=1 CLIENT=1 SERVER=0 CODING=1 IN_RAM=1 ROUNDS=3", "parameter-rewritten",
     "warning", NULL, 0},
    {"protocols", "PROTOCOL=1 CLIENT=2 IN_SDRAM=1 CODING=1 CHECKS=1 ROUNDS=2", "buffer-reused",
     "warning", NULL, 0},
    {"protocols", "PROTOCOL=2 WIDTH=1 CODING=1", "comm-read-race", "warning", NULL, 0},
    {"protocols", "PROTOCOL=2 CLIENT=1 SERVER=2 IN_SDRAM=1 CHECKS=1 ROUNDS=10", "read-race",
     "warning", NULL, 0},
    {"protocols", "PROTOCOL=3 ROUNDS=3", "lost-update", "warning", NULL, 0},
    {"protocols", "PROTOCOL=3 CLIENT=2 SERVER=0 CODING=2 IN_RAM=1", "lost-update", "warning", NULL,
     0},
    {"protocols", "PROTOCOL=3 CLIENT=1 SERVER=2 IN_SDRAM=1 WIDTH=4 CODING=1", "lost-update",
     "warning", NULL, 0},
    {"protocols", "PROTOCOL=4 WIDTH=4 CODING=1", "lost-message", "warning", "0x0003", 0},
    {"protocols", "PROTOCOL=4 CLIENT=2 SERVER=0 WIDTH=1 CODING=2 IN_RAM=1 ROUNDS=10",
     "lost-message", "warning", NULL, 0},
    {"protocols", "PROTOCOL=5 ROUNDS=3", "comm-read-race", "warning", "COMM2", 0},
    {"protocols", "PROTOCOL=6 ROUNDS=3", "deadlock", "error", "COMM4 to become 0x0003", 0},
    {"protocols", "PROTOCOL=6 CLIENT=1 SERVER=2 IN_SDRAM=1 CODING=2 ROUNDS=3", "deadlock", "error",
     NULL, 0},
    {"protocols", "PROTOCOL=7 CLIENT=2 IN_SDRAM=1 ROUNDS=10", "read-race", "warning", NULL, 0},
    {"protocols", "PROTOCOL=8", "comm-read-race", "warning", "COMM1", 0},
    {"protocols", "PROTOCOL=9", "comm-read-race", "warning", "0x002A", 0},
    {"protocols", "PROTOCOL=10", "lost-message", "warning", "0x0003", 0},
    {"protocols", "PROTOCOL=11", "parameter-rewritten", "warning", NULL, 0},
    {"streams", "CASE=0", "read-race", "warning", NULL, 0},
    {"streams", "CASE=1", "read-race", "warning", NULL, 0},
    {"streams", "CASE=1 ITEMS=1", "read-race", "warning", NULL, 0},
    {"idioms", "CASE=0", "write-race", "warning", NULL, 0},
    {"idioms", "CASE=1", "lost-message", "warning", "only happened to see", 0},
    {"idioms", "CASE=1 WAITS_AGAIN=1", "lost-message", "warning", "only happened to see", 0},
    {"idioms", "CASE=2", "rule-47", "note", "after it looked", 0},
    {"idioms", "CASE=3", "deadlock", "error", NULL, 0},
    {"idioms", "CASE=4", "deadlock", "error", "to become 0x00000001", 0},
    {"idioms", "CASE=5", "long-wait", "warning", "entered again", 0},
    {"idioms", "CASE=6", "read-race", "note", "with the old one", 0},
    {"caches", "CASE=0", "stale-read", "error", "DMA channel 0", 0},
    {"caches", "CASE=1", "stale-own-write", "error", NULL, 0},
    {"caches", "CASE=2", "stale-code", "error", "0xE000", 0},
    {"caches", "CASE=3", "stale-mapping", "error", "flip", 0},
    {"caches", "CASE=4", "stale-mapping", "error", "0x11111111", 0},
    {"caches", "CASE=5", "cached-register", "error", "COMM0", 0},
    {"caches", "CASE=6", "cache-only-data", "warning", NULL, 0},
    {"caches", "CASE=9", "stale-own-write", "error", NULL, 0},
    {"caches", "CASE=9 REFILLS=600000", "stale-own-write", "error", NULL, LONG_RUN},
};

START_TEST(fault_is_found_and_twin_is_quiet)
{
    for (int fault = 0; fault < 2; fault++) {
        char parameters[128];
        struct program program = faults[_i];
        snprintf(parameters, sizeof parameters, "%s FAULT=%d", program.parameters, fault);
        program.parameters = parameters;
        program.type = fault ? program.type : NULL;
        check_program(&program);
    }
}
END_TEST

static const struct program others[] = {
    {"caches", "CASE=7", "stale-read", "note", NULL, 0},
    {"caches", "CASE=8", "cache-only-data", "warning", NULL, 0},
    {"streams", "CASE=1 ITEMS=4", NULL, NULL, NULL, 0},
    {"streams", "CASE=2", NULL, NULL, NULL, 30},
    {"streams", "CASE=3", NULL, NULL, NULL, 30},
    {"streams", "CASE=4", NULL, NULL, NULL, 0},
    {"streams", "CASE=5", NULL, NULL, NULL, 0},
    {"streams", "CASE=6", "buffer-reused", "note", NULL, 0},
    {"streams", "CASE=6 FAULT=1", "buffer-reused", "warning", NULL, 0},
    {"idioms", "CASE=10", NULL, NULL, NULL, 30},
    {"idioms", "CASE=11", NULL, NULL, NULL, 0},
    {"idioms", "CASE=12", NULL, NULL, NULL, 0},
    {"idioms", "CASE=13", "lost-update", "warning", NULL, 0},
    {"waits", "CASE=0", "deadlock", "error", "COMM4 to become 0x0002", 0},
    {"waits", "CASE=1", "deadlock", "error", "lock", 0},
    {"waits", "CASE=2", "deadlock", "error", "COMM0 to become 0x0000", 0},
    {"waits", "CASE=3", "deadlock", "error", "itself waiting", 0},
    {"waits", "CASE=4", NULL, NULL, NULL, 0},
    {"waits", "CASE=4", "long-wait", "warning", NULL, LONG_RUN},
    {"waits", "CASE=5", "deadlock", "error", "until RV is cleared", 0},
    {"waits", "CASE=10", NULL, NULL, NULL, LONG_RUN},
    {"waits", "CASE=11", NULL, NULL, NULL, 0},
    {"waits", "CASE=12", NULL, NULL, NULL, LONG_RUN},
    {"waits", "CASE=13", NULL, NULL, NULL, LONG_RUN},
    {"waits", "CASE=14", NULL, NULL, NULL, 0},
    {"waits", "CASE=15", NULL, NULL, NULL, LONG_RUN},
    {"waits", "CASE=16", NULL, NULL, NULL, LONG_RUN},
    {"waits", "CASE=17", NULL, NULL, NULL, 0},
};

START_TEST(program_gets_its_finding_or_none)
{
    check_program(&others[_i]);
}
END_TEST

START_TEST(only_an_unanswered_signal_has_slack)
{
    build("protocols", _i ? "PROTOCOL=12 FAULT=1" : "PROTOCOL=12");
    struct outcome *outcome = run(SHORT_RUN, "exact");
    int count = 0;
    const cJSON *handshake;
    cJSON_ArrayForEach(handshake, outcome_at(outcome, "handshakes"))
    {
        count += says(cJSON_GetObjectItem(handshake, "wait"), "symbol", "master_main") &&
                 cJSON_IsNumber(cJSON_GetObjectItem(handshake, "slack_cycles"));
    }
    ck_assert_int_eq(count, _i);
    outcome_free(outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("checked programs");
    TCase *programs = scratch_case(suite, "programs");
    tcase_add_loop_test(programs, fault_is_found_and_twin_is_quiet, 0, COUNT_OF(faults));
    tcase_add_loop_test(programs, program_gets_its_finding_or_none, 0, COUNT_OF(others));
    tcase_add_loop_test(programs, only_an_unanswered_signal_has_slack, 0, 2);
    return suite;
}
