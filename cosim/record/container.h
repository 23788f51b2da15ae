/* A recording's file: a mark, a version, and zstd frames with checksums: one of the document, and
 * one of each attachment. */
#ifndef COSIM_RECORD_CONTAINER_H
#define COSIM_RECORD_CONTAINER_H

#include "cosim/scenario/attachments.h"

enum {
    RECORDING_VERSION = 1,
    RECORDING_TEXT_LIMIT_MIB = 32,
    RECORDING_LIMIT_MIB = RECORDING_TEXT_LIMIT_MIB + ATTACHMENTS_LIMIT_MIB,
};

bool container_write(const char *path, const char *text, const struct attachments *attachments,
                     struct error *err);

/* The caller frees both whatever the result. */
bool container_read(const char *path, struct blob *text, struct attachments *attachments,
                    struct error *err);

#endif
