/* The input as an IPS patch for a ROM, and as a ROM or an archive of one. */
#include "cosim/input/cartridge.h"
#include "cosim/input/rom.h"
#include "tests/fuzz/fuzz.h"

static void prepare(struct blob rom, struct blob patch)
{
    struct error err;
    if (rom_prepare("rom", patch.data ? "patch" : NULL, &patch, &rom, &err)) {
        cartridge_is_pal_only(&rom);
        fuzz_require(rom.bytes % 2 == 0 && rom.bytes <= (size_t)ROM_LIMIT_MIB * MIB,
                     "the image has a size that cannot be run");
    }
    free(rom.data);
    free(patch.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static const uint8_t plain[0x400] = {[0x100] = 'S', 'E', 'G', 'A', ' ', '3', '2', 'X'};
    prepare(fuzz_blob(plain, sizeof plain), fuzz_blob(data, bytes));
    prepare(fuzz_blob(data, bytes), (struct blob){0});
    return 0;
}
