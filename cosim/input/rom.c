#include "cosim/input/rom.h"

#include "cosim/base/bytes.h"
#include "cosim/input/cartridge.h"
#include "cosim/input/ips.h"
#include "cosim/input/unpack.h"
#include "shm/alloc.h"

#include <string.h>

/* Files that get mistaken for a ROM. */
static const struct {
    size_t offset;
    const char *magic, *advice;
} lookalikes[] = {
    {0, "\177ELF", "it is an ELF file; give the image that `objcopy -O binary` makes of it"},
    {0, "PATCH", "it is an IPS patch; name it as the patch of its ROM"},
    {0, "7z\xBC\xAF", "it is a 7z archive; unpack it, or use zip or gzip"},
    {0, "Rar!", "it is a RAR archive; unpack it, or use zip or gzip"},
    {0, "version https://git-lfs", "it is a Git LFS pointer; run `git lfs pull`"},
    {0, "SEGADISCSYSTEM", "it is a Mega CD image"},
    {8, "\xAA\xBB", "it looks like an interleaved SMD image; convert it to a plain one"},
};

static const char *why_no_rom(const struct blob *file)
{
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        size_t length = strlen(lookalikes[i].magic);
        if (file->bytes >= lookalikes[i].offset + length &&
            memcmp(file->data + lookalikes[i].offset, lookalikes[i].magic, length) == 0)
            return lookalikes[i].advice;
    }
    return NULL;
}

static void pad_to_even(struct blob *rom)
{
    if (rom->bytes % 2 == 0)
        return;
    rom->data = alloc_checked(realloc(rom->data, rom->bytes + 2));
    rom->data[rom->bytes++] = 0xFF; /* as an erased ROM reads */
    rom->data[rom->bytes] = 0;
}

static void swap_bytes(struct blob *rom)
{
    pad_to_even(rom);
    for (size_t i = 0; i < rom->bytes; i += 2)
        store16(rom->data + i, __builtin_bswap16(load16(rom->data + i)));
}

bool rom_prepare(const char *path, const char *patch_path, const struct blob *patch,
                 struct blob *rom, struct error *err)
{
    if (unpack_is_needed(rom)) {
        struct blob packed = *rom;
        bool ok = unpack_rom(path, &packed, ROM_LIMIT_MIB, rom, err);
        free(packed.data);
        if (!ok)
            return false;
    }

    enum cartridge_order order = cartridge_order(rom);
    if (order == CARTRIDGE_NONE) {
        const char *why = why_no_rom(rom);
        return error_set(err, "%s: not a ROM: %s", path,
                         why ? why : "it has no \"SEGA\" at 0x100 and no 32X header at 0x3C0");
    }
    if (order == CARTRIDGE_SWAPPED)
        swap_bytes(rom);

    /* The patch comes before the judgement: some hacks turn a Mega Drive game into a 32X one. */
    if (patch_path && !ips_apply(patch_path, patch, rom, err))
        return false;
    pad_to_even(rom);
    return cartridge_check(path, rom, err);
}
