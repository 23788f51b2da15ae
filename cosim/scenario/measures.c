/* Values that the profile measures, and expectations on them. */
#include "cosim/base/text.h"
#include "cosim/scenario/loader.h"
#include "shm/alloc.h"

#include <string.h>

#define MEASURE_KEYS "measure", "cpu", "from_frame", "to_frame"

/* In the order of enum measure_kind, from its second on. */
static const char *const measure_names[] = {"frame_rate", "least_frame_rate", "load", "peak_load",
                                            NULL};

static bool read_measure(struct loader *loader, const cJSON *object, struct measure *measure)
{
    const struct json *json = loader->json;
    int index = 0;
    if (loader->scenario->system)
        return json_fail(json, object, "only the 32X has a profile to measure");
    if (!json_word(json, json_get(object, "measure"), "measure", measure_names, &index))
        return false;
    *measure = (struct measure){MEASURE_FRAME_RATE + index, .end_frame = FRAME_END};
    bool is_of_cpu = measure->kind == MEASURE_LOAD || measure->kind == MEASURE_PEAK_LOAD;
    if (!is_of_cpu && json_get(object, "cpu"))
        return json_fail(json, json_get(object, "cpu"), "a frame rate belongs to no one CPU");
    return (!is_of_cpu || loader_cpu(loader, object, &measure->cpu)) &&
           loader_frame(loader, json_get(object, "from_frame"), 0, &measure->first_frame) &&
           loader_frame(loader, json_get(object, "to_frame"), measure->first_frame + 1,
                        &measure->end_frame);
}

bool loader_measure(struct loader *loader, const cJSON *object, struct value *value)
{
    static const char *const keys[] = {MEASURE_KEYS, NULL};
    return json_object(loader->json, object, keys) && read_measure(loader, object, &value->measure);
}

/* "frame_rate", "msh2_load", "msh2_load_from_60_to_600". */
static char *name_measure(const struct measure *measure)
{
    char name[100] = "";
    if (measure->kind >= MEASURE_LOAD)
        text_append(name, sizeof name, "%s_", cpu_name(measure->cpu));
    text_append(name, sizeof name, "%s", measure_names[measure->kind - MEASURE_FRAME_RATE]);
    if (measure->first_frame)
        text_append(name, sizeof name, "_from_%u", measure->first_frame);
    if (measure->end_frame != FRAME_END)
        text_append(name, sizeof name, "_to_%u", measure->end_frame);
    return text_format("%s", name);
}

bool loader_measure_bounds(struct loader *loader, const cJSON *object,
                           struct expectation *expectation)
{
    static const char *const keys[] = {MEASURE_KEYS, "name", COMPARISON_KEYS, NULL};
    struct scenario *scenario = loader->scenario;
    struct value value = {.frame = FRAME_END};
    if (!json_object(loader->json, object, keys) || !read_measure(loader, object, &value.measure))
        return false;
    expectation->value_name = value.name =
        paths_add(&scenario->measure_names, name_measure(&value.measure));

    size_t same = 0;
    while (same < scenario->value_count && strcmp(scenario->values[same].name, value.name) != 0)
        same++;
    if (same == scenario->value_count) {
        scenario->values = alloc_checked(reallocarray(scenario->values, same + 1, sizeof value));
        scenario->values[scenario->value_count++] = value;
    } else if (memcmp(&scenario->values[same].measure, &value.measure, sizeof value.measure) != 0) {
        return json_fail(loader->json, object, "\"values\" gives the name \"%s\" to something else",
                         value.name);
    }
    return loader_bounds(loader, object, expectation);
}
