/* The trace as text: a line for each bus event or instruction that a filter lets through. */
#ifndef COSIM_PROFILE_LISTING_H
#define COSIM_PROFILE_LISTING_H

#include "cosim/profile/profiler.h"

#include <stdio.h>

enum { LISTING_LIMIT_MIB = 128 };

struct listing;

/* `filter` is a list of CPUs, kinds of event and places, or NULL. The symbols must outlive the
 * listing. NULL if the filter is bad; the error then names no place. */
struct listing *listing_new(const char *filter, struct symbols *const *symbols, bool pal,
                            struct error *err);
void listing_free(struct listing *listing);

/* Adds itself to a profiler's set-up, as one of its listeners. It writes to `stream`. The machine
 * must run every pass of every loop. */
struct profile_listener listing_attach(struct listing *listing, FILE *stream,
                                       struct profiling cpus[CPU_COUNT]);

/* Returns a new string that says what there was no room for, or NULL. */
char *listing_finish(struct listing *listing);

#endif
