/* The report as one HTML file that needs nothing else. It holds a JSON document, and the scripts in
 * web/ that show it. */
#ifndef COSIM_PAGE_PAGE_H
#define COSIM_PAGE_PAGE_H

#include "cosim/profile/profile.h"
#include "cosim/run/run.h"

#include <cJSON.h>

struct page {
    cJSON *root;              /* a command may add its "stress" */
    struct frame_range range; /* of the hot functions; at first all */
    size_t run_count, brief_bytes;
    unsigned visits[2]; /* by verdict */
};

/* For so many runs, among which the page's room is shared. */
void page_init(struct page *page, const char *command, size_t run_count);
void page_free(struct page *page);

/* Plays the run again, for its pictures and timelines. `title` may be NULL. Of `options`, the
 * tuning and the progress count. False if the simulator failed. */
bool page_add_run(struct page *page, const char *title, const struct scenario *scenario,
                  const struct report *report, const struct run_options *options,
                  struct error *err);

/* Takes over a sweep_document(). */
void page_add_sweep(struct page *page, cJSON *rows);

/* A sentence for the top of the page. */
void page_add_remark(struct page *page, const char *text);

bool page_write(struct page *page, bool passed, const char *path, struct error *err);

#endif
