/* The findings of a run under a debugger, as they become known. */
#ifndef COSIM_DEBUGGER_NEWS_H
#define COSIM_DEBUGGER_NEWS_H

#include "cosim/debugger/search.h"

struct news_item {
    bool is_of_frame;           /* as a scenario's expectation is, and so of no instruction */
    bool is_told;               /* a debugger has stopped for it, or none was to */
    struct tap_moment location; /* of its guilty instruction, once a debugger has stopped there */
};

struct news {
    struct report report;    /* for its entries, in the order in which they became known */
    struct news_item *items; /* one for each */
    size_t item_capacity;
    uint64_t next_look_ns; /* by the host's clock */
};

void news_init(struct news *news, const struct report *of_run);
void news_free(struct news *news);

/* Takes in what the run has found since the last call. */
void news_gather(struct news *news, const struct timeline *timeline);

/* Drops those that an edit at this stamp may undo. */
void news_forget_from(struct news *news, uint64_t stamp);

/* Of those that are at least this severe, the earliest that is untold and before the stamp `end`,
 * or whose location is in `again`; or -1. */
ptrdiff_t news_next(const struct news *news, unsigned least, struct tap_span again, uint64_t end);

/* Leaves untold only those that are at least this severe. */
void news_pass_over(struct news *news, unsigned least);

/* Marks it as told, and sets its location. */
bool news_locate(struct news *news, size_t index, struct timeline *timeline);

#endif
