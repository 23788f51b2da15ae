/* The input as a recording. One that begins with a brace is packed first, since a mutation would
 * never get past the checksums: it is the document, and then the name and the contents of each
 * attachment, all parted by SEPARATOR. */
#include "cosim/base/bytes.h"
#include "cosim/record/replay.h"
#include "shm/alloc.h"
#include "tests/fuzz/fuzz.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>
#include <zstd.h>

#define SEPARATOR "\n--\n"

/* Packs the part at *next, and moves that to the part after it. */
static struct blob pack_part(const uint8_t **next, const uint8_t *end)
{
    const uint8_t *start = *next, *stop = memmem(start, end - start, SEPARATOR, strlen(SEPARATOR));
    size_t bytes = (stop ? stop : end) - start, room = ZSTD_compressBound(bytes);
    uint8_t *frame = alloc_zeroed(room, 1);
    *next = stop ? stop + strlen(SEPARATOR) : end;
    return (struct blob){frame, ZSTD_compress(frame, room, start, bytes, 1)};
}

static void put(FILE *stream, struct blob frame)
{
    fwrite(frame.data, 1, frame.bytes, stream);
    free(frame.data);
}

static const char *pack(const uint8_t *data, size_t bytes)
{
    static const char header[] = "\x5c\x2a\x4d\x18\x0c\0\0\0COSIMREC\0\0\0\1";
    const uint8_t *end = data + bytes;
    char *file;
    size_t file_bytes;
    FILE *stream = alloc_checked(open_memstream(&file, &file_bytes));
    fwrite(header, sizeof header - 1, 1, stream);
    struct blob document = pack_part(&data, end);
    while (data < end) {
        struct blob name = pack_part(&data, end), contents = pack_part(&data, end);
        fputs("\x5d\x2a\x4d\x18", stream);
        fwrite(&(uint32_t){htole32(name.bytes + contents.bytes)}, sizeof(uint32_t), 1, stream);
        put(stream, name);
        put(stream, contents);
    }
    put(stream, document);
    fclose(stream);
    const char *path = fuzz_file((uint8_t *)file, file_bytes);
    free(file);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    /* The first reads the attached symbols, and the second moves the faults to new ones. */
    static const struct overrides ways[] = {
        {.rom = FUZZ_ROM},
        {.rom = FUZZ_ROM,
         .symbol_files = {"sh2=" BUILD_DIR "/tests/fuzz/wild.sh2.elf"},
         .symbol_file_count = 1},
    };
    const char *path = (bytes > 0 && *data == '{' ? pack : fuzz_file)(data, bytes);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct replay replay;
        struct error err = {0};
        fuzz_require(replay_load(&replay, path, &ways[i], &err) || *err.message,
                     "a refusal has no message");
        replay_free(&replay);
    }
    return 0;
}
