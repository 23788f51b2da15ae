/* What a cartridge image says of itself. Headers are unreliable, so each judgement rests on
 * several signs. */
#ifndef COSIM_INPUT_CARTRIDGE_H
#define COSIM_INPUT_CARTRIDGE_H

#include "cosim/base/console.h"
#include "cosim/input/file.h"

enum cartridge_order { CARTRIDGE_NONE, CARTRIDGE_PLAIN, CARTRIDGE_SWAPPED };

/* Whether this is an image for the Mega Drive or the 32X at all, and in which byte order. */
enum cartridge_order cartridge_order(const struct blob *image);

/* Of an image that has no order: what it is instead, or what it lacks. */
const char *cartridge_why_none(const struct blob *image);

/* The rest take an image in the console's byte order. */

/* False, with the reason, only if the image cannot be a whole 32X program. */
bool cartridge_check(const char *path, const struct blob *rom, struct error *err);

bool cartridge_is_pal_only(const struct blob *rom);

/* Where in the image lie the `size` bytes that a CPU sees at `address` once it has booted. */
bool cartridge_offset(const struct blob *rom, enum cpu cpu, uint32_t address, unsigned size,
                      size_t *offset);

#endif
