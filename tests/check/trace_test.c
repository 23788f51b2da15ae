/* The checker on synthetic traces. */
#include "cosim/base/bytes.h"
#include "cosim/sh2/state.h"
#include "tests/check/feed.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROM_BYTES = 0x1000,
    POLL = 0x02000800, /* a loop that waits for COMM0 to be other than zero */
    ELSEWHERE = 0x02000900,
    COMM0 = 0x20004020,
    CACHED = 0x06001000,
    THROUGH = 0x26001000,
};

static uint8_t rom[ROM_BYTES];
static struct checker *checker;
static uint64_t now;

static void feed(struct trace_event event)
{
    event.time = now += 10;
    feed_event(checker, event);
}

static void touch(enum cpu cpu, enum trace_kind kind, uint32_t pc, uint32_t address, unsigned size,
                  uint32_t value, unsigned flags)
{
    feed((struct trace_event){0, pc, address, value, kind, size, flags, cpu});
}

static void begin(void)
{
    static const uint16_t poll[] = {0xc510, 0x2008, 0x89fc, 0xaffe, 0x0009};
    for (unsigned i = 0; i < COUNT_OF(poll); i++)
        store16(rom + POLL % ROM_BYTES + 2 * i, poll[i]);
    checker = checker_new(rom, sizeof rom, false);
    now = 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        feed((struct trace_event){.kind = TRACE_START, .cpu = cpu});
}

static void end(void)
{
    checker_free(checker);
}

static bool peek_rom(void *context, enum cpu cpu, uint32_t address, unsigned size, uint32_t *value)
{
    (void)context, (void)cpu;
    *value = load_sized(rom + (address % ROM_BYTES & -size), size);
    return true;
}

static uint32_t get_register(void *context, enum cpu cpu, int number)
{
    (void)context;
    return 0x02000000 + 0x100 * cpu + 8 * number;
}

static const struct check_probe probe = {NULL, peek_rom, get_register};

static void finish(void)
{
    checker_finish(checker, now + 1, &probe);
}

static const struct finding *find(const char *type)
{
    const struct findings *findings = checker_findings(checker);
    for (size_t i = 0; i < findings->count; i++) {
        if (strcmp(findings->items[i].type->name, type) == 0)
            return &findings->items[i];
    }
    return NULL;
}

START_TEST(a_stale_read_has_four_sites_and_a_handshake_makes_it_an_error)
{
    touch(CPU_SSH2, TRACE_WRITE, ELSEWHERE, CACHED + 0x40000000, 4, 0, 0);
    touch(CPU_SSH2, TRACE_FILL, ELSEWHERE + 2, CACHED, 16, 3, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 4, CACHED, 4, 7, 0);
    touch(CPU_SSH2, TRACE_READ, ELSEWHERE + 6, CACHED, 4, 0, TRACE_HIT);
    ck_assert_int_eq(find("stale-read")->severity, SEVERITY_NOTE);

    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 8, COMM0, 2, 1, 0);
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 1, 0);
    touch(CPU_SSH2, TRACE_READ, ELSEWHERE + 6, CACHED, 4, 0, TRACE_HIT);
    const struct finding *finding = find("stale-read");
    ck_assert_int_eq(finding->severity, SEVERITY_ERROR);
    ck_assert_uint_eq(finding->count, 2);
    ck_assert_uint_eq(finding->site_count, 4);
    for (unsigned i = 0; i < 4; i++)
        ck_assert_uint_eq(finding->sites[i].pc, ELSEWHERE + 6 - 2 * i);
}
END_TEST

START_TEST(a_count_does_not_depend_on_the_passes_traced)
{
    touch(CPU_SSH2, TRACE_FILL, POLL, CACHED, 16, 0, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, THROUGH, 2, 7, 0);
    for (int pass = 0; pass < 2 + 100 * _i; pass++)
        touch(CPU_SSH2, TRACE_READ, POLL, CACHED, 2, 0, TRACE_HIT);
    ck_assert_uint_eq(find("stale-read")->count, 1);
}
END_TEST

START_TEST(writes_conflict_only_in_the_same_byte)
{
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, THROUGH, 2, 0x0102, 0);
    touch(CPU_SSH2, TRACE_WRITE, ELSEWHERE + 2, THROUGH + _i, 1, 9, 0);
    finish();
    ck_assert_int_eq(find("write-race") != NULL, _i < 2);
}
END_TEST

START_TEST(slack_runs_from_the_sight_of_a_value_to_its_replacement)
{
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 0, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, COMM0, 2, 1, 0);
    now += 20;
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 1, 0);
    now += 490;
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 2, COMM0, 2, 0, 0);
    size_t count;
    const struct handshake *handshake = checker_handshakes(checker, &count);
    ck_assert_uint_eq(count, 1);
    ck_assert_uint_eq(handshake->min_latency_cycles, 30);
    ck_assert_uint_eq(handshake->slack_cycles, 500);
}
END_TEST

/* The slave misses the first of two values. That is no loss only if a handler wrote it over a value
 * of its own, and the code that it interrupted wrote the second. */
START_TEST(a_word_that_a_handler_gives_back_is_no_lost_message)
{
    enum { GIVEN_BACK, NO_HANDLER, BOTH_IN_HANDLER, NOT_BORROWED, STACK = 0x06040000 };
    const struct trace_event interrupt = {.pc = ELSEWHERE,
                                          .address = ELSEWHERE + 0x40,
                                          .value = 68,
                                          .kind = TRACE_INTERRUPT,
                                          .size = 8,
                                          .cpu = CPU_MSH2};
    const struct trace_event resume = {
        .address = ELSEWHERE, .value = STACK, .kind = TRACE_RESUME, .cpu = CPU_MSH2};
    uint32_t borrowed = _i == NOT_BORROWED ? 0 : 0x55;
    if (_i != NO_HANDLER)
        feed(interrupt);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 0x40, COMM0, 2, borrowed, 0);
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, borrowed, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 0x42, COMM0, 2, 7, 0);
    if (_i == GIVEN_BACK || _i == NOT_BORROWED)
        feed(resume);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 2, COMM0, 2, 9, 0);
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 9, 0);
    finish();
    ck_assert_int_eq(find("lost-message") != NULL, _i != GIVEN_BACK);
}
END_TEST

START_TEST(a_count_in_one_byte_hides_nothing_in_the_other)
{
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, COMM0, 1, 1, 0);
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 1, 1, 0);
    for (unsigned count = 1; count < 20; count++)
        touch(CPU_SSH2, TRACE_WRITE, ELSEWHERE + 2, COMM0 + 1, 1, count, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, COMM0, 1, 2, 0);
    size_t count;
    ck_assert_uint_ne(checker_handshakes(checker, &count)->slack_cycles, TIME_NEVER);
    ck_assert_uint_eq(count, 1);
}
END_TEST

START_TEST(a_pulse_between_two_polls_is_a_lost_message)
{
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 0, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, COMM0, 2, 1, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 2, COMM0, 2, 0, 0);
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 0, 0);
    finish();
    ck_assert_ptr_nonnull(find("lost-message"));
    ck_assert_uint_eq(find("lost-message")->sites[0].pc, ELSEWHERE + 2);
}
END_TEST

/* Lets frames pass, and returns the news of them. */
static struct findings watch(unsigned frames)
{
    struct findings news = {0};
    for (; frames; frames--) {
        now = frame_start_time(frame_at_time(now, false) + 1, false);
        checker_news(checker, now, &probe, &news);
    }
    return news;
}

/* Passes over the findings about the blank cartridge. */
static void watch_quietly(void)
{
    struct findings news = watch(1);
    findings_free(&news);
}

static void expect_news(struct findings news, const char *type, enum cpu cpu, uint64_t time)
{
    ck_assert_uint_eq(news.count, 1);
    ck_assert_str_eq(news.items[0].type->name, type);
    ck_assert_int_eq(news.items[0].sites[0].cpu, cpu);
    ck_assert_uint_eq(news.items[0].sites[0].time, time);
    findings_free(&news);
}

START_TEST(a_race_is_news_once_and_before_the_end)
{
    watch_quietly();
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, THROUGH, 2, 1, 0);
    touch(CPU_SSH2, TRACE_WRITE, ELSEWHERE + 2, THROUGH, 2, 2, 0);
    uint64_t time = now;
    expect_news(watch(4), "write-race", CPU_SSH2, time);
    ck_assert_ptr_null(find("write-race"));
    ck_assert_uint_eq(watch(30).count, 0);
    finish();
    ck_assert_uint_eq(find("write-race")->count, 1);
    ck_assert_uint_eq(watch(1).count, 0);
}
END_TEST

START_TEST(a_doubtful_race_is_held_until_it_has_stood_or_the_run_ends)
{
    watch_quietly();
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 0, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE, COMM0, 2, 1, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 2, COMM0, 2, 0, 0);
    uint64_t time = now;
    touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 0, 0);
    ck_assert_uint_eq(watch(8).count, 0);
    if (_i)
        finish();
    expect_news(watch(_i ? 1 : 30), "lost-message", CPU_MSH2, time);
}
END_TEST

START_TEST(a_finding_is_news_again_when_it_grows_graver)
{
    watch_quietly();
    touch(CPU_SSH2, TRACE_FILL, ELSEWHERE + 2, CACHED, 16, 3, 0);
    touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 4, CACHED, 4, 7, 0);
    for (int pass = 0; pass < 2; pass++) {
        struct findings news = {0};
        touch(CPU_SSH2, TRACE_READ, ELSEWHERE + 6, CACHED, 4, 0, TRACE_HIT);
        checker_news(checker, now, NULL, &news);
        expect_news(news, "stale-read", CPU_SSH2, now);
        touch(CPU_MSH2, TRACE_WRITE, ELSEWHERE + 8, COMM0, 2, 1, 0);
        touch(CPU_SSH2, TRACE_READ, POLL, COMM0, 2, 1, 0);
    }
}
END_TEST

/* Random code and random accesses, more of them than any table has room for. */
START_TEST(a_wild_guest_fills_the_tables_and_harms_nothing)
{
    static const uint32_t bases[] = {COMM0,      THROUGH,    CACHED,    0x24000000,
                                     0x2603ffe0, 0x2403ffe0, 0x20004000};
    static const uint8_t kinds[] = {TRACE_READ,   TRACE_READ,      TRACE_WRITE,
                                    TRACE_WRITE,  TRACE_CALL,      TRACE_FILL,
                                    TRACE_RETURN, TRACE_INTERRUPT, TRACE_RESUME};
    unsigned short seed[3] = {_i, 5, 6};
    for (size_t i = 0; i < sizeof rom; i++)
        rom[i] = nrand48(seed);
    for (unsigned i = 0; i < 60000; i++) {
        enum cpu cpu = nrand48(seed) % CPU_COUNT;
        enum trace_kind kind = kinds[nrand48(seed) % COUNT_OF(kinds)];
        unsigned size = 1 << nrand48(seed) % (cpu == CPU_M68K ? 2 : 3);
        uint32_t base = cpu == CPU_M68K ? 0xa15120 : bases[nrand48(seed) % COUNT_OF(bases)];
        uint32_t pc =
            (cpu == CPU_M68K ? 0x880000 : 0x02000000) + 2 * (nrand48(seed) % (ROM_BYTES / 2));
        if (kind != TRACE_FILL || cpu != CPU_M68K)
            touch(cpu, kind, pc, base + (nrand48(seed) % 32 & -size), size, nrand48(seed) % 4,
                  base == CACHED ? nrand48(seed) % 4 : 0);
    }
    finish();
    const struct findings *findings = checker_findings(checker);
    ck_assert_uint_gt(findings->count, 100);
    ck_assert_uint_le(findings->count, 4000);
}
END_TEST

enum { ASKER = 0x02000a00, REQUEST = THROUGH + 0xe00, ANSWER = THROUGH + 0xf00 };

static uint32_t get_asker_register(void *context, enum cpu cpu, int number)
{
    static const uint32_t registers[SH2_REGISTER_COUNT] = {
        [1] = 1, [2] = ANSWER, [3] = REQUEST, [SH2_SP] = 0x0603f000, [SH2_PC] = ASKER + 2};
    return cpu == CPU_MSH2 ? registers[number] : get_register(context, cpu, number);
}

/* With a window, SDRAM may be the 68000's mailbox, though no flag has been seen in it. */
START_TEST(a_request_that_nobody_has_read_is_a_long_wait_with_a_window_too)
{
    /* ask: mov.l r1,@r3; wait: mov.l @r2,r0; tst r0,r0; bt wait; bra ask; nop */
    static const uint16_t asker[] = {0x2312, 0x6022, 0x2008, 0x89fc, 0xaffa, 0x0009};
    for (unsigned i = 0; i < COUNT_OF(asker); i++)
        store16(rom + ASKER % ROM_BYTES + 2 * i, asker[i]);
    checker_set_wiring(checker,
                       (struct wiring){.sdram_window = _i ? wiring_window_at(0x400000) : 0});
    touch(CPU_M68K, TRACE_WRITE, 0x880800, 0xa15101, 1, 3, 0);
    feed((struct trace_event){.kind = TRACE_START, .cpu = CPU_MSH2});
    touch(CPU_MSH2, TRACE_WRITE, ASKER, REQUEST, 4, 1, 0);
    for (unsigned frame = 1; frame <= 130; frame++) {
        now = frame_start_time(frame, false);
        feed((struct trace_event){.pc = ASKER + 2, .kind = TRACE_FRAME, .cpu = CPU_MSH2});
    }
    checker_finish(checker, now + 1, &(struct check_probe){NULL, peek_rom, get_asker_register});
    const struct finding *wait = find("long-wait");
    ck_assert_ptr_nonnull(wait);
    ck_assert_uint_eq(wait->address, ANSWER);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("synthetic traces");
    TCase *cases = tcase_create("traces");
    tcase_add_checked_fixture(cases, begin, end);
    tcase_add_test(cases, a_stale_read_has_four_sites_and_a_handshake_makes_it_an_error);
    tcase_add_loop_test(cases, a_count_does_not_depend_on_the_passes_traced, 0, 2);
    tcase_add_loop_test(cases, writes_conflict_only_in_the_same_byte, 0, 4);
    tcase_add_test(cases, slack_runs_from_the_sight_of_a_value_to_its_replacement);
    tcase_add_loop_test(cases, a_word_that_a_handler_gives_back_is_no_lost_message, 0, 4);
    tcase_add_test(cases, a_count_in_one_byte_hides_nothing_in_the_other);
    tcase_add_test(cases, a_pulse_between_two_polls_is_a_lost_message);
    tcase_add_test(cases, a_race_is_news_once_and_before_the_end);
    tcase_add_loop_test(cases, a_doubtful_race_is_held_until_it_has_stood_or_the_run_ends, 0, 2);
    tcase_add_test(cases, a_finding_is_news_again_when_it_grows_graver);
    tcase_add_loop_test(cases, a_wild_guest_fills_the_tables_and_harms_nothing, 0, 3);
    tcase_add_loop_test(cases, a_request_that_nobody_has_read_is_a_long_wait_with_a_window_too, 0,
                        2);
    suite_add_tcase(suite, cases);
    return suite;
}
