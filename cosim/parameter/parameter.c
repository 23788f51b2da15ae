#include "cosim/parameter/parameter.h"

#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/parameter/expression.h"
#include "shm/alloc.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static struct parameter *find(const struct parameters *table, const char *name)
{
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->items[i].name, name) == 0)
            return &table->items[i];
    return NULL;
}

static bool check_value(const struct parameter *parameter, double value, struct error *err)
{
    if (value < parameter->least || value > parameter->most)
        return error_set(err, "the parameter %s must be from %.15g to %.15g, not %.15g",
                         parameter->name, parameter->least, parameter->most, value);
    return parameter->has_fractions || value == floor(value) ||
           error_set(err, "the parameter %s must be a whole number, not %.15g", parameter->name,
                     value);
}

bool parameters_declare(struct parameters *table, const struct parameter *parameter,
                        struct error *err)
{
    if (table->count == PARAMETERS_LIMIT)
        return error_set(err, "more than the limit of %d parameters", PARAMETERS_LIMIT);
    if (find(table, parameter->name))
        return error_set(err, "there is already a parameter %s", parameter->name);
    if (!expression_check_name(parameter->name, err) ||
        (!parameter->choices[0] && !check_value(parameter, parameter->value, err)))
        return false;
    table->items = alloc_room(table->items, &table->capacity, table->count + 1, sizeof *parameter);
    table->items[table->count++] = *parameter;
    return true;
}

void parameters_free(struct parameters *table)
{
    free(table->items);
    *table = (struct parameters){0};
}

static bool set_value(struct parameter *parameter, const char *text, struct error *err)
{
    double value;
    if (parameter->choices[0]) {
        struct error cause;
        value = word_choose(text, "choice", parameter->choices, &cause);
        if (value < 0)
            return error_set(err, "the parameter %s: %s", parameter->name, cause.message);
    } else if (!expression_number(text, &value)) {
        return error_set(err, "the parameter %s takes a number, not \"%.64s\"", parameter->name,
                         text);
    } else if (!check_value(parameter, value, err)) {
        return false;
    }
    parameter->value = value;
    return true;
}

static struct parameter *choose(const struct parameters *table, const char *name, struct error *err)
{
    struct parameter *parameter = find(table, name);
    const char *names[PARAMETERS_LIMIT + 1] = {0};
    for (size_t i = 0; i < table->count; i++)
        names[i] = table->items[i].name;
    if (table->count == 0)
        error_format(err, "unknown parameter \"%.64s\"; the scenario declares none", name);
    else if (!parameter)
        word_unknown(name, "parameter", names, err);
    return parameter;
}

static bool set_one(struct parameters *table, char *setting, struct error *err)
{
    const char *name = text_trim(strsep(&setting, "="));
    if (!setting)
        return error_set(err, "expected NAME=VALUE, found \"%.64s\"", name);
    struct parameter *parameter = choose(table, name, err);
    return parameter && set_value(parameter, text_trim(setting), err);
}

bool parameters_set_text(struct parameters *table, const char *settings, struct error *err)
{
    char *copy = text_format("%s", settings);
    bool ok = true;
    for (char *rest = copy; ok && rest;)
        ok = set_one(table, strsep(&rest, ","), err);
    free(copy);
    return ok;
}

double parameters_value(const struct parameters *table, const char *name)
{
    const struct parameter *parameter = find(table, name);
    assert(parameter);
    return parameter->value;
}

void parameters_list(const struct parameters *table, struct figures *figures)
{
    for (const struct parameter *item = table->items; item < table->items + table->count; item++)
        figures_set(figures, item->name, item->value,
                    item->choices[0] ? item->choices[(size_t)item->value] : NULL);
}

void parameters_list_names(const struct parameters *table, struct figures *figures)
{
    for (const struct parameter *item = table->items; item < table->items + table->count; item++) {
        for (unsigned i = 0; item->choices[i]; i++) {
            char *name = text_format("%s.%s", item->name, item->choices[i]);
            figures_set(figures, name, item->value == i, NULL);
            free(name);
        }
    }
    parameters_list(table, figures);
}

bool parameter_number(const struct json *json, const cJSON *node, double *value)
{
    if (cJSON_IsNumber(node))
        *value = node->valuedouble;
    return !node || (cJSON_IsNumber(node) && isfinite(*value)) ||
           (cJSON_IsString(node) && expression_number(text_trim(node->valuestring), value)) ||
           json_fail(json, node, "expected a number");
}

static bool set_from_node(struct parameter *parameter, const struct json *json, const cJSON *node)
{
    if (!cJSON_IsString(node) && !cJSON_IsNumber(node))
        return json_fail(json, node, "expected a number or a word");
    char *text = cJSON_IsString(node) ? text_format("%s", text_trim(node->valuestring))
                                      : text_format("%.17g", node->valuedouble);
    bool ok = set_value(parameter, text, json->err) || json_blame(json, node);
    free(text);
    return ok;
}

static bool read_choices(struct parameter *parameter, const struct json *json, const cJSON *list)
{
    int count = cJSON_GetArraySize(list);
    if (!json_list(json, list))
        return false;
    if (count == 0 || count > PARAMETER_MAX_CHOICES)
        return json_fail(json, list, "expected from 1 to %d choices", PARAMETER_MAX_CHOICES);
    const char **next = parameter->choices;
    for (const cJSON *item = list->child; item; item = item->next) {
        const char *word = "";
        if (!json_string(json, item, &word))
            return false;
        if (!expression_check_name(word, json->err))
            return json_blame(json, item);
        if (word_find(word, parameter->choices) >= 0)
            return json_fail(json, item, "this choice is given twice");
        *next++ = word;
    }
    return true;
}

static bool read_range(struct parameter *parameter, const struct json *json, const cJSON *object)
{
    return json_require(json, object, "min") && json_require(json, object, "max") &&
           parameter_number(json, json_get(object, "min"), &parameter->least) &&
           parameter_number(json, json_get(object, "max"), &parameter->most) &&
           json_boolean(json, json_get(object, "fractions"), &parameter->has_fractions);
}

static bool read_declaration(struct parameters *table, const struct json *json, const cJSON *object)
{
    static const char *const range_keys[] = {"default", "description", "min",
                                             "max",     "fractions",   NULL};
    static const char *const choice_keys[] = {"default", "description", "choices", NULL};
    const cJSON *choices = json_get(object, "choices");
    struct parameter parameter = {.name = object->string};
    const char *description;
    return json_object(json, object, choices ? choice_keys : range_keys) &&
           json_require(json, object, "default") &&
           json_string(json, json_get(object, "description"), &description) &&
           (choices ? read_choices(&parameter, json, choices)
                    : read_range(&parameter, json, object)) &&
           set_from_node(&parameter, json, json_get(object, "default")) &&
           (parameters_declare(table, &parameter, json->err) || json_blame(json, object));
}

bool parameters_read(struct parameters *table, const struct json *json, const cJSON *declared,
                     const cJSON *set)
{
    if (!json_map(json, declared, PARAMETERS_LIMIT) || !json_map(json, set, PARAMETERS_LIMIT))
        return false;
    for (const cJSON *item = declared ? declared->child : NULL; item; item = item->next)
        if (!read_declaration(table, json, item))
            return false;
    for (const cJSON *item = set ? set->child : NULL; item; item = item->next) {
        struct parameter *parameter = choose(table, item->string, json->err);
        if (!(parameter ? set_from_node(parameter, json, item) : json_blame(json, item)))
            return false;
    }
    return true;
}
