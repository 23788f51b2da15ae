/* CPUs, numbers, addresses and frames. */
#include "cosim/base/bytes.h"
#include "cosim/input/cpus.h"
#include "cosim/input/word.h"
#include "cosim/scenario/loader.h"

enum { M68K_ADDRESS_BITS = 24 };

bool loader_cpu(struct loader *loader, const cJSON *object, enum cpu *cpu)
{
    int index = 0;
    bool ok = json_require(loader->json, object, "cpu") &&
              json_word(loader->json, json_get(object, "cpu"), "CPU", cpu_names, &index);
    *cpu = index;
    return ok;
}

bool loader_value(struct loader *loader, const cJSON *node, enum cpu cpu, unsigned size,
                  uint32_t *value)
{
    const struct json *json = loader->json;
    int64_t most = size_mask(size), number = *value;
    const char *text = NULL;
    if (cJSON_IsString(node))
        json_string(json, node, &text);

    if (!text || loader->scenario->system || word_number(text, &number)) {
        if (!json_integer(json, node, -(most + 1) / 2, most, &number))
            return false;
        *value = (uint32_t)(number & most);
        return true;
    }
    if (!symbols_evaluate(loader->scenario->symbols[cpu], text, value, loader->err))
        return json_blame(json, node);
    return *value <= most || json_fail(json, node, "%s is 0x%X, which does not fit in %u bits",
                                       text, *value, 8 * size);
}

bool loader_address(struct loader *loader, const cJSON *node, enum cpu cpu, unsigned size,
                    uint32_t *address)
{
    if (!loader_value(loader, node, cpu, sizeof *address, address))
        return false;

    /* The 68000 drops the top byte. Only sign extension puts one there on purpose. */
    uint32_t top = *address >> M68K_ADDRESS_BITS;
    if (cpu == CPU_M68K && top != 0 && top != 0xFF)
        return json_fail(loader->json, node,
                         "0x%08X is out of range for the 68000's 24 bits; is it an SH-2's address?",
                         *address);

    unsigned alignment = cpu == CPU_M68K && size > 2 ? 2 : size;
    return *address % alignment == 0 ||
           json_fail(loader->json, node, "the address 0x%08X is not a multiple of %u, as %s needs",
                     *address, alignment, cpu_name(cpu));
}

bool loader_frame(struct loader *loader, const cJSON *node, uint32_t least, uint32_t *frame)
{
    if (!json_count(loader->json, node, least, SCENARIO_MAX_FRAMES, frame))
        return false;
    return !node || *frame <= loader->last_frame ||
           json_fail(loader->json, node, "frame %u is past the run's last, %u; raise \"frames\"",
                     *frame, loader->last_frame);
}
