#include "cosim/scenario/catalog.h"

#include "cosim/base/bytes.h"
#include "cosim/check/check.h"
#include "cosim/input/word.h"

#include <string.h>

const struct finding_type failed_expectation_type = {
    .name = "failed-expectation",
    .kind = FINDING_EXPECTATION,
    .title = "an expectation of the scenario did not hold",
    .why = "The program did not do what its scenario says that it must.",
    .fix = "Mend the program, or the expectation if the change was meant. Other findings of the "
           "same run often give the cause.",
    .more = "An SH-2's memory is read as that CPU would read it, through its cache. Add 0x20000000 "
            "to the address to read what memory holds.",
};

const struct finding_type failed_wait_type = {
    .name = "failed-wait",
    .kind = FINDING_EXPECTATION,
    .title = "an input step waited for a value that never came",
    .why = "The steps behind the wait were not played, so the run did not test what it was meant "
           "to.",
    .fix = "Check the address and the value, or allow more frames. A wait looks once a frame, so "
           "the value must last until a frame ends.",
};

const struct finding_type failed_assertion_type = {
    .name = "failed-assertion",
    .kind = FINDING_EXPECTATION,
    .title = "an assertion in the program did not hold",
    .why = "The program said so itself, on the debug port.",
    .fix = "Mend the program. Other findings of the same run often give the cause.",
};

const struct finding_type failed_exit_type = {
    .name = "failed-exit",
    .kind = FINDING_EXPECTATION,
    .title = "the program exited with a status other than 0",
    .why = "The program said on the debug port that it had failed.",
    .fix = "Mend the program, or expect that status with \"exit\" in the scenario.",
};

const struct finding_type *catalog_type(size_t index)
{
    static const struct finding_type *const own[] = {&failed_expectation_type, &failed_wait_type,
                                                     &failed_assertion_type, &failed_exit_type};
    return index < COUNT_OF(own) ? own[index] : checker_type(index - COUNT_OF(own));
}

bool catalog_names(const char *name, const struct finding_type *type)
{
    size_t length = strcspn(name, ":");
    return strcasecmp(name, finding_kind_names[type->kind]) == 0 ||
           (length == strlen(type->name) && strncasecmp(name, type->name, length) == 0);
}

bool catalog_check(const char *name, struct error *err)
{
    if (word_find(name, finding_kind_names) >= 0)
        return true;

    struct word_guess guess = {.text = name};
    for (size_t i = 0; finding_kind_names[i]; i++)
        word_guess_offer(&guess, finding_kind_names[i]);
    const struct finding_type *type;
    for (size_t i = 0; (type = catalog_type(i)); i++) {
        if (catalog_names(name, type))
            return true;
        word_guess_offer(&guess, type->name);
    }
    error_format(err, "unknown finding \"%.64s\"; `cosim explain` lists the types", name);
    word_guess_suggest(&guess, err);
    return false;
}
