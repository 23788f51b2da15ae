/* The input as a recording. One that begins with a brace is packed first, since a mutation would
 * never get past the checksum. */
#include "cosim/record/replay.h"
#include "shm/alloc.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <zstd.h>

static const char *pack(const uint8_t *data, size_t bytes)
{
    static const char header[] = "\x5c\x2a\x4d\x18\x0c\0\0\0COSIMREC\0\0\0\1";
    enum { HEADER_BYTES = sizeof header - 1 };
    size_t room = ZSTD_compressBound(bytes);
    uint8_t *file = memcpy(alloc_zeroed(HEADER_BYTES + room, 1), header, HEADER_BYTES);
    const char *path =
        fuzz_file(file, HEADER_BYTES + ZSTD_compress(file + HEADER_BYTES, room, data, bytes, 1));
    free(file);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static const struct overrides rebuilt = {
        .rom = FUZZ_ROM,
        .symbol_files = {"sh2=" BUILD_DIR "/tests/fuzz/wild.sh2.elf"},
        .symbol_file_count = 1,
    };
    const char *path = (bytes > 0 && *data == '{' ? pack : fuzz_file)(data, bytes);
    struct replay replay;
    struct error err = {0};
    fuzz_require(replay_load(&replay, path, &rebuilt, &err) || *err.message,
                 "a refusal has no message");
    replay_free(&replay);
    return 0;
}
