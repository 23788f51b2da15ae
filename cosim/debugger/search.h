/* Finding the next hit, or the last one, a stretch of the run at a time. */
#ifndef COSIM_DEBUGGER_SEARCH_H
#define COSIM_DEBUGGER_SEARCH_H

#include "cosim/debugger/timeline.h"

/* Where the debuggers stand. */
struct position {
    struct tap_moment moment;
    /* Going back to an access lands at the start of its instruction, past what other CPUs did
     * meanwhile. This is then the access's stamp, from which they go on back; else 0. */
    uint64_t passed;
};

struct search_step {
    bool is_wanted;
    uint32_t range_start, range_bytes; /* to step through; else one instruction */
    struct tap_stepping progress;
};

struct search {
    /* Set these, with the rest zeroed, before search_begin(). */
    bool goes_back;
    uint64_t limit; /* the stamp at which to give up; forwards, the start of a frame or never */
    struct search_step steps[CPU_COUNT];
    uint32_t point_count;
    struct tap_point points[TAP_MAX_POINTS];

    struct timeline *timeline;
    struct position origin;
    uint64_t boundaries[CPU_COUNT]; /* the stamp at which each CPU stood there */
    uint64_t stride;                /* forwards in frames, backwards in stamps */

    struct position position; /* as far as it has looked */
    bool is_over;             /* that is its limit, or the end of the run */
    bool has_hit;
    struct tap_hit hit;
};

bool search_begin(struct search *search, struct timeline *timeline, struct position origin);

/* For search_begin(): one that goes back for one point, as far as `limit`. The caller frees it. */
struct search *search_new_back(struct tap_point point, uint64_t limit);

/* Looks through one more stretch, which takes some milliseconds. Going back, the taps' results
 * then hold each CPU's last hits in it. */
bool search_go_on(struct search *search);

/* Where the hit is to be shown; without one, `position`. */
struct position search_result(const struct search *search);

#endif
