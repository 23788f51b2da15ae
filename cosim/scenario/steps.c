/* Input steps, from a scenario's list and from the --press option. */
#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/scenario/loader.h"
#include "shm/alloc.h"

#include <string.h>

enum { DEFAULT_HOLD_FRAMES = 6 };

const char *const button_names[] = {"up",    "down", "left", "right", "b",    "c", "a",
                                    "start", "z",    "y",    "x",     "mode", NULL};
static const char button_letters[] = "UDLRBCASZYXM";

void loader_add_step(struct loader *loader, struct step step)
{
    struct scenario *scenario = loader->scenario;
    scenario->steps = alloc_room(scenario->steps, &scenario->step_capacity,
                                 scenario->step_count + 1, sizeof step);
    scenario->steps[scenario->step_count++] = step;
}

/* A name, or a run of capital initials such as "UB". */
static bool add_buttons(const char *word, uint16_t *buttons, struct error *err)
{
    int index = word_choose(word, "button", button_names, err);
    if (index >= 0) {
        *buttons |= 1U << index;
        return true;
    }
    if (!*word || word[strspn(word, button_letters)])
        return false;
    for (; *word; word++)
        *buttons |= 1U << (strchr(button_letters, *word) - button_letters);
    return true;
}

bool loader_buttons(const char *text, uint16_t *buttons, struct error *err)
{
    char *copy = text_format("%s", text), *rest = copy;
    bool ok = true;
    *buttons = 0;
    while (ok && rest)
        ok = add_buttons(text_trim(strsep(&rest, "+")), buttons, err);
    free(copy);
    return ok;
}

static bool read_press(struct loader *loader, char *text)
{
    const char *frame_text = text_trim(strsep(&text, ":"));
    const char *length_text = text ? text_trim(strsep(&text, ":")) : "";
    struct step step = {.action = STEP_PRESS};
    int64_t frame, length;
    if (!text)
        return error_set(loader->err, "expected frame:length:buttons, as in 300:6:S");
    if (!word_number_in(frame_text, 0, SCENARIO_MAX_FRAMES, &frame, loader->err) ||
        !word_number_in(length_text, 1, SCENARIO_MAX_FRAMES, &length, loader->err) ||
        !loader_buttons(text, &step.buttons, loader->err))
        return false;
    step.frame = (uint32_t)frame;
    step.length = (uint32_t)length;
    loader_add_step(loader, step);
    return true;
}

bool loader_presses(struct loader *loader, const char *text)
{
    if (strcmp(text, "-") == 0)
        return true;
    char *copy = text_format("%s", text), *rest = copy;
    bool ok = true;
    while (ok && rest) {
        const char *written = text + (rest - copy);
        ok = read_press(loader, strsep(&rest, ","));
        if (!ok) {
            struct error cause = *loader->err;
            error_format(loader->err, "--press %.*s: %s", (int)strcspn(written, ","), written,
                         cause.message);
        }
    }
    free(copy);
    return ok;
}

static bool read_wait(struct loader *loader, const cJSON *object, struct step *step)
{
    static const char *const keys[] = {"wait", "timeout", "frame", "after", NULL};
    static const char *const condition_keys[] = {"cpu", PROBE_KEYS, COMPARISON_KEYS, "mask", NULL};
    const struct json *json = loader->json;
    const cJSON *node = json_get(object, "wait");

    step->condition = alloc_zeroed(1, sizeof *step->condition);
    return json_object(json, object, keys) && json_object(json, node, condition_keys) &&
           loader_condition(loader, node, step->condition) &&
           json_count(json, json_get(object, "timeout"), 1, SCENARIO_MAX_FRAMES, &step->length);
}

static bool read_reset(struct loader *loader, const cJSON *object)
{
    static const char *const keys[] = {"reset", "frame", "after", NULL};
    const cJSON *node = json_get(object, "reset");
    return json_object(loader->json, object, keys) &&
           (cJSON_IsTrue(node) || json_fail(loader->json, node, "expected true"));
}

static bool read_pad_step(struct loader *loader, const cJSON *object, const char *key,
                          struct step *step)
{
    const char *const keys[] = {
        key, "pad", "frame", "after", step->action == STEP_PRESS ? "hold" : NULL, NULL};
    const struct json *json = loader->json;
    const char *buttons = "";
    uint32_t pad = 1;

    step->length = DEFAULT_HOLD_FRAMES;
    if (!json_object(json, object, keys) || !json_string(json, json_get(object, key), &buttons) ||
        !json_count(json, json_get(object, "pad"), 1, PAD_PORTS, &pad) ||
        !json_count(json, json_get(object, "hold"), 1, SCENARIO_MAX_FRAMES, &step->length))
        return false;
    step->port = (uint8_t)(pad - 1);
    return loader_buttons(buttons, &step->buttons, loader->err) ||
           json_blame(json, json_get(object, key));
}

/* In the order of enum step_action. */
#define ACTION_KEYS "press", "down", "up", "reset", "wait"

static bool read_step(struct loader *loader, const cJSON *object, struct step *step)
{
    static const char *const actions[] = {ACTION_KEYS, NULL};
    static const char *const keys[] = {ACTION_KEYS, "frame",   "after", "hold",
                                       "pad",       "timeout", NULL};
    const struct json *json = loader->json;

    int action = json_object(json, object, keys) ? json_one_of(json, object, actions) : -1;
    if (action < 0)
        return false;
    const cJSON *frame = json_get(object, "frame"), *after = json_get(object, "after");
    if (frame && after)
        return json_fail(json, after, "\"frame\" and \"after\" do not go together");

    step->action = action;
    step->file = json_file(json, object);
    step->line = json_line(json, object);
    step->follows = !frame && step != loader->scenario->steps;
    if (!loader_frame(loader, frame ? frame : after, 0, &step->frame))
        return false;
    return action == STEP_WAIT    ? read_wait(loader, object, step)
           : action == STEP_RESET ? read_reset(loader, object)
                                  : read_pad_step(loader, object, actions[action], step);
}

bool loader_steps(struct loader *loader, const cJSON *node)
{
    struct scenario *scenario = loader->scenario;
    if (cJSON_IsString(node)) {
        const char *path = node->valuestring;
        return (scenario->overrides->carried[CARRIED_SCENARIO_INPUT] ||
                loader_path(loader, node, &path)) &&
               loader_csv(loader, CARRIED_SCENARIO_INPUT, path);
    }
    if (!json_list(loader->json, node))
        return false;
    for (const cJSON *item = node ? node->child : NULL; item; item = item->next) {
        loader_add_step(loader, (struct step){0});
        if (!read_step(loader, item, &scenario->steps[scenario->step_count - 1]))
            return false;
    }
    return true;
}
