/* The five processes, when one of them is stopped or killed. */
#include "shm/segment.h"
#include "tests/machine/same.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILDREN = 4, BUSD = 3, REST_US = 300000, PATH_BYTES = 128 };

#define QUEUE_ROM (BUILD_DIR "/scenarios/queue/corrected.32x")

struct family {
    struct outcome *run;
    pid_t children[CHILDREN]; /* in the order of their start */
};

static size_t read_children(pid_t parent, pid_t children[CHILDREN])
{
    char path[PATH_BYTES];
    char line[PATH_BYTES] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    size_t count = 0;
    char *rest = fgets(line, sizeof line, file);
    while (rest && count < CHILDREN && (children[count] = (pid_t)strtol(rest, &rest, 10)))
        count++;
    fclose(file);
    return count;
}

/* The segment has no name, but the run's own process has it mapped. 0 once the run is ending. */
static uint64_t history_events(const struct family *family)
{
    pid_t pid = family->run->pid;
    char path[PATH_BYTES];
    char line[4 * PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/maps", pid);
    FILE *maps = fopen(path, "r");
    ck_assert_ptr_nonnull(maps);
    unsigned long long start = 0;
    while (!start && fgets(line, sizeof line, maps))
        if (strstr(line, "/dev/shm/cosim-") && strstr(line, "(deleted)"))
            start = strtoull(line, NULL, 16);
    fclose(maps);

    uint64_t count = 0;
    snprintf(path, sizeof path, "/proc/%d/mem", pid);
    int memory = open(path, O_RDONLY);
    off_t place = (off_t)(start + offsetof(struct bus_segment, history_events));
    bool is_read = start && pread(memory, &count, sizeof count, place) == sizeof count;
    close(memory);
    return is_read ? count : 0;
}

/* Returns once the guest is under way. False, here and below, if the run has ended first. */
static bool start(struct family *family, const char *frames, const char *schedule)
{
    family->run = outcome_start(
        COSIM_ARGUMENTS("run", QUEUE_ROM, "--frames", frames, "--schedule", schedule, "--json"));
    while (read_children(family->run->pid, family->children) < CHILDREN ||
           history_events(family) == 0)
        if (!outcome_lasts_a_moment(family->run))
            return false;
    return true;
}

static char state_of(pid_t pid)
{
    char path[PATH_BYTES];
    char line[4 * PATH_BYTES] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end ? name_end[2] : 0;
}

static bool await_state(const struct family *family, unsigned child, char state)
{
    while (state_of(family->children[child]) != state)
        if (!outcome_lasts_a_moment(family->run))
            return false;
    return true;
}

/* Returns once the CPUs have come to rest, and the run has said something. */
static bool stop_busd(const struct family *family, uint64_t *events)
{
    kill(family->children[BUSD], SIGSTOP);
    bool lasts = await_state(family, BUSD, 'T');
    *events = history_events(family);
    for (unsigned cpu = 0; lasts && cpu < BUSD; cpu++)
        lasts = await_state(family, cpu, 'S');
    for (struct stat said; lasts && fstat(family->run->err_fd, &said) == 0 && said.st_size == 0;)
        lasts = outcome_lasts_a_moment(family->run);
    return lasts;
}

START_TEST(nothing_commits_while_busd_is_stopped)
{
    enum { TRIES = 6 };
    const char *schedule = _i ? "lockstep" : "exact";
    char frames[sizeof "4294967295"];
    struct family family;
    uint64_t before;
    /* On a loaded host the run may be over before this process has had its turn. */
    for (unsigned try = 0;; try++) {
        snprintf(frames, sizeof frames, "%u", (_i ? 40U : 1500U) << try);
        if (start(&family, frames, schedule) && stop_busd(&family, &before))
            break;
        outcome_wait(family.run);
        ck_assert_status(family.run, 0);
        outcome_free(family.run);
        ck_assert_msg(try + 1 < TRIES, "no run lasted until busd was stopped");
    }
    usleep(REST_US);
    ck_assert_uint_gt(before, 0);
    ck_assert_uint_eq(history_events(&family), before);

    kill(family.children[BUSD], SIGCONT);
    outcome_wait(family.run);
    ck_assert_contains(family.run->err, "busd");
    ck_assert_int_gt(outcome_number(family.run, "stats.history_events"), (long long)before);
    struct outcome *reference = cosim("run", QUEUE_ROM, "--frames", frames, "--json");
    assert_same_result(reference, family.run, schedule);
    outcome_free(reference);
}
END_TEST

START_TEST(no_process_outlives_a_killed_one)
{
    /* Orphans then come to this process, which can wait for them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct family family;
    ck_assert(start(&family, "1000000", "exact"));
    kill(_i < CHILDREN ? family.children[_i] : family.run->pid, SIGKILL);
    outcome_wait(family.run);
    ck_assert_status(family.run, _i < CHILDREN ? 3 : 128 + SIGKILL);
    if (_i < CHILDREN)
        ck_assert_contains(family.run->err, "died");
    while (wait(NULL) > 0)
        ;
    for (unsigned i = 0; i < CHILDREN; i++)
        ck_assert_int_eq(state_of(family.children[i]), 0);
    outcome_free(family.run);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("processes");
    TCase *signals = scratch_case(suite, "signals");
    tcase_add_loop_test(signals, nothing_commits_while_busd_is_stopped, 0, 2);
    tcase_add_loop_test(signals, no_process_outlives_a_killed_one, 0, CHILDREN + 1);
    return suite;
}
