/* Skipping a loop gives the same state as running it, however the time is cut. */
#include "tests/support/random.h"
#include "tests/support/random_loops.h"
#include "tests/z80/rig.h"

enum { PROGRAMS = 4000, STRETCHES = 6, HANDLER = 0x38, MAX_BYTES = 32 };

static const uint8_t skippable[][8] = {
    {0x18, 0xfe},                               /* jr . */
    {0x3a, 0x00, 0x40, 0xb7, 0xca, 0x00, 0x00}, /* ld a,(DEVICE); or a; jp z */
    {0x10, 0xfe, 0x18, 0xfc},                   /* djnz; jr */
    {0x3d, 0x20, 0xfd, 0x18, 0xfb},             /* dec a; jr nz; jr */
    {0x1b, 0x7a, 0xb3, 0x20, 0xfb},             /* dec de; ld a,d; or e; jr nz */
    {0x03, 0xcb, 0x46, 0x20, 0xfb},             /* inc bc; bit 0,(hl); jr nz */
    {0xcd, HANDLER, 0x00, 0x18, 0xfb},          /* call; jr */
};

/* `vary` has the bits of the first byte that are chosen at random. */
static const struct {
    uint8_t bytes[3], length, vary;
} parts[] = {
    {{0x04}, 1, 0x39},             /* inc or dec */
    {{0x04}, 1, 0x19},             /* the same, of B to E */
    {{0x03}, 1, 0x38},             /* the same, of a pair */
    {{0x10, 0x00}, 2, 0},          /* djnz to the next instruction */
    {{0x0b, 0x78, 0xb1}, 3, 0},    /* dec bc; ld a,b; or c */
    {{0x13, 0x7b, 0xb2}, 3, 0},    /* inc de; ld a,e; or d */
    {{0x3a, 0x00, 0x40}, 3, 0},    /* ld a,(DEVICE) */
    {{0x32, 0x00, 0x10}, 3, 0},    /* ld (DATA),a */
    {{0x0a}, 1, 0x10},             /* ld a,(bc) or (de) */
    {{0x40}, 1, 0x1f},             /* ld to B to E */
    {{0x78}, 1, 0x07},             /* ld to A */
    {{0x06, 0x21}, 2, 0x38},       /* ld r,n */
    {{0x80}, 1, 0x3f},             /* arithmetic */
    {{0xc6, 0x10}, 2, 0x38},       /* the same, immediate */
    {{0x07}, 1, 0x38},             /* rlca to ccf */
    {{0xcb, 0x68}, 2, 0},          /* bit 5,b */
    {{0xcb, 0x46}, 2, 0},          /* bit 0,(hl) */
    {{0xf5, 0xd1}, 2, 0},          /* push af; pop de */
    {{0x08}, 1, 0},                /* ex af,af' */
    {{0xd9}, 1, 0},                /* exx */
    {{0xed, 0x5f}, 2, 0},          /* ld a,r */
    {{0xed, 0x5f, 0xaf}, 3, 0},    /* ld a,r; xor a */
    {{0xed, 0x4f}, 2, 0},          /* ld r,a */
    {{0xdd, 0x23}, 2, 0},          /* inc ix */
    {{0xd3, 0x00}, 2, 0x08},       /* out or in */
    {{0xf3}, 1, 0x08},             /* di or ei */
    {{0xc4, HANDLER, 0}, 3, 0x38}, /* call cc */
};

static void new_pair(struct rig *rigs[2], const uint8_t *bytes, size_t count)
{
    for (unsigned i = 0; i < 2; i++) {
        rigs[i] = rig_new(bytes, count);
        store16(&rigs[i]->ram[HANDLER], 0xfbc9); /* ei; ret */
    }
    rigs[1]->cpu.bus.gate = polled_gate(&rigs[1]->device);
}

/* Returns how many T-states the second was let skip. */
static uint64_t free_pair(struct rig *rigs[2])
{
    uint64_t granted = rigs[1]->device.cycles_granted;
    rig_free(rigs[0]);
    rig_free(rigs[1]);
    return granted;
}

static void run_and_compare(struct rig *rigs[2], uint64_t until, unsigned seed)
{
    struct rig *running = rigs[0], *skipping = rigs[1];
    z80_run(&running->cpu, until);
    z80_run(&skipping->cpu, until);
    if (memcmp(&running->state, &skipping->state, sizeof running->state) != 0 ||
        memcmp(running->ram, skipping->ram, sizeof running->ram) != 0 ||
        running->device.writes_hash != skipping->device.writes_hash)
        ck_abort_msg("seed %u differs at T-state %llu", seed, (unsigned long long)until);
}

START_TEST(common_loops_are_skipped)
{
    enum { CYCLES = 100000 };
    struct rig *rigs[2];
    new_pair(rigs, skippable[_i], sizeof skippable[_i]);
    run_and_compare(rigs, CYCLES, _i);
    ck_assert_uint_lt(rigs[1]->device.reads, 10);
    ck_assert_uint_gt(free_pair(rigs), CYCLES * 3 / 4);
}
END_TEST

/* Some parts, a jump back to them, and a trail of the times that it fell through. */
static size_t write_loop(struct random *random, uint8_t bytes[MAX_BYTES])
{
    static const uint8_t jumps[] = {0x10, 0x18, 0x20, 0x20, 0x28, 0x30, 0x38};
    static const uint8_t tail[] = {0x32, 0x00, 0x40, 0xc3, 0x00, 0x00};
    size_t count = 0;
    for (unsigned left = random_below(random, 5); left > 0; left--) {
        unsigned part = random_below(random, COUNT_OF(parts));
        memcpy(&bytes[count], parts[part].bytes, parts[part].length);
        bytes[count] |= random_below(random, 256) & parts[part].vary;
        count += parts[part].length;
    }
    if (random_below(random, 3)) {
        bytes[count] = jumps[random_below(random, sizeof jumps)];
        bytes[count + 1] = -(count + 2);
        count += 2;
    } else {
        bytes[count++] = 0xc2 | random_below(random, 8) << 3; /* jp cc,0 */
        bytes[count++] = 0;
        bytes[count++] = 0;
    }
    memcpy(&bytes[count], tail, sizeof tail);
    return count + sizeof tail;
}

/* Returns whether anything was skipped. */
static bool compare_runs(unsigned seed, bool wild)
{
    struct random random = random_from(seed);
    uint8_t bytes[MAX_BYTES];
    struct rig *rigs[2];
    new_pair(rigs, bytes, write_loop(&random, bytes));
    for (unsigned number = 0; number < Z80_REGISTERS; number++)
        rigs[0]->state.r[number] = rigs[1]->state.r[number] = random_below(&random, 256);
    rigs[0]->device.period_cycles = rigs[1]->device.period_cycles = 1 + random_below(&random, 5000);
    rigs[1]->cpu.is_traced = seed % 2;
    for (unsigned address = 0; wild && address < Z80_RAM_BYTES; address++)
        rigs[0]->ram[address] = rigs[1]->ram[address] = random_below(&random, 256);

    for (unsigned stretch = 0; stretch < STRETCHES; stretch++) {
        uint64_t now = rigs[0]->state.cycles;
        uint32_t cycles = random_below(&random, 4000);
        z80_run(&rigs[1]->cpu, now + random_below(&random, cycles));
        run_and_compare(rigs, now + cycles, seed);
        rigs[0]->state.interrupt = rigs[1]->state.interrupt = random_below(&random, 6) == 0;
    }
    return free_pair(rigs);
}

START_TEST(random_programs_give_the_same_state)
{
    compare_random_loops(compare_runs, PROGRAMS);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("loops");
    tcase_add_loop_test(tests, common_loops_are_skipped, 0, COUNT_OF(skippable));
    tcase_add_test(tests, random_programs_give_the_same_state);
    Suite *suite = suite_create("z80 loops");
    suite_add_tcase(suite, tests);
    return suite;
}
