#include "cosim/page/timeline.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/page/room.h"
#include "shm/alloc.h"

enum {
    REACH_FRAMES = 8,  /* an anchor that is further from the first is left out */
    NEAR_PARTS = 2000, /* within this part of a frame, all is equally near */
};

struct scored {
    double score;
    struct item item;
};

struct timeline_window {
    const char *id;
    uint64_t from, to;
    uint64_t anchors[FINDING_MAX_SITES];
    size_t anchor_count;
    struct scored *items;
    size_t count, capacity;
    double floor; /* the score of the best item that has been dropped */
};

static uint64_t frame_time(const struct report *report, uint64_t frames)
{
    return system_frame_start(report->system, frames, report->pal);
}

static uint64_t beyond(uint64_t time, uint64_t limit)
{
    return time > limit ? time - limit : 0;
}

void timelines_add_window(struct timelines *timelines, const char *id, const uint64_t *anchors,
                          size_t anchor_count)
{
    const struct report *report = timelines->report;
    struct timeline_window window = {id, .from = anchors[0], .to = anchors[0]};
    for (size_t i = 0; i < anchor_count; i++) {
        if (beyond(anchors[0], anchors[i]) + beyond(anchors[i], anchors[0]) >
            frame_time(report, REACH_FRAMES))
            continue;
        window.anchors[window.anchor_count++] = anchors[i];
        window.from = time_min(window.from, anchors[i]);
        window.to = time_max(window.to, anchors[i]);
    }
    window.from = beyond(window.from, frame_time(report, 2));
    window.to = time_min(window.to + frame_time(report, 1), frame_time(report, report->frames));

    timelines->windows =
        alloc_room(timelines->windows, &timelines->capacity, timelines->count + 1, sizeof window);
    size_t at = timelines->count++;
    for (; at > 0 && timelines->windows[at - 1].from > window.from; at--)
        timelines->windows[at] = timelines->windows[at - 1];
    timelines->windows[at] = window;
}

bool timelines_want(struct timelines *timelines, uint64_t time)
{
    while (timelines->begun < timelines->count && timelines->windows[timelines->begun].from <= time)
        timelines->last_to =
            time_max(timelines->last_to, timelines->windows[timelines->begun++].to);
    return timelines->begun && time <= timelines->last_to;
}

static int by_score(const void *left, const void *right)
{
    const struct scored *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

/* Leaves the best first. */
static void thin(struct timeline_window *window, size_t most)
{
    if (window->count > 1)
        qsort(window->items, window->count, sizeof *window->items, by_score);
    if (window->count <= most)
        return;
    window->floor = window->items[most].score;
    window->count = most;
}

/* How wide the item would look in a view that reached from the nearest anchor to it. */
static double score_of(const struct timelines *timelines, const struct timeline_window *window,
                       const struct item *item)
{
    uint64_t distance = UINT64_MAX, near = frame_time(timelines->report, 1) / NEAR_PARTS + 1;
    for (size_t i = 0; i < window->anchor_count; i++)
        distance = time_min(distance, beyond(window->anchors[i], item->end) +
                                          beyond(item->start, window->anchors[i]));
    return (1.0 + item->weight) * (double)(item->end - item->start + near) /
           (double)(distance + near);
}

void timelines_add(struct timelines *timelines, const struct item *item)
{
    for (size_t i = 0; item->start <= timelines->last_to && i < timelines->begun; i++) {
        struct timeline_window *window = &timelines->windows[i];
        if (item->start > window->to || item->end < window->from)
            continue;
        struct scored scored = {score_of(timelines, window, item), *item};
        if (scored.score <= window->floor)
            continue;
        window->items =
            alloc_room(window->items, &window->capacity, window->count + 1, sizeof scored);
        window->items[window->count++] = scored;
        if (window->count == 2 * timelines->items_each)
            thin(window, timelines->items_each);
    }
}

static cJSON *document_item(const struct timelines *timelines, const struct timeline_window *window,
                            const struct item *item)
{
    struct item_words words = {0};
    timelines->describe(timelines->report, item, &words);
    const double numbers[] = {item->actor, item->row, item->kind,
                              (double)item->start - (double)window->from,
                              (double)(item->end - item->start)};
    cJSON *list = cJSON_CreateDoubleArray(numbers, COUNT_OF(numbers));
    cJSON_AddItemToArray(list, cJSON_CreateString(text_clean(words.label)));
    cJSON_AddItemToArray(list, cJSON_CreateString(text_clean(words.detail)));
    return list;
}

cJSON *timelines_finish(struct timelines *timelines)
{
    cJSON *all = cJSON_CreateObject();
    for (size_t i = 0; i < timelines->count; i++) {
        struct timeline_window *window = &timelines->windows[i];
        thin(window, timelines->items_each);
        cJSON *object = cJSON_AddObjectToObject(all, window->id);
        cJSON_AddNumberToObject(object, "from", (double)window->from);
        cJSON_AddNumberToObject(object, "to", (double)window->to);
        cJSON *items = cJSON_AddArrayToObject(object, "items");
        for (size_t j = 0; j < window->count; j++)
            cJSON_AddItemToArray(items, document_item(timelines, window, &window->items[j].item));
        bool is_cut = room_shorten(items, &(size_t){timelines->bytes_each});
        cJSON_AddBoolToObject(object, "thinned", is_cut || window->floor > 0);
        free(window->items);
    }
    free(timelines->windows);
    return all;
}
