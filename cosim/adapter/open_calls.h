/* A rerun may end inside a call, in a pass of a loop that the first run had skipped, so that the
 * trace lacks the call. The last calls that are still open are therefore traced again, with the
 * returns among them. To whoever follows the stack, a call that is already on it is no news. */
#ifndef COSIM_ADAPTER_OPEN_CALLS_H
#define COSIM_ADAPTER_OPEN_CALLS_H

#include "cosim/base/trace.h"

enum { OPEN_CALLS_KEPT = 32 }; /* more than a pass that can be skipped has room for */

/* All zeroes is empty. */
struct open_calls {
    unsigned count;
    struct trace_event events[OPEN_CALLS_KEPT]; /* a ring */
};

/* For each event of the rerun that is not sent. */
static inline void open_calls_follow(struct open_calls *calls, const struct trace_event *event)
{
    if (event->kind == TRACE_CALL || event->kind == TRACE_RETURN)
        calls->events[calls->count++ % OPEN_CALLS_KEPT] = *event;
    else if (event->kind > TRACE_RETURN && event->kind != TRACE_COUNT)
        calls->count = 0;
}

/* The number of the outermost call kept that has not returned, or `count`. */
static inline unsigned open_calls_first(const struct open_calls *calls)
{
    unsigned first = calls->count, returns = 0;
    for (unsigned i = calls->count; i && calls->count - i < OPEN_CALLS_KEPT; i--) {
        if (calls->events[(i - 1) % OPEN_CALLS_KEPT].kind == TRACE_RETURN)
            returns++;
        else if (returns)
            returns--;
        else
            first = i - 1;
    }
    return first;
}

#endif
