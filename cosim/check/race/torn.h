/* A race on one SH-2: its main code sets a "dirty" flag and then fills a table, and an interrupt
 * handler takes the flag and the table in between. */
#ifndef COSIM_CHECK_RACE_TORN_H
#define COSIM_CHECK_RACE_TORN_H

#include "cosim/check/race/state.h"

/* All zeroes is at rest. */
struct torn {
    bool is_armed; /* a handler has cleared a flag of the main code's */
    uint32_t flag_spot;
    struct moment raised, cleared;
    uint64_t entry_time; /* of that handler */
    uint32_t store_pc;   /* of the loop that it interrupted, once known */
};

/* False if the functions below would do nothing with this store. */
ALWAYS_INLINE bool torn_cares(const struct torn *torn, const struct check_context *context,
                              struct shadow *shadow, const struct trace_event *event, uint32_t spot)
{
    if (!context->stacks[event->cpu].in_handler)
        return torn->is_armed && !(event->flags & TRACE_STACK);
    return !(event->flags & TRACE_STACK) &&
           !(shadow_at(shadow, LAYER_WRITES, spot)->mark & MARK_HANDLER);
}

/* Each comes before the shadow takes in the store, which is to SDRAM and not to the stack. The
 * second is needed only while armed. */
void torn_handler_store(struct torn *torn, struct race *race, const struct trace_event *event,
                        uint32_t spot, uint64_t entry_time);
void torn_main_store(struct torn *torn, struct race *race, const struct trace_event *event,
                     uint32_t spot);

#endif
