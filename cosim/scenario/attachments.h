/* The symbol files, patch and expected pictures of a scenario, as they were when it was loaded. A
 * recording carries them. */
#ifndef COSIM_SCENARIO_ATTACHMENTS_H
#define COSIM_SCENARIO_ATTACHMENTS_H

#include "cosim/input/file.h"

enum { ATTACHMENTS_LIMIT_MIB = 256 };

struct attachment {
    char *name; /* without its folder */
    struct blob contents;
};

/* In the order of their reading. All zeroes is an empty list. */
struct attachments {
    struct attachment *items;
    size_t count, capacity, bytes;
};

/* Takes over `contents`. */
void attachments_add(struct attachments *list, const char *path, struct blob contents);

/* What `carried` has for the next file of this name that `list` is to get, or NULL. */
const struct blob *attachments_find(const struct attachments *carried,
                                    const struct attachments *list, const char *path);

void attachments_free(struct attachments *list);

#endif
