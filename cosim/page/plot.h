/* A value over the frames of a run, for any system. A long run has several frames to a point. */
#ifndef COSIM_PAGE_PLOT_H
#define COSIM_PAGE_PLOT_H

#include <cJSON.h>
#include <stdint.h>

struct plot {
    uint64_t frames_each;
    size_t count, reached;
    double *lows, *highs;
    double value;
};

/* The value is 0 until it is set. */
void plot_init(struct plot *plot, uint64_t frames, size_t most_points);

/* The value changes during `frame`; or, with the second call, is this for all of it. Frames do not
 * go back. */
void plot_change(struct plot *plot, uint64_t frame, double value);
void plot_set_frame(struct plot *plot, uint64_t frame, double value);

/* Adds {chart, actor, frames_each, highs, lows} to the list, and frees the plot. Plots of one
 * `chart` are drawn together; `lows` is left out if it equals `highs`. */
void plot_finish(struct plot *plot, cJSON *list, const char *chart, unsigned actor);

#endif
