/* Runs the built `cosim` as a user would. In meson, use the dependency `test_cosim` and give the
 * test `depends: cosim_exe`. BUILD_DIR and SOURCE_DIR are defined as the two roots. */
#ifndef TESTS_SUPPORT_COSIM_H
#define TESTS_SUPPORT_COSIM_H

#include "tests/support/scratch.h"

#include <cJSON.h>
#include <sys/types.h>

struct outcome {
    pid_t pid;
    int status;      /* the exit status, or 128 plus the signal that ended it */
    char *out, *err; /* standard output and standard error */
    cJSON *json;     /* standard output, or NULL if that is not one JSON document */
    int out_fd, err_fd;
};

#define COSIM_ARGUMENTS(...) \
    ((const char *const[]){(BUILD_DIR "/cosim/cli/cosim"), __VA_ARGS__, NULL})

/* cosim("run", "a.json", "--json") runs it to its end. */
#define cosim(...) outcome_wait(outcome_start(COSIM_ARGUMENTS(__VA_ARGS__)))

/* Starts any program, which is looked for in PATH. Only `pid` is set until outcome_wait(). */
struct outcome *outcome_start(const char *const arguments[]);
struct outcome *outcome_wait(struct outcome *outcome);
void outcome_free(struct outcome *outcome);

/* For a loop that waits on a program which has been started: sleeps a moment, and returns whether
 * the program is still running. */
bool outcome_lasts_a_moment(const struct outcome *outcome);

/* The value at a path such as "findings.0.kind", or NULL. */
const cJSON *outcome_at(const struct outcome *outcome, const char *path);

/* These fail the test unless the value is there and of that type. */
const char *outcome_text(const struct outcome *outcome, const char *path);
long long outcome_number(const struct outcome *outcome, const char *path);
int outcome_length(const struct outcome *outcome, const char *path);

#define ck_assert_status(outcome, wanted)                                                  \
    ck_assert_msg((outcome)->status == (wanted), "exit status %d, not %d:\n%.500s%.2500s", \
                  (outcome)->status, wanted, (outcome)->err, (outcome)->out)

#endif
