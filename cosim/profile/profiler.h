/* Makes a profile from the merged, committed trace of a machine whose CPUs have been told to
 * profile. The result does not depend on the schedule, the recompiler or the skipping of loops. */
#ifndef COSIM_PROFILE_PROFILER_H
#define COSIM_PROFILE_PROFILER_H

#include "cosim/base/lanes.h"
#include "cosim/base/profiling.h"
#include "cosim/profile/profile.h"
#include "cosim/symbols/symbols.h"

/* A time for which a CPU stayed in one place, or in one wait. */
struct slice {
    uint64_t start, end;
    const struct place *place;
    bool is_wait;
};

struct profiler;

/* For a timeline. Any call may be NULL. They are made only for the range of frames. */
struct profile_listener {
    void *context;
    /* Each CPU's are in order within its handlers, and within the rest of its code. */
    void (*slice)(void *context, const struct slice *slice);
    /* A CPU's first read of what another stored; or a CMD interrupt, with its TRACE_INTERRUPT. */
    void (*message)(void *context, struct signal write, const struct trace_event *read);
    void (*event)(void *context, const struct profiler *profiler, const struct trace_event *event);
};

enum { PROFILE_LISTENERS = 3 };

/* What it points to must outlive the profiler. */
struct profile_config {
    const uint8_t *rom;
    size_t rom_bytes;
    bool pal;
    struct symbols *const *symbols; /* by CPU */
    struct frame_range range;
    struct profiling cpus[CPU_COUNT]; /* for the machine; profiler_new() sets each `is_on` */
    struct profile_listener listeners[PROFILE_LISTENERS];
};

struct profiler *profiler_new(const struct profile_config *config);
void profiler_free(struct profiler *profiler);

const struct profiling *profiler_orders(const struct profiler *profiler);

void profiler_feed(struct profiler *profiler, const struct lanes *given);

/* Call once, when the run has ended. */
void profiler_finish(struct profiler *profiler, uint32_t frames);

/* Complete after profiler_finish(). It lives as long as the profiler. */
const struct profile *profiler_result(const struct profiler *profiler);

/* The word of code that is at an address now. False where there is none. */
bool profiler_code(const struct profiler *profiler, enum cpu cpu, uint32_t address, uint16_t *word);

#endif
