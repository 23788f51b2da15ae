#include "cosim/parameter/figure.h"

#include "cosim/base/text.h"
#include "shm/alloc.h"

#include <math.h>
#include <string.h>

const struct figure *figures_find(const struct figures *figures, const char *name)
{
    for (size_t i = 0; i < figures->count; i++)
        if (strcmp(figures->items[i].name, name) == 0)
            return &figures->items[i];
    return NULL;
}

void figures_set(struct figures *figures, const char *name, double value, const char *word)
{
    const struct figure *found = figures_find(figures, name);
    size_t index = found ? (size_t)(found - figures->items) : figures->count;
    if (!found) {
        figures->items = alloc_room(figures->items, &figures->capacity, ++figures->count,
                                    sizeof *figures->items);
        figures->items[index] = (struct figure){.name = text_format("%s", name)};
    }
    struct figure *figure = &figures->items[index];
    free(figure->word);
    figure->value = isfinite(value) ? value : NAN;
    figure->word = word ? text_format("%s", word) : NULL;
}

void figures_add_all(struct figures *to, const struct figures *from)
{
    for (size_t i = 0; i < from->count; i++)
        figures_set(to, from->items[i].name, from->items[i].value, from->items[i].word);
}

void figures_free(struct figures *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        free(figures->items[i].name);
        free(figures->items[i].word);
    }
    free(figures->items);
    *figures = (struct figures){0};
}

static char *exact_text(const struct figure *figure)
{
    return figure->word ? text_format("%s", figure->word) : text_format("%.17g", figure->value);
}

char *figure_text(const struct figure *figure)
{
    enum { PLAIN_FROM = 10000 }; /* from where four digits would need an exponent */
    double value = figure->value;
    if (figure->word)
        return exact_text(figure);
    if (isnan(value))
        return text_format("-");
    return text_format(value == floor(value) || fabs(value) >= PLAIN_FROM - 1 ? "%.0f" : "%.4g",
                       value);
}

static char *join(const struct figures *figures, const char *joint,
                  char *(*spell)(const struct figure *))
{
    char *text = NULL;
    size_t bytes;
    FILE *stream = alloc_checked(open_memstream(&text, &bytes));
    for (size_t i = 0; i < figures->count; i++) {
        char *value = spell(&figures->items[i]);
        fprintf(stream, "%s%s=%s", i ? joint : "", figures->items[i].name, value);
        free(value);
    }
    fclose(stream);
    return text;
}

char *figures_settings(const struct figures *figures)
{
    return join(figures, ",", exact_text);
}

char *figures_text(const struct figures *figures)
{
    return join(figures, ", ", figure_text);
}

cJSON *figures_document(const struct figures *figures)
{
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < figures->count; i++) {
        const struct figure *figure = &figures->items[i];
        cJSON_AddItemToObject(object, figure->name,
                              figure->word           ? cJSON_CreateString(figure->word)
                              : isnan(figure->value) ? cJSON_CreateNull()
                                                     : cJSON_CreateNumber(figure->value));
    }
    return object;
}
