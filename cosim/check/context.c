#include "cosim/check/context.h"

#include "cosim/base/bytes.h"

bool check_read_code(const struct check_context *context, enum cpu cpu, uint32_t address,
                     unsigned size, uint32_t *value)
{
    /* A site may be described long after RV changed, so both of the 68000's views count. */
    struct mars_cart cart = context->mars.cart;
    cart.aden = (address & M68K_ADDRESS_MASK) >= MARS_CART_BYTES;
    cart.rv = 0;
    struct mars_place place =
        cpu == CPU_M68K ? mars_map_m68k(&cart, address) : mars_map_sh2(address);
    if (place.target == MARS_CARTRIDGE)
        *value = check_rom(context, place.offset, size);
    else if (place.target == MARS_SDRAM)
        *value = load_sized(context->memory + SPOT_SDRAM + place.offset, size);
    return place.target == MARS_CARTRIDGE || place.target == MARS_SDRAM;
}

unsigned check_code(const struct check_context *context, enum cpu cpu, uint32_t address,
                    uint8_t *bytes, unsigned count)
{
    unsigned known = 0;
    for (uint32_t byte; known < count && check_read_code(context, cpu, address + known, 1, &byte);)
        bytes[known++] = byte;
    return known;
}
