/* Recording a run, and replaying it. */
#include "cosim/base/bytes.h"
#include "cosim/record/container.h"
#include "tests/faults/victim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DROP "{'kind': 'comm-drop', 'cpu': 'm68k', 'at': 'ring'}"
#define RING BUILD_DIR "/scenarios/hazards/02-ring-payload"
#define ARRIVES "{'cpu': 'm68k', 'read16': 'later', 'equals': '0x1234'}"

static struct outcome *record_a_failure(void)
{
    guest_build("victim", NULL);
    victim_write(DROP ", {'kind': 'stall', 'cpu': 'msh2', 'rate': 3}", ARRIVES);
    scratch_text("pad.csv", "frame,button,value\n2,A,1\n");
    struct outcome *run = cosim("run", "victim.json", "--json", "--input", "pad.csv", "--checks",
                                "on", "--record", "a.rec");
    ck_assert_status(run, 1);
    return run;
}

static void assert_replays(const struct outcome *run, const char *path)
{
    struct outcome *replay = cosim("replay", path, "--json");
    ck_assert_status(replay, run->status);
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "same");
    static const char *const keys[] = {"state_hash", "findings",   "faults",
                                       "schedule",   "parameters", "what_if"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        ck_assert_msg(cJSON_Compare(outcome_at(run, keys[i]), outcome_at(replay, keys[i]), true),
                      "%s differs", keys[i]);
    outcome_free(replay);
}

static void assert_refused(const char *path, const char *words)
{
    struct outcome *outcome = cosim("replay", path);
    ck_assert_status(outcome, 2);
    ck_assert_contains(outcome->err, path);
    ck_assert_contains(outcome->err, words);
    outcome_free(outcome);
}

/* Replaces the first `old` in a.rec's document with as many bytes. */
static void edit_recording(const char *old, const char *new)
{
    struct blob text;
    struct error err;
    struct attachments attachments = {0};
    ck_assert(container_read("a.rec", &text, &attachments, &err));
    char *place = strstr((char *)text.data, old);
    ck_assert_ptr_nonnull(place);
    mempcpy(place, new, strlen(old));
    ck_assert(container_write("a.rec", (char *)text.data, &attachments, &err));
    attachments_free(&attachments);
    free(text.data);
}

START_TEST(a_recording_carries_its_scenario_and_input)
{
    struct outcome *run = record_a_failure();
    ck_assert_int_eq(unlink("victim.json") | unlink("pad.csv"), 0);
    assert_replays(run, "a.rec");
    outcome_free(run);
}
END_TEST

START_TEST(a_bare_rom_travels_with_its_recording)
{
    ck_assert_int_eq(mkdir("here", S_IRWXU) | chdir("here"), 0);
    guest_build("victim", NULL);
    struct outcome *run = cosim("run", "victim.32x", "--frames", "5", "--press", "1:9:S", "--json",
                                "--schedule", "lockstep", "--record", "a.rec");
    ck_assert_int_eq(chdir("..") | rename("here", "there"), 0);
    assert_replays(run, "there/a.rec");
    ck_assert_int_eq(unlink("there/victim.32x"), 0);
    assert_refused("there/a.rec", "--rom");
    outcome_free(run);
}
END_TEST

START_TEST(a_recording_needs_only_its_rom)
{
    ck_assert_int_eq(mkdir("made", S_IRWXU) | mkdir("sent", S_IRWXU) | chdir("made"), 0);
    guest_build("victim", NULL);
    static const char patch[] = "PATCH\0\1\x50\0\1!EOF";
    scratch_write("name.ips", patch, sizeof patch - 1);
    outcome_free(cosim("run", "victim.32x", "--frames", "5", "--screenshot", "shot.png"));
    scratch_text("all.json",
                 "{'rom': 'victim.32x', 'frames': 5, 'patch': 'name.ips', 'faults': [" DROP "],"
                 " 'parameters': {'n': {'default': 1, 'min': 0, 'max': 9}}, 'what_if': "
                 "{'m68k_sdram_window': '0x400000'},"
                 " 'symbols': {'m68k': 'victim.m68k.elf'}, 'expect': [{'picture': 'shot.png'},"
                 " {'cpu': 'm68k', 'read16': 'later', 'equals': '=n'}]}");
    struct outcome *run = cosim("run", "all.json", "--json", "--set", "n=7", "--symbols",
                                "sh2=victim.sh2.elf", "--record", "../sent/a.rec");
    ck_assert_status(run, 1);
    ck_assert_int_eq(
        rename("victim.32x", "../sent/victim.32x") | chdir("..") | rename("made", "gone"), 0);
    assert_replays(run, "sent/a.rec");
    outcome_free(run);
}
END_TEST

START_TEST(a_project_moves_with_its_recordings)
{
    ck_assert_int_eq(mkdir("here", S_IRWXU) | mkdir("here/out", S_IRWXU) | chdir("here"), 0);
    struct outcome *run = record_a_failure();
    outcome_free(cosim("run", "victim.json", "--record", "out/b.rec"));
    ck_assert_int_eq(chdir("..") | rename("here", "there") | chdir("there"), 0);
    assert_replays(run, "a.rec");
    guest_build("victim", "PADDING=22");
    struct outcome *replay = cosim("replay", "out/b.rec", "--rom", "victim.32x", "--json");
    ck_assert_status(replay, 1);
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "rebuilt");
    outcome_free(replay);
    outcome_free(run);
}
END_TEST

START_TEST(symbols_given_later_are_no_divergence)
{
    outcome_free(cosim("run", (RING ".32x"), "--frames", "4", "--record", "a.rec"));
    struct outcome *replay =
        cosim("replay", "a.rec", "--json", "--symbols", ("sh2=" RING ".sh2.elf"));
    ck_assert_status(replay, 1);
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "same");
    ck_assert_contains(replay->out, "\"guilty\"");
    outcome_free(replay);
}
END_TEST

START_TEST(a_divergence_is_placed)
{
    outcome_free(record_a_failure());
    if (_i)
        edit_recording("error failed", "ERROR failed");
    else
        edit_recording("\"comm-drop\"", "\"comm-late\"");
    struct outcome *replay = cosim("replay", "a.rec", "--json");
    ck_assert_status(replay, 3);
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "diverged");
    ck_assert_contains(outcome_text(replay, "replay.divergence"),
                       _i ? "the state is the same, but finding" : "first differs in frame ");
    outcome_free(replay);
}
END_TEST

START_TEST(a_damaged_recording_is_refused)
{
    outcome_free(record_a_failure());
    struct blob file = scratch_read("a.rec");
    scratch_write("short.rec", file.data, file.bytes - 9);
    assert_refused("short.rec", "damaged");
    for (size_t i = 0; i < file.bytes; i += i < 48 ? 1 : file.bytes / 16) {
        file.data[i] ^= 0x81;
        scratch_write("flipped.rec", file.data, file.bytes);
        file.data[i] ^= 0x81;
        assert_refused("flipped.rec", "recording");
    }
    assert_refused("victim.json", "no recording");
    ck_assert_int_eq(truncate("short.rec", (off_t)RECORDING_LIMIT_MIB * MIB + 1), 0);
    assert_refused("short.rec", "limit");
    edit_recording("\"m68k\",\"pc\"", "\"z80!\",\"pc\"");
    assert_refused("a.rec", "faults[0].cpu");
    free(file.data);
}
END_TEST

/* The stall is recorded by its time alone, and so must be found again by where it struck. */
START_TEST(faults_follow_their_symbols_into_a_rebuilt_rom)
{
    guest_build("victim", NULL);
    victim_write("{'kind': 'stall', 'cpu': 'msh2', 'at': 'filled'}", "");
    struct outcome *run = cosim("run", "victim.json", "--json");
    char fault[100];
    snprintf(fault, sizeof fault, "{'kind': 'stall', 'cpu': 'msh2', 'cycle': %lld}",
             outcome_number(run, "faults.0.time"));
    victim_write(fault, "");
    outcome_free(cosim("run", "victim.json", "--record", "a.rec"));

    guest_build("victim", "PADDING=22");
    assert_refused("a.rec", "victim.32x: this is not the ROM");
    struct outcome *replay = cosim("replay", "a.rec", "--rom", "victim.32x", "--json");
    ck_assert_status(replay, 0);
    ck_assert_str_eq(outcome_text(replay, "replay.outcome"), "rebuilt");
    ck_assert_str_eq(outcome_text(replay, "faults.0.message"),
                     "the master is held 1000 cycles at filled");
    ck_assert_str_ne(outcome_text(replay, "faults.0.pc"), outcome_text(run, "faults.0.pc"));
    outcome_free(replay);
    outcome_free(run);
}
END_TEST

/* The ROM writes 0x600D to work RAM after a fault has flipped a bit beside it, however long that
 * takes. A release with other timing may diverge, but must run it. */
START_TEST(a_recording_of_version_1_opens)
{
    static const uint8_t vectors[] = {0x00, 0xff, 0xff, 0x00, 0x00, 0x00, 0x02, 0x00};
    /* move.w #0x600D,0xFF0000; bra.s . */
    static const uint8_t code[] = {0x33, 0xfc, 0x60, 0x0d, 0x00, 0xff, 0x00, 0x00, 0x60, 0xfe};
    uint8_t rom[0x1000] = {0};
    memcpy(rom, vectors, sizeof vectors);
    mempcpy(rom + 0x100, "SEGA 32X", strlen("SEGA 32X"));
    memcpy(rom + 0x200, code, sizeof code);
    scratch_write("tiny.32x", rom, sizeof rom);

    struct outcome *replay =
        cosim("replay", (SOURCE_DIR "/tests/faults/version-1.rec"), "--rom", "tiny.32x", "--json");
    ck_assert_msg(replay->json && outcome_at(replay, "replay"), "%s", replay->err);
    ck_assert_str_ne(outcome_text(replay, "replay.outcome"), "rebuilt");
    ck_assert_str_eq(outcome_text(replay, "faults.0.kind"), "bit-flip");
    ck_assert_int_eq(outcome_number(replay, "expectations.held"), 1);
    outcome_free(replay);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("replay");
    TCase *replays = scratch_case(suite, "replays");
    tcase_add_test(replays, a_recording_carries_its_scenario_and_input);
    tcase_add_test(replays, a_bare_rom_travels_with_its_recording);
    tcase_add_test(replays, a_recording_needs_only_its_rom);
    tcase_add_test(replays, a_project_moves_with_its_recordings);
    tcase_add_test(replays, symbols_given_later_are_no_divergence);
    tcase_add_loop_test(replays, a_divergence_is_placed, 0, 2);
    tcase_add_test(replays, a_damaged_recording_is_refused);
    tcase_add_test(replays, faults_follow_their_symbols_into_a_rebuilt_rom);
    tcase_add_test(replays, a_recording_of_version_1_opens);
    return suite;
}
