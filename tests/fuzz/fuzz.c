#include "tests/fuzz/fuzz.h"

#include "shm/alloc.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

struct blob fuzz_blob(const uint8_t *data, size_t bytes)
{
    return (struct blob){memcpy(alloc_zeroed(bytes + 1, 1), data, bytes), bytes};
}

const char *fuzz_file(const uint8_t *data, size_t bytes)
{
    static char path[32];
    static int fd;
    if (!*path) {
        fd = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    fuzz_require(ftruncate(fd, 0) == 0 && pwrite(fd, data, bytes, 0) == (ssize_t)bytes,
                 "cannot write the input");
    return path;
}

void fuzz_fill(uint8_t *to, size_t to_bytes, const uint8_t *data, size_t bytes)
{
    struct random random = random_from((uint32_t)XXH3_64bits(data, bytes));
    for (size_t i = 0; i < to_bytes; i++)
        to[i] = i < bytes ? data[i] : (uint8_t)(random_bits(&random) >> 24);
}

void fuzz_require(bool condition, const char *complaint)
{
    if (condition)
        return;
    fprintf(stderr, "%s\n", complaint);
    abort();
}
