/* Holds the JSON Schema to the parser. The linker sends the parser's calls of json_object() and
 * json_word() through this file, which compares their lists with the schema's at that place. */
#include "cosim/scenario/scenario.h"
#include "tests/support/cosim.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>

#define SCHEMA "packaging/scenario.schema.json"

/* Marks a name in the schema that the parser has taken there. */
enum { SEEN = -1 };

static cJSON *schema;

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static cJSON *follow(cJSON *part)
{
    while (member(part, "$ref"))
        part = member(member(schema, "definitions"), basename(member(part, "$ref")->valuestring));
    return part;
}

/* `place` is as errors begin: "file:line:column: path.to[0].value: ". */
static cJSON *schema_at(const char *file, struct error place)
{
    cJSON *part = schema;
    char *rest = strchr(place.message + strlen(file), ' ');
    for (const char *key; (key = strtok_r(rest, " .[]:", &rest));) {
        cJSON *named = member(member(part, "properties"), key);
        part = follow(named                          ? named
                      : isdigit((unsigned char)*key) ? member(part, "items")
                                                     : member(part, "additionalProperties"));
    }
    return part;
}

/* `keyword` is "properties" or "enum". */
static void compare(struct json json, const cJSON *node, const char *keyword,
                    const char *const names[])
{
    if (!node)
        return;
    struct error place;
    json.err = &place;
    json_report(&json, node, "%s", "");
    const cJSON *listed = member(schema_at(json_file(&json, node), place), keyword);
    for (; *names; names++) {
        cJSON *item = listed ? listed->child : NULL;
        while (item && strcmp(item->string ? item->string : item->valuestring, *names) != 0)
            item = item->next;
        if (item)
            item->valueint = SEEN;
        else
            ck_abort_msg("%sthe parser takes \"%s\" here; add it to " SCHEMA, place.message,
                         *names);
    }
}

__typeof__(json_object) real_object __asm__("__real_json_object");
__typeof__(json_object) wrap_object __asm__("__wrap_json_object");
__typeof__(json_word) real_word __asm__("__real_json_word");
__typeof__(json_word) wrap_word __asm__("__wrap_json_word");

bool wrap_object(const struct json *json, const cJSON *node, const char *const keys[])
{
    compare(*json, node, "properties", keys);
    return real_object(json, node, keys);
}

bool wrap_word(const struct json *json, const cJSON *node, const char *what,
               const char *const words[], int *index)
{
    compare(*json, node, "enum", words);
    return real_word(json, node, what, words, index);
}

static void load_all(const char *pattern)
{
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct scenario scenario;
        struct overrides none = {0};
        struct error err;
        bool loaded = scenario_load(&scenario, found.gl_pathv[i], &none, ".", &err);
        ck_assert_msg(loaded, "%s", err.message);
        scenario_free(&scenario);
    }
    globfree(&found);
}

/* "when" is gone before the parser checks an object's keys. */
static void assert_seen(const cJSON *part)
{
    const cJSON *properties = member(part, "properties");
    for (const cJSON *key = properties ? properties->child : NULL; key; key = key->next)
        ck_assert_msg(key->valueint == SEEN || strcmp(key->string, "when") == 0,
                      SCHEMA " has \"%s\" in %s, but the parser did not offer it; if it should, "
                             "add such an object to tests/packaging/every-object.json",
                      key->string, part->string ? part->string : "the top level");
}

START_TEST(the_schema_has_the_parsers_keys_and_words)
{
    struct blob text = scratch_read(SOURCE_DIR "/" SCHEMA);
    schema = cJSON_Parse((char *)text.data);
    free(text.data);
    ck_assert_ptr_nonnull(schema);

    load_all(SOURCE_DIR "/tests/packaging/*.json");
    load_all(SOURCE_DIR "/scenarios/*/*.json");

    assert_seen(schema);
    for (const cJSON *part = member(schema, "definitions")->child; part; part = part->next)
        assert_seen(part);
    cJSON_Delete(schema);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("schema");
    tcase_add_test(scratch_case(suite, "keys"), the_schema_has_the_parsers_keys_and_words);
    return suite;
}
