/* Looking things up in a profile's document. It may have come from a file, so whatever is missing
 * reads as 0 or as empty. */
#ifndef COSIM_PROFILE_LOOK_H
#define COSIM_PROFILE_LOOK_H

#include "cosim/profile/profile.h"

#include <cJSON.h>

static inline const cJSON *look(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline double look_number(const cJSON *object, const char *key)
{
    const cJSON *node = look(object, key);
    return cJSON_IsNumber(node) ? node->valuedouble : 0;
}

static inline const char *look_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(look(object, key));
    return text ? text : "";
}

static inline const cJSON *look_cpu(const cJSON *profile, enum cpu cpu)
{
    return look(look(profile, "cpus"), cpu_name(cpu));
}

/* Cycles as a percentage of one CPU's time. */
static inline double look_share(const cJSON *profile, const cJSON *object, const char *key)
{
    double cycles = look_number(profile, "cycles");
    return cycles > 0 ? 100 * look_number(object, key) / cycles : 0;
}

/* As the tables are headed. */
static inline const char *use_title(enum use use)
{
    static const char *const titles[USE_COUNT] = {"work",       "cache misses", "bus waits",
                                                  "interrupts", "polling",      "idle"};
    return titles[use];
}

#endif
