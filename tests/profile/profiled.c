#include "tests/profile/profiled.h"

#include <stdarg.h>
#include <stdio.h>

enum { PATH_BYTES = 200 };

const char *profiled_scenario(const char *stem, unsigned frames, const char *more)
{
    static const char folder[] = BUILD_DIR "/tests/profile";
    static char name[PATH_BYTES];
    snprintf(name, sizeof name, "%s.json", stem);
    scratch_text(name,
                 "{'rom': '%s/%s.32x', 'frames': %u, %s%s"
                 "'symbols': {'m68k': '%s/%s.m68k.elf', 'sh2': '%s/%s.sh2.elf'}}",
                 folder, stem, frames, more, *more ? ", " : "", folder, stem, folder, stem);
    return name;
}

double profiled_number(const struct outcome *outcome, const char *format, ...)
{
    char path[PATH_BYTES] = "profile.";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + strlen(path), sizeof path - strlen(path), format, arguments);
    va_end(arguments);
    const cJSON *node = outcome_at(outcome, path);
    ck_assert_msg(cJSON_IsNumber(node), "no number at %s: %.500s", path, outcome->err);
    return node->valuedouble;
}

double profiled_function(const struct outcome *outcome, const char *cpu, const char *name,
                         const char *path)
{
    char key[PATH_BYTES];
    for (int i = 0;; i++) {
        snprintf(key, sizeof key, "profile.cpus.%s.functions.%d.name", cpu, i);
        ck_assert_msg(outcome_at(outcome, key), "%s has no function %s", cpu, name);
        if (strcmp(outcome_text(outcome, key), name) == 0)
            return profiled_number(outcome, "cpus.%s.functions.%d.%s", cpu, i, path);
    }
}

int profiled_wait(const struct outcome *outcome, const char *list, const char *function)
{
    char key[PATH_BYTES];
    for (int i = 0;; i++) {
        snprintf(key, sizeof key, "profile.%s.%d.wait.symbol", list, i);
        ck_assert_msg(outcome_at(outcome, key), "%s has nothing in %s", list, function);
        if (strncmp(outcome_text(outcome, key), function, strlen(function)) == 0)
            return i;
    }
}
