#include "cosim/input/file.h"

#include "shm/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

struct blob blob_copy(const struct blob *blob)
{
    return (struct blob){memcpy(alloc_zeroed(blob->bytes + 1, 1), blob->data, blob->bytes),
                         blob->bytes};
}

/* Returns 0 or an errno value. A pipe or a device tells no size, so the limit is kept while
 * reading too. */
static int read_all(int fd, size_t limit, struct blob *blob)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || fcntl(fd, F_SETFL, 0) != 0)
        return errno;
    if ((size_t)status.st_size > limit)
        return EFBIG;

    size_t capacity = (S_ISREG(status.st_mode) ? (size_t)status.st_size : limit) + READ_BYTES + 1;
    blob->data = alloc_checked(malloc(capacity));
    while (blob->bytes <= limit) {
        blob->data = alloc_room(blob->data, &capacity, blob->bytes + READ_BYTES + 1, 1);
        ssize_t count = read(fd, blob->data + blob->bytes, READ_BYTES);
        if (count <= 0) {
            blob->data[blob->bytes] = 0;
            return count < 0 ? errno : 0;
        }
        blob->bytes += (size_t)count;
    }
    return EFBIG;
}

bool file_read(const char *path, const char *what, size_t limit_mib, struct blob *blob,
               struct error *err)
{
    *blob = (struct blob){0};
    /* Without O_NONBLOCK, a named pipe that nobody writes would hold up open() for ever. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_set(err, "%s: cannot open the %s: %s", path, what, strerror(errno));
    int failure = read_all(fd, limit_mib * MIB, blob);
    close(fd);
    if (failure == 0 && blob->bytes > 0)
        return true;

    free(blob->data);
    *blob = (struct blob){0};
    if (failure == EFBIG)
        return error_set(err, "%s: the %s is larger than the limit of %zu MiB", path, what,
                         limit_mib);
    if (failure != 0)
        return error_set(err, "%s: cannot read the %s: %s", path, what, strerror(failure));
    return error_set(err, "%s: the %s is empty", path, what);
}

char *file_text(const char *path, const struct blob *blob, struct error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *text = (char *)blob->data;

    if (strlen(text) != blob->bytes) {
        error_format(err, "%s: this is UTF-16 or no text at all; save it as UTF-8", path);
        return NULL;
    }
    size_t mark_bytes = strlen(byte_order_mark);
    return strncmp(text, byte_order_mark, mark_bytes) == 0 ? text + mark_bytes : text;
}

char *file_next_line(char **rest)
{
    char *line = *rest;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    return line;
}
