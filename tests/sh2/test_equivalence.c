/* A program gives one result, however it is run. COSIM_SEEDS asks for more random ones. */
#include "cosim/base/bytes.h"
#include "cosim/sh2/units.h"
#include "shm/alloc.h"
#include "tests/sh2/random_program.h"
#include "tests/support/seeds.h"
#include "tests/support/suite.h"

enum { SEEDS = 150, EVENTS = 60, MOST_GAP = 6000 };

/* Cuts the time up to `end` into runs by `cuts`; into one if that is NULL. */
static void run_until(struct rig *rig, uint64_t end, uint64_t *cuts)
{
    sh2_set_skip_limit(rig->cpu, cuts && random_below(cuts, 2) ? end : 0, end % 2);
    while (rig->state.now < end) {
        uint64_t length = cuts ? 1 + random_below(cuts, random_below(cuts, 2) ? 40 : 2000) : end;
        sh2_run(rig->cpu, time_min(end, rig->state.now + length));
        rig_drain(rig);
        if (cuts && !random_below(cuts, 16))
            sh2_state_changed(rig->cpu);
    }
}

/* Runs ahead and takes it all back, as the exact schedule does. */
static void run_and_roll_back(struct rig *rig, uint64_t cycles)
{
    struct rig *saved = alloc_zeroed(1, sizeof *saved);
    size_t traced = rig->trace.next - rig->trace.events;
    *saved = *rig;
    sh2_run(rig->cpu, rig->state.now + cycles);
    saved->trace = rig->trace;
    saved->trace.next = saved->trace.events ? saved->trace.events + traced : NULL;
    *rig = *saved;
    sh2_state_changed(rig->cpu);
    free(saved);
}

static struct rig *run_program(unsigned seed, unsigned mode, bool cut)
{
    struct rig *rig = rig_new(mode | (seed % 4 == 1 ? 0 : RIG_SHORTCUTS));
    uint64_t events = seed;
    uint64_t cuts = seed * 8 + mode;
    uint64_t time = 0;
    rig->watch_some_lines = seed % 3 == 0;
    rig->cpu->hot_visits = seed % 5 / 2;
    write_random_program(rig, seed);
    for (unsigned n = 0; n < EVENTS; n++) {
        time += random_below(&events, MOST_GAP);
        if (cut && !random_below(&cuts, 8))
            run_and_roll_back(rig, random_below(&cuts, MOST_GAP));
        run_until(rig, time, cut ? &cuts : NULL);
        rig->promised = 0;
        rig->frame_is_open = n % 8;
        rig->rom_lease.until = time + random_below(&events, MOST_GAP);
        rig->committed = bus_stamp(time, 0);
        rig->extra_cycles = random_below(&events, 3);
        sh2_forget_loop(rig->cpu);
        sh2_set_irl(rig->cpu, random_below(&events, 16));
        sh2_dma_request(rig->cpu, random_below(&events, 2), random_below(&events, 9));
        if (!random_below(&events, 4))
            sh2_serial_receive(rig->cpu, n);
    }
    return rig;
}

static bool may_go_untraced(const struct trace_event *event)
{
    bool is_rom = (event->address & ~THROUGH) - RIG_ROM < RIG_MEMORY_BYTES;
    return !(event->flags & TRACE_HIT) &&
           (event->kind == TRACE_FETCH ||
            (event->kind == TRACE_READ && (event->flags & TRACE_LITERAL || is_rom)));
}

static const struct trace_event *next_needed(const struct rig *rig, const struct trace_event *event)
{
    while (event != rig->trace.next && may_go_untraced(event))
        event++;
    return event;
}

static void compare_traces(const struct rig *found, const struct rig *reference)
{
    const struct trace_event *a = next_needed(found, found->trace.events);
    const struct trace_event *b = next_needed(reference, reference->trace.events);
    for (uint64_t time = 0; a != found->trace.next && b != reference->trace.next;
         a = next_needed(found, a + 1), b = next_needed(reference, b + 1)) {
        if (memcmp(a, b, sizeof *a) != 0 || a->time < time)
            ck_abort_msg("traced kind %d at time %d, PC %x, address %x, value %x; expected %d, %d, "
                         "%x, %x, %x",
                         a->kind, (int)a->time, a->pc, a->address, a->value, b->kind, (int)b->time,
                         b->pc, b->address, b->value);
        time = a->time;
    }
    ck_assert(a == found->trace.next && b == reference->trace.next);
}

static bool have_same_marks(const struct rig *a, const struct rig *b)
{
    for (unsigned n = 0; n < RIG_LINES; n++)
        if (a->lines[n].read != b->lines[n].read)
            return false;
    return a->image.read_at == b->image.read_at && a->rom_lease.used_at == b->rom_lease.used_at;
}

START_TEST(every_way_of_running_agrees)
{
    struct rig *reference = run_program(_i, RIG_TRACE, false);
    for (unsigned mode = 0; mode <= (RIG_RECOMPILE | RIG_SKIP | RIG_TRACE); mode++) {
        struct rig *rig = run_program(_i, mode, (_i + mode) % 3 != 0);
        if (mode & RIG_TRACE && !(mode & RIG_SKIP)) {
            compare_traces(rig, reference);
            ck_assert_uint_eq(rig->call_digest, reference->call_digest);
        }
        ck_assert_msg(rig->write_digest == reference->write_digest, "writes differ in mode %u",
                      mode);
        ck_assert_msg(sh2_hash(&rig->state) == sh2_hash(&reference->state),
                      "states differ in mode %u", mode);
        ck_assert_uint_eq(rig->frame_lease.used_at, reference->frame_lease.used_at);
        ck_assert_msg(mode & RIG_SKIP || have_same_marks(rig, reference),
                      "reads are marked otherwise in mode %u", mode);
        rig_free(rig);
    }
    rig_free(reference);
}
END_TEST

START_TEST(generated_code_takes_the_shortcuts)
{
    unsigned reads[2] = {0}, fills[2] = {0}, writes[2] = {0};
    for (unsigned n = 0; n < 2 * 8; n++) {
        struct rig *rig = run_program(n / 2, n % 2 ? RIG_RECOMPILE | RIG_TRACE : RIG_TRACE, false);
        reads[n % 2] += rig->reads;
        fills[n % 2] += rig->fills;
        writes[n % 2] += rig->writes;
        rig_free(rig);
    }
    ck_assert_uint_lt(reads[1], reads[0]);
    ck_assert_uint_lt(fills[1], fills[0]);
    ck_assert_uint_lt(writes[1], writes[0]);
}
END_TEST

/* A literal in a delay slot lies at the branch's target, so each of these goes to R1. */
static const char *const accesses[] = {
    "mov.b @r1,r2", "mov.w @r1,r2", "mov.l @r1,r2",    "mov.b r2,@r1", "mov.w r2,@r1",
    "mov.l r2,@r1", "tas.b @r1",    "mac.w @r1+,@r3+", "mov.w .+4,r2", "mov.l .+2,r2",
};

static uint64_t hash_after_access(struct rig *rig, const char *access, uint32_t address)
{
    enum { LOW_CODE = 0x600, BRA = 0xa000, BRA_REACH = 0xfff, PASS_CYCLES = 100 };
    struct sh2_state *state = &rig->state;
    store16(&rig->memory[LOW_CODE], BRA | ((address - 2 - (LOW_CODE + 4)) / 2 & BRA_REACH));
    rig_assemble(rig, LOW_CODE + 2, access);
    sh2_reset(rig->cpu);
    sh2_set_ccr(state, CCR_CE | CCR_CP);
    for (unsigned pass = 0; pass < 3; pass++) {
        state->pc = LOW_CODE;
        state->r[1] = address;
        state->r[2] = ~pass;
        state->r[SH2_SP] = RIG_STACK - pass * SH2_LINE_BYTES;
        state->pipeline = (struct sh2_pipeline){0};
        sh2_state_changed(rig->cpu);
        sh2_run(rig->cpu, state->now + PASS_CYCLES);
        rig_drain(rig);
    }
    return sh2_hash(state) ^ rig->write_digest;
}

START_TEST(every_access_to_the_chip_agrees)
{
    struct rig *plain = rig_new(0), *fast = rig_new(RIG_RECOMPILE);
    for (uint32_t address = ON_CHIP_NARROW - 4; address; address++)
        if (hash_after_access(plain, accesses[_i], address) !=
            hash_after_access(fast, accesses[_i], address))
            ck_abort_msg("%s differs at %x", accesses[_i], address);
    rig_free(plain);
    rig_free(fast);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sh2 equivalence");
    TCase *tests = tcase_create("random programs");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, every_way_of_running_agrees, 0, seeds_wanted(SEEDS));
    tcase_add_test(tests, generated_code_takes_the_shortcuts);
    suite_add_tcase(suite, tests);
    TCase *sweep = tcase_create("the chip's own addresses");
    tcase_set_timeout(sweep, 60);
    tcase_add_loop_test(sweep, every_access_to_the_chip_agrees, 0, COUNT_OF(accesses));
    suite_add_tcase(suite, sweep);
    return suite;
}
