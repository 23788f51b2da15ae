#include "cosim/scenario/attachments.h"

#include "shm/alloc.h"

#include <string.h>

/* A scenario may part folders as Windows does. */
static const char *name_of(const char *path)
{
    const char *name = basename(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

void attachments_add(struct attachments *list, const char *path, struct blob contents)
{
    list->items = alloc_room(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] =
        (struct attachment){alloc_checked(strdup(name_of(path))), contents};
    list->bytes += contents.bytes;
}

const struct blob *attachments_find(const struct attachments *carried,
                                    const struct attachments *list, const char *path)
{
    size_t namesakes = 0;
    for (size_t i = 0; i < list->count; i++)
        namesakes += strcmp(list->items[i].name, name_of(path)) == 0;
    for (size_t i = 0; i < carried->count; i++)
        if (strcmp(carried->items[i].name, name_of(path)) == 0 && namesakes-- == 0)
            return &carried->items[i].contents;
    return NULL;
}

void attachments_free(struct attachments *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].contents.data);
    }
    free(list->items);
    *list = (struct attachments){0};
}
