/* Numbers and keywords as users write them. A list of words ends with NULL. */
#ifndef COSIM_INPUT_WORD_H
#define COSIM_INPUT_WORD_H

#include "cosim/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The length of the "0x" or "$" with which the text begins, or 0. */
size_t word_hex_prefix(const char *text);

/* Whether it is one or more hexadecimal digits, and nothing else. */
bool word_is_hex(const char *text);

/* Decimal, or hexadecimal after "0x" or "$", with an optional sign. The whole text must be it. */
bool word_number(const char *text, int64_t *value);

/* The same, from `least` to `most`. The error names the text but no place. */
bool word_number_in(const char *text, int64_t least, int64_t most, int64_t *value,
                    struct error *err);

/* The index of `text` in any letter case, or -1. */
int word_find(const char *text, const char *const words[]);

/* The same, with an error that calls the text an unknown `what`. */
int word_choose(const char *text, const char *what, const char *const words[], struct error *err);

/* Says that `text` is an unknown `what`, and suggests the nearest of `words` or lists them. */
void word_unknown(const char *text, const char *what, const char *const words[], struct error *err);

/* Finds what a misspelt word was meant to be. Set `text`, then offer each candidate. */
struct word_guess {
    const char *text;
    const char *best; /* NULL while nothing is near */
    unsigned distance;
};

void word_guess_offer(struct word_guess *guess, const char *candidate);

/* Adds the best to the error that is already set. False if there is none. */
bool word_guess_suggest(const struct word_guess *guess, struct error *err);

#endif
