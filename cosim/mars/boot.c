#include "cosim/mars/boot.h"

#include "cosim/base/bytes.h"

#include <string.h>

enum {
    CHECKSUM = 0x18e,
    LAST_ADDRESS = 0x1a4,
    SAVE_TAG = 0x1b0,
    JUMP_TABLE = 0x200,
    JUMP_BYTES = 6,
    VECTORS = 48,
    LOAD = 0x3d4,
    ENTRIES = 0x3e0,
    VBRS = 0x3e8,
};

uint32_t mars_rom_read(struct mars_rom rom, uint32_t offset, unsigned size)
{
    if ((size_t)offset + size <= rom.size)
        return load_sized(rom.bytes + offset, size);
    return size_mask(size);
}

struct mars_header mars_header(struct mars_rom rom)
{
    return (struct mars_header){
        .load_source = mars_rom_read(rom, LOAD, 4),
        .load_destination = mars_rom_read(rom, LOAD + 4, 4),
        .load_bytes = mars_rom_read(rom, LOAD + 8, 4),
        .entry = {mars_rom_read(rom, ENTRIES, 4), mars_rom_read(rom, ENTRIES + 4, 4)},
        .vbr = {mars_rom_read(rom, VBRS, 4), mars_rom_read(rom, VBRS + 4, 4)},
        .checksum = (uint16_t)mars_rom_read(rom, CHECKSUM, 2),
        .has_save_ram = mars_rom_read(rom, SAVE_TAG, 2) == ('R' << 8 | 'A'),
    };
}

uint16_t mars_checksum(struct mars_rom rom)
{
    uint32_t last = mars_rom_read(rom, LAST_ADDRESS, 4) % MARS_CART_BYTES;
    uint16_t sum = 0;
    uint32_t offset = JUMP_TABLE;
    for (; offset < last && offset + 2 <= rom.size; offset += 2)
        sum += load16(rom.bytes + offset);
    for (; offset < last; offset += 2)
        sum += mars_rom_read(rom, offset, 2);
    return sum;
}

void mars_boot_load(struct mars_rom rom, uint8_t sdram[MARS_SDRAM_BYTES])
{
    struct mars_header header = mars_header(rom);
    uint32_t to = header.load_destination % MARS_SDRAM_BYTES & ~3u;
    for (uint32_t done = 0; done < header.load_bytes && to + done < MARS_SDRAM_BYTES; done += 4)
        store32(sdram + to + done,
                mars_rom_read(rom, (header.load_source + done) % MARS_CART_BYTES, 4));
}

static void store_code(uint8_t *to, const uint16_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store16(to + 2 * i, words[i]);
}

void mars_vector_rom(uint8_t rom[MARS_VECTOR_ROM_BYTES])
{
    /* Two routines that programs call by address, written here from their documented behaviour. */
    static const uint16_t store_byte[] = {
        0x0039, 0x0001, 0x00a1, 0x5107, /* ori.b  #RV, DREQ_CONTROL + 1 */
        0x1280,                         /* move.b d0, (a1) */
        0x0239, 0x00fe, 0x00a1, 0x5107, /* andi.b #~RV, DREQ_CONTROL + 1 */
        0x4e75,                         /* rts */
    };
    static const uint16_t set_mapper[] = {
        0x2f09,                 /* move.l a1, -(sp) */
        0x2f00,                 /* move.l d0, -(sp) */
        0x43f9, 0x00a1, 0x30f1, /* lea    MAPPER + 1, a1 */
        0x1018,                 /* 1: move.b (a0)+, d0 */
        0x61de,                 /* bsr.s  store_byte */
        0x5489,                 /* addq.l #2, a1 */
        0xb3fc, 0x00a1, 0x3101, /* cmpa.l #MAPPER + 17, a1 */
        0x66f2,                 /* bne.s  1b */
        0x201f,                 /* move.l (sp)+, d0 */
        0x225f,                 /* move.l (sp)+, a1 */
        0x4e75,                 /* rts */
    };
    memset(rom, 0, MARS_VECTOR_ROM_BYTES);
    for (unsigned vector = 1; vector < VECTORS; vector++)
        store32(rom + 4 * vector, MARS_M68K_FIXED_ROM + JUMP_TABLE + JUMP_BYTES * (vector - 1));
    store_code(rom + 0xc0, store_byte, COUNT_OF(store_byte));
    store_code(rom + 0xd4, set_mapper, COUNT_OF(set_mapper));
}
