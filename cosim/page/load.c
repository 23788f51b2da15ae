#include "cosim/page/load.h"

#include "cosim/base/text.h"
#include "cosim/page/plot.h"
#include "cosim/profile/measures.h"
#include "cosim/report/document.h"

#include <math.h>
#include <stdlib.h>

enum { HOT_FUNCTIONS = 10, NAME_BYTES = 200, LEAST_PART = 1000 };

static void add_plot(cJSON *plots, const struct profile *profile, enum cpu cpu, size_t points)
{
    struct plot plot;
    plot_init(&plot, profile->frame_count, points);
    for (uint32_t frame = 0; frame < profile->frame_count; frame++)
        plot_set_frame(&plot, frame, round(load_in_frame(profile, cpu, frame)));
    plot_finish(&plot, plots, "load", cpu);
}

static cJSON *share(uint64_t cycles, uint64_t whole)
{
    return cJSON_CreateNumber(round(10 * percent_of(cycles, whole)) / 10);
}

static cJSON *hot_functions(const struct cpu_profile *cpu)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < cpu->function_count && cJSON_GetArraySize(list) < HOT_FUNCTIONS; i++) {
        const struct split *self = &cpu->functions[i]->self;
        if (split_total(self) < split_total(&cpu->split) / LEAST_PART)
            continue;
        char *name = text_clean(text_format("%.*s", NAME_BYTES, cpu->functions[i]->name));
        cJSON *row = cJSON_CreateArray();
        cJSON_AddItemToArray(row, cJSON_CreateString(name));
        cJSON_AddItemToArray(row, share(split_busy(self), split_total(&cpu->split)));
        cJSON_AddItemToArray(row,
                             share(split_total(self) - split_busy(self), split_total(&cpu->split)));
        cJSON_AddItemToArray(list, row);
        free(name);
    }
    return list;
}

void load_add(cJSON *run, const struct profile *profile, size_t points)
{
    cJSON *object = cJSON_AddObjectToObject(run, "profile");
    char *summary = limit_of(profile).summary;
    document_add_text(object, "summary", summary);
    free(summary);
    const double range[] = {profile->range.first, profile->range.end};
    cJSON_AddItemToObject(object, "range", cJSON_CreateDoubleArray(range, 2));

    cJSON *functions = cJSON_AddArrayToObject(object, "functions");
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        add_plot(cJSON_GetObjectItem(run, "plots"), profile, cpu, points / CPU_COUNT + 1);
        cJSON_AddItemToArray(functions, hot_functions(&profile->cpus[cpu]));
    }
}
