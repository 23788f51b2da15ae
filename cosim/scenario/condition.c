/* Conditions on memory, registers and pixels. */
#include "cosim/scenario/loader.h"

enum { KEY_REGISTER = 3, PIXEL_BYTES = 3 };

static bool read_pixel(struct loader *loader, const cJSON *node, struct probe *probe)
{
    *probe = (struct probe){.kind = PROBE_PIXEL, .size = PIXEL_BYTES};
    if (!cJSON_IsArray(node) || cJSON_GetArraySize(node) != 2)
        return json_fail(loader->json, node, "expected [x, y]");
    return json_count(loader->json, node->child, 0, SCREEN_WIDTH - 1, &probe->x) &&
           json_count(loader->json, node->child->next, 0, SCREEN_MAX_HEIGHT - 1, &probe->y);
}

static bool read_register(struct loader *loader, const cJSON *node, struct probe *probe)
{
    probe->kind = PROBE_REGISTER;
    probe->size = sizeof(uint32_t);
    if (!json_string(loader->json, node, &probe->text))
        return false;
    int number = machine_register_number(probe->cpu, probe->text);
    probe->number = (uint32_t)number;
    return number >= 0 ||
           json_fail(loader->json, node, "%s has no register \"%.64s\"; it has %s",
                     cpu_name(probe->cpu), probe->text,
                     probe->cpu == CPU_M68K ? "d0-d7, a0-a7, sp, sr and pc"
                                            : "r0-r15, pc, pr, gbr, vbr, mach, macl and sr");
}

bool loader_probe(struct loader *loader, const cJSON *object, struct probe *probe)
{
    static const char *const keys[] = {PROBE_KEYS, NULL};
    if (json_get(object, "pixel"))
        return read_pixel(loader, json_get(object, "pixel"), probe);

    if (loader->scenario->system)
        return loader_system_probe(loader, object, probe);
    int key = json_one_of(loader->json, object, keys);
    if (key < 0 || !loader_cpu(loader, object, &probe->cpu))
        return false;
    const cJSON *node = json_get(object, keys[key]);
    if (key == KEY_REGISTER)
        return read_register(loader, node, probe);

    probe->kind = PROBE_MEMORY;
    probe->size = 1U << key;
    probe->text = cJSON_GetStringValue(node);
    return loader_address(loader, node, probe->cpu, probe->size, &probe->number);
}

static bool read_operand(struct loader *loader, const cJSON *node, const struct probe *subject,
                         struct probe *operand)
{
    static const char *const keys[] = {"cpu", PROBE_KEYS, NULL};
    if (cJSON_IsObject(node))
        return json_object(loader->json, node, keys) && loader_probe(loader, node, operand);
    *operand = (struct probe){.kind = PROBE_CONSTANT, .size = subject->size};
    return loader_value(loader, node, subject->cpu, subject->size, &operand->number);
}

bool loader_condition(struct loader *loader, const cJSON *object, struct condition *condition)
{
    static const char *const keys[] = {COMPARISON_KEYS, NULL};
    const struct probe *subject = &condition->subject;

    *condition = (struct condition){.mask = UINT32_MAX};
    if (!loader_probe(loader, object, &condition->subject))
        return false;
    const cJSON *mask = json_get(object, "mask");
    if (mask && !loader_value(loader, mask, subject->cpu, subject->size, &condition->mask))
        return false;

    bool any = false;
    for (enum comparison i = 0; i < COMPARISON_COUNT; i++) {
        const cJSON *node = json_get(object, keys[i]);
        struct probe *operand = &condition->operands[i];
        if (!node)
            continue;
        if (!read_operand(loader, node, subject, operand))
            return false;
        if (i <= NOT_EQUALS && operand->kind == PROBE_CONSTANT &&
            (operand->number & ~condition->mask))
            return json_fail(loader->json, node, "0x%X has bits outside the mask, 0x%X",
                             operand->number, condition->mask);
        any = condition->compares[i] = true;
    }
    return any || json_one_of(loader->json, object, keys) >= 0;
}
