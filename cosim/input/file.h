/* Reading a user's file whole. */
#ifndef COSIM_INPUT_FILE_H
#define COSIM_INPUT_FILE_H

#include "cosim/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MIB = 1 << 20 };

struct blob {
    uint8_t *data; /* owned; a NUL follows the last byte */
    size_t bytes;
};

struct blob blob_copy(const struct blob *blob);

/* `what` names the sort of file in messages: "ROM", "scenario". */
bool file_read(const char *path, const char *what, size_t limit_mib, struct blob *blob,
               struct error *err);

/* The blob as a string, past any byte order mark. NULL if it is not text. */
char *file_text(const char *path, const struct blob *blob, struct error *err);

/* Cuts the next line from `*rest`, whether LF, CRLF or CR ends it. NULL after the last. */
char *file_next_line(char **rest);

#endif
