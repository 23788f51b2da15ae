#include "cosim/page/plot.h"

#include "cosim/report/document.h"
#include "shm/alloc.h"

#include <math.h>
#include <string.h>

void plot_init(struct plot *plot, uint64_t frames, size_t most_points)
{
    *plot = (struct plot){.frames_each = (frames + most_points - 1) / most_points};
    plot->count = (frames + plot->frames_each - 1) / plot->frames_each;
    plot->lows = alloc_zeroed(plot->count, sizeof *plot->lows);
    plot->highs = alloc_zeroed(plot->count, sizeof *plot->highs);
}

/* Gives the present value to the points before `end` that have none. */
static void reach(struct plot *plot, size_t end)
{
    for (; plot->reached < end && plot->reached < plot->count; plot->reached++)
        plot->lows[plot->reached] = plot->highs[plot->reached] = plot->value;
}

void plot_change(struct plot *plot, uint64_t frame, double value)
{
    size_t point = frame / plot->frames_each;
    reach(plot, point + 1);
    plot->value = value;
    if (point < plot->count) {
        plot->lows[point] = fmin(plot->lows[point], value);
        plot->highs[point] = fmax(plot->highs[point], value);
    }
}

void plot_set_frame(struct plot *plot, uint64_t frame, double value)
{
    reach(plot, frame / plot->frames_each);
    plot->value = value;
    plot_change(plot, frame, value);
}

void plot_finish(struct plot *plot, cJSON *list, const char *chart, unsigned actor)
{
    reach(plot, plot->count);
    cJSON *object = cJSON_CreateObject();
    document_add_text(object, "chart", chart);
    cJSON_AddNumberToObject(object, "actor", actor);
    cJSON_AddNumberToObject(object, "frames_each", (double)plot->frames_each);
    cJSON_AddItemToObject(object, "highs", cJSON_CreateDoubleArray(plot->highs, (int)plot->count));
    if (memcmp(plot->lows, plot->highs, plot->count * sizeof *plot->lows) != 0)
        cJSON_AddItemToObject(object, "lows",
                              cJSON_CreateDoubleArray(plot->lows, (int)plot->count));
    cJSON_AddItemToArray(list, object);
    free(plot->lows);
    free(plot->highs);
}
