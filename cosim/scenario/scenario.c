/* A scenario's top level, its ROM and its settings. A bare ROM takes the same path with no keys. */
#include "cosim/base/bytes.h"
#include "cosim/base/path.h"
#include "cosim/input/cartridge.h"
#include "cosim/input/rom.h"
#include "cosim/scenario/loader.h"

#include <stdlib.h>
#include <string.h>

static_assert(ROM_LIMIT_MIB * MIB == MACHINE_MAX_ROM_BYTES, "any ROM that is read can be run");

const char *const carried_names[] = {"scenario_text", "scenario_input_text", "input_text",
                                     "base_texts", "set"};
const char *const region_names[] = {"ntsc", "pal", NULL};
const char *const pad_names[] = {
    [PAD_THREE_BUTTON] = "3-button", [PAD_SIX_BUTTON] = "6-button", [PAD_NONE] = "none", NULL};

static const cJSON *member(const struct loader *loader, const char *key)
{
    return json_get(loader->json->root, key);
}

static const char *option_path(struct loader *loader, const char *path)
{
    return paths_add_copy(&loader->scenario->inputs, path);
}

static bool has_json_name(const char *path)
{
    return strcasecmp(path_extension(path), ".json") == 0;
}

static bool looks_like_json(const struct blob *file)
{
    const char *text = (const char *)file->data;
    return strlen(text) == file->bytes && text[strspn(text, "\xEF\xBB\xBF \t\r\n")] == '{';
}

/* Leaves either a JSON document or a ROM file's contents in the scenario. */
static bool read_first_file(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    const char *path = option_path(loader, scenario->path);
    bool named_json = has_json_name(path) || scenario->overrides->carried[CARRIED_SCENARIO];
    if (!named_json && scenario->overrides->rom)
        return true;

    struct blob file;
    if (!loader_read(loader, CARRIED_SCENARIO, path, named_json ? "scenario" : "ROM",
                     named_json ? SOURCE_LIMIT_MIB : ROM_LIMIT_MIB, &file))
        return false;
    if (!named_json && (file.bytes > (size_t)SOURCE_LIMIT_MIB * MIB || !looks_like_json(&file))) {
        scenario->rom = file;
        return true;
    }
    bool parsed = json_parse(&scenario->json, path, &file, loader->err);
    scenario->carried[CARRIED_SCENARIO] = (char *)file.data;
    return parsed && source_extend(&scenario->json, scenario->overrides->carried[CARRIED_BASES],
                                   &scenario->carried[CARRIED_BASES], &scenario->inputs);
}

static bool check_keys(struct loader *loader)
{
    static const char *const keys[] = {
        "rom",    "frames", "patch",   "poke",     "region",     "pads",      "symbols",
        "input",  "expect", "outputs", "suppress", "schedule",   "checks",    "fail_on",
        "faults", "values", "system",  "what_if",  "debug_port", SOURCE_KEYS, NULL};
    const struct json *json = loader->json;
    static const char *const model_keys[] = {"system",   "frames",   "expect",    "outputs",
                                             "suppress", "schedule", "checks",    "fail_on",
                                             "faults",   "values",   SOURCE_KEYS, NULL};
    const char *description;
    bool is_model = loader->scenario->system != NULL;
    const char *const *allowed = is_model ? model_keys : keys;
    if (!source_check_replace(json, allowed))
        return false;
    return !json->root || (json_object(json, json->root, allowed) &&
                           (is_model || json_require(json, json->root, "rom")) &&
                           json_string(json, member(loader, "description"), &description));
}

static bool read_rom(struct loader *loader, const struct overrides *overrides)
{
    struct scenario *scenario = loader->scenario;
    const char *path = scenario->path;
    struct loader_file patch;
    if (scenario->system)
        return true;
    if (overrides->rom)
        path = option_path(loader, overrides->rom);
    if ((!overrides->rom && !loader_path(loader, member(loader, "rom"), &path)) ||
        !loader_attach(loader, ATTACHED_PATCH, overrides->patch, member(loader, "patch"), &patch))
        return false;
    scenario->rom_path = path;
    return (scenario->rom.data ||
            file_read(path, "ROM", ROM_LIMIT_MIB, &scenario->rom, loader->err)) &&
           rom_prepare(path, patch.path, &patch.contents, &scenario->rom, loader->err);
}

static bool read_poke(struct loader *loader, const cJSON *object)
{
    static const char *const writes[] = {"write8", "write16", "write32", NULL};
    static const char *const keys[] = {"cpu", "write8", "write16", "write32", "value", NULL};
    const struct json *json = loader->json;
    struct blob *rom = &loader->scenario->rom;

    int index = json_object(json, object, keys) ? json_one_of(json, object, writes) : -1;
    if (index < 0)
        return false;
    const cJSON *node = json_get(object, writes[index]);
    unsigned size = 1U << index;
    enum cpu cpu;
    uint32_t address = 0, value = 0;
    size_t offset;
    if (!loader_cpu(loader, object, &cpu) || !json_require(json, object, "value") ||
        !loader_address(loader, node, cpu, size, &address) ||
        !loader_value(loader, json_get(object, "value"), cpu, size, &value))
        return false;
    if (!cartridge_offset(rom, cpu, address, size, &offset))
        return json_fail(json, node, "what %s has at 0x%08X does not come from the ROM image",
                         cpu_name(cpu), address);
    store_sized(rom->data + offset, size, value);
    return true;
}

static bool read_pokes(struct loader *loader, const cJSON *list)
{
    if (!json_list(loader->json, list))
        return false;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (!read_poke(loader, item))
            return false;
    return true;
}

static int chosen(struct choice choice, int otherwise)
{
    return choice.given ? choice.value : otherwise;
}

static bool read_settings(struct loader *loader, const struct overrides *overrides)
{
    struct scenario *scenario = loader->scenario;
    const struct json *json = loader->json;
    uint32_t frames = SCENARIO_DEFAULT_FRAMES;
    int pal = !scenario->system && cartridge_is_pal_only(&scenario->rom);
    int schedule = MACHINE_EXACT, fail_on = FAIL_ON_ERROR;
    bool checks = true;

    if (!json_count(json, member(loader, "frames"), 1, SCENARIO_MAX_FRAMES, &frames) ||
        !json_word(json, member(loader, "region"), "region", region_names, &pal) ||
        !json_word(json, member(loader, "schedule"), "schedule", schedule_names, &schedule) ||
        !json_word(json, member(loader, "fail_on"), "severity", fail_on_names, &fail_on) ||
        !json_boolean(json, member(loader, "checks"), &checks))
        return false;

    scenario->frames = overrides->frames ? overrides->frames : frames;
    scenario->cut_short = scenario->frames < frames;
    loader->last_frame = scenario->cut_short ? frames : scenario->frames;
    scenario->pal = chosen(overrides->pal, pal);
    scenario->schedule = chosen(overrides->schedule, schedule);
    scenario->fail_on = chosen(overrides->fail_on, fail_on);
    scenario->checks = chosen(overrides->checks, checks);
    return true;
}

/* Options replace the scenario's input, which is checked all the same. */
static bool read_input(struct loader *loader, const struct overrides *overrides)
{
    struct scenario *scenario = loader->scenario;
    if (!loader_steps(loader, member(loader, "input")))
        return false;
    while ((overrides->input_csv || overrides->presses) && scenario->step_count > 0)
        free(scenario->steps[--scenario->step_count].condition);
    return (!overrides->input_csv ||
            loader_csv(loader, CARRIED_OPTION_INPUT, option_path(loader, overrides->input_csv))) &&
           (!overrides->presses || loader_presses(loader, overrides->presses));
}

static bool choose_pad(struct loader *loader, unsigned port, const cJSON *node,
                       struct choice option)
{
    struct scenario *scenario = loader->scenario;
    uint16_t used = 0;
    for (size_t i = 0; i < scenario->step_count; i++)
        if (scenario->steps[i].port == port)
            used |= scenario->steps[i].buttons;
    bool needs_six = used & (PAD_X | PAD_Y | PAD_Z | PAD_MODE);

    int kind = needs_six ? PAD_SIX_BUTTON : PAD_THREE_BUTTON;
    if (!json_word(loader->json, node, "pad", pad_names, &kind))
        return false;
    kind = chosen(option, kind);
    scenario->pads[port] = kind;
    if ((needs_six && kind != PAD_SIX_BUTTON) || (used && kind == PAD_NONE))
        return error_set(loader->err, "%s: the input uses buttons that pad %u (%s) does not have",
                         scenario->path, port + 1, pad_names[kind]);
    return true;
}

static bool read_pads(struct loader *loader, const struct overrides *overrides)
{
    const cJSON *list = member(loader, "pads");
    if (!json_list(loader->json, list))
        return false;
    if (cJSON_GetArraySize(list) > PAD_PORTS)
        return json_fail(loader->json, list, "the console has %d ports", PAD_PORTS);
    for (int port = 0; port < PAD_PORTS; port++)
        if (!choose_pad(loader, port, cJSON_GetArrayItem(list, port), overrides->pads[port]))
            return false;
    return true;
}

bool scenario_load(struct scenario *scenario, const char *path, const struct overrides *overrides,
                   const char *output_folder, struct error *err)
{
    *scenario = (struct scenario){.path = path, .overrides = overrides};
    struct loader loader = {.scenario = scenario, .json = &scenario->json, .err = err};
    return read_first_file(&loader) && loader_system(&loader) && check_keys(&loader) &&
           loader_parameters(&loader) && read_rom(&loader, overrides) &&
           loader_symbols(&loader, member(&loader, "symbols"), overrides) &&
           read_pokes(&loader, member(&loader, "poke")) && read_settings(&loader, overrides) &&
           read_input(&loader, overrides) && read_pads(&loader, overrides) &&
           loader_wiring(&loader, member(&loader, "what_if"), member(&loader, "debug_port")) &&
           loader_faults(&loader, member(&loader, "faults")) &&
           loader_values(&loader, member(&loader, "values")) &&
           loader_expectations(&loader, member(&loader, "expect")) &&
           loader_suppressions(&loader, member(&loader, "suppress")) &&
           loader_outputs(&loader, member(&loader, "outputs"), output_folder, overrides);
}

void scenario_free(struct scenario *scenario)
{
    for (unsigned actor = 0; actor < ACTOR_LIMIT; actor++)
        symbols_free(scenario->symbols[actor]);
    if (scenario->system)
        free(scenario->system->program);
    free(scenario->system);
    free(scenario->rule_types);
    for (size_t i = 0; i < scenario->step_count; i++)
        free(scenario->steps[i].condition);
    for (size_t i = 0; i < CARRIED_COUNT; i++)
        free(scenario->carried[i]);
    free(scenario->rom.data);
    figures_free(&scenario->parameters);
    figures_free(&scenario->names);
    free(scenario->values);
    paths_free(&scenario->measure_names);
    free(scenario->expectations);
    free(scenario->steps);
    free(scenario->outputs);
    free(scenario->faults);
    free(scenario->suppressions);
    paths_free(&scenario->what_if);
    attachments_free(&scenario->attachments);
    paths_free(&scenario->inputs);
    paths_free(&scenario->output_paths);
    json_free(&scenario->json);
    *scenario = (struct scenario){0};
}
