/* A JSON file that knows where each of its values stands, and readers that check their types.
 * Every error begins "file:line:column: path.to[0].value: ". */
#ifndef COSIM_INPUT_JSON_H
#define COSIM_INPUT_JSON_H

#include "cosim/input/file.h"

#include <cJSON.h>

struct json_place;

struct json {
    const char *path;
    cJSON *root;
    struct json_place *places;
    size_t place_count;
    cJSON *others;     /* a list of what json_parse_beside() has read */
    struct error *err; /* where the readers below report */
};

/* `path` must outlive the document. Call json_free() whatever the result. */
bool json_parse(struct json *json, const char *path, const struct blob *blob, struct error *err);
void json_free(struct json *json);

/* Reads a further file, whose values the caller may then move into the document; they keep their
 * places. The document owns the result, which is NULL after an error. */
cJSON *json_parse_beside(struct json *json, const char *path, const struct blob *blob);

const char *json_file(const struct json *json, const cJSON *node);
unsigned json_line(const struct json *json, const cJSON *node);

void json_report(const struct json *json, const cJSON *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Yields false, as error_set() does. */
#define json_fail(...) (json_report(__VA_ARGS__), false)

/* Puts the place of `node` before the error that is already set. */
#define json_blame(json, node) json_fail(json, node, "%s", (json)->err->message)

static inline const cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* An object that has only these keys, and none twice. The list ends with NULL. */
bool json_object(const struct json *json, const cJSON *node, const char *const keys[]);
bool json_require(const struct json *json, const cJSON *object, const char *key);

/* The index in `keys` of the only one that the object has; -1 if it has none or several. */
int json_one_of(const struct json *json, const cJSON *object, const char *const keys[]);

/* Each of these accepts a NULL node, and then leaves the value as it is. */
bool json_map(const struct json *json, const cJSON *node, int limit); /* any keys, none twice */
bool json_list(const struct json *json, const cJSON *node);
bool json_string(const struct json *json, const cJSON *node, const char **value);
bool json_boolean(const struct json *json, const cJSON *node, bool *value);
/* A number, or a string that word_number() takes. */
bool json_integer(const struct json *json, const cJSON *node, int64_t least, int64_t most,
                  int64_t *value);
bool json_count(const struct json *json, const cJSON *node, uint32_t least, uint32_t most,
                uint32_t *value);
/* A string of 16 hexadecimal digits. */
bool json_hash(const struct json *json, const cJSON *node, uint64_t *hash);
bool json_word(const struct json *json, const cJSON *node, const char *what,
               const char *const words[], int *index);

#endif
