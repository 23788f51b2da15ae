#include "cosim/cli/page.h"

#include "cosim/cli/terminal.h"

bool page_option_check(const struct options *options, const struct scenario *scenario,
                       struct error *err)
{
    const struct paths operands = {options->operands, options->operand_count, 0};
    return !options->report || (output_check(options->report, &scenario->inputs, err) &&
                                output_check(options->report, &operands, err));
}

bool page_option_add(struct page *page, const struct options *options, const char *title,
                     const struct scenario *scenario, const struct report *report,
                     struct error *err)
{
    if (!options->report)
        return true;
    struct run_options run_options = {.tuning = options->tuning};
    struct terminal terminal;
    terminal_begin(&terminal, (uint32_t)report->frames, &run_options);
    bool ok = page_add_run(page, title, scenario, report, &run_options, err);
    terminal_end(&terminal);
    return ok;
}

bool page_option_write(const struct options *options, const struct scenario *scenario,
                       struct report *report, struct error *err)
{
    if (!options->report)
        return true;
    struct page page;
    page_init(&page, options->words[0], 1);
    bool ok = page_option_add(&page, options, NULL, scenario, report, err) &&
              page_write(&page, report_passed(report), options->report, err);
    page_free(&page);
    if (ok)
        paths_add_copy(&report->written, options->report);
    return ok;
}
