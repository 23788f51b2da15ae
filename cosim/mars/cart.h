/* How the cartridge is mapped. Only the 68000 writes any of this. */
#ifndef COSIM_MARS_CART_H
#define COSIM_MARS_CART_H

#include "cosim/mars/regs.h"

enum {
    MARS_CART_BYTES = 0x400000,
    MARS_CART_AREA_BYTES = 0x80000,
    MARS_CART_AREAS = MARS_CART_BYTES / MARS_CART_AREA_BYTES,
    MARS_SAVE_START = 0x200000,
    MARS_SAVE_BYTES = 0x10000,
    MARS_SAVE_MAPPED = 1,
    MARS_SAVE_PROTECTED = 2,
};

struct mars_cart {
    uint16_t sega_tv;
    uint8_t aden, res, rv, bank, save_control;
    uint8_t sdram_window; /* as in struct wiring; kept only by those who map the 68000 */
    uint8_t pages[MARS_CART_AREAS];
};

void mars_cart_init(struct mars_cart *cart);

/* Takes its share, if any, of a write by the 68000. */
void mars_cart_write(struct mars_cart *cart, unsigned offset, struct mars_bits bits);

/* Where in the ROM file an address of the cartridge's 4 MiB lies. */
static inline uint32_t mars_cart_rom_offset(const struct mars_cart *cart, uint32_t address)
{
    uint32_t page = cart->pages[address / MARS_CART_AREA_BYTES % MARS_CART_AREAS];
    return page * MARS_CART_AREA_BYTES + address % MARS_CART_AREA_BYTES;
}

#endif
