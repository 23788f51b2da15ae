#include "cosim/cli/host.h"

#include "cosim/cli/command.h"
#include "cosim/machine/children.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* A running machine notices the timeout itself, tells more and tidies up. The alarm is for when
 * cosim is stuck elsewhere, as on a pipe that nobody reads. */
enum { ALARM_GRACE_SECONDS = 3 };

static volatile sig_atomic_t wants_json, is_ending;

static void put(int fd, const char *text)
{
    (void)!write(fd, text, strlen(text));
}

static void on_fatal_signal(int number)
{
    const char *cause = number == SIGALRM ? "the command took longer than --timeout allows"
                        : errno == ENOMEM ? "out of memory"
                                          : "an internal error; please report it";
    if (!is_ending) {
        /* These writes may block. */
        is_ending = true;
        alarm(1);
        put(STDERR_FILENO, "cosim: ");
        put(STDERR_FILENO, cause);
        put(STDERR_FILENO, "\n");
        if (wants_json) {
            put(STDOUT_FILENO, "{\"error\": \"");
            put(STDOUT_FILENO, cause);
            put(STDOUT_FILENO, "\", \"status\": 3}\n");
        }
    }
    _exit(STATUS_SIMULATOR_FAILED);
}

void host_prepare(void)
{
    /* A file that took the number of a closed standard stream would get that stream's text. */
    int fd = 0;
    while ((fd = open("/dev/null", O_RDONLY)) >= 0 && fd <= STDERR_FILENO)
        continue;
    close(fd);

    /* The mask is inherited, and with SIGCHLD in it no child would be seen to end. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    /* A closed pipe and `ulimit -f` then make a write fail, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct sigaction fatal = {.sa_handler = on_fatal_signal, .sa_flags = SA_NODEFER};
    sigaction(SIGALRM, &fatal, NULL);
    sigaction(SIGABRT, &fatal, NULL);
}

void host_begin_command(uint32_t timeout_seconds, bool json)
{
    wants_json = json;
    children_set_timeout(timeout_seconds);
    alarm(timeout_seconds ? timeout_seconds + ALARM_GRACE_SECONDS : 0);
}
