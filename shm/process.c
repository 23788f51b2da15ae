#include "shm/process.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

void process_join(struct bus *bus, unsigned self)
{
    if (!bus_attach(bus, BUS_SEGMENT_FD, self))
        err(2, "no bus to attach to; `cosim run` starts this program");
    close(BUS_SEGMENT_FD);

    /* Where Yama lets a debugger attach only to its own children, this lets in any of the user's.
     */
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);

    /* The observer may have died before the request. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != bus->segment->observer_pid)
        exit(EXIT_FAILURE);
}
