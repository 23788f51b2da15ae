/* Waiting for another process. A waiter loops: look, and if there is nothing, bus_wait(). */
#ifndef SHM_WAIT_H
#define SHM_WAIT_H

#include "shm/segment.h"

/* Lets others run. The first calls of a wait yield; later ones sleep until bus_wake(). */
void bus_wait(struct bus *bus);

/* The same, but returns false once nobody has woken it for a moment. */
bool bus_wait_briefly(struct bus *bus);

/* Whether the present wait has shown that nothing else wants this core. */
bool bus_core_is_idle(const struct bus *bus);

/* bus_wait() with no yielding, and no longer than `ms`. */
void bus_doze(struct bus *bus, unsigned ms);

/* Ends a wait. */
void bus_wait_over(struct bus *bus);

/* Call after publishing something that this set of parties may be waiting for. */
void bus_wake(struct bus *bus, uint32_t parties);

#endif
