#include "cosim/input/rom.h"

#include "cosim/base/bytes.h"
#include "cosim/input/cartridge.h"
#include "cosim/input/ips.h"
#include "cosim/input/unpack.h"
#include "shm/alloc.h"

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
    if (order == CARTRIDGE_NONE)
        return error_set(err, "%s: not a ROM: %s", path, cartridge_why_none(rom));
    if (order == CARTRIDGE_SWAPPED)
        swap_bytes(rom);

    /* The patch comes before the judgement: some hacks turn a Mega Drive game into a 32X one. */
    if (patch_path && !ips_apply(patch_path, patch, rom, err))
        return false;
    pad_to_even(rom);
    return cartridge_check(path, rom, err);
}
