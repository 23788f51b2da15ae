/* The cache's control register and arrays: rules 10-12. SH7604 manual, section 8. */
#include "cosim/check/rules/subjects.h"

#include <string.h>

enum {
    RAM_WAYS = 2, /* those that two-way mode turns into RAM */
    MODE_BITS = CCR_ID | CCR_OD | CCR_TW,
    LRU_BITS = 0x3f0,
};

static unsigned count_valid_lines(const struct rules_sh2 *sh2)
{
    unsigned count = 0;
    for (unsigned i = 0; i < RAM_WAYS * SH2_CACHE_SETS; i++)
        count += sh2->lines[i] != 0;
    return count;
}

static bool is_two_way(unsigned ccr)
{
    return ccr & CCR_CE && ccr & CCR_TW;
}

void cache_control_write(const struct scene *scene)
{
    struct rules_sh2 *sh2 = scene->sh2;
    unsigned before = sh2->units.ccr, after = scene->event->value & UINT8_MAX;
    if (before & after & CCR_CE && (after & CCR_CP || (before ^ after) & MODE_BITS))
        REPORT(scene, RULE_CCR_WITH_CACHE_ON, "%s writes 0x%02X to CCR while its cache is on",
               who(scene), after);
    if (after & CCR_CP)
        memset(sh2->lines, 0, sizeof sh2->lines);
    if (is_two_way(after) && !is_two_way(before) && count_valid_lines(sh2))
        REPORT(scene, RULE_CACHE_WAY_IN_USE,
               "%s enters two-way mode without a purge, while ways 0 and 1 hold %u valid lines",
               who(scene), count_valid_lines(sh2));
    sh2->units.ccr = after & ~CCR_CP;
}

/* Programs that run on consoles push a word or two there before they enter two-way mode. */
static void check_data_array(const struct scene *scene)
{
    unsigned ccr = scene->sh2->units.ccr;
    unsigned slot = (scene->event->address & DATA_ARRAY_MASK) / SH2_LINE_BYTES;
    unsigned way = slot / SH2_CACHE_SETS;
    if (!is_write(scene) || !(ccr & CCR_CE) || (way < RAM_WAYS && ccr & CCR_TW))
        return;
    bool is_valid = scene->sh2->lines[slot];
    report(scene,
           as_severe_as(is_valid ? SEVERITY_ERROR : SEVERITY_WARNING,
                        blame_event(scene, RULE_CACHE_WAY_IN_USE)),
           "%s writes 0x%08X, in way %u, which is in use as cache; %s", who(scene),
           scene->event->address, way,
           is_valid ? "this changes a valid line" : "any miss may load a line over it");
}

static void follow_tags(const struct scene *scene, bool is_purge)
{
    uint32_t address = scene->event->address;
    for (unsigned way = 0; way < SH2_CACHE_WAYS; way++) {
        uint32_t *line = &scene->sh2->lines[way * SH2_CACHE_SETS + sh2_set_of(address)];
        if (is_purge && *line == sh2_line_of(address) + 1)
            *line = 0;
        else if (!is_purge && way == scene->sh2->units.ccr >> CCR_WAY_SHIFT)
            *line = address & ARRAY_VALID ? sh2_line_of(address) + 1 : 0;
    }
}

void cache_array_access(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    if (sh2_partition(event->address) == PARTITION_DATA_ARRAY) {
        check_data_array(scene);
        return;
    }
    bool is_purge = sh2_partition(event->address) == PARTITION_PURGE;
    if (event->size != 4)
        REPORT(scene, RULE_CACHE_ARRAY_ACCESS, "%s %s a %s at 0x%08X, in the %s", who(scene),
               verb(scene), size_name(event->size), event->address,
               is_purge ? "purge area" : "cache's address array");
    else if (is_purge && !is_write(scene))
        map_nothing(scene);
    else if (!is_purge && is_write(scene) && event->value & LRU_BITS)
        REPORT(scene, RULE_CACHE_ARRAY_ACCESS,
               "%s writes LRU bits other than 0 to the cache's address array", who(scene));
    if (is_write(scene))
        follow_tags(scene, is_purge);
}
