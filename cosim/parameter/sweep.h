/* Every combination of some parameters' values, and one table of what came of each. */
#ifndef COSIM_PARAMETER_SWEEP_H
#define COSIM_PARAMETER_SWEEP_H

#include "cosim/base/error.h"
#include "cosim/parameter/figure.h"

#include <stdio.h>

enum { SWEEP_MAX_POINTS = 10000 };

struct sweep_axis;
struct sweep_row;

/* All zeroes is a sweep of one point, which sets nothing. */
struct sweep {
    struct sweep_axis *axes;
    struct sweep_row *rows;
    size_t axis_count, axis_capacity, row_count, row_capacity;
};

/* Takes "NAME=a,b,c", in which an item may be "FIRST..LAST" or "FIRST..LAST:STEP". The parameter
 * table judges the values. */
bool sweep_add_axis(struct sweep *sweep, const char *text, struct error *err);
void sweep_free(struct sweep *sweep);

size_t sweep_points(const struct sweep *sweep);

/* Returns "a=1,b=2" as a new string, or NULL if there are no axes. The last axis turns fastest. */
char *sweep_settings(const struct sweep *sweep, size_t point);

/* All of it is copied. `findings` is a few words, such as "2 race". */
void sweep_add_row(struct sweep *sweep, const char *file, const struct figures *parameters,
                   bool passed, const char *findings, const struct figures *values);

void sweep_print(FILE *stream, const struct sweep *sweep);

/* A list of {file, parameters, verdict, findings, values}. */
cJSON *sweep_document(const struct sweep *sweep);

#endif
