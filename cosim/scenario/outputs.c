/* The files that a run is to write. */
#include "cosim/base/text.h"
#include "cosim/scenario/loader.h"
#include "shm/alloc.h"

#include <string.h>

enum { MAX_OUTPUTS = 1000 };

/* In the order of enum output_kind. */
#define KIND_KEYS "screenshot", "dump", "sound"

static bool add_output(struct loader *loader, struct output output)
{
    struct scenario *scenario = loader->scenario;
    if (output.kind == OUTPUT_SOUND && scenario->frames > SCENARIO_MAX_SOUND_FRAMES)
        return error_set(loader->err, "%s: the sound of more than %d frames cannot be kept",
                         output.path, SCENARIO_MAX_SOUND_FRAMES);
    if (scenario->output_count == MAX_OUTPUTS)
        return error_set(loader->err, "more than the limit of %d outputs", MAX_OUTPUTS);
    for (size_t i = 0; i < scenario->output_count; i++)
        if (strcmp(scenario->outputs[i].path, output.path) == 0)
            return error_set(loader->err, "%s: two outputs have this name", output.path);

    scenario->outputs = alloc_room(scenario->outputs, &scenario->output_capacity,
                                   scenario->output_count + 1, sizeof output);
    scenario->outputs[scenario->output_count++] = output;
    return true;
}

static bool read_range(struct loader *loader, const cJSON *object, struct output *output)
{
    const struct json *json = loader->json;
    return loader_cpu(loader, object, &output->cpu) && json_require(json, object, "address") &&
           json_require(json, object, "bytes") &&
           loader_address(loader, json_get(object, "address"), output->cpu, 1, &output->address) &&
           json_count(json, json_get(object, "bytes"), 1, SCENARIO_MAX_DUMP_BYTES, &output->bytes);
}

static bool read_output(struct loader *loader, const cJSON *object, const char *folder)
{
    static const char *const kinds[] = {KIND_KEYS, NULL};
    static const char *const all_keys[] = {KIND_KEYS, "at_frame", "cpu", "address", "bytes", NULL};
    static const char *const keys[][6] = {
        [OUTPUT_SCREENSHOT] = {"screenshot", "at_frame"},
        [OUTPUT_DUMP] = {"dump", "at_frame", "cpu", "address", "bytes"},
        [OUTPUT_SOUND] = {"sound"},
    };
    const struct json *json = loader->json;

    int kind = json_object(json, object, all_keys) ? json_one_of(json, object, kinds) : -1;
    if (kind < 0)
        return false;
    const cJSON *node = json_get(object, kinds[kind]);
    if (loader->scenario->system && kind != OUTPUT_SCREENSHOT)
        return json_fail(json, node, "this output is only for the 32X");
    struct output output = {.kind = kind, .frame = FRAME_END};
    const char *name = "";
    if (!json_object(json, object, keys[kind]) || !json_string(json, node, &name) ||
        !loader_frame(loader, json_get(object, "at_frame"), kind == OUTPUT_SCREENSHOT,
                      &output.frame) ||
        (kind == OUTPUT_DUMP && !read_range(loader, object, &output)))
        return false;
    if (!*name || *name == '.' || strpbrk(name, "/\\"))
        return json_fail(json, node,
                         "expected a file name with no folder and no leading dot; --out chooses "
                         "the folder");

    loader->scenario->uses_output_folder = true;
    output.path = paths_add(&loader->scenario->output_paths, text_format("%s/%s", folder, name));
    return add_output(loader, output) || json_blame(json, node);
}

static bool add_option(struct loader *loader, enum output_kind kind, const char *path)
{
    return !path ||
           add_output(loader, (struct output){.kind = kind, .path = path, .frame = FRAME_END});
}

bool loader_outputs(struct loader *loader, const cJSON *list, const char *folder,
                    const struct overrides *overrides)
{
    if (!json_list(loader->json, list))
        return false;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (!read_output(loader, item, folder))
            return false;
    return add_option(loader, OUTPUT_SCREENSHOT, overrides->screenshot) &&
           add_option(loader, OUTPUT_SOUND, overrides->sound);
}
