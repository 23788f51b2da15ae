#include "cosim/base/text.h"
#include "cosim/record/container.h"
#include "cosim/record/recording.h"
#include "cosim/report/document.h"
#include "cosim/report/site.h"
#include "cosim/report/strike.h"
#include "shm/alloc.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

uint64_t recording_rom_hash(const struct scenario *scenario)
{
    return XXH3_64bits(scenario->rom.data, scenario->rom.bytes);
}

char *recording_finding(const struct report_entry *entry)
{
    return text_format("%s %s", severity_names[entry->finding.severity], entry->id);
}

/* Takes over `text`. With no key, `parent` is a list. */
static void add_owned(cJSON *parent, const char *key, char *text)
{
    if (key)
        cJSON_AddStringToObject(parent, key, text);
    else
        cJSON_AddItemToArray(parent, cJSON_CreateString(text));
    free(text);
}

static void add_hash(cJSON *parent, const char *key, uint64_t hash)
{
    add_owned(parent, key, text_format("%016" PRIx64, hash));
}

/* A link is not followed: a scenario's files lie beside the name that it was given by. */
static char *absolute(const char *path)
{
    char *folder = *path == '/' ? NULL : get_current_dir_name();
    char *whole = folder ? text_format("%s/%s", folder, path) : text_format("%s", path);
    free(folder);
    return whole;
}

static void add_path(cJSON *object, const char *key, const char *path)
{
    if (path)
        add_owned(object, key, absolute(path));
}

/* A new string that ends with a slash, or NULL if the file's folder is gone. */
static char *real_folder(const char *path)
{
    char *folder = text_format("%.*s.", (int)(basename(path) - path), path);
    char *real = realpath(folder, NULL);
    char *whole = real ? text_format("%s%s", real, real[1] ? "/" : "") : NULL;
    free(real);
    free(folder);
    return whole;
}

/* The path of `to` from the folder of `from`, which holds when the two move together. */
static void add_way(cJSON *object, const char *key, const char *from, const char *to)
{
    char *here = real_folder(from), *there = real_folder(to);
    if (here && there) {
        size_t common = 0;
        for (size_t i = 0; here[i] && here[i] == there[i]; i++)
            common = here[i] == '/' ? i + 1 : common;
        char way[PATH_MAX] = "";
        for (const char *slash = here + common; (slash = strchr(slash, '/')); slash++)
            text_append(way, sizeof way, "../");
        add_owned(object, key, text_format("%s%s%s", way, there + common, basename(to)));
    }
    free(here);
    free(there);
}

static void add_number(cJSON *object, const char *key, uint64_t number)
{
    if (number)
        document_add_count(object, key, number);
}

static void add_symbol(cJSON *object, const char *key, const struct report *report, enum cpu cpu,
                       uint32_t address)
{
    char symbol[SITE_TEXT_BYTES];
    site_symbol(report, cpu, address, symbol);
    if (address && symbol[0])
        cJSON_AddStringToObject(object, key, symbol);
}

static void add_settings(cJSON *root, const struct scenario *scenario)
{
    const struct overrides *overrides = scenario->overrides;
    add_number(root, "frames", scenario->frames);
    cJSON_AddStringToObject(root, "region", region_names[scenario->pal]);
    cJSON_AddStringToObject(root, "schedule", schedule_names[scenario->schedule]);
    cJSON_AddStringToObject(root, "fail_on", fail_on_names[scenario->fail_on]);
    cJSON_AddBoolToObject(root, "checks", scenario->checks);
    cJSON_AddStringToObject(root, "pad1", pad_names[scenario->pads[0]]);
    cJSON_AddStringToObject(root, "pad2", pad_names[scenario->pads[1]]);
    add_path(root, "patch", overrides->patch);
    add_path(root, "input", overrides->input_csv);
    if (overrides->presses)
        cJSON_AddStringToObject(root, "press", overrides->presses);

    cJSON *symbols = cJSON_AddArrayToObject(root, "symbols");
    for (size_t i = 0; i < overrides->symbol_file_count; i++) {
        const char *option = overrides->symbol_files[i], *file = strchr(option, '=') + 1;
        char *path = absolute(file);
        add_owned(symbols, NULL, text_format("%.*s%s", (int)(file - option), option, path));
        free(path);
    }
    for (size_t i = 0; i < CARRIED_COUNT; i++)
        if (scenario->carried[i])
            cJSON_AddStringToObject(root, carried_names[i], scenario->carried[i]);
}

static void fill_fault(cJSON *object, const struct report *report, const struct fault *fault,
                       const struct fault_strike *strike)
{
    cJSON_AddStringToObject(object, "kind", fault_kind_names[fault->kind]);
    cJSON_AddStringToObject(object, "cpu", report_actor(report, fault->cpu));
    if (fault->is_at_point)
        cJSON_AddStringToObject(object, "point", strike_point(report, fault));
    add_number(object, "time", fault->time);
    add_number(object, "pc", fault->pc);
    add_number(object, "where", fault->where);
    add_number(object, "amount", fault->amount);
    add_number(object, "span", fault->span);
    add_number(object, "repeats", fault->repeats);
    add_symbol(object, "pc_symbol", report, fault->cpu, fault->pc);
    if (fault_is(fault, FAULT_PLACED_KINDS))
        add_symbol(object, "where_symbol", report, fault->cpu, fault->where);
    if (strike) {
        document_add_count(object, "struck_time", strike->time);
        add_symbol(object, "struck_symbol", report, fault->cpu, strike->pc);
    }
}

static void add_faults(cJSON *list, const struct report *report)
{
    const void **firsts = alloc_zeroed(report->fault_count, sizeof *firsts);
    for (size_t i = report->strike_count; i-- > 0;)
        firsts[report->strikes[i].index] = &report->strikes[i];
    for (size_t i = 0; i < report->fault_count; i++)
        fill_fault(document_append_object(list), report, &report->faults[i], firsts[i]);
    free(firsts);
}

static void add_result(cJSON *root, const struct report *report)
{
    add_hash(root, "state_hash", report->state_hash);
    if (report->turns)
        cJSON_AddStringToObject(root, "turns", report->turns);
    if (report->lacks_measures)
        cJSON_AddTrueToObject(root, "unmeasured");
    cJSON *waypoints = cJSON_AddArrayToObject(root, "waypoints");
    for (size_t i = 0; i < report->waypoint_count; i++)
        add_hash(waypoints, NULL, report->waypoints[i]);
    cJSON *findings = cJSON_AddArrayToObject(root, "findings");
    for (size_t i = 0; i < report->entry_count; i++)
        add_owned(findings, NULL, recording_finding(&report->entries[i]));
}

bool recording_write(const char *path, const struct scenario *scenario, const struct report *report,
                     struct error *err)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "release", COSIM_VERSION);
    add_path(root, "file", scenario->path);
    add_way(root, "file_from_here", path, scenario->path);
    add_path(root, "rom", scenario->rom_path);
    add_hash(root, "rom_hash", recording_rom_hash(scenario));
    add_settings(root, scenario);
    add_faults(cJSON_AddArrayToObject(root, "faults"), report);
    add_result(root, report);

    char *text = alloc_checked(cJSON_PrintUnformatted(root));
    bool ok = container_write(path, text, &scenario->attachments, err);
    free(text);
    cJSON_Delete(root);
    return ok;
}
