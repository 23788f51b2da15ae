/* --report, for the commands that have it. Without the option, each call does nothing. */
#ifndef COSIM_CLI_PAGE_H
#define COSIM_CLI_PAGE_H

#include "cosim/cli/options.h"
#include "cosim/page/page.h"

/* Whether the page could be made and written, to be asked before the run. */
bool page_option_check(const struct options *options, const struct scenario *scenario,
                       struct error *err);

/* As page_add_run(), with a progress line. */
bool page_option_add(struct page *page, const struct options *options, const char *title,
                     const struct scenario *scenario, const struct report *report,
                     struct error *err);

/* Writes the page of a single run, and lists it among the report's outputs. */
bool page_option_write(const struct options *options, const struct scenario *scenario,
                       struct report *report, struct error *err);

#endif
