/* Loops that count in COMM. The trace leaves out their stores (TRACE_COUNT), so the checks make
 * them up, as late and as few as they can. */
#ifndef COSIM_CHECK_COUNTS_H
#define COSIM_CHECK_COUNTS_H

#include "cosim/check/context.h"

/* All zeroes is none. */
struct counts {
    uint32_t parts; /* the bytes of COMM that they are in */
    struct count {
        struct trace_event next;
        uint32_t period, step, parts;
        bool is_quiet; /* its stores have ceased to teach anything */
    } cpus[CPU_COUNT];
};

struct checker;

/* Takes the stores that `event` may depend on. One by a counting CPU ends its count. */
void counts_catch_up(struct checker *checker, const struct trace_event *event);

/* For a TRACE_COUNT. */
void counts_begin(struct counts *counts, const struct trace_event *event);

#endif
