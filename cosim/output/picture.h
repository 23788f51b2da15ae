/* The console's picture as a PNG file and as a hash. */
#ifndef COSIM_OUTPUT_PICTURE_H
#define COSIM_OUTPUT_PICTURE_H

#include "cosim/input/file.h"
#include "cosim/machine/machine.h"

enum { PICTURE_LIMIT_MIB = 4 };

/* The caller frees the blob whatever the result. The error names no file. */
bool picture_encode(const struct picture *picture, struct blob *png, struct error *err);
bool picture_write(const char *path, const struct picture *picture, struct error *err);
bool picture_decode(const char *path, const struct blob *file, struct picture *picture,
                    struct error *err);

uint64_t picture_hash(const struct picture *picture);

/* 0xRRGGBB. */
static inline uint32_t picture_pixel(const struct picture *picture, unsigned x, unsigned y)
{
    const uint8_t *rgb = picture->rgb[y][x];
    return (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

#endif
