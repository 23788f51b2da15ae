/* Finding the files that a scenario names, and loading its symbols. */
#include "cosim/input/cpus.h"
#include "cosim/input/rom.h"
#include "cosim/output/picture.h"
#include "cosim/scenario/loader.h"
#include "shm/alloc.h"

#include <string.h>
#include <unistd.h>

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

static const struct blob *find_carried(const struct loader *loader, enum attached_sort sort,
                                       const char *name, bool is_there)
{
    const struct overrides *overrides = loader->scenario->overrides;
    bool needs_file = sort == ATTACHED_SYMBOLS
                          ? overrides->is_rebuilt || overrides->only_these_symbols
                          : overrides->is_rebuilt && is_there;
    return !overrides->attached || needs_file
               ? NULL
               : attachments_find(overrides->attached, &loader->scenario->attachments, name);
}

bool loader_attach(struct loader *loader, enum attached_sort sort, const char *option,
                   const cJSON *node, struct loader_file *file)
{
    static const struct {
        const char *what;
        size_t limit_mib;
    } sorts[] = {[ATTACHED_SYMBOLS] = {"symbol file", SYMBOLS_LIMIT_MIB},
                 [ATTACHED_PATCH] = {"IPS patch", ROM_LIMIT_MIB},
                 [ATTACHED_PICTURE] = {"picture", PICTURE_LIMIT_MIB}};
    struct scenario *scenario = loader->scenario;
    const char *name = option;
    *file = (struct loader_file){0};
    if (!option && !json_string(loader->json, node, &name))
        return false;
    if (!name)
        return true;

    bool is_there = option ? access(option, F_OK) == 0 : loader_path(loader, node, &file->path);
    const struct blob *carried = find_carried(loader, sort, name, is_there);
    if (!is_there && !option && !carried)
        return false;
    if (!file->path)
        file->path = paths_add_copy(&scenario->inputs, name);
    if (carried)
        file->contents = blob_copy(carried);
    else if (!file_read(file->path, sorts[sort].what, sorts[sort].limit_mib, &file->contents,
                        loader->err))
        return false;
    attachments_add(&scenario->attachments, name, file->contents);
    return scenario->attachments.bytes <= (size_t)ATTACHMENTS_LIMIT_MIB * MIB ||
           error_set(loader->err,
                     "%s: the symbol files, patch and pictures exceed the limit of %d MiB in all",
                     file->path, ATTACHMENTS_LIMIT_MIB);
}

static bool load_for(struct loader *loader, unsigned cpus, const char *option, const cJSON *node)
{
    struct loader_file file;
    if (!loader_attach(loader, ATTACHED_SYMBOLS, option, node, &file))
        return false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (cpus >> cpu & 1 && !symbols_read(loader->scenario->symbols[cpu], file.path,
                                             blob_copy(&file.contents), loader->err))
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
    struct error cause;
    unsigned cpus = cpus_choose(cpu_word, &cause);
    free(cpu_word);
    return cpus ? load_for(loader, cpus, equals + 1, NULL)
                : error_set(loader->err, "--symbols %.200s: %.200s", option, cause.message);
}

static bool load_member(struct loader *loader, const cJSON *member)
{
    bool several = cJSON_IsArray(member);
    for (const cJSON *file = several ? member->child : member; file;
         file = several ? file->next : NULL)
        if (!load_for(loader, cpus_named(member->string), NULL, file))
            return false;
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
