/* Runs in which a random process is killed, or stopped and continued, at a random moment.
 * COSIM_SEEDS asks for more of them. It needs a /dev/shm of its own; see private-shm. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "tests/support/cosim.h"
#include "tests/support/random.h"
#include "tests/support/seeds.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum {
    SEEDS = 21,
    MOST_PROCESSES = 32,
    HANG_SECONDS = 120,
    LONGEST_STOP_US = 150000,
    NS_PER_US = 1000,
    SIGNAL_STATUS = 128,
};

#define PASSING (SOURCE_DIR "/scenarios/idioms/06-purged-ring.json")
#define FAILING (SOURCE_DIR "/scenarios/hazards/02-ring-payload.json")
#define MODEL (SOURCE_DIR "/scenarios/raybox/torn.json")

static const struct job {
    const char *arguments[8];
    int status;
    bool is_repeatable;
} jobs[] = {
    {{"run", PASSING, "--screenshot", "out.png"}, 0, true},
    {{"run", FAILING, "--record", "out.rec"}, 1, true},
    {{"run", FAILING, "--schedule", "lockstep"}, 1, true},
    {{"run", PASSING, "--schedule", "free", "--frames", "4"}, 0, false},
    {{"run", PASSING, "--log-bytes", "1024"}, 0, true},
    {{"run", MODEL, "--frames", "5"}, 1, true},
    {{"stress", FAILING, "--runs", "4", "--jobs", "2"}, 1, false},
};

static const int signals[] = {SIGKILL, SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGSTOP, SIGSTOP, SIGSTOP};

struct reference {
    struct outcome *outcome;
    uint32_t microseconds;
};

static struct outcome *start(const struct job *job)
{
    const char *arguments[COUNT_OF(job->arguments) + 3] = {BUILD_DIR "/cosim/cli/cosim",
                                                           job->arguments[0], "--json"};
    memcpy(arguments + 3, job->arguments + 1, sizeof job->arguments - sizeof *arguments);
    return outcome_start(arguments);
}

/* The process and its descendants, as they are just now. */
static size_t list_family(pid_t root, pid_t family[MOST_PROCESSES])
{
    size_t count = 1;
    family[0] = root;
    for (size_t i = 0; i < count; i++) {
        char *path = text_format("/proc/%d/task/%d/children", family[i], family[i]);
        FILE *file = fopen(path, "r");
        while (file && count < MOST_PROCESSES && fscanf(file, "%d", &family[count]) == 1)
            count++;
        if (file)
            fclose(file);
        free(path);
    }
    return count;
}

static void assert_nothing_is_left(bool was_killed_outright)
{
    struct statvfs shm;
    glob_t found;
    ck_assert_int_eq(statvfs("/dev/shm", &shm), 0);
    ck_assert_uint_eq(shm.f_bfree, shm.f_blocks);
    ck_assert_int_eq(glob("/dev/shm/*", 0, NULL, &found), GLOB_NOMATCH);
    if (!was_killed_outright)
        ck_assert_int_eq(glob("{.,cosim-out}/.cosim-*", GLOB_BRACE, NULL, &found), GLOB_NOMATCH);
}

static void assert_right(const struct job *job, const struct outcome *reference,
                         const struct outcome *run)
{
    ck_assert_status(run, job->status);
    ck_assert_str_eq(outcome_text(run, "verdict"), outcome_text(reference, "verdict"));
    if (!job->is_repeatable)
        return;
    ck_assert_str_eq(outcome_text(run, "state_hash"), outcome_text(reference, "state_hash"));
    ck_assert(cJSON_Compare(outcome_at(run, "findings"), outcome_at(reference, "findings"), true));
}

enum ending { UNHARMED, STOPPED, GAVE_ERROR, DIED, ENDING_COUNT };

static enum ending disturb(const struct job *job, const struct reference *reference,
                           struct random *random)
{
    pid_t family[MOST_PROCESSES];
    int signal = signals[random_below(random, COUNT_OF(signals))];
    struct outcome *run = start(job);
    usleep(random_below(random, reference->microseconds));
    pid_t victim = family[random_below(random, list_family(run->pid, family))];
    kill(victim, signal);
    if (signal == SIGSTOP) {
        usleep(random_below(random, LONGEST_STOP_US));
        kill(victim, SIGCONT);
    }

    /* A hang, or an orphan that lives on, ends this test by the alarm. */
    alarm(HANG_SECONDS);
    outcome_wait(run);
    enum ending ending = signal == SIGSTOP                       ? STOPPED
                         : run->status == SIGNAL_STATUS + signal ? DIED
                         : run->status >= 2                      ? GAVE_ERROR
                                                                 : UNHARMED;
    while (ending == DIED && wait(NULL) > 0)
        continue;
    alarm(0);
    ck_assert_msg(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "cosim left a process behind");
    assert_nothing_is_left(ending == DIED && signal == SIGKILL);

    if (ending == DIED)
        ck_assert_int_eq(victim, run->pid);
    else if (ending == GAVE_ERROR)
        ck_assert_contains(outcome_text(run, "error"), "died");
    else
        assert_right(job, reference->outcome, run);
    outcome_free(run);
    return ending;
}

START_TEST(a_run_ends_in_the_right_result_or_an_error)
{
    unsigned seeds = seeds_wanted(SEEDS), endings[ENDING_COUNT] = {0};
    const struct job *job = &jobs[_i];

    /* Orphans then come to this process. A shell may have set signals to be ignored. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);

    struct reference reference = {0};
    for (unsigned seed = _i; seed < seeds; seed += COUNT_OF(jobs)) {
        char *folder = text_format("%u", seed);
        ck_assert(mkdir(folder, S_IRWXU) == 0 && chdir(folder) == 0);
        /* Now and then, since the load of the host changes. */
        if (seed / COUNT_OF(jobs) % SEEDS == 0) {
            uint64_t began = uv_hrtime();
            if (reference.outcome)
                outcome_free(reference.outcome);
            reference.outcome = outcome_wait(start(job));
            reference.microseconds = (uint32_t)((uv_hrtime() - began) / NS_PER_US);
        }
        struct random random = random_from(seed);
        endings[disturb(job, &reference, &random)]++;
        ck_assert_int_eq(chdir(".."), 0);
        free(folder);
    }
    printf("job %d: %u stopped and continued, %u ended with an error, %u died with cosim, %u were "
           "signalled too late to matter\n",
           _i, endings[STOPPED], endings[GAVE_ERROR], endings[DIED], endings[UNHARMED]);
    fflush(stdout);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("signals");
    tcase_add_loop_test(scratch_case(suite, "random"), a_run_ends_in_the_right_result_or_an_error,
                        0, COUNT_OF(jobs));
    return suite;
}
