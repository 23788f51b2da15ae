/* Plays under an X server of its own, with xdotool at the keyboard. */
#include "cosim/base/text.h"
#include "tests/cli/probe.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define STALE "'poke': [{'cpu': 'msh2', 'write32': 'fault', 'value': 1}]"
#define XDOTOOL(...) \
    assert_status(   \
        outcome_wait(outcome_start((const char *const[]){"xdotool", __VA_ARGS__, NULL})), 0)

enum { NAP_US = 20000 };

static struct outcome *x_server;
static char heard[4096];

/* Waits for a program that is running to write something, and leaves all so far in `heard`. */
static void await_text(const struct outcome *program, int fd, const char *text)
{
    siginfo_t ended = {0};
    do {
        usleep(NAP_US);
        waitid(P_PID, (id_t)program->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
        memset(heard, 0, sizeof heard);
        ck_assert_int_ge(pread(fd, heard, sizeof heard - 1, 0), 0);
    } while (!strstr(heard, text) && !ended.si_pid);
    ck_assert_contains(heard, text);
}

static void start_x_server(void)
{
    x_server = outcome_start(
        (const char *const[]){"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", NULL});
    await_text(x_server, x_server->out_fd, "\n");
    char *display = text_format(":%s", text_trim(heard));
    setenv("DISPLAY", display, true);
    free(display);
    setenv("SDL_AUDIODRIVER", "dummy", true);
}

static void stop_x_server(void)
{
    kill(x_server->pid, SIGTERM);
    outcome_free(outcome_wait(x_server));
}

static void assert_replays(struct outcome *session, const char *saved)
{
    struct outcome *run = cosim("run", saved, "--json");
    ck_assert_status(run, session->status);
    ck_assert_int_eq(outcome_number(run, "frames"), outcome_number(session, "frames"));
    ck_assert_str_eq(outcome_text(run, "state_hash"), outcome_text(session, "state_hash"));
    outcome_free(run);
    outcome_free(session);
}

START_TEST(keys_reach_the_game_and_replay)
{
    mkdir("saved", S_IRWXU);
    write_scenario("s.json", PROBE,
                   STALE ", 'expect': [{'pixel': [0, 0], 'equals': 1, 'at_frame': 20}]");
    struct outcome *session =
        outcome_start(COSIM_ARGUMENTS("play", "s.json", "--save", "saved/lap.json", "--json"));
    await_text(session, session->err_fd, "[stale-read:");
    XDOTOOL("search", "--sync", "--name", "cosim: s.json", "windowfocus", "--sync");
    XDOTOOL("key", "x", "a", "keydown", "Right", "key", "Escape", "keyup", "Right");
    ck_assert_status(outcome_wait(session), 1);

    struct blob rows = scratch_read("saved/lap.csv");
    ck_assert_contains((char *)rows.data, ",b,1,1\n");
    ck_assert_contains((char *)rows.data, ",right,1,1\n");
    ck_assert_ptr_null(strstr((char *)rows.data, ",x,"));
    free(rows.data);
    assert_replays(session, "saved/lap.json");
    scratch_text("seen.json", "{'extends': 'saved/lap.json', 'fail_on': 'expectation',"
                              " 'expect': [{'cpu': 'm68k', 'read16': 'b_frames', 'at_least': 1}]}");
    assert_status(cosim("run", "seen.json"), 0);
}
END_TEST

START_TEST(an_interrupt_saves_the_session)
{
    write_scenario("s.json", PROBE, STALE);
    struct outcome *session = outcome_start(COSIM_ARGUMENTS("play", "s.json", "--json"));
    await_text(session, session->err_fd, "[stale-read:");
    kill(session->pid, SIGINT);
    ck_assert_status(outcome_wait(session), 1);
    assert_replays(session, "cosim-out/s-1.json");
}
END_TEST

START_TEST(a_bare_rom_sounds_and_keeps_to_console_speed)
{
    static const uint8_t level[] = {0xFF, 0x3F, 0xFF, 0x3F}; /* half way up, on both sides */
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", "sound.raw", true);
    scratch_text("in.csv", "3,start,1\n9,reset,1\n");
    struct outcome *session = cosim("play", (PROBE_ROM), "--frames", "45", "--input", "in.csv",
                                    "--json", "--symbols", ("SH2=" PROBE ".sh2.elf"));
    ck_assert_status(session, 0);
    ck_assert_double_ge(outcome_at(session, "stats.seconds")->valuedouble, 0.7);
    struct blob sound = scratch_read("sound.raw");
    ck_assert_ptr_nonnull(memmem(sound.data, sound.bytes, level, sizeof level));
    free(sound.data);
    assert_replays(session, "cosim-out/probe-1.json");
}
END_TEST

START_TEST(it_needs_a_display)
{
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    setenv("XDG_RUNTIME_DIR", "/nonexistent", true);
    struct outcome *session = cosim("play", (PROBE_ROM), "--frames", "1");
    ck_assert_contains(session->err, "cannot open a window");
    assert_status(session, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("play");
    TCase *tests = scratch_case(suite, "all");
    tcase_add_unchecked_fixture(tests, start_x_server, stop_x_server);
    tcase_add_test(tests, keys_reach_the_game_and_replay);
    tcase_add_test(tests, an_interrupt_saves_the_session);
    tcase_add_test(tests, a_bare_rom_sounds_and_keeps_to_console_speed);
    tcase_add_test(tests, it_needs_a_display);
    return suite;
}
