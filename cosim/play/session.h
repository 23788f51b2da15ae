/* A run at the console's speed, in a window, with a person at the controls. */
#ifndef COSIM_PLAY_SESSION_H
#define COSIM_PLAY_SESSION_H

#include "cosim/play/presses.h"
#include "cosim/play/window.h"
#include "cosim/run/run.h"

struct session {
    const struct window *window;
    /* These hear of each finding and each printed line, as it comes. */
    void *context;
    void (*found)(void *context, const struct report *report, const struct report_entry *entry);
    void (*printed)(void *context, const struct report *report, const struct report_line *line);

    struct presses presses; /* the person's and the scenario's together */
};

/* NULL, with the reason, if this cosim has none. */
const struct window *session_load_window(struct error *err);

/* As run_scenario(), until the scenario's last frame or until the person quits. */
bool session_run(struct session *session, const struct scenario *scenario,
                 struct run_options options, struct report *report, struct error *err);

#endif
