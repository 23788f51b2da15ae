/* Starting, watching and reaping the processes: one for each actor, and then busd. */
#ifndef COSIM_MACHINE_CHILDREN_H
#define COSIM_MACHINE_CHILDREN_H

#include "cosim/machine/machine.h"

#include <limits.h>
#include <uv.h>

struct child {
    uv_process_t process;
    const char *name;
    bool is_alive, is_paused;
    int exit_status, signal;
};

struct children {
    uv_loop_t loop;
    bool has_loop;
    unsigned count; /* of handles to close */
    struct child all[ACTOR_LIMIT + 1];
};

/* Where one of cosim's own programs should be, such as "busd" or "systems/raybox". */
bool children_find_program(const char *name, char path[PATH_MAX], struct error *err);

/* Each inherits `segment_fd`. Call children_end() whatever this returns. */
bool children_start(struct children *children, const struct system *system, int segment_fd,
                    struct error *err);

/* From this long after the call, every children_check() of this process and its forks fails.
 * 0 is never. */
void children_set_timeout(uint32_t seconds);

/* Returns false if one has ended. Tells the observer of any that has stopped or gone on. */
bool children_check(struct children *children, const struct machine_observer *observer,
                    struct error *err);

void children_end(struct children *children);

#endif
