/* Arithmetic on named numbers, with C's operators: "copies * 2 + (sender.doorbell ? 21 : 0)".
 * Division keeps the fraction. The functions are floor(), min() and max(). */
#ifndef COSIM_PARAMETER_EXPRESSION_H
#define COSIM_PARAMETER_EXPRESSION_H

#include "cosim/base/error.h"
#include "cosim/parameter/figure.h"

#define EXPRESSION_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

/* The value is NAN where it has no meaning, as after a division by zero. The error names no place.
 */
bool expression_evaluate(const char *text, const struct figures *names, double *value,
                         struct error *err);

/* A decimal, which may have a fraction, or what word_number() takes. The whole text must be it. */
bool expression_number(const char *text, double *value);

/* Letters, digits and underscores, with no digit first. The error names no place. */
bool expression_check_name(const char *name, struct error *err);

#endif
