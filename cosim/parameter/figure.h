/* Named numbers: the parameters that a run was given, and the values that it gave. */
#ifndef COSIM_PARAMETER_FIGURE_H
#define COSIM_PARAMETER_FIGURE_H

#include <cJSON.h>

struct figure {
    char *name;
    double value; /* NAN if there is none */
    char *word;   /* what the value stands for, or NULL */
};

/* All zeroes is an empty list. */
struct figures {
    struct figure *items;
    size_t count, capacity;
};

/* Adds a figure, or changes the one of that name. The strings are copied. */
void figures_set(struct figures *figures, const char *name, double value, const char *word);
void figures_add_all(struct figures *to, const struct figures *from);
void figures_free(struct figures *figures);

/* NULL if there is none. */
const struct figure *figures_find(const struct figures *figures, const char *name);

/* Each returns a new string. The first rounds for the eye; the second is "a=1,b=fast", unrounded,
 * as parameters_set_text() takes it. */
char *figure_text(const struct figure *figure);
char *figures_settings(const struct figures *figures);

/* Returns "a=1, b=fast", rounded, as a new string. */
char *figures_text(const struct figures *figures);

/* An object of numbers, words and nulls. */
cJSON *figures_document(const struct figures *figures);

#endif
