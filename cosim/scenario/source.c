#include "cosim/scenario/source.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/machine/self.h"
#include "cosim/parameter/expression.h"
#include "shm/alloc.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FILES = 1000, MAX_MEMBERS = 1000 };

/* Parts the carried texts. No JSON text holds it. */
#define TEXT_END "\x1E"

/* Takes over `path`, and returns it if the file exists. */
static char *if_present(char *path)
{
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

char *source_find_installed(const char *name)
{
    /* From the executable's folder: once installed, and in the build tree. */
    static const char *const roots[] = {DATA_FROM_BINDIR, "../.."};

    char self[PATH_MAX], *path = NULL;
    struct error ignored;
    if (!self_path(self, &ignored))
        return NULL;
    int folder_length = (int)(strrchr(self, '/') - self);
    for (size_t i = 0; i < COUNT_OF(roots) && !path; i++)
        path = if_present(text_format("%.*s/%s/%s", folder_length, self, roots[i], name));
    return path;
}

/* Returns a new string. Paths written on Windows mean the same here. */
static char *join(const char *folder, size_t length, const char *name)
{
    char *path = text_format("%.*s%s", (int)length, folder, name);
    for (char *p = path + length; (p = strchr(p, '\\'));)
        *p = '/';
    return path;
}

static char *path_beside(const struct json *json, const cJSON *node, const char *name)
{
    const char *file = json_file(json, node), *slash = strrchr(file, '/');
    return join(file, slash && !strspn(name, "/\\") ? slash + 1 - file : 0, name);
}

static char *find_in_examples(const char *example, const char *name)
{
    char *folder = text_format("scenarios/%s/", example);
    char *whole = join(folder, strlen(folder), name), *path = source_find_installed(whole);
    free(whole);
    free(folder);
    return path;
}

bool source_path(const struct json *json, const cJSON *node, struct paths *inputs,
                 const char **path)
{
    const char *name = NULL, *example = NULL;
    if (!json_string(json, node, &name) ||
        !json_string(json, json_get(json->root, "example"), &example))
        return false;
    if (!name)
        return true;
    if (!*name)
        return json_fail(json, node, "expected a file's name, found an empty string");
    if (inputs->count >= MAX_FILES)
        return json_fail(json, node, "more than the limit of %d files", MAX_FILES);

    char *beside = path_beside(json, node, name), *found = if_present(text_format("%s", beside));
    int cause = errno;
    if (!found && example)
        found = find_in_examples(example, name);
    if (found)
        *path = paths_add(inputs, found);
    else
        json_report(json, node, "cannot open %s: %s%s", beside, strerror(cause),
                    example ? "; nor is it among the examples built with this cosim (in a "
                              "checkout, ./dev run builds them)"
                            : "");
    free(beside);
    return found != NULL;
}

/* Puts the base's children before the object's own, but for members that it has too. */
static bool inherit_children(struct json *json, cJSON *own, cJSON *base)
{
    if (cJSON_IsObject(own) &&
        (!json_map(json, own, MAX_MEMBERS) || !json_map(json, base, MAX_MEMBERS)))
        return false;
    while (own->child) {
        cJSON *item = cJSON_DetachItemViaPointer(own, own->child);
        cJSON *same = item->string ? cJSON_GetObjectItemCaseSensitive(base, item->string) : NULL;
        if (same)
            cJSON_ReplaceItemViaPointer(base, same, item);
        else
            cJSON_AddItemToArray(base, item);
    }
    own->child = base->child;
    base->child = NULL;
    return true;
}

static bool is_replaced(const struct json *json, const char *key)
{
    static const char *const sequences[] = {"input", "pads", NULL};
    const cJSON *list = json_get(json->root, "replace");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (cJSON_IsString(item) && strcasecmp(text_trim(item->valuestring), key) == 0)
            return true;
    return word_find(key, sequences) >= 0 && json_get(json->root, key);
}

bool source_check_replace(const struct json *json, const char *const keys[])
{
    const cJSON *list = json_get(json->root, "replace");
    const char *key = "";
    bool ok = json_list(json, list);
    for (const cJSON *item = ok && list ? list->child : NULL; ok && item; item = item->next)
        ok = json_string(json, item, &key) &&
             (word_choose(key, "key", keys, json->err) >= 0 || json_blame(json, item));
    return ok;
}

/* The base's own "extends" and "replace" come along for the next round, the latter last of all. */
static bool merge(struct json *json, cJSON *base)
{
    if (!json_map(json, base, MAX_MEMBERS))
        return false;
    cJSON_DeleteItemFromObjectCaseSensitive(json->root, "extends");
    cJSON_AddItemToArray(base, cJSON_DetachItemFromObjectCaseSensitive(base, "replace"));
    for (cJSON *member = base->child, *next; member; member = next) {
        next = member->next;
        cJSON *own = cJSON_GetObjectItemCaseSensitive(json->root, member->string);
        if (is_replaced(json, member->string))
            continue;
        if (!own)
            cJSON_AddItemToArray(json->root, cJSON_DetachItemViaPointer(base, member));
        else if (own->type == member->type && (cJSON_IsArray(own) || cJSON_IsObject(own)) &&
                 !inherit_children(json, own, member))
            return false;
    }
    return true;
}

static bool read_base(struct json *json, const cJSON *node, const char **carried,
                      struct paths *inputs, const char **path, struct blob *text)
{
    if (!*carried)
        return source_path(json, node, inputs, path) &&
               file_read(*path, "scenario", SOURCE_LIMIT_MIB, text, json->err);
    const char *name = "";
    size_t length = strcspn(*carried, TEXT_END);
    *text = (struct blob){alloc_checked(strndup(*carried, length)), length};
    *carried += length + ((*carried)[length] != '\0');
    if (!json_string(json, node, &name))
        return false;
    if (!source_path(json, node, inputs, path))
        *path = paths_add(inputs, path_beside(json, node, name));
    return true;
}

bool source_extend(struct json *json, const char *carried, char **texts, struct paths *inputs)
{
    const cJSON *node;
    bool ok = json_map(json, json->root, MAX_MEMBERS);
    for (unsigned count = 0; ok && (node = json_get(json->root, "extends")); count++) {
        if (count == SOURCE_MAX_BASES)
            return json_fail(json, node, "more than %d scenarios extend one another; is it a loop?",
                             SOURCE_MAX_BASES);
        const char *path = NULL;
        struct blob text = {0};
        cJSON *base = read_base(json, node, &carried, inputs, &path, &text)
                          ? json_parse_beside(json, path, &text)
                          : NULL;
        ok = base && merge(json, base);
        if (ok) {
            char *longer = text_format("%s%s" TEXT_END, *texts ? *texts : "", (char *)text.data);
            free(*texts);
            *texts = longer;
        }
        free(text.data);
    }
    return ok;
}

static bool evaluate(const struct json *json, const cJSON *node, const struct figures *names,
                     double *value)
{
    const char *text = "";
    if (!json_string(json, node, &text))
        return false;
    if (!expression_evaluate(text + (*text == '='), names, value, json->err))
        return json_blame(json, node);
    return !isnan(*value) ||
           json_fail(json, node, "the expression has no value with these parameters");
}

static bool is_formula(const cJSON *parent, const cJSON *node)
{
    static const char *const prose[] = {"description", "name", "reason", "prints", NULL};
    return cJSON_IsString(node) && *node->valuestring == '=' &&
           !(node->string && word_find(node->string, prose) >= 0) &&
           !(parent->string && strcmp(parent->string, "values") == 0);
}

static bool substitute_child(const struct json *json, cJSON *parent, cJSON *node,
                             const struct figures *names, bool *stays)
{
    double value = 1;
    const cJSON *when = json_get(node, "when");
    if (is_formula(parent, node)) {
        if (!evaluate(json, node, names, &node->valuedouble))
            return false;
        node->type = cJSON_Number;
    } else if (cJSON_IsString(when)) {
        if (!evaluate(json, when, names, &value))
            return false;
        cJSON_DeleteItemFromObjectCaseSensitive(node, "when");
    }
    *stays = value != 0;
    if (!*stays)
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, node));
    return true;
}

bool source_substitute(struct json *json, const struct parameters *parameters)
{
    struct figures names = {0};
    parameters_list_names(parameters, &names);

    /* Nodes whose children are yet to be seen. */
    size_t count = 0, capacity = 0;
    void **pending = alloc_room(NULL, &capacity, 1, sizeof *pending);
    bool ok = true;
    for (pending[count++] = json->root; ok && count > 0;) {
        cJSON *parent = pending[--count];
        for (cJSON *node = parent->child, *next; ok && node; node = next) {
            bool stays = false;
            next = node->next;
            if (node == json_get(json->root, "parameters") || node == json_get(json->root, "set"))
                continue;
            ok = substitute_child(json, parent, node, &names, &stays);
            pending = alloc_room(pending, &capacity, count + 1, sizeof *pending);
            if (stays)
                pending[count++] = node;
        }
    }
    free(pending);
    figures_free(&names);
    return ok;
}
