#include "cosim/record/container.h"

#include "cosim/base/bytes.h"
#include "cosim/output/output.h"
#include "shm/alloc.h"

#include <endian.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <zstd.h>

/* The mark and the version are a skippable zstd frame, and so is each attachment, which holds the
 * frames of its name and its contents. So `zstd -dc` prints only the document. */
static const uint8_t MARK[] = {0x5c, 0x2a, 0x4d, 0x18, 12,  0,   0,   0,
                               'C',  'O',  'S',  'I',  'M', 'R', 'E', 'C'};

struct skippable {
    uint32_t magic, bytes; /* little-endian */
};

enum {
    HEADER_BYTES = sizeof MARK + sizeof(uint32_t),
    ATTACHMENT_MAGIC = ZSTD_MAGIC_SKIPPABLE_START + 0xd,
    MAX_ATTACHMENTS = 2000,
};

static struct blob pack(const void *data, size_t bytes)
{
    size_t room = ZSTD_compressBound(bytes);
    struct blob frame = {alloc_zeroed(room, 1), 0};
    ZSTD_CCtx *context = alloc_checked(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    frame.bytes = ZSTD_compress2(context, frame.data, room, data, bytes);
    ZSTD_freeCCtx(context);
    /* With that much room, it fails only for want of memory. */
    alloc_checked(ZSTD_isError(frame.bytes) ? NULL : frame.data);
    return frame;
}

static void put(FILE *stream, struct blob frame)
{
    fwrite(frame.data, 1, frame.bytes, stream);
    free(frame.data);
}

static void put_attachment(FILE *stream, const struct attachment *attachment)
{
    struct blob name = pack(attachment->name, strlen(attachment->name));
    struct blob contents = pack(attachment->contents.data, attachment->contents.bytes);
    struct skippable head = {htole32(ATTACHMENT_MAGIC), htole32(name.bytes + contents.bytes)};
    fwrite(&head, sizeof head, 1, stream);
    put(stream, name);
    put(stream, contents);
}

bool container_write(const char *path, const char *text, const struct attachments *attachments,
                     struct error *err)
{
    if (strlen(text) > (size_t)RECORDING_TEXT_LIMIT_MIB * MIB)
        return error_set(err, "%s: the recording would be larger than the limit of %d MiB", path,
                         RECORDING_TEXT_LIMIT_MIB);
    char *file;
    size_t bytes;
    FILE *stream = alloc_checked(open_memstream(&file, &bytes));
    fwrite(MARK, sizeof MARK, 1, stream);
    fwrite(&(uint32_t){htobe32(RECORDING_VERSION)}, sizeof(uint32_t), 1, stream);
    /* The document comes last, so that a file which is cut short lacks it. */
    for (size_t i = 0; i < attachments->count; i++)
        put_attachment(stream, &attachments->items[i]);
    put(stream, pack(text, strlen(text)));
    fclose(stream);
    bool ok = output_write(path, file, bytes, err);
    free(file);
    return ok;
}

/* What is left of the file. */
struct unpacker {
    const char *path;
    const uint8_t *next, *end;
    struct error *err;
};

static bool is_damaged(const struct unpacker *from, const char *how)
{
    return error_set(from->err, "%s: the recording is damaged: %s", from->path, how);
}

static bool unpack(struct unpacker *from, size_t limit, struct blob *blob)
{
    size_t packed = ZSTD_findFrameCompressedSize(from->next, from->end - from->next);
    if (ZSTD_isError(packed))
        return is_damaged(from, "it is cut short, or a part is garbled");
    unsigned long long bytes = ZSTD_getFrameContentSize(from->next, packed);
    if (bytes == ZSTD_CONTENTSIZE_ERROR || bytes == ZSTD_CONTENTSIZE_UNKNOWN || bytes == 0)
        return is_damaged(from, "a part does not say its size");
    if (bytes > limit)
        return error_set(from->err,
                         "%s: the recording is damaged, or unpacks to more than the limit",
                         from->path);
    *blob = (struct blob){alloc_zeroed(bytes + 1, 1), bytes};
    size_t result = ZSTD_decompress(blob->data, bytes, from->next, packed);
    from->next += packed;
    return !ZSTD_isError(result) || is_damaged(from, ZSTD_getErrorName(result));
}

static bool unpack_attachments(struct unpacker *from, struct attachments *attachments)
{
    for (struct skippable head; (size_t)(from->end - from->next) > sizeof head;) {
        memcpy(&head, from->next, sizeof head);
        if (le32toh(head.magic) != ATTACHMENT_MAGIC)
            break;
        const uint8_t *start = from->next += sizeof head;
        struct blob name = {0}, contents = {0};
        bool ok = unpack(from, NAME_MAX, &name) &&
                  unpack(from, (size_t)ATTACHMENTS_LIMIT_MIB * MIB - attachments->bytes, &contents);
        attachments_add(attachments, name.data ? (char *)name.data : "", contents);
        free(name.data);
        if (!ok)
            return false;
        if (from->next - start != le32toh(head.bytes) || attachments->count > MAX_ATTACHMENTS)
            return is_damaged(from, "its parts do not add up");
    }
    return true;
}

static bool check_header(const char *path, const struct blob *file, struct error *err)
{
    if (file->bytes < HEADER_BYTES || memcmp(file->data, MARK, sizeof MARK) != 0)
        return error_set(
            err, "%s: this is no recording, or a damaged one; `cosim run --record` makes them",
            path);
    uint32_t version = load32(file->data + sizeof MARK);
    return (version > 0 && version <= RECORDING_VERSION) ||
           error_set(err,
                     "%s: the recording is of version %u, and this cosim reads up to %d; it is "
                     "damaged, or needs a later cosim",
                     path, version, RECORDING_VERSION);
}

bool container_read(const char *path, struct blob *text, struct attachments *attachments,
                    struct error *err)
{
    struct blob file;
    *text = (struct blob){0};
    bool ok = file_read(path, "recording", RECORDING_LIMIT_MIB, &file, err) &&
              check_header(path, &file, err);
    if (ok) {
        struct unpacker from = {path, file.data + HEADER_BYTES, file.data + file.bytes, err};
        ok = unpack_attachments(&from, attachments) &&
             unpack(&from, (size_t)RECORDING_TEXT_LIMIT_MIB * MIB, text) &&
             (from.next == from.end || is_damaged(&from, "something follows its end"));
    }
    free(file.data);
    return ok;
}
