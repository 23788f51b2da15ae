/* Passing committed time on to the observer: the merged trace, and sound from the history. */
#ifndef COSIM_MACHINE_LISTENER_H
#define COSIM_MACHINE_LISTENER_H

#include "cosim/adapter/events.h"
#include "cosim/machine/machine.h"
#include "shm/inbox.h"

struct listener {
    struct machine_observer observer;
    struct inbox notes;
    struct adapter_shared shared; /* the fold of the history */
    const struct gate *gate;      /* NULL without a debugger */
};

static inline bool listener_traces(const struct machine_observer *observer)
{
    return observer->lanes || observer->trace;
}

void listener_init(struct listener *listener, const struct bus *bus,
                   const struct machine_config *config);
void listener_free(struct listener *listener);

/* Passes on all that has been committed so far. */
void listener_pump(struct listener *listener, struct bus *bus);

#endif
