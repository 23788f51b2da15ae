/* Measures `cosim stress` on the examples, and prints Markdown tables. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/input/json.h"
#include "cosim/input/word.h"
#include "tests/bench/child.h"

#include <err.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define PASSING "12-skipped-join-fixed"

enum {
    SPEED_RUNS = 5000,
    MEMORY_RUNS = 100000,
    SEARCH_RUNS = 1000,
    TWIN_RUNS = 10000,
    SEEDS = 9,
    KIB = 1024
};

/* The report is the caller's. */
static cJSON *stress(const char *hazard, uint32_t runs, const char *option, bool watch_memory,
                     struct child_result *result)
{
    char *path = text_format("%s/%s.json", HAZARDS_PATH, hazard), *count = text_format("%u", runs);
    char *options = text_format("%s", option), *rest = options;
    const char *first = strsep(&rest, " ");
    const char *arguments[] = {COSIM_PATH, "stress", path,  "--json", "--jobs=1",
                               "--runs",   count,    first, rest,     NULL};
    struct error failure;
    if (!child_run(arguments, watch_memory, result, &failure))
        errx(EXIT_FAILURE, "%s", failure.message);
    cJSON *report = cJSON_Parse(result->output);
    if (result->status > 1 || !report)
        errx(EXIT_FAILURE, "%s: exit status %d: %s", hazard, result->status, result->errors);
    free(result->output);
    free(result->errors);
    free(options);
    free(count);
    free(path);
    return report;
}

static void print_speed(uint32_t runs)
{
    static const char *const jobs[] = {"--jobs=1", "--jobs=2", "--jobs=2 --schedule=free"};
    puts("| Options | runs of 10 frames a second |\n| --- | ---: |");
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        struct child_result result;
        cJSON_Delete(stress(PASSING, runs, jobs[i], false, &result));
        printf("| `%s` | %.0f |\n", jobs[i], runs / result.seconds);
    }
}

static void print_memory(uint32_t runs)
{
    const uint32_t lengths[] = {1 + (runs - 1) / 10, runs};
    puts("| Runs | peak MiB, all processes |\n| --- | ---: |");
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        struct child_result result;
        cJSON_Delete(stress(PASSING, lengths[i], "--seed=1", true, &result));
        printf("| %u | %.1f |\n", lengths[i], (double)result.peak_kib / KIB);
    }
}

static int compare_runs(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

/* A longer campaign begins with the runs of a shorter one, so most seeds need only a short one. */
static int first_failure(const char *hazard, uint32_t most, const char *options)
{
    enum { FIRST_RUNS = 32, GROWTH = 6 };
    for (uint64_t runs = FIRST_RUNS;; runs *= GROWTH) {
        struct child_result result;
        cJSON *report = stress(hazard, runs < most ? runs : most, options, false, &result);
        const cJSON *run = json_get(json_get(report, "failures")->child, "run");
        int first = run ? run->valueint : (int)most;
        cJSON_Delete(report);
        if (result.status != 0 || runs >= most)
            return first;
    }
}

static void print_median(const char *hazard, uint32_t runs, const char *option)
{
    int firsts[SEEDS];
    for (int seed = 0; seed < SEEDS; seed++) {
        char *options = text_format("--seed=%d%s", seed + 1, option);
        firsts[seed] = first_failure(hazard, runs, options);
        free(options);
    }
    qsort(firsts, SEEDS, sizeof *firsts, compare_runs);
    printf(firsts[SEEDS / 2] < (int)runs ? " %d |" : " not in %d |", firsts[SEEDS / 2]);
}

static void print_search(uint32_t runs)
{
    static const char *const hazards[] = {"12-skipped-join", "13-reused-buffer", "25-late-clear",
                                          "26-doorbell-pulse"};
    puts("| Fault | median runs to find it, aimed | uniform |\n| --- | ---: | ---: |");
    for (size_t i = 0; i < COUNT_OF(hazards); i++) {
        printf("| `%s` |", hazards[i]);
        print_median(hazards[i], runs, "");
        print_median(hazards[i], runs, " --uniform");
        putchar('\n');
        fflush(stdout);
    }
}

static void print_twins(uint32_t runs)
{
    glob_t twins;
    if (glob(HAZARDS_PATH "/*-fixed.json", 0, NULL, &twins) != 0)
        errx(EXIT_FAILURE, "%s has no fixed twins", HAZARDS_PATH);
    puts("| Twin | runs | failures | warnings |\n| --- | ---: | ---: | ---: |");
    for (size_t i = 0; i < twins.gl_pathc; i++) {
        char *name = basename(twins.gl_pathv[i]);
        *strrchr(name, '.') = '\0';
        struct child_result result;
        cJSON *report = stress(name, runs, "--jobs=2", false, &result);
        printf("| `%s` | %d | %d | %d |\n", name, json_get(report, "runs")->valueint,
               cJSON_GetArraySize(json_get(report, "failures")),
               cJSON_GetArraySize(json_get(report, "warnings")));
        fflush(stdout);
        cJSON_Delete(report);
    }
    globfree(&twins);
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"speed", "memory", "search", "twins", NULL};
    static void (*const tables[])(uint32_t) = {print_speed, print_memory, print_search,
                                               print_twins};
    static const uint32_t default_runs[] = {SPEED_RUNS, MEMORY_RUNS, SEARCH_RUNS, TWIN_RUNS};
    int table = argc == 2 || argc == 3 ? word_find(argv[1], names) : -1;
    if (table < 0)
        errx(2, "usage: stress-bench speed|memory|search|twins [RUNS]");
    int64_t runs = default_runs[table];
    struct error failure;
    if (argc == 3 && !word_number_in(argv[2], 1, INT32_MAX, &runs, &failure))
        errx(2, "%s", failure.message);
    tables[table]((uint32_t)runs);
    return 0;
}
