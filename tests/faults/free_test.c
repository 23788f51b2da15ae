/* The free schedule. COSIM_SEEDS sets how many runs are recorded and replayed. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "tests/faults/victim.h"
#include "tests/support/seeds.h"

#include <stdlib.h>
#include <string.h>

enum { RECORDINGS = 6, MOST_TRIES = 100 };

#define RACY "run", "racy.json", "--json", "--schedule", "free"

static void build_racy(const char *faults)
{
    guest_build("racy", NULL);
    scratch_text(
        "racy.json",
        "{'rom': 'racy.32x', 'frames': 5, 'symbols': {'sh2': 'racy.sh2.elf'}, 'faults': [%s], "
        "'expect': ["
        "{'cpu': 'msh2', 'read32': 'under_tas+0x20000000', 'equals': 400},"
        "{'cpu': 'msh2', 'read32': 'under_peterson+0x20000000', 'equals': 400}],"
        "'outputs': [{'dump': 'bare', 'cpu': 'msh2', 'address': 'bare+0x20000000', 'bytes': 4}]}",
        faults);
}

static uint32_t run_for_count(void)
{
    struct outcome *run = cosim(RACY, "--checks", "off");
    ck_assert_status(run, 0);
    outcome_free(run);
    struct blob dump = scratch_read("cosim-out/bare");
    uint32_t count = load32(dump.data);
    free(dump.data);
    return count;
}

START_TEST(a_race_has_more_than_one_outcome_and_locks_hold)
{
    build_racy("");
    uint32_t first = run_for_count();
    unsigned tries = 1;
    while (tries < MOST_TRIES && run_for_count() == first)
        tries++;
    ck_assert_uint_lt(tries, MOST_TRIES);
}
END_TEST

START_TEST(a_free_run_replays_exactly)
{
    build_racy(_i % 3 ? "" : "{'kind': 'stall', 'cpu': 'ssh2', 'rate': 9}");
    struct outcome *run = cosim(RACY, "--checks", _i % 2 ? "on" : "off", "--record", "a.rec");
    ck_assert_status(run, 0);
    struct outcome *replay =
        _i % 3 == 1 ? cosim("replay", "a.rec", "--json", "--interpret", "--log-bytes", "128")
                    : cosim("replay", "a.rec", "--json");
    ck_assert_status(replay, 0);
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "same");
    ck_assert_str_eq(outcome_text(replay, "state_hash"), outcome_text(run, "state_hash"));
    ck_assert_int_eq(outcome_number(run, "stats.reruns.msh2"), 0);
    outcome_free(run);
    outcome_free(replay);
}
END_TEST

/* It writes to a buffer just after flipping it, and then hands it to a CPU that may be behind. */
START_TEST(a_flip_that_has_been_seen_stays_done)
{
    struct outcome *run = cosim(
        "run", (SOURCE_DIR "/scenarios/idioms/11-frame-buffer-mailbox.json"), "--schedule", "free");
    ck_assert_status(run, 0);
    outcome_free(run);
}
END_TEST

static const struct {
    const char *hazard, *kind;
} FOUND[] = {
    {"01-cached-spin", "hang"},         {"02-ring-payload", "stale-cache"},
    {"12-skipped-join", "race"},        {"16-odd-address", "exception"},
    {"17-without-fm", "hardware-rule"}, {"23-store-to-rom", "bad-access"},
    {"24-handler-waits", "hang"},
};

static struct outcome *run_hazard(const char *hazard, const char *twin)
{
    char *path = text_format(SOURCE_DIR "/scenarios/hazards/%s%s.json", hazard, twin);
    struct outcome *run = cosim("run", path, "--json", "--schedule", "free", "--record", "a.rec");
    free(path);
    return run;
}

START_TEST(a_hazard_is_found_and_its_twin_is_clean)
{
    struct outcome *run = run_hazard(FOUND[_i].hazard, "");
    const cJSON *findings = cJSON_GetObjectItem(run->json, "findings"), *finding;
    bool is_found = false;
    cJSON_ArrayForEach(finding, findings) is_found |=
        strcmp(cJSON_GetObjectItem(finding, "kind")->valuestring, FOUND[_i].kind) == 0;
    ck_assert(is_found);
    struct outcome *replay = cosim("replay", "a.rec", "--json", "--interpret");
    ck_assert(cJSON_Compare(findings, cJSON_GetObjectItem(replay->json, "findings"), true));

    struct outcome *twin = run_hazard(FOUND[_i].hazard, "-fixed");
    ck_assert_status(twin, 0);
    cJSON_ArrayForEach(finding, cJSON_GetObjectItem(twin->json, "findings"))
        ck_assert_str_eq(cJSON_GetObjectItem(finding, "severity")->valuestring, "note");
    outcome_free(run);
    outcome_free(replay);
    outcome_free(twin);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("free");
    tcase_add_test(scratch_case(suite, "outcomes"),
                   a_race_has_more_than_one_outcome_and_locks_hold);
    tcase_add_loop_test(scratch_case(suite, "replays"), a_free_run_replays_exactly, 0,
                        seeds_wanted(RECORDINGS));
    tcase_add_loop_test(scratch_case(suite, "flips"), a_flip_that_has_been_seen_stays_done, 0, 3);
    tcase_add_loop_test(scratch_case(suite, "findings"), a_hazard_is_found_and_its_twin_is_clean, 0,
                        COUNT_OF(FOUND));
    return suite;
}
