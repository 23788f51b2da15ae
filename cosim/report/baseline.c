#include "cosim/report/baseline.h"

#include "cosim/base/text.h"
#include "cosim/input/json.h"
#include "cosim/report/document.h"
#include "shm/alloc.h"

#include <string.h>

/* Raise the version when ids are made in another way. */
enum { BASELINE_VERSION = 1, BASELINE_LIMIT_MIB = 8 };

static void add_item(struct baseline *baseline, struct baseline_item item)
{
    baseline->items =
        alloc_room(baseline->items, &baseline->capacity, baseline->count + 1, sizeof item);
    baseline->items[baseline->count++] = item;
}

static bool has_id(const struct baseline *baseline, const char *id)
{
    for (size_t i = 0; i < baseline->count; i++)
        if (strcmp(baseline->items[i].id, id) == 0)
            return true;
    return false;
}

static bool read_items(struct baseline *baseline, const struct json *json)
{
    static const char *const keys[] = {"cosim_baseline", "findings", NULL};
    static const char *const item_keys[] = {"id", "place", "message", NULL};

    const cJSON *version = json_get(json->root, "cosim_baseline");
    if (!cJSON_IsNumber(version))
        return json_fail(json, json->root, "not a baseline; --write-baseline makes one");
    if (version->valuedouble != BASELINE_VERSION)
        return json_fail(json, version,
                         "this cosim reads version %d; make a new file with --write-baseline",
                         BASELINE_VERSION);

    const cJSON *list = json_get(json->root, "findings");
    if (!json_object(json, json->root, keys) || !json_require(json, json->root, "findings") ||
        !json_list(json, list))
        return false;
    for (const cJSON *item = list->child; item; item = item->next) {
        const char *id = "";
        if (!json_object(json, item, item_keys) || !json_require(json, item, "id") ||
            !json_string(json, json_get(item, "id"), &id))
            return false;
        add_item(baseline, (struct baseline_item){.id = text_format("%s", id)});
    }
    return true;
}

bool baseline_read(struct baseline *baseline, const char *path, struct error *err)
{
    struct blob file;
    struct json json = {0};
    bool ok = file_read(path, "baseline", BASELINE_LIMIT_MIB, &file, err) &&
              json_parse(&json, path, &file, err) && read_items(baseline, &json);
    json_free(&json);
    free(file.data);
    return ok;
}

void baseline_free(struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++) {
        free(baseline->items[i].id);
        free(baseline->items[i].place);
        free(baseline->items[i].message);
    }
    free(baseline->items);
    *baseline = (struct baseline){0};
}

static bool may_be_known(const struct report_entry *entry)
{
    return entry->standing != STANDING_SUPPRESSED &&
           entry->finding.type->kind != FINDING_EXPECTATION;
}

void baseline_apply(const struct baseline *baseline, struct report *report)
{
    for (size_t i = 0; i < report->entry_count; i++)
        if (may_be_known(&report->entries[i]) && has_id(baseline, report->entries[i].id))
            report->entries[i].standing = STANDING_KNOWN;
}

static char *place_of(const struct report *report, const struct finding_site *site)
{
    const char *actor = report_actor(report, site->cpu);
    const char *function = symbols_find(report->symbols[site->cpu], site->pc).name;
    if (report->system)
        return text_format("%s", actor);
    return function ? text_format("%s %s", actor, function)
                    : text_format("%s 0x%08X", actor, site->pc);
}

void baseline_add(struct baseline *baseline, const struct report *report)
{
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct report_entry *entry = &report->entries[i];
        if (!may_be_known(entry) || has_id(baseline, entry->id))
            continue;
        add_item(baseline, (struct baseline_item){
                               .id = text_format("%s", entry->id),
                               .place = place_of(report, &entry->finding.sites[0]),
                               .message = text_format("%s", entry->finding.message),
                           });
    }
}

static int compare_items(const void *left, const void *right)
{
    const struct baseline_item *a = left, *b = right;
    return strcmp(a->id, b->id);
}

bool baseline_write(struct baseline *baseline, const char *path, struct error *err)
{
    if (baseline->count > 0)
        qsort(baseline->items, baseline->count, sizeof *baseline->items, compare_items);

    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "cosim_baseline", BASELINE_VERSION);
    cJSON *list = cJSON_AddArrayToObject(root, "findings");
    for (size_t i = 0; i < baseline->count; i++) {
        cJSON *item = document_append_object(list);
        document_add_text(item, "id", baseline->items[i].id);
        document_add_text(item, "place", baseline->items[i].place);
        document_add_text(item, "message", baseline->items[i].message);
    }
    bool ok = document_save(path, root, err);
    cJSON_Delete(root);
    return ok;
}
