#include "cosim/base/bytes.h"
#include "cosim/report/baseline.h"
#include "cosim/report/junit.h"
#include "cosim/report/pattern.h"
#include "tests/support/scratch.h"

#include <stdlib.h>

static const struct finding_type stale_type = {
    .name = "stale", .kind = FINDING_STALE_CACHE, .title = "t", .why = "w", .fix = "f"};
static const struct finding_type expectation_type = {
    .name = "failed", .kind = FINDING_EXPECTATION, .title = "t", .why = "w", .fix = "f"};

static struct symbols *symbols[CPU_COUNT];
static struct report report;
static struct error err;

static void finish(void)
{
    report_free(&report);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        symbols_free(symbols[cpu]);
        symbols[cpu] = NULL;
    }
}

/* Begins a new report. `listing` has the master's symbols, or is NULL. */
static void begin(const char *listing)
{
    finish();
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        symbols[cpu] = symbols_create(cpu);
    report = (struct report){
        .name = "<a&b>.json", .symbols = symbols, .fail_on = FAIL_ON_ERROR, .seconds = 1};
    if (listing) {
        scratch_text("list", "%s", listing);
        ck_assert(symbols_read(symbols[CPU_MSH2], "list", scratch_read("list"), &err));
    }
}

static struct finding finding_at(enum cpu cpu, uint32_t pc, const uint16_t code[5])
{
    struct finding finding = {.type = &stale_type,
                              .severity = SEVERITY_ERROR,
                              .address = pc + 0x1000,
                              .message = "\"x\" < \033y",
                              .site_count = 1,
                              .sites = {{.role = "read", .cpu = cpu, .pc = pc, .code_bytes = 10}}};
    for (size_t i = 0; i < 5; i++)
        store16(finding.sites[0].code + 2 * i, code[i]);
    return finding;
}

static void add(struct finding finding)
{
    report_add(&report, &finding);
    report_assign_ids(&report);
}

static const uint16_t some_code[5] = {0x6012, 0x2008, 0x89FC, 0x0009, 0x0009};

static bool have_one_id(const char *first_listing, struct finding first, const char *second_listing,
                        struct finding second)
{
    begin(first_listing);
    add(first);
    struct report_entry entry = report.entries[0];
    begin(second_listing);
    add(second);
    return strcmp(entry.id, report.entries[0].id) == 0;
}

START_TEST(ids_without_symbols_survive_relinking)
{
    /* mov.l @r1,r0; mov.l @(disp,pc),r2; rts; nop; then an address. */
    struct finding sh2 =
        finding_at(CPU_MSH2, 0x06000400, (uint16_t[]){0x6012, 0xD201, 0xB, 9, 0x600});
    ck_assert(
        have_one_id(NULL, sh2, NULL,
                    finding_at(CPU_MSH2, 0x06000822, (uint16_t[]){0x6012, 0xD209, 0xB, 9, 0x200})));
    ck_assert(!have_one_id(NULL, sh2, NULL, finding_at(CPU_MSH2, 0x06000400, some_code)));

    /* move.w address,d0; jsr address */
    struct finding m68k =
        finding_at(CPU_M68K, 0x880800, (uint16_t[]){0x3039, 0xFF, 0x10, 0x4EB9, 0x88});
    ck_assert(have_one_id(
        NULL, m68k, NULL,
        finding_at(CPU_M68K, 0x881000, (uint16_t[]){0x3039, 0xFF, 0x48, 0x4EB9, 0x89})));
    ck_assert(!have_one_id(
        NULL, m68k, NULL,
        finding_at(CPU_M68K, 0x880800, (uint16_t[]){0x3239, 0xFF, 0x10, 0x4EB9, 0x88})));
}
END_TEST

START_TEST(ids_with_symbols_survive_recompiling)
{
    struct finding before = finding_at(CPU_MSH2, 0x06000404, some_code);
    struct finding after = finding_at(CPU_MSH2, 0x06000810, (uint16_t[]){0x6322, 9, 9, 9, 9});
    ck_assert(have_one_id("06000400 draw", before, "06000800 draw.part.0", after));
    ck_assert(!have_one_id("06000400 draw", before, "06000400 erase", before));
}
END_TEST

START_TEST(a_second_finding_in_a_known_function_is_new)
{
    struct baseline written = {0}, read = {0};
    begin("06000400 draw");
    add(finding_at(CPU_MSH2, 0x06000404, some_code));
    baseline_add(&written, &report);
    ck_assert(baseline_write(&written, "known.json", &err));
    ck_assert(baseline_read(&read, "known.json", &err));

    begin("06000800 draw");
    add(finding_at(CPU_MSH2, 0x06000804, some_code));
    ck_assert(!report_passed(&report));
    baseline_apply(&read, &report);
    ck_assert(report_passed(&report));

    add(finding_at(CPU_MSH2, 0x06000820, some_code));
    baseline_apply(&read, &report);
    ck_assert(!report_passed(&report));
    ck_assert_uint_eq(report_count(&report, STANDING_KNOWN, SEVERITY_NOTE, SEVERITY_ERROR), 1);
    baseline_free(&written);
    baseline_free(&read);
}
END_TEST

START_TEST(a_baseline_has_a_version)
{
    struct baseline baseline = {0};
    scratch_text("known.json", "{'cosim_baseline': 2, 'more': 1}");
    ck_assert(!baseline_read(&baseline, "known.json", &err));
    ck_assert_contains(err.message, "reads version 1; make a new file with --write-baseline");
}
END_TEST

START_TEST(nothing_excuses_a_failed_expectation)
{
    struct finding finding = finding_at(CPU_MSH2, 0x06000404, some_code);
    begin(NULL);
    report.fail_on = FAIL_ON_EXPECTATION;
    add(finding);
    ck_assert(report_passed(&report));
    finding.type = &expectation_type;
    add(finding);

    struct baseline baseline = {0};
    baseline_add(&baseline, &report);
    baseline_apply(&baseline, &report);
    ck_assert(!report_passed(&report));
    struct pattern any = {.name = "any", .cpus = {true, true, true}, .most = SEVERITY_ERROR};
    ck_assert(pattern_matches(&any, &report, &report.entries[0]));
    ck_assert(!pattern_matches(&any, &report, &report.entries[1]));
    baseline_free(&baseline);
}
END_TEST

START_TEST(junit_escapes_what_it_quotes)
{
    begin(NULL);
    add(finding_at(CPU_MSH2, 0x06000404, some_code));
    struct junit junit;
    junit_open(&junit);
    junit_add_report(&junit, report.name, &report);
    junit_add_error(&junit, "other.json", "busd died");
    ck_assert(junit_write(&junit, "out.xml", &err));
    junit_close(&junit);

    char *xml = (char *)scratch_read("out.xml").data;
    ck_assert_contains(xml, "tests=\"2\" failures=\"1\" errors=\"1\"");
    ck_assert_contains(xml, "name=\"&#60;a&#38;b&#62;.json\"");
    ck_assert_contains(xml, "message=\"&#34;x&#34; &#60; ?y\"");
    free(xml);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("report");
    TCase *tcase = scratch_case(suite, "report");
    tcase_add_checked_fixture(tcase, NULL, finish);
    tcase_add_test(tcase, ids_without_symbols_survive_relinking);
    tcase_add_test(tcase, ids_with_symbols_survive_recompiling);
    tcase_add_test(tcase, a_second_finding_in_a_known_function_is_new);
    tcase_add_test(tcase, a_baseline_has_a_version);
    tcase_add_test(tcase, nothing_excuses_a_failed_expectation);
    tcase_add_test(tcase, junit_escapes_what_it_quotes);
    return suite;
}
