#include "cosim/tap/point.h"

#include "cosim/md/map.h"
#include "cosim/sh2/cache.h"

static uint64_t shared_or_own(enum cpu cpu, struct mars_place place, uint32_t address)
{
    switch (place.target) {
    case MARS_OVERWRITE:
        return tap_place_in(MARS_FRAME, place.offset);
    case MARS_REGISTERS:
    case MARS_CARTRIDGE:
    case MARS_FRAME:
    case MARS_SDRAM:
        return tap_place_in(place.target, place.offset);
    default:
        return tap_place_in(TAP_OWN + cpu, address);
    }
}

static uint64_t m68k_place(struct wiring wiring, uint32_t address)
{
    if (address >= MAP_WORK_RAM)
        return tap_place_in(TAP_OWN + CPU_M68K, TAP_WORK_RAM + address % MD_WORK_RAM_BYTES);
    if (map_decode(address) == MAP_IS_Z80 && address % MAP_Z80_WINDOW < MAP_Z80_YM2612)
        return tap_place_in(TAP_OWN + CPU_M68K, MAP_Z80 + address % MD_Z80_RAM_BYTES);
    if (address >= MARS_M68K_BANKED_ROM && address < MARS_M68K_BANKED_END)
        return tap_place_in(TAP_OWN + CPU_M68K, address);
    struct mars_cart shows_rom = {
        .aden = true, .rv = address < MARS_CART_BYTES, .sdram_window = wiring.sdram_window};
    return shared_or_own(CPU_M68K, mars_map_m68k(&shows_rom, address), address);
}

uint64_t tap_place(struct wiring wiring, enum cpu cpu, uint32_t address)
{
    if (cpu == CPU_M68K)
        return m68k_place(wiring, address & M68K_ADDRESS_MASK);
    if (sh2_partition(address) <= PARTITION_THROUGH)
        return shared_or_own(cpu, mars_decode_sh2(address), address & BUS_ADDRESS_MASK);
    if (sh2_partition(address) == PARTITION_DATA_ARRAY)
        address = DATA_ARRAY + (address & DATA_ARRAY_MASK);
    return tap_place_in(TAP_OWN + cpu, address);
}
