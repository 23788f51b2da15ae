/* Publishing an actor's events, notes and status. */
#ifndef SHM_OUTBOX_H
#define SHM_OUTBOX_H

#include "shm/actor_state.h"

/* These two wait while a log is full, and receive meanwhile. */
void outbox_send_events(struct actor *actor, uint64_t before);
void outbox_send_notes(struct actor *actor, uint64_t clock);

/* Fills in what follows from the clock and from what has been received. Call before sending events,
 * which may receive more. */
void outbox_describe(const struct actor *actor, struct bus_status *status);

/* Does nothing if the status is the one last published. */
void outbox_send_status(struct actor *actor, const struct bus_status *status);

/* As in wait.h, after waking those who have yet to hear of the last status. */
void outbox_wait(struct actor *actor);
bool outbox_wait_briefly(struct actor *actor);

/* bus_wait_over(), and counts a hand-off if there was a wait. */
void outbox_end_wait(struct actor *actor);

#endif
