/* Figures that follow from a profile, for any range of its frames. */
#ifndef COSIM_PROFILE_MEASURES_H
#define COSIM_PROFILE_MEASURES_H

#include "cosim/profile/profile.h"

/* As figures are reported and judged. */
double measure_rounded(double number);

/* Game frames a second. */
struct pace {
    size_t first, count; /* of the profile's game frames, those that lie wholly in the range */
    double mean;         /* 0 without any */
    double least, most, deviation;
    /* A time with no flip at an end of the range, if it is longer than any game frame; and the
     * rates with that time counted in. */
    uint32_t stall_frames;
    double stalled_mean, stalled_least;
};

struct pace pace_of(const struct profile *profile, struct frame_range range);

/* The share of its time for which a CPU is neither polling nor idle, in percent. */
double load_in_frame(const struct profile *profile, enum cpu cpu, size_t frame);

struct load {
    double mean, peak;
};

struct load load_of(const struct profile *profile, enum cpu cpu, struct frame_range range);

enum limit_kind { LIMIT_NO_FLIPS, LIMIT_DISPLAY, LIMIT_PACING, LIMIT_CPU };

/* What holds the frame rate back, over the profile's own range. */
struct limit {
    enum limit_kind kind;
    enum cpu cpu;                    /* for LIMIT_CPU the one to blame; otherwise the busiest */
    const struct function *function; /* likewise, of that CPU's; may be NULL */
    size_t late_frames;
    char *summary; /* one sentence or two; the caller's to free */
};

struct limit limit_of(const struct profile *profile);

#endif
