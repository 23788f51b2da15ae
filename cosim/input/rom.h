/* From a ROM file as users have it to the image that the console sees. */
#ifndef COSIM_INPUT_ROM_H
#define COSIM_INPUT_ROM_H

#include "cosim/input/file.h"

enum { ROM_LIMIT_MIB = 32 };

/* Changes the contents of the file at `path` into a 32X image of even size, in the console's byte
 * order. With no `patch_path`, `patch` is not used. The caller owns the blob whatever the result.
 */
bool rom_prepare(const char *path, const char *patch_path, const struct blob *patch,
                 struct blob *rom, struct error *err);

#endif
