/* Telling hits from the rest of what a CPU does. */
#ifndef COSIM_TAP_HITS_H
#define COSIM_TAP_HITS_H

#include "cosim/tap/tap.h"

/* Changes one of the results, so that a rerun changes it back. */
void tap_set_result(struct tap *tap, uint64_t *result, uint64_t value);

/* Whether the orders still want hits at this time. */
bool hits_are_wanted(const struct tap *tap, uint64_t time);

/* These are for struct spy. */
bool hits_judge(struct tap *tap, const struct spy_event *event);
void hits_note_interrupt(void *context, uint64_t time, uint32_t pc);
bool hits_cover(void *context, uint32_t address, uint32_t bytes);

/* For struct adapter. A fill's words count as written by the store that began it. */
void hits_note_fill(void *context, const struct mars_fill *fill, uint16_t word);

#endif
