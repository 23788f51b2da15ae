/* Seeded random walks, forwards and backwards, through random programs. What a debugger sees must
 * not depend on the schedule, and its looking must not show in the run. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/mars/map.h"
#include "tests/debugger/rig.h"
#include "tests/machine/chatter.h"
#include "tests/support/random.h"
#include "tests/support/seeds.h"

#include <stdlib.h>

#define RUN_CHATTER "run", "chatter.32x", "--frames=6"

enum { SEEDS = 4, MOVES = 12, STEPS = 12, PC_OF_M68K = 17, PC_OF_SH2 = 16 };

struct walk {
    struct remote remote;
    enum cpu cpu;
    struct random random;
    bool edits;
    FILE *log;
};

static unsigned pick(struct walk *walk, unsigned count)
{
    return random_below(&walk->random, count);
}

static uint32_t comm_of(enum cpu cpu)
{
    return MARS_COMM +
           (cpu == CPU_M68K ? MARS_M68K_REGISTERS : MARS_SH2_THROUGH + MARS_SH2_REGISTERS);
}

static uint32_t read_register(struct walk *walk, unsigned number)
{
    return (uint32_t)strtoul(remote_ask(&walk->remote, "p%x", number), NULL, 16);
}

static void look(struct walk *walk)
{
    struct remote *remote = &walk->remote;
    fprintf(walk->log, "%s%s ", remote->console, remote->reply);
    fprintf(walk->log, "%s ", remote_ask(remote, "g"));
    fprintf(walk->log, "%s\n", remote_ask(remote, "m%x,10", comm_of(walk->cpu)));
    fputs(remote_monitor(remote, "time"), walk->log);
}

/* The run's end would be the walk's. */
static void move(struct walk *walk, const char *packet)
{
    remote_monitor(&walk->remote, "stop-at 5");
    if (strstr(remote_monitor(&walk->remote, "time"), "frame 5,"))
        packet = "bs";
    ck_assert_int_eq(*remote_ask(&walk->remote, "%s", packet), 'T');
    look(walk);
}

static void move_to_point(struct walk *walk, unsigned type, uint32_t address, unsigned bytes)
{
    ck_assert_str_eq(remote_ask(&walk->remote, "Z%u,%x,%x", type, address, bytes), "OK");
    for (unsigned left = 1 + pick(walk, 3); left > 0; left--)
        move(walk, pick(walk, 3) ? "c" : "bc");
    ck_assert_str_eq(remote_ask(&walk->remote, "z%u,%x,%x", type, address, bytes), "OK");
}

static void edit(struct walk *walk)
{
    static const char *const commands[] = {"hold 300", "hold ssh2 5000", "inject stall cycles=77"};
    if (pick(walk, 2))
        remote_ask(&walk->remote, "M%x,2:%04x", comm_of(walk->cpu) + 2 * pick(walk, 8),
                   pick(walk, UINT16_MAX));
    else if (pick(walk, 2))
        remote_ask(&walk->remote, "P0=%08x", pick(walk, UINT8_MAX));
    else
        remote_monitor(&walk->remote, commands[pick(walk, COUNT_OF(commands))]);
    look(walk);
}

static void take_move(struct walk *walk)
{
    uint32_t pc = read_register(walk, walk->cpu == CPU_M68K ? PC_OF_M68K : PC_OF_SH2);
    uint32_t memory = walk->cpu == CPU_M68K ? 0xff0000 : MARS_SH2_SDRAM;
    unsigned watch = GDB_WATCH + pick(walk, 3);
    switch (pick(walk, 4 + walk->edits)) {
    case 0:
        move(walk, pick(walk, 2) ? "s" : "bs");
        break;
    case 1:
        move_to_point(walk, GDB_BREAK, pc + 2 * pick(walk, 8), 2);
        break;
    case 2:
        move_to_point(walk, watch, comm_of(walk->cpu) + 2 * pick(walk, 8), 2);
        break;
    case 3:
        move_to_point(walk, watch, memory, pick(walk, 2) ? 0x10000 : MARS_SDRAM_BYTES);
        break;
    default:
        edit(walk);
    }
}

static void open_walk(struct walk *walk, const struct target *target)
{
    remote_open(&walk->remote, target->port + walk->cpu);
    remote_monitor(&walk->remote, "stop-on none");
    remote_monitor(&walk->remote, "stop-at 4");
    remote_ask(&walk->remote, "c");
}

static void close_walk(struct walk *walk)
{
    ck_assert_str_eq(remote_ask(&walk->remote, "D"), "OK");
    remote_close(&walk->remote);
}

/* Returns all that it saw. */
static char *walk_through(const struct target *target, unsigned seed, bool edits)
{
    char *text;
    size_t bytes;
    struct walk walk = {
        .cpu = seed % CPU_COUNT, random_from(seed), edits, open_memstream(&text, &bytes)};
    open_walk(&walk, target);
    for (unsigned i = 0; i < MOVES; i++)
        take_move(&walk);
    close_walk(&walk);
    fclose(walk.log);
    return text;
}

static void assert_same_text(const char *one, const char *other)
{
    size_t same = 0;
    while (one[same] && one[same] == other[same])
        same++;
    size_t from = same - time_min(same, 600);
    ck_assert_msg(one[same] == other[same], "%.1000s\n\nis not\n\n%.1000s", one + from,
                  other + from);
}

START_TEST(every_schedule_shows_the_same)
{
    bool edits = _i % 2;
    chatter_build(_i);
    struct target fast = target(RUN_CHATTER);
    char *seen = walk_through(&fast, _i, edits);
    struct target plain =
        target(RUN_CHATTER, "--interpret", _i / 2 % 2 ? "--schedule=lockstep" : "--run-loops");
    char *reference = walk_through(&plain, _i, edits);
    assert_same_text(seen, reference);
    free(seen);
    free(reference);
    if (!edits) {
        target_assert_unharmed(&fast);
        outcome_free(outcome_wait(plain.outcome));
        return;
    }
    assert_same_run(outcome_wait(fast.outcome), outcome_wait(plain.outcome));
    outcome_free(fast.outcome);
    outcome_free(plain.outcome);
}
END_TEST

/* A free run is held to its turns, whether it makes them or replays them. */
START_TEST(steps_back_retrace_steps_forwards)
{
    chatter_build(_i);
    struct outcome *recorded = cosim(RUN_CHATTER, "--record=run.rec",
                                     _i == CPU_MSH2 ? "--schedule=free" : "--schedule=exact");
    const char *const *replay = COSIM_ARGUMENTS("replay", "run.rec", "--json");
    const char *const *free_run = COSIM_ARGUMENTS(RUN_CHATTER, "--schedule=free");
    struct target target = target_start(_i == CPU_SSH2 ? free_run : replay);
    struct walk walk = {.cpu = _i};
    open_walk(&walk, &target);
    char *registers[STEPS];
    remote_ask(&walk.remote, "s");
    for (unsigned i = 0; i < STEPS; i++) {
        registers[i] = text_format("%s", remote_ask(&walk.remote, "g"));
        remote_ask(&walk.remote, "s");
        ck_assert_str_ne(remote_ask(&walk.remote, "g"), registers[i]);
    }
    for (unsigned i = STEPS; i-- > 0; free(registers[i])) {
        remote_ask(&walk.remote, "bs");
        ck_assert_str_eq(remote_ask(&walk.remote, "g"), registers[i]);
    }
    close_walk(&walk);
    outcome_wait(target.outcome);
    if (_i != CPU_SSH2)
        ck_assert_str_eq(outcome_text(target.outcome, "replay.outcome"), "same");
    outcome_free(target.outcome);
    outcome_free(recorded);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("walks");
    tcase_add_loop_test(scratch_case(suite, "schedules"), every_schedule_shows_the_same, 0,
                        seeds_wanted(SEEDS));
    tcase_add_loop_test(scratch_case(suite, "steps"), steps_back_retrace_steps_forwards, 0,
                        CPU_COUNT);
    return suite;
}
