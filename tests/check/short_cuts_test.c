/* The short cuts and the merge, against checker_take() on one event after another. */
#include "cosim/base/bytes.h"
#include "cosim/check/checker.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { SEEDS = 24, EVENTS = 40000, ROM_BYTES = 0x1000, SPAN_BYTES = 64, CODE = 0x02000800 };
enum { REGISTERS = MARS_SH2_THROUGH + MARS_SH2_REGISTERS, STACK = 0x0603f000 };

static uint8_t rom[ROM_BYTES];
static struct trace_event events[EVENTS];
static size_t count;
static unsigned short seed[3];

static unsigned below(unsigned limit)
{
    return (unsigned)nrand48(seed) % limit;
}

/* A CPU may have several events at one time. */
static void add(enum cpu cpu, enum trace_kind kind, uint32_t address, unsigned size, uint32_t value,
                unsigned flags)
{
    const struct trace_event *last = count ? &events[count - 1] : &(struct trace_event){.time = 1};
    uint64_t time = last->time + below(20) + (cpu < last->cpu);
    if (count < EVENTS)
        events[count++] =
            (struct trace_event){time, CODE + 2 * below(8), address, value, kind, size, flags, cpu};
}

static void add_access(enum cpu cpu, uint32_t base, unsigned span, unsigned flags)
{
    static const uint32_t values[] = {0, 1, 0x100, 0x01020304, 0x05000600};
    unsigned size = 1U << below(cpu == CPU_M68K ? 2 : 3);
    add(cpu, below(4) ? TRACE_WRITE : TRACE_READ, base + (below(span) & -size), size,
        values[below(COUNT_OF(values))] & size_mask(size), flags);
}

static void add_m68k_event(void)
{
    unsigned choice = below(4);
    if (choice == 0)
        add_access(CPU_M68K, MARS_M68K_REGISTERS + MARS_COMM, MARS_COMM_BYTES, 0);
    else if (choice == 1)
        add(CPU_M68K, TRACE_READ, below(MARS_VECTOR_ROM_BYTES) & ~1U, 2, 0, 0);
    else
        add(CPU_M68K, TRACE_READ, 0xa10003, 1, 0, 0);
}

static void add_device_event(enum cpu cpu)
{
    static const uint32_t words[] = {REGISTERS + MARS_PWM_MONO, REGISTERS + MARS_CLEAR_PWM,
                                     REGISTERS + MARS_FRAME_CONTROL, ON_CHIP_WIDE,
                                     ON_CHIP_NARROW + WDT_START};
    if (below(2))
        add(cpu, below(2) ? TRACE_WRITE : TRACE_READ, words[below(COUNT_OF(words))], 2, below(2),
            0);
    else
        add_access(cpu, REGISTERS + MARS_COMM, MARS_COMM_BYTES, 0);
}

static void add_control_event(enum cpu cpu)
{
    static const uint8_t kinds[] = {TRACE_CALL, TRACE_RETURN, TRACE_INTERRUPT, TRACE_RESUME,
                                    TRACE_RESUME};
    add(cpu, kinds[below(COUNT_OF(kinds))], CODE + 2 * below(8), MARS_H_LEVEL, STACK - 4 * below(4),
        0);
}

/* A signal through the serial link, which orders whatever the code is. */
static void add_hand_over(enum cpu from, enum cpu to)
{
    enum { TRANSMIT = 3, RECEIVE = 5 };
    add(from, TRACE_WRITE, ON_CHIP_NARROW + TRANSMIT, 1, 1, 0);
    add(to, TRACE_READ, ON_CHIP_NARROW + RECEIVE, 1, 1, 0);
}

static void add_sh2_event(enum cpu cpu)
{
    unsigned choice = below(32);
    if (choice < 10)
        add_access(cpu, MARS_SH2_SDRAM, SPAN_BYTES, below(4) ? 0 : TRACE_HIT);
    else if (choice < 14)
        add_access(cpu, MARS_SH2_SDRAM + cpu * SPAN_BYTES, SPAN_BYTES, TRACE_STACK);
    else if (choice < 26)
        add_access(cpu, MARS_SH2_THROUGH + MARS_SH2_FRAME + below(2) * MARS_BUFFER_BYTES,
                   SPAN_BYTES, 0);
    else if (choice < 29)
        add_device_event(cpu);
    else if (choice < 31)
        add_control_event(cpu);
    else
        add_access(cpu, MARS_SH2_THROUGH + MARS_SH2_FRAME, SPAN_BYTES, below(40) ? 0 : TRACE_DMA);
}

/* The SH-2s take turns, and now and then one acts out of its turn. */
static void make_trace(unsigned number)
{
    seed[0] = number;
    add(CPU_M68K, TRACE_WRITE, MARS_M68K_REGISTERS, 2, MARS_FM | MARS_RES | MARS_ADEN, 0);
    add(CPU_MSH2, TRACE_START, 0, 0, STACK, 0);
    add(CPU_SSH2, TRACE_START, 0, 0, STACK, 0);
    add(CPU_MSH2, TRACE_WRITE, REGISTERS + MARS_PWM_CYCLE, 2, 1000, 0);
    add(CPU_MSH2, TRACE_WRITE, REGISTERS + MARS_PWM_CONTROL, 2, number % 2 * 5, 0);
    for (enum cpu cpu = CPU_MSH2; count < EVENTS;) {
        enum cpu other = CPU_MSH2 + CPU_SSH2 - cpu;
        if (!below(200)) {
            add_hand_over(cpu, other);
            cpu = other;
        } else if (!below(20)) {
            add_m68k_event();
        } else {
            add_sh2_event(below(10 + 40 * number) ? cpu : other);
        }
    }
}

static void feed_in_lanes(struct checker *checker)
{
    static struct trace_event stamped[CPU_COUNT][EVENTS];
    for (size_t done = 0; done < EVENTS;) {
        struct lanes lanes = {0};
        size_t counts[CPU_COUNT] = {0};
        for (unsigned left = below(1U << below(10)); left && done < EVENTS; left--) {
            struct trace_event event = events[done++];
            event.time = bus_stamp(event.time, event.cpu);
            stamped[event.cpu][counts[event.cpu]++] = event;
        }
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
            lanes.cpus[cpu] = (struct lane){stamped[cpu], stamped[cpu] + counts[cpu]};
        checker_feed(checker, &lanes);
    }
}

#define assert_same(a, b, field) ck_assert_mem_eq(&(a)->field, &(b)->field, sizeof(a)->field)

static void compare_records(struct checker *plain, struct checker *quick, uint32_t start,
                            uint32_t bytes)
{
    for (uint32_t spot = start; spot < start + bytes; spot++) {
        for (unsigned layer = 0; layer < LAYER_COUNT; layer++)
            ck_assert_mem_eq(shadow_at(&plain->race.shadow, layer, spot),
                             shadow_at(&quick->race.shadow, layer, spot), sizeof(struct moment));
    }
}

static void compare_sharing(const struct race *plain, const struct race *quick)
{
    ck_assert_uint_gt(plain->conflict_index.count, 0);
    assert_same(plain, quick, conflict_index);
    for (unsigned i = 0; i < plain->conflict_index.count; i++)
        assert_same(plain, quick, conflicts[i].count);
    for (unsigned i = 0; i < plain->sites.count; i++) {
        assert_same(plain, quick, sites.items[i].stores);
        assert_same(plain, quick, sites.items[i].last_time);
    }
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        assert_same(plain, quick, messages[cpu][0].at);
}

static void compare_findings(const struct findings *plain, const struct findings *quick)
{
    ck_assert_uint_gt(plain->count, 0);
    ck_assert_uint_eq(plain->count, quick->count);
    for (size_t i = 0; i < plain->count; i++) {
        ck_assert_str_eq(plain->items[i].message, quick->items[i].message);
        ck_assert_uint_eq(plain->items[i].count, quick->items[i].count);
    }
}

START_TEST(short_cuts_learn_and_find_the_same)
{
    struct checker *plain = checker_new(rom, sizeof rom, false);
    struct checker *quick = checker_new(rom, sizeof rom, false);
    make_trace(_i);
    for (size_t i = 0; i < EVENTS; i++)
        checker_take(plain, &events[i]);
    feed_in_lanes(quick);

    assert_same(plain, quick, context.memory);
    assert_same(plain, quick, context.progress);
    assert_same(plain, quick, rules.video.dropped);
    compare_records(plain, quick, SPOT_SDRAM, CPU_COUNT * SPAN_BYTES);
    compare_records(plain, quick, SPOT_FRAMES, SPAN_BYTES);
    compare_records(plain, quick, SPOT_FRAMES + MARS_BUFFER_BYTES, SPAN_BYTES);
    compare_records(plain, quick, SPOT_COMM, MARS_COMM_BYTES);
    compare_sharing(&plain->race, &quick->race);
    compare_findings(checker_findings(plain), checker_findings(quick));
    checker_free(plain);
    checker_free(quick);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("short cuts");
    TCase *cases = tcase_create("short cuts");
    tcase_add_loop_test(cases, short_cuts_learn_and_find_the_same, 0, SEEDS);
    suite_add_tcase(suite, cases);
    return suite;
}
