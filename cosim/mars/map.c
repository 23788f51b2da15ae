#include "cosim/mars/map.h"

#include "cosim/base/wiring.h"

enum {
    ADDRESS_MASK = 0xffffff,
    ID = 0xa130ec,
    MAPPER = 0xa130f0,
    MAPPER_END = 0xa13100,
    SYSTEM = MARS_M68K_REGISTERS,
    VDP = 0xa15180,
    PALETTE = 0xa15200,
    PALETTE_END = 0xa15400,
    BANK_BYTES = MARS_M68K_BANKED_END - MARS_M68K_BANKED_ROM,
};

static struct mars_place map_memory(const struct mars_cart *cart, uint32_t address)
{
    if (address < MARS_VECTOR_ROM_BYTES && cart->aden)
        return (struct mars_place){MARS_BOOT_ROM, address};
    if (address < MARS_CART_BYTES && (!cart->aden || cart->rv))
        return (struct mars_place){MARS_CARTRIDGE, address};
    if (cart->aden && cart->sdram_window == wiring_window_at(address))
        return (struct mars_place){MARS_SDRAM, address % MARS_SDRAM_BYTES};
    if (!cart->aden || address < MARS_M68K_FRAME)
        return (struct mars_place){MARS_NOTHING, address};
    if (address < MARS_M68K_FIXED_ROM)
        return mars_frame_place(address);
    if (cart->rv)
        return (struct mars_place){MARS_NOTHING, address};
    if (address < MARS_M68K_BANKED_ROM)
        return (struct mars_place){MARS_CARTRIDGE, address - MARS_M68K_FIXED_ROM};
    return (struct mars_place){MARS_CARTRIDGE, cart->bank * BANK_BYTES + address % BANK_BYTES};
}

struct mars_place mars_map_m68k(const struct mars_cart *cart, uint32_t address)
{
    address &= ADDRESS_MASK;
    if (address < MARS_M68K_BANKED_END)
        return map_memory(cart, address);
    if (address >= SYSTEM && address < VDP)
        return (struct mars_place){MARS_REGISTERS, address - SYSTEM};
    if (address >= VDP && address < PALETTE)
        return (struct mars_place){MARS_REGISTERS, address - VDP + MARS_MODE};
    if (address >= PALETTE && address < PALETTE_END)
        return (struct mars_place){MARS_REGISTERS, address - PALETTE + MARS_PALETTE};
    if (address >= MAPPER && address < MAPPER_END)
        return (struct mars_place){MARS_REGISTERS, address - MAPPER + MARS_MAPPER};
    if (address >= ID && address < MAPPER)
        return (struct mars_place){MARS_ID, address - ID};
    bool on_port = address >> 8 == ID >> 8 || address >> 12 == SYSTEM >> 12;
    return (struct mars_place){on_port ? MARS_NOTHING : MARS_MEGA_DRIVE, address};
}
