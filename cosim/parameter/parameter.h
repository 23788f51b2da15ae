/* A table of parameters, each with a default and a range or a list of choices. It knows nothing of
 * the system that they are for. Errors name the parameter; those of the JSON readers also the
 * place. */
#ifndef COSIM_PARAMETER_PARAMETER_H
#define COSIM_PARAMETER_PARAMETER_H

#include "cosim/input/json.h"
#include "cosim/parameter/figure.h"

enum { PARAMETERS_LIMIT = 256, PARAMETER_MAX_CHOICES = 64 };

/* Its strings must outlive the table. */
struct parameter {
    const char *name;
    double value, least, most;
    bool has_fractions;
    /* If there are any, they stand for 0, 1, 2 and so on. NULL follows the last. */
    const char *choices[PARAMETER_MAX_CHOICES + 1];
};

/* All zeroes is an empty table. */
struct parameters {
    struct parameter *items;
    size_t count, capacity;
};

/* The value is the default. */
bool parameters_declare(struct parameters *table, const struct parameter *parameter,
                        struct error *err);
void parameters_free(struct parameters *table);

/* Declares those of a scenario's "parameters", and sets those of its "set". Either may be NULL. */
bool parameters_read(struct parameters *table, const struct json *json, const cJSON *declared,
                     const cJSON *set);

/* Takes "NAME=VALUE", or several with commas between. */
bool parameters_set_text(struct parameters *table, const char *settings, struct error *err);

/* The parameter must exist. */
double parameters_value(const struct parameters *table, const char *name);

/* Adds the value of each. The second also adds "NAME.CHOICE", which is 1 or 0, for expressions. */
void parameters_list(const struct parameters *table, struct figures *figures);
void parameters_list_names(const struct parameters *table, struct figures *figures);

/* A JSON number, or a string that expression_number() takes. Accepts a NULL node. */
bool parameter_number(const struct json *json, const cJSON *node, double *value);

#endif
