#include "cosim/cli/host.h"

#include "cosim/cli/command.h"
#include "cosim/machine/children.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* A running machine notices the timeout itself, tells more and tidies up. The alarm is for when
 * cosim is stuck elsewhere, as on a pipe that nobody reads. */
enum { ALARM_GRACE_SECONDS = 3 };

#define TIMED_OUT "the command took longer than --timeout allows"

static volatile sig_atomic_t wants_json, has_rung;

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
}

static void on_alarm(int number)
{
    static const char text[] = "cosim: " TIMED_OUT "\n";
    static const char document[] = "{\"error\": \"" TIMED_OUT "\", \"status\": 3}\n";
    (void)number;
    if (!has_rung) {
        /* These writes may block too. */
        has_rung = true;
        alarm(1);
        (void)!write(STDERR_FILENO, text, sizeof text - 1);
        (void)!write(STDOUT_FILENO, document, wants_json ? sizeof document - 1 : 0);
    }
    _exit(STATUS_SIMULATOR_FAILED);
}

void host_set_timeout(uint32_t seconds, bool json)
{
    children_set_timeout(seconds);
    wants_json = json;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_NODEFER}, NULL);
    alarm(seconds + ALARM_GRACE_SECONDS);
}
