#include "cosim/cli/sweep.h"

#include "cosim/base/text.h"

#include <stdlib.h>

bool sweep_option_read(struct sweep *sweep, const struct options *options, struct error *err)
{
    struct error cause;
    for (size_t i = 0; i < options->sweeps.count; i++)
        if (!sweep_add_axis(sweep, options->sweeps.items[i], &cause))
            return error_set(err, "--sweep: %s", cause.message);
    return true;
}

void sweep_option_add(struct sweep *sweep, const struct report *report, bool passed,
                      const char *findings)
{
    char *words = text_format("%s%s", *findings ? findings : "none",
                              report->what_if.count ? " (on a what-if console)" : "");
    sweep_add_row(sweep, report->name, &report->parameters, passed, words, &report->values);
    free(words);
}
