/* What the actors did around some moments of a run, for any system. Each window keeps a bounded
 * number of items: the long ones, and those near its anchors. */
#ifndef COSIM_PAGE_TIMELINE_H
#define COSIM_PAGE_TIMELINE_H

#include "cosim/report/report.h"

#include <cJSON.h>

/* web/timeline.js has the same list. */
enum item_kind { ITEM_CALL, ITEM_HANDLER, ITEM_READ, ITEM_WAIT, ITEM_WRITE, ITEM_POINT };

/* A span or, if it ends as it starts, a mark. */
struct item {
    uint64_t start, end;
    uint32_t pc, address, value, count; /* for whoever describes it */
    uint8_t kind, size;
    uint8_t actor, row;
    uint8_t weight; /* how much more it is worth keeping than a plain item, at 0 */
};

enum { ITEM_TEXT_BYTES = 320 };

struct item_words {
    char label[ITEM_TEXT_BYTES], detail[ITEM_TEXT_BYTES];
};

struct timeline_window;

struct timelines {
    const struct report *report;
    void (*describe)(const struct report *report, const struct item *item,
                     struct item_words *words);
    size_t items_each, bytes_each;

    struct timeline_window *windows;
    size_t count, capacity;
    size_t begun;     /* how many windows, in order of time, have begun */
    uint64_t last_to; /* the latest end of those */
};

/* Call these before the first item. The window is known by `id`, which must outlive it. */
void timelines_add_window(struct timelines *timelines, const char *id, const uint64_t *anchors,
                          size_t anchor_count);

/* Whether what happens at `time` may be shown. Times do not go back. */
bool timelines_want(struct timelines *timelines, uint64_t time);

/* Call timelines_want() with the item's end, or a later time, first. */
void timelines_add(struct timelines *timelines, const struct item *item);

/* By id: {from, to, thinned, items: [[actor, row, kind, start - from, length, label, detail]]}.
 * Frees the windows. */
cJSON *timelines_finish(struct timelines *timelines);

#endif
