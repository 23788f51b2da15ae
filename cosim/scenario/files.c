/* Finding the files that a scenario names, and loading its symbols. */
#include "cosim/base/text.h"
#include "cosim/scenario/loader.h"
#include "shm/alloc.h"

#include <string.h>

bool loader_path(struct loader *loader, const cJSON *node, const char **path)
{
    return source_path(loader->json, node, &loader->scenario->inputs, path);
}

bool loader_read(struct loader *loader, enum carried which, const char *path, const char *what,
                 size_t limit_mib, struct blob *blob)
{
    const char *text = loader->scenario->overrides->carried[which];
    if (!text)
        return file_read(path, what, limit_mib, blob, loader->err);
    if (strlen(text) > limit_mib * MIB)
        return error_set(loader->err, "%s: the %s is larger than the limit of %zu MiB", path, what,
                         limit_mib);
    *blob = (struct blob){alloc_checked(strdup(text)), strlen(text)};
    return true;
}

static bool load_for(struct loader *loader, const char *cpu_word, const char *path)
{
    bool cpus[CPU_COUNT];
    if (!loader_cpu_set(cpu_word, cpus, loader->err))
        return false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (cpus[cpu] && !symbols_load(loader->scenario->symbols[cpu], path, loader->err))
            return false;
    return true;
}

static bool load_option(struct loader *loader, const char *option)
{
    const char *equals = strchr(option, '=');
    if (!equals)
        return error_set(loader->err, "--symbols %s: name the CPU too: m68k=FILE or sh2=FILE",
                         option);
    char *cpu_word = alloc_checked(strndup(option, equals - option));
    bool ok = load_for(loader, cpu_word,
                       paths_add(&loader->scenario->inputs, text_format("%s", equals + 1)));
    free(cpu_word);
    return ok;
}

static bool load_member(struct loader *loader, const cJSON *member)
{
    bool several = cJSON_IsArray(member);
    for (const cJSON *file = several ? member->child : member; file;
         file = several ? file->next : NULL) {
        const char *path = NULL;
        if (!loader_path(loader, file, &path) || !load_for(loader, member->string, path))
            return false;
    }
    return true;
}

bool loader_symbols(struct loader *loader, const cJSON *node, const struct overrides *overrides)
{
    static const char *const keys[] = {"m68k", "msh2", "ssh2", "sh2", NULL};

    for (unsigned actor = 0; actor < system_actor_count(loader->scenario->system); actor++)
        loader->scenario->symbols[actor] = symbols_create((enum cpu)actor);
    for (size_t i = 0; i < overrides->symbol_file_count; i++)
        if (!load_option(loader, overrides->symbol_files[i]))
            return false;

    if (overrides->only_these_symbols)
        return true;
    if (node && !json_object(loader->json, node, keys))
        return false;
    for (const cJSON *member = node ? node->child : NULL; member; member = member->next)
        if (!load_member(loader, member))
            return false;
    return true;
}
