/* Keeping a page small. */
#ifndef COSIM_PAGE_ROOM_H
#define COSIM_PAGE_ROOM_H

#include <cJSON.h>
#include <stddef.h>

/* In the page, this stands for each '<' of the document, which could otherwise end its element. */
#define ROOM_LESS_THAN "\\u003c"

/* How many bytes of the page this takes. */
size_t room_taken(const cJSON *node);

/* Keeps as many of a list's first items as `*bytes` has room for, and takes them from that. Returns
 * how many it has dropped. */
unsigned room_shorten(cJSON *list, size_t *bytes);

#endif
