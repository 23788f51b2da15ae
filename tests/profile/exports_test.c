/* The files for other viewers. */
#include "tests/profile/profiled.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRACKS = 5, MOST_DEPTH = 16 };

static char *read_text(const char *path)
{
    return (char *)scratch_read(path).data;
}

static const char *text_of(const cJSON *event, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(event, key));
}

static long long nanoseconds(const cJSON *event, const char *key)
{
    return (long long)(cJSON_GetNumberValue(cJSON_GetObjectItem(event, key)) * 1000 + 0.5);
}

static int track_of(const cJSON *event)
{
    return cJSON_GetObjectItem(event, "tid")->valueint;
}

static int compare_bars(const void *left, const void *right)
{
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    long long order = nanoseconds(a, "ts") - nanoseconds(b, "ts");
    order = order ? order : nanoseconds(b, "dur") - nanoseconds(a, "dur");
    return (order > 0) - (order < 0);
}

/* The format asks that the bars of a track nest. */
static void assert_nested(const cJSON **bars, size_t count)
{
    long long ends[TRACKS][MOST_DEPTH];
    int depths[TRACKS] = {0};
    qsort(bars, count, sizeof(const cJSON *), compare_bars);
    for (size_t i = 0; i < count; i++) {
        int track = track_of(bars[i]), *depth = &depths[track];
        long long start = nanoseconds(bars[i], "ts"), end = start + nanoseconds(bars[i], "dur");
        while (*depth && ends[track][*depth - 1] <= start)
            --*depth;
        ck_assert_msg(!*depth || end <= ends[track][*depth - 1], "a bar at %lld ns sticks out",
                      start);
        ck_assert_int_lt(*depth, MOST_DEPTH);
        ends[track][(*depth)++] = end;
    }
}

START_TEST(the_timeline_has_nested_calls_and_arrows)
{
    struct outcome *outcome = profile(_i ? "ssh2-bound" : "split", 12, "--perfetto", "out.json");
    ck_assert_status(outcome, 0);
    char *text = read_text("out.json");
    cJSON *root = cJSON_Parse(text), *events = cJSON_GetObjectItem(root, "traceEvents"), *event;
    const cJSON **bars = calloc(cJSON_GetArraySize(events), sizeof(const cJSON *)), *write = NULL;
    size_t bar_count = 0, arrows = 0;
    cJSON_ArrayForEach(event, events)
    {
        char phase = *text_of(event, "ph");
        if (phase == 'X')
            bars[bar_count++] = event;
        write = phase == 's' ? event : write;
        if (phase != 'f')
            continue;
        ck_assert(cJSON_Compare(cJSON_GetObjectItem(write, "id"), cJSON_GetObjectItem(event, "id"),
                                true));
        ck_assert_int_ne(track_of(write), track_of(event));
        ck_assert_int_le(nanoseconds(write, "ts"), nanoseconds(event, "ts"));
        arrows++;
    }
    assert_nested(bars, bar_count);
    ck_assert_int_gt(arrows, 8);
    ck_assert_contains(
        text, "\"tid\":3,\"name\":\"thread_name\",\"ts\":0.000,\"args\":{\"name\":\"ssh2\"}");
    ck_assert_contains(text,
                       _i ? "\"tid\":3,\"name\":\"help\"" : "\"tid\":2,\"name\":\"master_cmd\"");
    ck_assert_contains(text, _i ? "\"name\":\"late frame\"" : "\"name\":\"CMD\"");
    free(bars);
    free(text);
    cJSON_Delete(root);
    outcome_free(outcome);
}
END_TEST

START_TEST(stacks_carry_the_cycles_of_the_profile)
{
    struct outcome *outcome =
        profile("split", 12, "--json", "--folded", "folded", "--callgrind", "calls");
    char *folded = read_text("folded"), *calls = read_text("calls"), line[200];
    double busy = 0;
    for (const char *at = folded; *at; at = strchr(at, '\n') + 1)
        busy += strncmp(at, "msh2;", 5) == 0 ? strtod(strchr(at, ' '), NULL) : 0;
    ck_assert_double_eq(busy, profiled_number(outcome, "cpus.msh2.cycles.busy"));
    ck_assert_contains(folded, "msh2;master_start;master_main;outer;work 4");

    /* The cost lines that follow no call add up to the summary. */
    busy += profiled_number(outcome, "cpus.m68k.cycles.busy") +
            profiled_number(outcome, "cpus.ssh2.cycles.busy");
    snprintf(line, sizeof line, "\nsummary: %.0f ", busy);
    ck_assert_contains(calls, line);
    bool is_call = false;
    for (const char *at = calls; *at; at = strchr(at, '\n') + 1) {
        busy -= strncmp(at, "0x", 2) == 0 && !is_call ? strtod(strchr(at, ' '), NULL) : 0;
        is_call = strncmp(at, "calls=", 6) == 0;
    }
    ck_assert_double_eq(busy, 0);
    ck_assert_contains(calls, "fl=msh2\nfn=outer\ncfl=msh2\ncfn=work\ncalls=1 ");
    free(folded);
    free(calls);
    outcome_free(outcome);
}
END_TEST

static const struct {
    const char *filter;
    int lines;
    const char *words;
} filters[] = {
    {"m68k,writes,0xA15120,0xA15102", 4 + 1 + 3, "write16 00A15120 0003 COMM0"},
    {"msh2,interrupts", 2, "vector 68 level 8 dispatch_interrupt"},
    {"msh2,reads,table", 100 + 1 + 1, "(that read 99 more times"},
    {"msh2,instructions,read_through", 2 + 3 * 100 + 2, "mov.l @r1,r0"},
    {"m68k,instructions,m68k_read_video", 1 + 2 * 100 + 1, "; m68k_read_video+0x2"},
    {"msh2,calls,outer", 2 + 2 * 2, "call 0600"},
};

START_TEST(the_text_trace_is_filtered)
{
    struct outcome *outcome =
        profile("split", 12, "--trace", "out.txt", "--filter", filters[_i].filter);
    ck_assert_status(outcome, 0);
    char *text = read_text("out.txt");
    int lines = 0;
    for (const char *at = strchr(text, '\n') + 1; *at; at++)
        lines += *at == '\n';
    ck_assert_contains(text, filters[_i].words);
    ck_assert_msg(lines == filters[_i].lines, "%d lines: %.1500s", lines, text);
    free(text);
    outcome_free(outcome);
}
END_TEST

START_TEST(a_name_stays_text)
{
    struct outcome *named = outcome_wait(outcome_start(
        (const char *const[]){"sh-elf-objcopy", "--redefine-sym", "work=(1)a\"b\\c;d",
                              (BUILD_DIR "/tests/profile/split.sh2.elf"), "odd.elf", NULL}));
    ck_assert_status(named, 0);
    struct outcome *outcome = cosim("profile", (BUILD_DIR "/tests/profile/split.32x"), "--frames",
                                    "6", "--symbols", "sh2=odd.elf", "--perfetto", "out.json",
                                    "--folded", "folded", "--callgrind", "calls");
    ck_assert_status(outcome, 0);
    const char *const files[][2] = {
        {"out.json", "\"(1)a\\\"b\\\\c;d\""}, {"folded", ";(1)a\"b\\c:d "}, {"calls", "fn=_(1)a"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *text = read_text(files[i][0]);
        ck_assert_contains(text, files[i][1]);
        free(text);
    }
    outcome_free(named);
    outcome_free(outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("exports");
    TCase *tests = scratch_case(suite, "exports");
    tcase_add_loop_test(tests, the_timeline_has_nested_calls_and_arrows, 0, 2);
    tcase_add_test(tests, stacks_carry_the_cycles_of_the_profile);
    tcase_add_loop_test(tests, the_text_trace_is_filtered, 0, COUNT_OF(filters));
    tcase_add_test(tests, a_name_stays_text);
    return suite;
}
