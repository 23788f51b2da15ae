/* Dijkstra's shunting yard: each operator waits on a stack until one that binds less tightly comes.
 */
#include "cosim/parameter/expression.h"

#include "cosim/input/word.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_BYTES = 64, MAX_DEPTH = 64, WORD_BITS = 53 };

/* Where one sign begins another, the longer comes first. */
#define INFIXES(X)          \
    X(OR, "||", 2)          \
    X(AND, "&&", 3)         \
    X(BIT_OR, "|", 4)       \
    X(BIT_XOR, "^", 5)      \
    X(BIT_AND, "&", 6)      \
    X(EQUAL, "==", 7)       \
    X(UNEQUAL, "!=", 7)     \
    X(SHIFT_LEFT, "<<", 9)  \
    X(SHIFT_RIGHT, ">>", 9) \
    X(NOT_MORE, "<=", 8)    \
    X(NOT_LESS, ">=", 8)    \
    X(LESS, "<", 8)         \
    X(MORE, ">", 8)         \
    X(PLUS, "+", 10)        \
    X(MINUS, "-", 10)       \
    X(TIMES, "*", 11)       \
    X(DIVIDE, "/", 11)      \
    X(REMAINDER, "%", 11)

/* Those of rank 0 wait for a sign that closes them. */
#define PREFIXES(X)         \
    X(NEGATE, "-", 12)      \
    X(NOT, "!", 12)         \
    X(GROUP, "(", 0)        \
    X(FLOOR, "floor(", 0)   \
    X(MIN_FIRST, "min(", 0) \
    X(MAX_FIRST, "max(", 0)

#define AS_NAME(name, sign, rank) name,
#define AS_ROW(name, sign, rank) [name] = {sign, rank},

enum operation { INFIXES(AS_NAME) PREFIXES(AS_NAME) MIN_SECOND, MAX_SECOND, THEN, ELSE };

static const struct {
    const char *sign;
    unsigned rank;
} operations[] = {INFIXES(AS_ROW) PREFIXES(AS_ROW)[ELSE] = {":", 1}};

struct parser {
    const char *rest;
    const struct figures *names;
    struct error *err;
    enum operation waiting[MAX_DEPTH];
    double values[2 * MAX_DEPTH + 1]; /* each waiting operation holds at most two */
    unsigned depth, value_count;
};

bool expression_number(const char *text, double *value)
{
    int64_t whole;
    if (word_number(text, &whole)) {
        *value = (double)whole;
        return true;
    }
    char *end;
    *value = strtod(text, &end);
    return *text && !*end && !text[strspn(text, "+-.0123456789eE")] && isfinite(*value);
}

bool expression_check_name(const char *name, struct error *err)
{
    size_t length = strspn(name, EXPRESSION_NAME_LETTERS);
    return (length && length < MAX_NAME_BYTES && !name[length] && !isdigit((unsigned char)*name)) ||
           error_set(err,
                     "\"%.64s\" will not do as a name: use up to %d letters, digits and "
                     "underscores, with no digit first",
                     name, MAX_NAME_BYTES - 1);
}

static double on_bits(enum operation operation, double a, double b)
{
    double limit = ldexp(1, WORD_BITS);
    if (a != floor(a) || b != floor(b) || fabs(a) > limit || fabs(b) > limit)
        return NAN;
    if (operation == SHIFT_LEFT || operation == SHIFT_RIGHT)
        return floor(a * exp2(operation == SHIFT_LEFT ? b : -b));
    int64_t x = (int64_t)a, y = (int64_t)b;
    return (double)(operation == BIT_OR ? x | y : operation == BIT_AND ? x & y : x ^ y);
}

static double combine(enum operation operation, double a, double b)
{
    /* As in C, the left side may guard a right side that has no value. */
    if ((operation == AND && a == 0) || (operation == OR && fabs(a) > 0))
        return operation == OR;
    if (isnan(a) || isnan(b))
        return NAN;
    /* clang-format off */
    switch (operation) {
    case OR:
    case AND:        return b != 0;
    case EQUAL:      return a == b;
    case UNEQUAL:    return a != b;
    case NOT_MORE:   return a <= b;
    case NOT_LESS:   return a >= b;
    case LESS:       return a < b;
    case MORE:       return a > b;
    case PLUS:       return a + b;
    case MINUS:      return a - b;
    case TIMES:      return a * b;
    case DIVIDE:     return b == 0 ? NAN : a / b;
    case REMAINDER:  return fmod(a, b);
    case MIN_SECOND: return fmin(a, b);
    case MAX_SECOND: return fmax(a, b);
    default:         return on_bits(operation, a, b);
    }
    /* clang-format on */
}

/* Performs the innermost waiting operation. */
static void perform(struct parser *parser)
{
    enum operation operation = parser->waiting[--parser->depth];
    double *top = &parser->values[parser->value_count - 1];
    if (operation == NEGATE) {
        *top = 0 - *top;
    } else if (operation == NOT) {
        *top = combine(EQUAL, *top, 0);
    } else if (operation == FLOOR) {
        *top = floor(*top);
    } else if (operation == ELSE) {
        top[-2] = isnan(top[-2]) ? NAN : top[-2] != 0 ? top[-1] : top[0];
        parser->value_count -= 2;
    } else if (operation != GROUP) {
        top[-1] = combine(operation, top[-1], top[0]);
        parser->value_count--;
    }
}

static void perform_down_to(struct parser *parser, unsigned rank)
{
    while (parser->depth && operations[parser->waiting[parser->depth - 1]].rank >= rank)
        perform(parser);
}

static bool take(struct parser *parser, const char *sign)
{
    parser->rest += strspn(parser->rest, " \t\n");
    bool found = strncmp(parser->rest, sign, strlen(sign)) == 0;
    parser->rest += found ? strlen(sign) : 0;
    return found;
}

/* One of the operations from `first` to `last`, or -1. */
static int take_operation(struct parser *parser, enum operation first, enum operation last)
{
    for (enum operation operation = first; operation <= last; operation++)
        if (take(parser, operations[operation].sign))
            return (int)operation;
    return -1;
}

static bool unexpected(const struct parser *parser, const char *at)
{
    return *at ? error_set(parser->err, "the expression makes no sense from \"%.32s\" on", at)
               : error_set(parser->err, "the expression ends too soon");
}

static bool push(struct parser *parser, enum operation operation)
{
    if (parser->depth == MAX_DEPTH)
        return error_set(parser->err, "the expression is nested more than %d deep", MAX_DEPTH);
    parser->waiting[parser->depth++] = operation;
    return true;
}

static bool look_up(const struct parser *parser, const char *name, double *value)
{
    const struct figure *figure = figures_find(parser->names, name);
    if (figure) {
        *value = figure->value;
        return true;
    }
    struct word_guess guess = {.text = name};
    for (size_t i = 0; i < parser->names->count; i++)
        word_guess_offer(&guess, parser->names->items[i].name);
    error_format(parser->err, "unknown name \"%s\" in the expression", name);
    word_guess_suggest(&guess, parser->err);
    return false;
}

static bool read_operand(struct parser *parser)
{
    for (int prefix; (prefix = take_operation(parser, NEGATE, MAX_FIRST)) >= 0;)
        if (!push(parser, prefix))
            return false;

    char word[MAX_NAME_BYTES];
    const char *start = parser->rest;
    size_t length = strspn(start, EXPRESSION_NAME_LETTERS "$.");
    if (length == 0 || length >= sizeof word)
        return unexpected(parser, start);
    snprintf(word, sizeof word, "%.*s", (int)length, start);
    parser->rest += length;
    double *value = &parser->values[parser->value_count++];
    return expression_number(word, value) || look_up(parser, word, value);
}

/* Performs all that waits inside the innermost bracket or "?", and returns that; or -1. */
static int reach_opening(struct parser *parser)
{
    perform_down_to(parser, operations[ELSE].rank);
    return parser->depth ? (int)parser->waiting[parser->depth - 1] : -1;
}

static bool read_closings(struct parser *parser)
{
    while (take(parser, ")")) {
        int opening = reach_opening(parser);
        if (opening != GROUP && opening != FLOOR && opening != MIN_SECOND && opening != MAX_SECOND)
            return unexpected(parser, parser->rest - 1);
        perform(parser);
    }
    return true;
}

static bool read_infix(struct parser *parser)
{
    const char *start = parser->rest;
    int infix = take_operation(parser, OR, REMAINDER);
    if (infix >= 0 || take(parser, "?")) {
        perform_down_to(parser, operations[infix >= 0 ? infix : OR].rank);
        return push(parser, infix >= 0 ? infix : THEN);
    }
    int opening = reach_opening(parser);
    bool is_call = opening == MIN_FIRST || opening == MAX_FIRST;
    if (!(is_call ? take(parser, ",") : opening == THEN && take(parser, ":")))
        return unexpected(parser, start);
    parser->depth--;
    return push(parser, opening == THEN ? ELSE : opening == MIN_FIRST ? MIN_SECOND : MAX_SECOND);
}

bool expression_evaluate(const char *text, const struct figures *names, double *value,
                         struct error *err)
{
    struct parser parser = {.rest = text, .names = names, .err = err};
    do {
        if (!read_operand(&parser) || !read_closings(&parser))
            return false;
        if (!*parser.rest) {
            bool closed = reach_opening(&parser) < 0;
            *value = isfinite(parser.values[0]) ? parser.values[0] : NAN;
            return closed || unexpected(&parser, "");
        }
    } while (read_infix(&parser));
    return false;
}
