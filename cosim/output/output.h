/* Files that cosim writes: whole or not at all, and never over an input. */
#ifndef COSIM_OUTPUT_OUTPUT_H
#define COSIM_OUTPUT_OUTPUT_H

#include "cosim/base/error.h"

#include <stddef.h>

/* All zeroes is an empty list. */
struct paths {
    char **items;
    size_t count, capacity;
};

/* Takes over `path` and returns it. */
const char *paths_add(struct paths *paths, char *path);
/* Returns the copy. */
const char *paths_add_copy(struct paths *paths, const char *path);
void paths_free(struct paths *paths);

/* Whether `path` could be written, to be asked before a run rather than found out after it. */
bool output_check(const char *path, const struct paths *inputs, struct error *err);

/* Makes the folder and its parents. A folder whose name the user did not choose must not be a
 * link, which could lead anywhere. */
bool output_make_folder(const char *path, bool may_be_link, struct error *err);

bool output_write(const char *path, const void *data, size_t bytes, struct error *err);

#endif
