/* Stores to COMM. The trace leaves out those of a loop that counts there (TRACE_COUNT), so the
 * checks make them up, as late and as few as they can. */
#ifndef COSIM_CHECK_COMM_H
#define COSIM_CHECK_COMM_H

#include "cosim/check/checker.h"

/* Takes a store to the register at `offset`. Returns whether more like it would teach nothing. */
bool comm_write(struct checker *checker, const struct trace_event *event, unsigned offset);

/* For a TRACE_COUNT. */
void comm_begin_count(struct counts *counts, const struct trace_event *event);

/* Takes the counts' stores that `event` may depend on; `touched` is the parts of COMM that it
 * accesses. An event of a counting CPU ends its count. */
void comm_catch_up(struct checker *checker, const struct trace_event *event, uint32_t touched);

#endif
