/* Keys that this release does not know are passed over. */
#include "cosim/input/cpus.h"
#include "cosim/record/container.h"
#include "cosim/record/recording.h"
#include "shm/alloc.h"

/* A JSON number holds any whole number up to here. */
#define MAX_TIME (INT64_C(1) << 53)

static bool read_time(const struct json *json, const cJSON *node, uint64_t *time)
{
    int64_t value = 0;
    bool ok = json_integer(json, node, 0, MAX_TIME, &value);
    *time = (uint64_t)value;
    return ok;
}

static bool read_list(const struct json *json, const char *key, size_t limit, const cJSON **first)
{
    const cJSON *list = json_get(json->root, key);
    if (!json_list(json, list))
        return false;
    *first = list ? list->child : NULL;
    return (size_t)cJSON_GetArraySize(list) <= limit ||
           json_fail(json, list, "more than the limit of %zu items", limit);
}

static bool read_fault(const struct json *json, const cJSON *object, struct recorded_fault *read)
{
    struct fault *fault = &read->fault;
    int kind = 0, cpu = 0;
    if (!json_require(json, object, "kind") || !json_require(json, object, "cpu") ||
        !json_word(json, json_get(object, "kind"), "kind of fault", fault_kind_names, &kind) ||
        !json_string(json, json_get(object, "point"), &read->point) ||
        !(read->point ? json_string(json, json_get(object, "cpu"), &read->actor)
                      : json_word(json, json_get(object, "cpu"), "CPU", cpu_names, &cpu)) ||
        !read_time(json, json_get(object, "time"), &fault->time) ||
        !json_count(json, json_get(object, "pc"), 0, UINT32_MAX, &fault->pc) ||
        !json_count(json, json_get(object, "where"), 0, UINT32_MAX, &fault->where) ||
        !json_count(json, json_get(object, "amount"), 0, UINT32_MAX, &fault->amount) ||
        !json_count(json, json_get(object, "span"), 0, UINT32_MAX, &fault->span) ||
        !json_count(json, json_get(object, "repeats"), 0, UINT32_MAX, &fault->repeats) ||
        !json_string(json, json_get(object, "pc_symbol"), &read->pc_symbol) ||
        !json_string(json, json_get(object, "where_symbol"), &read->where_symbol) ||
        !json_string(json, json_get(object, "struck_symbol"), &read->struck_symbol) ||
        !read_time(json, json_get(object, "struck_time"), &read->struck_time))
        return false;
    read->struck = json_get(object, "struck_time");
    fault->kind = (uint8_t)kind;
    fault->cpu = (uint8_t)cpu;
    const char *problem = read->point ? NULL : fault_problem(fault);
    return !problem || json_fail(json, object, "%s", problem);
}

static bool read_faults(struct recording *recording)
{
    const cJSON *item;
    if (!read_list(&recording->json, "faults", FAULT_LIST_LIMIT, &item))
        return false;
    size_t capacity = 0;
    for (; item; item = item->next) {
        recording->faults = alloc_room(recording->faults, &capacity, recording->fault_count + 1,
                                       sizeof *recording->faults);
        struct recorded_fault *fault = &recording->faults[recording->fault_count++];
        *fault = (struct recorded_fault){0};
        if (!read_fault(&recording->json, item, fault))
            return false;
    }
    return true;
}

static bool read_choice(const struct json *json, const char *key, const char *const words[],
                        struct choice *choice)
{
    choice->given = json_get(json->root, key);
    return json_word(json, json_get(json->root, key), key, words, &choice->value);
}

static bool read_settings(const struct json *json, struct overrides *overrides)
{
    const cJSON *root = json->root, *item = NULL;
    bool checks = true;
    bool ok =
        json_count(json, json_get(root, "frames"), 1, SCENARIO_MAX_FRAMES, &overrides->frames) &&
        read_choice(json, "region", region_names, &overrides->pal) &&
        read_choice(json, "schedule", schedule_names, &overrides->schedule) &&
        read_choice(json, "fail_on", fail_on_names, &overrides->fail_on) &&
        read_choice(json, "pad1", pad_names, &overrides->pads[0]) &&
        read_choice(json, "pad2", pad_names, &overrides->pads[1]) &&
        json_boolean(json, json_get(root, "checks"), &checks) &&
        json_string(json, json_get(root, "patch"), &overrides->patch) &&
        json_string(json, json_get(root, "input"), &overrides->input_csv) &&
        json_string(json, json_get(root, "press"), &overrides->presses) &&
        read_list(json, "symbols", SCENARIO_MAX_SYMBOL_OPTIONS, &item);
    overrides->checks = (struct choice){true, checks};
    for (; ok && item; item = item->next)
        ok = json_string(json, item, &overrides->symbol_files[overrides->symbol_file_count++]);
    for (size_t i = 0; ok && i < CARRIED_COUNT; i++)
        ok = json_string(json, json_get(root, carried_names[i]), &overrides->carried[i]);
    return ok;
}

static bool read_result(struct recording *recording)
{
    const struct json *json = &recording->json;
    const cJSON *item = NULL;
    const char *text;
    bool ok = json_hash(json, json_get(json->root, "state_hash"), &recording->state_hash) &&
              json_string(json, json_get(json->root, "turns"), &recording->turns) &&
              json_boolean(json, json_get(json->root, "unmeasured"), &recording->lacks_measures) &&
              read_list(json, "findings", SIZE_MAX, &recording->findings) &&
              read_list(json, "waypoints", REPORT_WAYPOINTS, &item);
    for (; ok && item; item = item->next)
        ok = json_hash(json, item, &recording->waypoints[recording->waypoint_count++]);
    for (item = recording->findings; ok && item; item = item->next)
        ok = json_string(json, item, &text);
    return ok;
}

static bool read_document(struct recording *recording)
{
    static const char *const required[] = {"release", "file",       "rom", "rom_hash",
                                           "frames",  "state_hash", NULL};
    const struct json *json = &recording->json;
    for (const char *const *key = required; *key; key++)
        if (!json_require(json, json->root, *key))
            return false;
    return json_string(json, json_get(json->root, "release"), &recording->release) &&
           json_string(json, json_get(json->root, "file"), &recording->scenario_path) &&
           json_string(json, json_get(json->root, "file_from_here"), &recording->scenario_way) &&
           json_string(json, json_get(json->root, "rom"), &recording->rom_path) &&
           json_hash(json, json_get(json->root, "rom_hash"), &recording->rom_hash) &&
           read_settings(json, &recording->overrides) && read_faults(recording) &&
           read_result(recording);
}

bool recording_read(struct recording *recording, const char *path, struct error *err)
{
    *recording = (struct recording){.path = path};
    struct blob text;
    bool ok = container_read(path, &text, &recording->attachments, err) &&
              json_parse(&recording->json, path, &text, err);
    free(text.data);
    return ok && read_document(recording);
}

void recording_free(struct recording *recording)
{
    attachments_free(&recording->attachments);
    free(recording->faults);
    json_free(&recording->json);
}
