/* Turns one kind of system's trace into a page's timelines and plots. */
#ifndef COSIM_PAGE_FOLLOWER_H
#define COSIM_PAGE_FOLLOWER_H

#include "cosim/page/timeline.h"
#include "cosim/scenario/scenario.h"

struct follower {
    void (*describe)(const struct report *report, const struct item *item,
                     struct item_words *words);
    /* `points` is how many all its plots may have together. */
    void *(*begin)(const struct scenario *scenario, struct timelines *timelines, size_t points);
    void (*take)(void *state, const struct trace_event *event);
    /* Ends what is still open, adds its plots to the list, and frees the state. */
    void (*finish)(void *state, uint64_t time, cJSON *plots);
};

extern const struct follower console_follower, model_follower;

#endif
