#include "cosim/output/picture.h"

#include "cosim/output/output.h"
#include "shm/alloc.h"

#include <png.h>
#include <string.h>
#include <xxhash.h>

bool picture_encode(const struct picture *picture, struct blob *png, struct error *err)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = SCREEN_WIDTH,
                       .height = picture->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png->bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    png->data = alloc_zeroed(png->bytes, 1);
    return png_image_write_to_memory(&image, png->data, &png->bytes, false, picture->rgb, 0,
                                     NULL) ||
           error_set(err, "cannot encode the picture: %s", image.message);
}

bool picture_write(const char *path, const struct picture *picture, struct error *err)
{
    struct blob png;
    bool ok = picture_encode(picture, &png, err) && output_write(path, png.data, png.bytes, err);
    free(png.data);
    return ok;
}

static bool decode(const char *path, const struct blob *file, png_image *image,
                   struct picture *picture, struct error *err)
{
    if (png_image_begin_read_from_memory(image, file->data, file->bytes)) {
        if (image->width != SCREEN_WIDTH || image->height > SCREEN_MAX_HEIGHT)
            return error_set(err, "%s: the picture is %u by %u; a screenshot is 320 by 224 or 240",
                             path, image->width, image->height);
        image->format = PNG_FORMAT_RGB;
        memset(picture, 0, sizeof *picture);
        picture->height = image->height;
        if (png_image_finish_read(image, NULL, picture->rgb, 0, NULL))
            return true;
    }
    return error_set(err, "%s: cannot read the picture as PNG: %s", path, image->message);
}

bool picture_decode(const char *path, const struct blob *file, struct picture *picture,
                    struct error *err)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool ok = decode(path, file, &image, picture, err);
    png_image_free(&image);
    return ok;
}

uint64_t picture_hash(const struct picture *picture)
{
    return XXH3_64bits(picture->rgb, picture->height * sizeof picture->rgb[0]);
}
