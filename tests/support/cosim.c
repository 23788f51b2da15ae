#include "tests/support/cosim.h"

#include "cosim/base/text.h"
#include "shm/alloc.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS = 128, MOMENT_US = 2000 };

struct outcome *outcome_start(const char *const arguments[])
{
    struct outcome *outcome = alloc_zeroed(1, sizeof *outcome);
    outcome->out_fd = memfd_create("out", MFD_CLOEXEC);
    outcome->err_fd = memfd_create("err", MFD_CLOEXEC);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, outcome->out_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, outcome->err_fd, STDERR_FILENO);
    int failure =
        posix_spawnp(&outcome->pid, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_msg(failure == 0, "cannot start %s: %s", arguments[0], strerror(failure));
    return outcome;
}

static char *take_text(int fd)
{
    off_t bytes = lseek(fd, 0, SEEK_END);
    char *text = alloc_zeroed((size_t)bytes + 1, 1);
    ck_assert_int_eq(pread(fd, text, (size_t)bytes, 0), bytes);
    close(fd);
    return text;
}

struct outcome *outcome_wait(struct outcome *outcome)
{
    int status;
    ck_assert_int_eq(waitpid(outcome->pid, &status, 0), outcome->pid);
    outcome->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
    outcome->out = take_text(outcome->out_fd);
    outcome->err = take_text(outcome->err_fd);
    outcome->json = cJSON_ParseWithOpts(outcome->out, NULL, true);
    return outcome;
}

void outcome_free(struct outcome *outcome)
{
    cJSON_Delete(outcome->json);
    free(outcome->out);
    free(outcome->err);
    free(outcome);
}

bool outcome_lasts_a_moment(const struct outcome *outcome)
{
    siginfo_t ending = {0};
    usleep(MOMENT_US);
    ck_assert_int_eq(waitid(P_PID, outcome->pid, &ending, WEXITED | WNOHANG | WNOWAIT), 0);
    return ending.si_pid == 0;
}

const cJSON *outcome_at(const struct outcome *outcome, const char *path)
{
    const cJSON *node = outcome->json;
    char *copy = text_format("%s", path);
    for (char *rest = copy; rest;) {
        const char *key = strsep(&rest, ".");
        node = cJSON_IsArray(node) ? cJSON_GetArrayItem(node, atoi(key))
                                   : cJSON_GetObjectItemCaseSensitive(node, key);
    }
    free(copy);
    return node;
}

static const cJSON *typed_at(const struct outcome *outcome, const char *path,
                             cJSON_bool (*is_type)(const cJSON *))
{
    const cJSON *node = outcome_at(outcome, path);
    ck_assert_msg(is_type(node), "%s is missing or of another type in:\n%.500s%.2500s", path,
                  outcome->err, outcome->out);
    return node;
}

const char *outcome_text(const struct outcome *outcome, const char *path)
{
    return cJSON_GetStringValue(typed_at(outcome, path, cJSON_IsString));
}

long long outcome_number(const struct outcome *outcome, const char *path)
{
    return (long long)cJSON_GetNumberValue(typed_at(outcome, path, cJSON_IsNumber));
}

int outcome_length(const struct outcome *outcome, const char *path)
{
    return cJSON_GetArraySize(typed_at(outcome, path, cJSON_IsArray));
}
