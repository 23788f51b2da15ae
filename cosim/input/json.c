#include "cosim/input/json.h"

#include "cosim/base/text.h"
#include "cosim/input/json_syntax.h"
#include "cosim/input/word.h"
#include "shm/alloc.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_TOKENS = 1000000, HASH_DIGITS = 16 };

/* Numbers are read from `valuedouble`, which leaves a node's `valueint` free to index these. */
struct json_place {
    const char *file;
    cJSON *parent;
    unsigned index; /* among its parent's children */
    unsigned line, column;
};

static const struct json_place *place_of(const struct json *json, const cJSON *node)
{
    return &json->places[node->valueint];
}

/* Walks the tree and the text side by side. A member's place is that of its key. */
static void find_places(struct json *json, cJSON *root, const char *file, const char *text)
{
    struct json_cursor cursor = {text, 1, 1};
    struct json_place place = {0};
    size_t count = json->place_count, capacity = count;

    for (cJSON *node = root; node;) {
        struct json_cursor start = json_syntax_next(&cursor);
        if (node->string)
            json_syntax_next(&cursor);
        place.file = file;
        place.line = start.line;
        place.column = start.column;
        json->places = alloc_room(json->places, &capacity, count + 1, sizeof place);
        node->valueint = (int)count;
        json->places[count++] = place;

        if (node->child) {
            place = (struct json_place){.parent = node};
            node = node->child;
            continue;
        }
        while (!node->next && place.parent) {
            node = place.parent;
            place = *place_of(json, node);
        }
        place.index++;
        node = node->next;
    }
    json->place_count = count;
}

/* A value of two bytes takes a hundred in memory, so a file's size is a poor bound on that. */
static bool check_count(const char *path, const char *text, struct error *err)
{
    struct json_cursor cursor = {text, 1, 1};
    for (unsigned count = 0; count <= MAX_TOKENS; count++)
        if (!*json_syntax_next(&cursor).at)
            return true;
    return error_set(err, "%s: more than the limit of %d keys and values", path, MAX_TOKENS);
}

static cJSON *parse(struct json *json, const char *path, const struct blob *blob)
{
    const char *text = file_text(path, blob, json->err), *stop = NULL;
    if (!text || !check_count(path, text, json->err))
        return NULL;
    cJSON *root = cJSON_ParseWithOpts(text, &stop, true);
    if (root)
        find_places(json, root, path, text);
    else
        json_syntax_error(path, text, stop, json->err);
    return root;
}

bool json_parse(struct json *json, const char *path, const struct blob *blob, struct error *err)
{
    *json = (struct json){.path = path, .err = err};
    json->root = parse(json, path, blob);
    return json->root != NULL;
}

cJSON *json_parse_beside(struct json *json, const char *path, const struct blob *blob)
{
    cJSON *root = parse(json, path, blob);
    json->others = json->others ? json->others : cJSON_CreateArray();
    cJSON_AddItemToArray(json->others, root);
    return root;
}

void json_free(struct json *json)
{
    cJSON_Delete(json->root);
    cJSON_Delete(json->others);
    free(json->places);
    *json = (struct json){0};
}

const char *json_file(const struct json *json, const cJSON *node)
{
    return place_of(json, node)->file;
}

unsigned json_line(const struct json *json, const cJSON *node)
{
    return place_of(json, node)->line;
}

/* "expect[0].cpu: ", or nothing for the root. */
static char *node_path(const struct json *json, const cJSON *node)
{
    char *path = text_format("%s", place_of(json, node)->parent ? ": " : "");
    while (place_of(json, node)->parent) {
        const struct json_place *place = place_of(json, node);
        const char *dot = place_of(json, place->parent)->parent ? "." : "";
        char *longer = node->string ? text_format("%s%.64s%s", dot, node->string, path)
                                    : text_format("[%u]%s", place->index, path);
        free(path);
        path = longer;
        node = place->parent;
    }
    return path;
}

void json_report(const struct json *json, const cJSON *node, const char *format, ...)
{
    struct error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);

    const struct json_place *place = place_of(json, node);
    char *path = node_path(json, node);
    error_format(json->err, "%s:%u:%u: %s%s", place->file, place->line, place->column, path,
                 cause.message);
    free(path);
}

static bool wrong_type(const struct json *json, const cJSON *node, const char *wanted)
{
    const char *found = cJSON_IsObject(node)   ? "an object"
                        : cJSON_IsArray(node)  ? "a list"
                        : cJSON_IsString(node) ? "a string"
                        : cJSON_IsNumber(node) ? "a number"
                        : cJSON_IsBool(node)   ? "a truth value"
                                               : "null";
    return json_fail(json, node, "expected %s, found %s", wanted, found);
}

static bool is_first(const struct json *json, const cJSON *object, const cJSON *member)
{
    const cJSON *first = json_get(object, member->string);
    return first == member ||
           json_fail(json, member, "duplicate key \"%.64s\"; it is first given on line %u",
                     member->string, json_line(json, first));
}

bool json_object(const struct json *json, const cJSON *node, const char *const keys[])
{
    if (!cJSON_IsObject(node))
        return wrong_type(json, node, "an object in { }");

    for (const cJSON *member = node->child; member; member = member->next) {
        int index = word_find(member->string, keys);
        if (index < 0 || strcmp(member->string, keys[index]) != 0) {
            word_unknown(member->string, "key", keys, json->err);
            return json_blame(json, member);
        }
        if (!is_first(json, node, member))
            return false;
    }
    return true;
}

bool json_map(const struct json *json, const cJSON *node, int limit)
{
    if (node && !cJSON_IsObject(node))
        return wrong_type(json, node, "an object in { }");
    if (cJSON_GetArraySize(node) > limit)
        return json_fail(json, node, "more than the limit of %d keys", limit);
    for (const cJSON *member = node ? node->child : NULL; member; member = member->next)
        if (!is_first(json, node, member))
            return false;
    return true;
}

bool json_require(const struct json *json, const cJSON *object, const char *key)
{
    return json_get(object, key) || json_fail(json, object, "the key \"%s\" is missing", key);
}

int json_one_of(const struct json *json, const cJSON *object, const char *const keys[])
{
    char list[256] = "";
    int found = -1;
    for (int i = 0; keys[i]; i++) {
        text_append(list, sizeof list, "%s\"%s\"", i == 0 ? "" : ", ", keys[i]);
        const cJSON *member = json_get(object, keys[i]);
        if (member && found >= 0) {
            json_report(json, member, "\"%s\" and \"%s\" do not go together", keys[found], keys[i]);
            return -1;
        }
        if (member)
            found = i;
    }
    if (found < 0)
        json_report(json, object, "one of these keys is needed: %s", list);
    return found;
}

bool json_list(const struct json *json, const cJSON *node)
{
    return !node || cJSON_IsArray(node) || wrong_type(json, node, "a list in [ ]");
}

bool json_string(const struct json *json, const cJSON *node, const char **value)
{
    if (!node)
        return true;
    if (!cJSON_IsString(node))
        return wrong_type(json, node, "a string");
    *value = text_trim(node->valuestring);
    return true;
}

bool json_boolean(const struct json *json, const cJSON *node, bool *value)
{
    static const char *const words[] = {"false", "true", "off", "on", NULL};

    if (!node)
        return true;
    int index = cJSON_IsBool(node)     ? cJSON_IsTrue(node)
                : cJSON_IsString(node) ? word_find(text_trim(node->valuestring), words)
                                       : -1;
    if (index < 0)
        return wrong_type(json, node, "true or false");
    *value = index % 2;
    return true;
}

bool json_integer(const struct json *json, const cJSON *node, int64_t least, int64_t most,
                  int64_t *value)
{
    if (!node)
        return true;
    char digits[32];
    const char *text = digits;
    if (cJSON_IsNumber(node))
        snprintf(digits, sizeof digits, "%.15g", node->valuedouble);
    else if (cJSON_IsString(node))
        text = text_trim(node->valuestring);
    else
        return wrong_type(json, node, "a number");
    return word_number_in(text, least, most, value, json->err) || json_blame(json, node);
}

bool json_count(const struct json *json, const cJSON *node, uint32_t least, uint32_t most,
                uint32_t *value)
{
    int64_t wide = *value;
    if (!json_integer(json, node, least, most, &wide))
        return false;
    *value = (uint32_t)wide;
    return true;
}

bool json_hash(const struct json *json, const cJSON *node, uint64_t *hash)
{
    const char *text = NULL;
    if (!json_string(json, node, &text))
        return false;
    if (!text)
        return true;
    *hash = strtoull(text, NULL, 16);
    return (strlen(text) == HASH_DIGITS && word_is_hex(text)) ||
           json_fail(json, node, "expected the %d hexadecimal digits of a hash", HASH_DIGITS);
}

bool json_word(const struct json *json, const cJSON *node, const char *what,
               const char *const words[], int *index)
{
    const char *text = NULL;
    if (!json_string(json, node, &text))
        return false;
    if (!text)
        return true;
    *index = word_choose(text, what, words, json->err);
    return *index >= 0 || json_blame(json, node);
}
