/* The parameters that a run is given, and the values that it is to report. */
#include "cosim/base/text.h"
#include "cosim/parameter/expression.h"
#include "cosim/scenario/loader.h"
#include "shm/alloc.h"

#include <string.h>

enum { MAX_VALUES = 256 };

static bool set_from_option(struct loader *loader, struct parameters *table, const char *option,
                            const char *settings)
{
    struct error cause;
    return !settings || parameters_set_text(table, settings, &cause) ||
           error_set(loader->err, "%s: %s: %s", loader->scenario->path, option, cause.message);
}

bool loader_parameters(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    const struct overrides *overrides = scenario->overrides;
    struct json *json = &scenario->json;
    struct parameters table = {0};

    bool ok = loader_system_declare(loader, &table) &&
              parameters_read(&table, json, json_get(json->root, "parameters"),
                              json_get(json->root, "set")) &&
              set_from_option(loader, &table, "as recorded", overrides->carried[CARRIED_SETTINGS]);
    for (size_t i = 0; ok && i < overrides->settings.count; i++)
        ok = set_from_option(loader, &table, "--set", overrides->settings.items[i]);
    ok = ok && set_from_option(loader, &table, "--sweep", overrides->swept) &&
         (!json->root || source_substitute(json, &table));

    if (ok)
        loader_system_settle(loader, &table);
    parameters_list(&table, &scenario->parameters);
    parameters_list_names(&table, &scenario->names);
    if (table.count > 0)
        scenario->carried[CARRIED_SETTINGS] = figures_settings(&scenario->parameters);
    parameters_free(&table);
    return ok;
}

static bool read_formula(struct loader *loader, const cJSON *node, struct value *value)
{
    double ignored;
    json_string(loader->json, node, &value->formula);
    if (*value->formula++ != '=')
        return json_fail(loader->json, node, "expected a place in { }, or a formula after '='");
    return expression_evaluate(value->formula, &loader->scenario->names, &ignored, loader->err) ||
           json_blame(loader->json, node);
}

static bool read_value(struct loader *loader, const cJSON *node, struct value *value)
{
    static const char *const keys[] = {"cpu", PROBE_KEYS, "at_frame", "signed", NULL};
    const struct json *json = loader->json;

    *value = (struct value){.name = node->string, .frame = FRAME_END};
    if (!expression_check_name(value->name, loader->err))
        return json_blame(json, node);
    if (figures_find(&loader->scenario->names, value->name))
        return json_fail(json, node, "a parameter has this name, or it is \"frames\"");
    if (cJSON_IsString(node))
        return read_formula(loader, node, value);
    if (json_get(node, "measure"))
        return loader_measure(loader, node, value);
    return json_object(json, node, keys) && loader_probe(loader, node, &value->probe) &&
           loader_frame(loader, json_get(node, "at_frame"), 0, &value->frame) &&
           json_boolean(json, json_get(node, "signed"), &value->is_signed);
}

bool loader_values(struct loader *loader, const cJSON *object)
{
    struct scenario *scenario = loader->scenario;
    if (!json_map(loader->json, object, MAX_VALUES))
        return false;
    figures_set(&scenario->names, "frames", scenario->frames, NULL);
    scenario->values = alloc_zeroed(cJSON_GetArraySize(object) + ACTOR_LIMIT * MODEL_MAX_VALUES,
                                    sizeof *scenario->values);
    loader_system_values(loader);
    for (const cJSON *item = object ? object->child : NULL; item; item = item->next) {
        if (!read_value(loader, item, &scenario->values[scenario->value_count++]))
            return false;
        figures_set(&scenario->names, item->string, 0, NULL);
    }
    return true;
}

bool loader_value_bounds(struct loader *loader, const cJSON *object,
                         struct expectation *expectation)
{
    static const char *const keys[] = {"value", "name", COMPARISON_KEYS, NULL};
    const struct json *json = loader->json;
    const struct scenario *scenario = loader->scenario;
    const cJSON *node = json_get(object, "value");
    if (!json_object(json, object, keys) || !json_string(json, node, &expectation->value_name))
        return false;

    bool known = false;
    for (size_t i = 0; i < scenario->value_count; i++)
        known |= strcmp(scenario->values[i].name, expectation->value_name) == 0;
    if (!known)
        return json_fail(json, node, "\"values\" has none of this name");
    return loader_bounds(loader, object, expectation);
}

bool loader_bounds(struct loader *loader, const cJSON *object, struct expectation *expectation)
{
    static const char *const comparisons[] = {COMPARISON_KEYS, NULL};
    const struct json *json = loader->json;
    bool any = false;
    for (enum comparison i = 0; i < COMPARISON_COUNT; i++) {
        const cJSON *bound = json_get(object, comparisons[i]);
        any |= expectation->condition.compares[i] = bound != NULL;
        if (!parameter_number(json, bound, &expectation->bounds[i]))
            return false;
    }
    return any || json_one_of(json, object, comparisons) >= 0;
}
