#include "cosim/base/bytes.h"
#include "cosim/parameter/expression.h"
#include "cosim/parameter/sweep.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdlib.h>

static bool evaluate(const char *text, double *value, struct error *err)
{
    struct figures names = {0};
    figures_set(&names, "copies", 14, NULL);
    figures_set(&names, "sender.fast", 1, NULL);
    bool ok = expression_evaluate(text, &names, value, err);
    figures_free(&names);
    return ok;
}

static const struct {
    const char *text;
    double value;
} sums[] = {
    {"1 + 2 * 3", 7},
    {"(1 + 2) * 3 ", 9},
    {"10 - 4 - 3", 3},
    {"7 / 2", 3.5},
    {"floor(-7 / 2)", -4},
    {"- -copies % 4", 2},
    {"1 << 2 + 1", 8},
    {"0xF0 >> 4 | $100 & 0x1FF ^ 1", 0x10F},
    {"1 < 2 == 2 >= 2", 1},
    {"!copies || copies != 14 && 1", 0},
    {"min(copies, max(3, 2 + 2)) * 2", 8},
    {"sender.fast ? 5 : 6 + 1", 5},
    {"0 ? 1 : 0 ? 2 : 3", 3},
    {"1 ? 0 ? 4 : 5 : 6", 5},
    {"0 ? 1 / 0 : 2", 2},
    {"0 && 1 / 0", 0},
    {"-2 || 1 / 0", 1},
    {"1 && 1 / 0", NAN},
    {"1 / 0 || 1", NAN},
    {"(0 || 3) + (2 && 3)", 2},
    {"1 / 0 > 1", NAN},
    {"0.5 & 1", NAN},
};

START_TEST(expressions_follow_c)
{
    double value;
    struct error err;
    ck_assert_msg(evaluate(sums[_i].text, &value, &err), "%s", err.message);
    ck_assert_msg(isnan(sums[_i].value) ? isnan(value) : value == sums[_i].value, "%s is %g",
                  sums[_i].text, value);
}
END_TEST

static const char *const mistakes[][2] = {
    {"", "ends too soon"},
    {"1 +", "ends too soon"},
    {"(1", "ends too soon"},
    {"1 ? 2", "ends too soon"},
    {"1)", "from \")\""},
    {"1 2", "from \"2\""},
    {"min(1)", "from \")\""},
    {"max(1, 2, 3)", "from \", 3)\""},
    {"1 : 2", "from \": 2\""},
    {"copeis", "did you mean \"copies\""},
    {"((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((1", "nested"},
};

START_TEST(mistakes_are_named)
{
    double value;
    struct error err;
    ck_assert(!evaluate(mistakes[_i][0], &value, &err));
    ck_assert_contains(err.message, mistakes[_i][1]);
}
END_TEST

START_TEST(a_sweep_gives_every_combination)
{
    struct sweep sweep = {0};
    struct error err;
    ck_assert(sweep_add_axis(&sweep, "a=x,-1..1", &err));
    ck_assert(sweep_add_axis(&sweep, "b=0..0.3:0.1", &err));
    ck_assert_uint_eq(sweep_points(&sweep), 16);
    char *settings = sweep_settings(&sweep, 7);
    ck_assert_str_eq(settings, "a=-1,b=0.3");
    free(settings);
    ck_assert(!sweep_add_axis(&sweep, "c=0..1e15", &err));
    ck_assert_contains(err.message, "limit");
    sweep_free(&sweep);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("expression");
    TCase *tests = scratch_case(suite, "all");
    tcase_add_loop_test(tests, expressions_follow_c, 0, COUNT_OF(sums));
    tcase_add_loop_test(tests, mistakes_are_named, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_sweep_gives_every_combination);
    return suite;
}
