/* What the guest says on its debug port: lines, failed assertions and its exit. */
#ifndef COSIM_RUN_DEBUG_PORT_H
#define COSIM_RUN_DEBUG_PORT_H

#include "cosim/run/observe.h"

enum { DEBUG_LINE_BYTES = 256 };

/* Plain data. All zeroes is a port at power-on. */
struct debug_port {
    struct debug_speaker {
        char line[DEBUG_LINE_BYTES]; /* so far */
        struct debug_write last;
        uint16_t high_word; /* of a longword that comes in halves */
    } speakers[CPU_COUNT];
};

/* Puts what the frame that has just ended wrote into the report, up to any exit. */
void debug_port_listen(struct debug_port *port, const struct moment *now);

/* Adds the lines that were never ended. */
void debug_port_finish(struct debug_port *port, const struct moment *now);

#endif
