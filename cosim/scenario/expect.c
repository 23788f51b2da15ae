/* Expectations and suppressions. */
#include "cosim/base/address.h"
#include "cosim/input/cpus.h"
#include "cosim/output/picture.h"
#include "cosim/scenario/catalog.h"
#include "cosim/scenario/loader.h"
#include "shm/alloc.h"

#include <limits.h>
#include <string.h>

#define TIME_KEYS "at_frame", "always", "by_frame", "from_frame"
#define PATTERN_KEYS "cpu", "symbol", "address", "severity"
#define SUBJECT_KEYS                                                                          \
    PROBE_KEYS, "pixel", "picture", "picture_hash", "finding", "no_finding", "value", "exit", \
        "prints", "measure"

/* With no "cpu", a symbol need exist for only one CPU, and the pattern is then for those that
 * have it. */
static bool read_addresses(struct loader *loader, const cJSON *node, struct pattern *pattern)
{
    bool any = false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        uint32_t address = 0;
        pattern->cpus[cpu] = pattern->cpus[cpu] && loader_value(loader, node, cpu, 4, &address);
        pattern->addresses[cpu] = address_canonical(cpu, address);
        any |= pattern->cpus[cpu];
    }
    return any;
}

static bool read_pattern(struct loader *loader, const cJSON *object, const char *key,
                         struct pattern *pattern)
{
    const struct json *json = loader->json;
    const char *cpu = NULL;
    int severity = -1;

    *pattern =
        (struct pattern){.name = "", .cpus = {true, true, true, true}, .most = SEVERITY_ERROR};
    if (!json_require(json, object, key) ||
        !json_string(json, json_get(object, key), &pattern->name) ||
        !json_string(json, json_get(object, "cpu"), &cpu) ||
        !json_string(json, json_get(object, "symbol"), &pattern->symbol) ||
        !json_word(json, json_get(object, "severity"), "severity", severity_names, &severity))
        return false;
    pattern->only_unexpected =
        strcmp(key, "no_finding") == 0 && strcasecmp(pattern->name, "other") == 0;
    if (pattern->only_unexpected) {
        pattern->name = "any";
        pattern->least = SEVERITY_WARNING;
    }
    if (severity >= 0)
        pattern->least = pattern->most = severity;
    const struct system *system = loader->scenario->system;
    if (strcasecmp(pattern->name, "any") != 0 &&
        !(system ? loader_system_rule(system, pattern->name, loader->err)
                 : catalog_check(pattern->name, loader->err)))
        return json_blame(json, json_get(object, key));
    if (system)
        return (!cpu && !pattern->symbol && !json_get(object, "address")) ||
               json_fail(json, object, "a model's findings have no CPU, symbol or address");
    unsigned cpus = cpu ? cpus_choose(cpu, loader->err) : UINT_MAX;
    if (!cpus)
        return json_blame(json, json_get(object, "cpu"));
    for (enum cpu i = 0; i < CPU_COUNT; i++)
        pattern->cpus[i] = cpus >> i & 1;

    bool known = !pattern->symbol;
    for (enum cpu i = 0; i < CPU_COUNT && !known; i++)
        known = pattern->cpus[i] &&
                symbols_know_code(loader->scenario->symbols[i], pattern->symbol, loader->err);
    if (!known)
        return json_blame(json, json_get(object, "symbol"));

    const cJSON *address = json_get(object, "address");
    pattern->has_address = address != NULL;
    return !address || read_addresses(loader, address, pattern);
}

static bool read_time(struct loader *loader, const cJSON *object, uint32_t least,
                      struct expectation *expectation)
{
    const struct json *json = loader->json;
    const cJSON *at = json_get(object, "at_frame"), *by = json_get(object, "by_frame");
    const cJSON *from = json_get(object, "from_frame");
    bool always = false;
    if (!json_boolean(json, json_get(object, "always"), &always))
        return false;
    if ((at != NULL) + (by != NULL) + always > 1)
        return json_fail(json, object,
                         "give only one of \"at_frame\", \"always\" and \"by_frame\"");
    if (from && !by && !always)
        return json_fail(json, from, "this needs \"always\" or \"by_frame\"");

    expectation->once_is_enough = by != NULL;
    expectation->first_frame = by || always ? 1 : FRAME_END;
    expectation->last_frame = FRAME_END;
    return loader_frame(loader, at ? at : from, least, &expectation->first_frame) &&
           loader_frame(loader, at ? at : by, expectation->first_frame, &expectation->last_frame);
}

static bool read_picture(struct loader *loader, const cJSON *node, struct expectation *expectation)
{
    struct loader_file file;
    if (!loader_attach(loader, ATTACHED_PICTURE, NULL, node, &file))
        return false;
    expectation->picture_path = file.path;
    expectation->picture_file = file.contents;
    struct picture *picture = alloc_zeroed(1, sizeof *picture);
    bool ok = picture_decode(file.path, &file.contents, picture, loader->err);
    expectation->picture_hash = picture_hash(picture);
    free(picture);
    return ok;
}

static bool read_debug_port(struct loader *loader, const cJSON *object, const cJSON *node,
                            struct expectation *expectation)
{
    const char *const keys[] = {node->string, "name", NULL};
    const struct json *json = loader->json;
    if (!json_object(json, object, keys))
        return false;
    if (!loader->scenario->wiring.has_debug_port)
        return json_fail(json, node, "the debug port is off; was the ROM built with COSIM_DEBUG?");
    expectation->kind = strcmp(node->string, "exit") == 0 ? EXPECT_EXIT : EXPECT_PRINTS;
    return expectation->kind == EXPECT_EXIT
               ? json_count(json, node, 0, UINT16_MAX, &expectation->exit_status)
               : json_string(json, node, &expectation->printed);
}

static bool read_expectation(struct loader *loader, const cJSON *object,
                             struct expectation *expectation)
{
    static const char *const all_keys[] = {SUBJECT_KEYS, COMPARISON_KEYS, TIME_KEYS,  PATTERN_KEYS,
                                           "mask",       "name",          "to_frame", NULL};
    static const char *const subjects[] = {SUBJECT_KEYS, NULL};
    const struct json *json = loader->json;

    int index = json_object(json, object, all_keys) ? json_one_of(json, object, subjects) : -1;
    if (index < 0 || !json_string(json, json_get(object, "name"), &expectation->name))
        return false;
    const char *subject = subjects[index];
    const cJSON *node = json_get(object, subject);
    expectation->first_frame = expectation->last_frame = FRAME_END;
    expectation->file = json_file(json, object);
    expectation->line = json_line(json, object);

    if (strcmp(subject, "measure") == 0) {
        expectation->kind = EXPECT_VALUE;
        return loader_measure_bounds(loader, object, expectation);
    }
    if (strcmp(subject, "value") == 0) {
        expectation->kind = EXPECT_VALUE;
        return loader_value_bounds(loader, object, expectation);
    }
    if (strcmp(subject, "exit") == 0 || strcmp(subject, "prints") == 0)
        return read_debug_port(loader, object, node, expectation);
    if (strstr(subject, "finding")) {
        const char *const keys[] = {subject, PATTERN_KEYS, "name", NULL};
        expectation->kind = strcmp(subject, "finding") == 0 ? EXPECT_FINDING : EXPECT_NO_FINDING;
        bool ok = json_object(json, object, keys) &&
                  read_pattern(loader, object, subject, &expectation->pattern);
        if (expectation->kind == EXPECT_NO_FINDING)
            expectation->pattern.most = SEVERITY_ERROR;
        return ok;
    }
    if (strstr(subject, "picture")) {
        const char *const keys[] = {subject, TIME_KEYS, "name", NULL};
        expectation->kind = EXPECT_PICTURE;
        return json_object(json, object, keys) && read_time(loader, object, 1, expectation) &&
               (strcmp(subject, "picture") == 0
                    ? read_picture(loader, node, expectation)
                    : json_hash(json, node, &expectation->picture_hash));
    }
    bool pixel = strcmp(subject, "pixel") == 0;
    const char *const keys[] = {subject, COMPARISON_KEYS,      TIME_KEYS, "mask",
                                "name",  pixel ? NULL : "cpu", NULL};
    expectation->kind = EXPECT_CONDITION;
    return json_object(json, object, keys) && read_time(loader, object, pixel, expectation) &&
           loader_condition(loader, object, &expectation->condition);
}

bool loader_expectations(struct loader *loader, const cJSON *list)
{
    struct scenario *scenario = loader->scenario;
    if (!json_list(loader->json, list))
        return false;
    scenario->expectations = alloc_zeroed(cJSON_GetArraySize(list), sizeof(struct expectation));
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (!read_expectation(loader, item, &scenario->expectations[scenario->expectation_count++]))
            return false;
    return true;
}

static bool read_suppression(struct loader *loader, const cJSON *object,
                             struct suppression *suppression)
{
    static const char *const keys[] = {"finding", "reason", PATTERN_KEYS, NULL};
    const struct json *json = loader->json;

    *suppression = (struct suppression){
        .file = json_file(json, object), .line = json_line(json, object), .reason = ""};
    if (!json_object(json, object, keys) ||
        !read_pattern(loader, object, "finding", &suppression->pattern) ||
        !json_string(json, json_get(object, "reason"), &suppression->reason))
        return false;
    return *suppression->reason ||
           json_fail(json, object, "a suppression needs a \"reason\" that says why it is harmless");
}

bool loader_suppressions(struct loader *loader, const cJSON *list)
{
    struct scenario *scenario = loader->scenario;
    if (!json_list(loader->json, list))
        return false;
    scenario->suppressions = alloc_zeroed(cJSON_GetArraySize(list), sizeof(struct suppression));
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (!read_suppression(loader, item, &scenario->suppressions[scenario->suppression_count++]))
            return false;
    return true;
}
