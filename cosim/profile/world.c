#include "cosim/profile/world.h"

#include "cosim/base/address.h"

#include <string.h>

int32_t world_offset(enum cpu cpu, uint32_t address)
{
    address = address_canonical(cpu, address);
    if (cpu == CPU_M68K)
        return address >= ADDRESS_M68K_RAM ? WORLD_WORK_RAM + (int32_t)(address - ADDRESS_M68K_RAM)
                                           : WORLD_NOWHERE;
    if (sh2_partition(address) == PARTITION_DATA_ARRAY)
        return WORLD_DATA_ARRAYS + (cpu == CPU_SSH2 ? DATA_ARRAY_MASK + 1 : 0) +
               (int32_t)(address & DATA_ARRAY_MASK);
    address -= ADDRESS_SH2_SDRAM;
    return address < MARS_SDRAM_BYTES ? WORLD_SDRAM + (int32_t)address : WORLD_NOWHERE;
}

/* Code is read after it has run, when RV or ADEN may have changed. */
static struct mars_place m68k_place(struct mars_cart cart, uint32_t address)
{
    cart.aden = (address & M68K_ADDRESS_MASK) >= MARS_CART_BYTES;
    cart.rv = 0;
    return mars_map_m68k(&cart, address);
}

bool world_code(const struct world *world, enum cpu cpu, uint32_t address, uint16_t *word)
{
    address &= ~1U;
    int32_t offset = world_offset(cpu, address);
    if (offset != WORLD_NOWHERE) {
        *word = load16(&world->memory[offset]);
        return true;
    }
    const struct mars_cart *cart = &world->mars.cart;
    struct mars_place place = cpu == CPU_M68K ? m68k_place(*cart, address) : mars_map_sh2(address);
    if (place.target != MARS_CARTRIDGE)
        return false;
    *word = (uint16_t)mars_rom_read(world->rom, mars_cart_rom_offset(cart, place.offset), 2);
    return true;
}

void world_boot(struct world *world)
{
    memset(world->memory + WORLD_SDRAM, 0, MARS_SDRAM_BYTES);
    mars_boot_load(world->rom, world->memory + WORLD_SDRAM);
    world->generation++;
}
