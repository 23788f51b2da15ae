/* The parts of a file's name. */
#ifndef COSIM_BASE_PATH_H
#define COSIM_BASE_PATH_H

#include <string.h>

/* The length of the path less its last extension: 7 for "a.b/rom.32x". */
static inline int path_stem_length(const char *path)
{
    const char *dot = strrchr(path, '.');
    return (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
}

/* From the dot on; empty if there is none. */
static inline const char *path_extension(const char *path)
{
    return path + path_stem_length(path);
}

#endif
