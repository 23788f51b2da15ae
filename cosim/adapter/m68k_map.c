#include "cosim/adapter/m68k_map.h"

#include "cosim/base/bytes.h"

static inline int32_t save_ram_at(const struct adapter_segment *segment, struct mars_place place)
{
    /* Technical Information 7: SRAM answers at its own address whatever RV is. */
    if (place.target != MARS_CARTRIDGE && place.target != MARS_NOTHING)
        return -1;
    if (place.offset - MARS_SAVE_START >= MARS_SAVE_BYTES)
        return -1;
    /* A cartridge whose ROM ends below its save RAM needs no switch. */
    bool mapped =
        segment->m68k.cart.save_control & MARS_SAVE_MAPPED ||
        (segment->rom_bytes <= MARS_SAVE_START && mars_header(adapter_rom(segment)).has_save_ram);
    return mapped ? (int32_t)(place.offset - MARS_SAVE_START) : -1;
}

int32_t m68k_map_save_ram(const struct adapter_segment *segment, uint32_t address)
{
    return save_ram_at(segment, mars_map_m68k(&segment->m68k.cart, address));
}

bool m68k_map_read(const struct adapter_segment *segment, uint32_t address, unsigned size,
                   uint16_t *value)
{
    const struct m68k_board_state *board = &segment->m68k;
    struct mars_place place = mars_map_m68k(&board->cart, address);
    int32_t saved = save_ram_at(segment, place);
    if (saved >= 0)
        *value = (uint16_t)load_sized(segment->save_ram + saved, size);
    else if (place.target == MARS_CARTRIDGE)
        *value = (uint16_t)mars_rom_read(adapter_rom(segment),
                                         mars_cart_rom_offset(&board->cart, place.offset), size);
    else if (place.target == MARS_BOOT_ROM && place.offset - MARS_H_VECTOR < sizeof board->h_vector)
        *value = (uint16_t)load_sized(board->h_vector + (place.offset - MARS_H_VECTOR), size);
    else if (place.target == MARS_BOOT_ROM)
        *value = (uint16_t)load_sized(segment->vector_rom + place.offset, size);
    else if (place.target == MARS_ID)
        *value = (uint16_t)load_sized((const uint8_t *)"MARS" + place.offset, size);
    else
        return false;
    return true;
}
