/* What a scenario takes from its system's model: parameters, values, actors, points and rules. */
#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/scenario/loader.h"
#include "cosim/scenario/model_file.h"
#include "shm/alloc.h"

#include <string.h>

enum { DEFAULT_DELAY_NS = 1000 };

/* The first option that only the 32X has a use for, or NULL. */
static const char *console_option(const struct overrides *overrides)
{
    bool is_replay = overrides->carried[CARRIED_SCENARIO];
    return overrides->rom                 ? "--rom"
           : overrides->patch             ? "--patch"
           : overrides->input_csv         ? "--input"
           : overrides->presses           ? "--press"
           : overrides->sound             ? "--sound"
           : overrides->symbol_file_count ? "--symbols"
           : is_replay                    ? NULL
           : overrides->pal.given         ? "--region"
           : overrides->pads[0].given     ? "--pad1"
           : overrides->pads[1].given     ? "--pad2"
                                          : NULL;
}

static void make_rule_types(struct scenario *scenario)
{
    const struct system *system = scenario->system;
    scenario->rule_types = alloc_zeroed(system->rule_count, sizeof *scenario->rule_types);
    for (unsigned i = 0; i < system->rule_count; i++) {
        const struct model_rule *rule = &system->info.rules[i];
        scenario->rule_types[i] = (struct finding_type){
            .name = rule->name,
            .kind = rule->kind == MODEL_DEADLOCK ? FINDING_HANG : FINDING_MODEL_RULE,
            .title = rule->title,
            .why = rule->title,
            .fix = "Change the design that the model or its parameters stand for.",
        };
    }
}

bool loader_system(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    const struct overrides *overrides = scenario->overrides;
    const cJSON *node = json_get(loader->json->root, "system");
    const char *name = "32x";
    if (!json_string(loader->json, node, &name))
        return false;
    if (strcasecmp(name, "32x") == 0)
        return !overrides->model ||
               error_set(loader->err,
                         "%s: --model needs a scenario whose \"system\" is the model's",
                         scenario->path);

    const char *option = console_option(overrides);
    if (option)
        return json_fail(loader->json, node, "%s is only for the 32X", option);
    scenario->system = alloc_zeroed(1, sizeof *scenario->system);
    if (!model_file_read(scenario->system, name, overrides->model, loader->err))
        return json_blame(loader->json, node);
    paths_add_copy(&scenario->inputs, scenario->system->program);
    scenario->rom_path = scenario->path;
    make_rule_types(scenario);
    return true;
}

bool loader_system_declare(struct loader *loader, struct parameters *table)
{
    const struct system *system = loader->scenario->system;
    for (unsigned i = 0; system && i < system->parameter_count; i++) {
        const struct model_parameter *own = &system->info.parameters[i];
        struct parameter parameter = {
            .name = own->name, .value = own->initial, .least = own->least, .most = own->most};
        for (unsigned j = 0; j < MODEL_MAX_CHOICES && own->choices[j][0]; j++)
            parameter.choices[j] = own->choices[j];
        if (!parameters_declare(table, &parameter, loader->err))
            return json_blame(loader->json, json_get(loader->json->root, "system"));
    }
    return true;
}

void loader_system_settle(struct loader *loader, const struct parameters *table)
{
    struct system *system = loader->scenario->system;
    for (unsigned i = 0; system && i < system->parameter_count; i++)
        system->parameters[i] = (int32_t)parameters_value(table, system->info.parameters[i].name);
}

void loader_system_values(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    const struct system *system = scenario->system;
    for (unsigned actor = 0; system && actor < system->actor_count; actor++) {
        for (unsigned i = 0; i < system->value_count; i++) {
            const struct model_value *own = &system->info.values[i];
            if (!(own->actors >> actor & 1) || own->display == MODEL_LANE)
                continue;
            bool is_alone = own->actors == 1u << actor;
            char *name = text_format("%s%s%s", is_alone ? "" : system->info.actors[actor],
                                     is_alone ? "" : ".", own->name);
            figures_set(&scenario->names, name, 0, NULL);
            scenario->values[scenario->value_count++] =
                (struct value){.name = figures_find(&scenario->names, name)->name,
                               .probe = {.kind = PROBE_REGISTER,
                                         .cpu = (enum cpu)actor,
                                         .size = sizeof(int32_t),
                                         .number = i,
                                         .text = own->name},
                               .is_signed = true,
                               .frame = FRAME_END};
            loader->model_value_count++;
            free(name);
        }
    }
}

/* The index of `text` in one of the description's lists, whose items each begin with a name. */
static int choose_named(const char *text, const char *what, const void *items, unsigned count,
                        size_t item_bytes, struct error *err)
{
    const char **names = alloc_zeroed(count + 1, sizeof *names);
    for (unsigned i = 0; i < count; i++)
        names[i] = (const char *)items + i * item_bytes;
    int index = word_choose(text, what, names, err);
    free(names);
    return index;
}

#define CHOOSE_NAMED(text, what, list, count, err) \
    choose_named(text, what, list, count, sizeof *(list), err)

bool loader_system_rule(const struct system *system, const char *name, struct error *err)
{
    char *type = text_format("%.*s", (int)strcspn(name, ":"), name);
    bool known = word_find(name, finding_kind_names) >= 0 ||
                 CHOOSE_NAMED(type, "rule", system->info.rules, system->rule_count, err) >= 0;
    free(type);
    return known;
}

bool loader_system_probe(struct loader *loader, const cJSON *object, struct probe *probe)
{
    const struct scenario *scenario = loader->scenario;
    const cJSON *node = json_get(object, "register");
    const char *name = NULL, *names[ACTOR_LIMIT * MODEL_MAX_VALUES + 1] = {0};
    if (!json_string(loader->json, node, &name))
        return false;
    if (!name || json_get(object, "cpu"))
        return json_fail(loader->json, object,
                         "a model has no CPUs and no memory; \"register\" names one of its values");
    for (size_t i = 0; i < loader->model_value_count; i++)
        names[i] = scenario->values[i].name;
    int index = word_choose(name, "value", names, loader->err);
    if (index < 0)
        return json_blame(loader->json, node);
    *probe = scenario->values[index].probe;
    return true;
}

/* Who is meant to pass the point, or -1. `name` may be NULL if only one does. */
static int choose_actor(const struct system *system, const struct model_point *point,
                        const char *name, struct error *err)
{
    if (!name && point->actors & (point->actors - 1)) {
        error_format(err, "several actors pass %s, so \"actor\" must name one", point->name);
        return -1;
    }
    int actor = name ? CHOOSE_NAMED(name, "actor", system->info.actors, system->actor_count, err)
                     : __builtin_ctz(point->actors);
    if (actor < 0 || point->actors >> actor & 1)
        return actor;
    error_format(err, "%s does not pass %s", name, point->name);
    return -1;
}

bool scenario_place_fault(const struct system *system, const char *actor_name,
                          const char *point_name, struct fault *fault, struct error *err)
{
    int index = CHOOSE_NAMED(point_name, "point", system->info.points, system->point_count, err);
    if (index < 0)
        return false;
    const struct model_point *point = &system->info.points[index];
    int actor = choose_actor(system, point, actor_name, err);
    if (actor < 0)
        return false;
    fault->is_at_point = true;
    fault->cpu = (uint8_t)actor;
    fault->pc = (uint32_t)index + 1;

    uint32_t kinds = system_point_kinds(point);
    if (!fault_is(fault, kinds)) {
        error_format(err, "%s cannot strike at %s, which takes:", fault_kind_names[fault->kind],
                     point->name);
        for (; kinds; kinds &= kinds - 1)
            text_append(err->message, sizeof err->message, " %s",
                        fault_kind_names[__builtin_ctz(kinds)]);
        return false;
    }
    if (fault->where >= system_point_places(point))
        return error_set(err, "the place at %s is from 0 to %u, not %u", point->name,
                         system_point_places(point) - 1, fault->where);
    const char *problem = system_fault_problem(fault);
    return !problem || error_set(err, "%s", problem);
}

bool loader_system_fault(struct loader *loader, const cJSON *object, struct fault *fault)
{
    const struct json *json = loader->json;
    const char *actor = NULL, *point = "";
    uint32_t times = 1, ns = 0;
    fault->amount = system_fault(fault->kind) & (MODEL_STALL | MODEL_LATE) ? DEFAULT_DELAY_NS : 0;
    if (!json_require(json, object, "at") || !json_string(json, json_get(object, "at"), &point) ||
        !json_string(json, json_get(object, "actor"), &actor) ||
        !json_count(json, json_get(object, "ns"), 0, UINT32_MAX, &ns) ||
        !json_count(json, json_get(object, "delay_ns"), 1, MODEL_MAX_DELAY_NS, &fault->amount) ||
        !json_count(json, json_get(object, "span_ns"), 1, UINT32_MAX, &fault->span) ||
        !json_count(json, json_get(object, "place"), 0, UINT32_MAX, &fault->where) ||
        !json_count(json, json_get(object, "times"), 1, UINT32_MAX, &times))
        return false;
    fault->time += ns;
    fault->repeats = times - 1;
    return scenario_place_fault(loader->scenario->system, actor, point, fault, json->err) ||
           json_blame(json, object);
}
