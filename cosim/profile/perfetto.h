/* A timeline in Chromium's Trace Event Format, which Perfetto opens: a track of nested calls for
 * each CPU, an arrow from each write to its first read, the game frames, and each CPU's load. */
#ifndef COSIM_PROFILE_PERFETTO_H
#define COSIM_PROFILE_PERFETTO_H

#include "cosim/profile/profiler.h"

#include <stdio.h>

struct perfetto;

struct perfetto *perfetto_new(void);
void perfetto_free(struct perfetto *perfetto);

struct profile_listener perfetto_listener(struct perfetto *perfetto);

/* Call once the profile is finished. Returns a new string that says what had to be left out to keep
 * the file small, or NULL. */
char *perfetto_print(FILE *stream, struct perfetto *perfetto, const struct profile *profile);

#endif
