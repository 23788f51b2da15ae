#include "cosim/input/word.h"

#include "cosim/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_GUESS = 64, LONGEST_LIST = 24 };

size_t word_hex_prefix(const char *text)
{
    return *text == '$' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
}

static bool is_made_of(const char *text, const char *digits)
{
    return *text && !text[strspn(text, digits)];
}

bool word_is_hex(const char *text)
{
    return is_made_of(text, "0123456789abcdefABCDEF");
}

bool word_number(const char *text, int64_t *value)
{
    bool negative = *text == '-';
    text += negative || *text == '+';

    size_t prefix = word_hex_prefix(text);
    text += prefix;
    if (!(prefix ? word_is_hex(text) : is_made_of(text, "0123456789")))
        return false;

    /* A number too large saturates, and so fails whatever range the caller asks for. */
    int64_t magnitude = strtoll(text, NULL, prefix ? 16 : 10);
    *value = negative ? -magnitude : magnitude;
    return true;
}

bool word_number_in(const char *text, int64_t least, int64_t most, int64_t *value,
                    struct error *err)
{
    if (!word_number(text, value))
        return error_set(err, "\"%.64s\" is not a whole number such as 40, 0x28 or $28", text);
    if (*value < least || *value > most)
        return error_set(err, "%.64s is out of range; it must be from %" PRId64 " to %" PRId64,
                         text, least, most);
    return true;
}

int word_find(const char *text, const char *const words[])
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(text, words[i]) == 0)
            return i;
    return -1;
}

int word_choose(const char *text, const char *what, const char *const words[], struct error *err)
{
    int index = word_find(text, words);
    if (index < 0)
        word_unknown(text, what, words, err);
    return index;
}

void word_unknown(const char *text, const char *what, const char *const words[], struct error *err)
{
    struct word_guess guess = {.text = text};
    size_t count = 0;
    for (; words[count]; count++)
        word_guess_offer(&guess, words[count]);

    error_format(err, "unknown %s \"%.64s\"", what, text);
    if (word_guess_suggest(&guess, err) || count > LONGEST_LIST)
        return;
    for (size_t i = 0; i < count; i++) {
        const char *joint = i == 0 ? "; use" : i + 1 < count ? "," : " or";
        text_append(err->message, sizeof err->message, "%s %s", joint, words[i]);
    }
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static unsigned lesser(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours: optimal string alignment. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_GUESS + 1][LONGEST_GUESS + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            unsigned best = i + j;
            if (i > 0 && j > 0)
                best = lesser(lesser(cost[i - 1][j], cost[i][j - 1]) + 1,
                              cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = lesser(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

void word_guess_offer(struct word_guess *guess, const char *candidate)
{
    size_t length = strlen(guess->text), candidate_length = strlen(candidate);
    size_t most = (length + 1) / 3;
    if (length > LONGEST_GUESS || candidate_length > LONGEST_GUESS ||
        candidate_length > length + most || length > candidate_length + most)
        return;
    unsigned distance = edit_distance(guess->text, length, candidate, candidate_length);
    if (distance <= most && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

bool word_guess_suggest(const struct word_guess *guess, struct error *err)
{
    if (guess->best)
        text_append(err->message, sizeof err->message, "; did you mean \"%s\"?", guess->best);
    return guess->best != NULL;
}
