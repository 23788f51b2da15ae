#include "cosim/machine/children.h"

#include "cosim/base/text.h"
#include "cosim/machine/self.h"
#include "shm/segment.h"

#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const CPU_PROGRAMS[CPU_COUNT] = {"m68k_proc", "msh2_proc", "ssh2_proc"};

enum { NS_PER_SECOND = 1000000000 };

static struct {
    uint32_t seconds; /* 0 for none */
    uint64_t end_ns;
} timeout;

/* Beside this program's folder: in an installation, or in a build tree. */
bool children_find_program(const char *name, char path[PATH_MAX], struct error *err)
{
    char self[PATH_MAX];
    if (!self_path(self, err))
        return false;
    const char *folder = dirname(self), *slash = strrchr(name, '/');
    const char *file = slash ? slash + 1 : name;
    snprintf(path, PATH_MAX, "%s/../%s/%s", folder, name, file);
    if (access(path, X_OK) != 0)
        snprintf(path, PATH_MAX, "%s/../%s/%s", folder, COSIM_PROCESS_DIR, name);
    /* A test's program, in the build tree. */
    if (access(path, X_OK) != 0 && strstr(folder, "/tests/"))
        snprintf(path, PATH_MAX, "%s/../../cosim/%s/%s", folder, name, file);
    return true;
}

static void on_exit_of(uv_process_t *process, int64_t exit_status, int signal)
{
    struct child *child = process->data;
    child->is_alive = false;
    child->exit_status = (int)exit_status;
    child->signal = signal;
}

/* A model has one program for all its actors, which is told the actor's name. */
static bool spawn(struct children *children, const char *name, const char *model, int segment_fd,
                  struct error *err)
{
    char path[PATH_MAX];
    if (model)
        snprintf(path, sizeof path, "%s", model);
    else if (!children_find_program(name, path, err))
        return false;
    uv_stdio_container_t stdio[BUS_SEGMENT_FD + 1] = {
        [STDERR_FILENO] = {UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [BUS_SEGMENT_FD] = {UV_INHERIT_FD, .data.fd = segment_fd},
    };
    uv_process_options_t options = {
        .exit_cb = on_exit_of,
        .file = path,
        .args = (char *[]){path, model ? (char *)name : NULL, NULL},
        .stdio_count = BUS_SEGMENT_FD + 1,
        .stdio = stdio,
    };
    struct child *child = &children->all[children->count++];
    child->name = name;
    int failure = uv_spawn(&children->loop, &child->process, &options);
    if (failure)
        return error_set(err, "cannot start %s: %s", path, uv_strerror(failure));
    child->process.data = child;
    child->is_alive = true;
    return true;
}

bool children_start(struct children *children, const struct system *system, int segment_fd,
                    struct error *err)
{
    int failure = uv_loop_init(&children->loop);
    if (failure)
        return error_set(err, "cannot watch processes: %s", uv_strerror(failure));
    children->has_loop = true;
    for (unsigned i = 0; i < system_actor_count(system); i++)
        if (!spawn(children, system ? system->info.actors[i] : CPU_PROGRAMS[i],
                   system ? system->program : NULL, segment_fd, err))
            return false;
    return spawn(children, "busd", NULL, segment_fd, err);
}

void children_set_timeout(uint32_t seconds)
{
    timeout.seconds = seconds;
    timeout.end_ns = uv_hrtime() + (uint64_t)seconds * NS_PER_SECOND;
}

static bool time_out(const struct children *children, struct error *err)
{
    error_format(err, "timed out: the run has not ended within the %u second%s of --timeout",
                 timeout.seconds, text_plural(timeout.seconds));
    for (unsigned i = 0; i < children->count; i++)
        if (children->all[i].is_paused)
            text_append(err->message, sizeof err->message, "; %s is stopped",
                        children->all[i].name);
    return false;
}

bool children_check(struct children *children, const struct machine_observer *observer,
                    struct error *err)
{
    uv_run(&children->loop, UV_RUN_NOWAIT);
    for (unsigned i = 0; i < children->count; i++) {
        struct child *child = &children->all[i];
        int pid = child->process.pid;
        if (!child->is_alive && child->signal)
            return error_set(err, "%s (process %d) died: %s", child->name, pid,
                             strsignal(child->signal));
        if (!child->is_alive)
            return error_set(err, "%s (process %d) ended with status %d", child->name, pid,
                             child->exit_status);

        siginfo_t change = {0};
        if (waitid(P_PID, (id_t)pid, &change, WSTOPPED | WCONTINUED | WNOHANG) != 0 ||
            !change.si_pid || child->is_paused == (change.si_code == CLD_STOPPED))
            continue;
        child->is_paused = !child->is_paused;
        if (observer->paused)
            observer->paused(observer->context, child->name, pid, child->is_paused);
    }
    return !timeout.seconds || uv_hrtime() < timeout.end_ns || time_out(children, err);
}

void children_end(struct children *children)
{
    if (!children->has_loop)
        return;
    /* They own nothing but memory, and SIGKILL also ends one that is stopped. */
    for (unsigned i = 0; i < children->count; i++)
        if (children->all[i].is_alive)
            uv_process_kill(&children->all[i].process, SIGKILL);
    for (unsigned i = 0; i < children->count; i++) {
        while (children->all[i].is_alive)
            uv_run(&children->loop, UV_RUN_ONCE);
        uv_close((uv_handle_t *)&children->all[i].process, NULL);
    }
    uv_run(&children->loop, UV_RUN_DEFAULT);
    uv_loop_close(&children->loop);
}
