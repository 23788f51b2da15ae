/* A run under GDB. Each CPU's process serves the protocol; this is what moves the machine for all
 * three. docs/debugger.md says how it behaves. */
#ifndef COSIM_DEBUGGER_DEBUGGER_H
#define COSIM_DEBUGGER_DEBUGGER_H

#include "cosim/run/run.h"
#include "cosim/tap/area.h"

struct debugger {
    /* Set these first. The call is made once all three ports are open. */
    uint16_t first_port;
    void (*on_ready)(const struct debugger *debugger, const struct scenario *scenario,
                     const struct machine_stats *processes);

    struct run_driver driver; /* for the options of one run */
    bool lacks_port;          /* that run failed before it began, for want of a port */
    bool has_changed_run;     /* by an edit or an injected fault */
    bool has_edits;           /* which, unlike the faults, the report does not hold */
    bool has_cut_run;         /* short of the scenario's frames */

    struct tap_servers servers;
    int links[CPU_COUNT];
};

/* Call debugger_close() whatever the result. */
bool debugger_open(struct debugger *debugger, struct error *err);
void debugger_close(struct debugger *debugger);

#endif
