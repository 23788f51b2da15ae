#include "cosim/output/output.h"

#include "cosim/base/text.h"
#include "shm/alloc.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *paths_add(struct paths *paths, char *path)
{
    paths->items = alloc_room(paths->items, &paths->capacity, paths->count + 1, sizeof path);
    paths->items[paths->count++] = path;
    return path;
}

const char *paths_add_copy(struct paths *paths, const char *path)
{
    return paths_add(paths, text_format("%s", path));
}

void paths_free(struct paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (struct paths){0};
}

static bool cannot_write(const char *path, int cause, struct error *err)
{
    return error_set(err, "%s: cannot write: %s", path, strerror(cause));
}

/* A name in the folder of `path`. */
static char *beside(const char *path, const char *name)
{
    char *copy = text_format("%s", path);
    char *result = text_format("%s/%s", dirname(copy), name);
    free(copy);
    return result;
}

bool output_check(const char *path, const struct paths *inputs, struct error *err)
{
    struct stat target, input;
    if (lstat(path, &target) == 0) {
        /* The rename in output_write() would replace a device or a link, not write through it. */
        if (!S_ISREG(target.st_mode))
            return error_set(err, "%s: cannot write: it exists and is not an ordinary file", path);
        for (size_t i = 0; i < inputs->count; i++)
            if (stat(inputs->items[i], &input) == 0 && input.st_dev == target.st_dev &&
                input.st_ino == target.st_ino)
                return error_set(err, "%s: cannot write: it is an input of this run", path);
    } else if (errno != ENOENT || !*path) {
        return cannot_write(path, errno, err);
    }
    char *folder = beside(path, ".");
    int cause = access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    free(folder);
    return cause == 0 || cannot_write(path, cause, err);
}

bool output_make_folder(const char *path, bool may_be_link, struct error *err)
{
    char *parent = text_format("%s/", path);
    int cause = 0;
    for (char *slash = parent; cause == 0 && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(parent, 0777) != 0 && errno != EEXIST)
            cause = errno;
    }
    free(parent);
    if (cause != 0)
        return error_set(err, "%s: cannot make the output folder: %s", path, strerror(cause));

    struct stat status;
    if ((may_be_link ? stat : lstat)(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return error_set(err, "%s: the output folder is a file or a link; choose one with --out",
                         path);
    return true;
}

/* Returns 0 or an errno value. */
static int fill(int fd, const char *data, size_t bytes)
{
    /* mkstemp() makes a private file; an output gets the usual permissions. */
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, 0666 & ~mask);

    while (bytes > 0) {
        ssize_t count = write(fd, data, bytes);
        if (count < 0)
            return errno;
        data += count;
        bytes -= (size_t)count;
    }
    return 0;
}

bool output_write(const char *path, const void *data, size_t bytes, struct error *err)
{
    /* Signals wait, so that Ctrl-C leaves no half-written file. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);

    char *temporary = beside(path, ".cosim-XXXXXX");
    int fd = mkstemp(temporary);
    int cause = fd < 0 ? errno : fill(fd, data, bytes);
    if (fd >= 0) {
        if (close(fd) != 0 || (cause == 0 && rename(temporary, path) != 0))
            cause = errno;
        if (cause != 0)
            unlink(temporary);
    }
    free(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return cause == 0 || cannot_write(path, cause, err);
}
