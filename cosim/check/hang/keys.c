#include "cosim/check/hang/keys.h"

#include "cosim/md/map.h"
#include "cosim/sh2/cache.h"

static uint32_t register_key(enum cpu cpu, unsigned offset)
{
    unsigned word = offset & ~1U;
    if (mars_is_comm(offset))
        return check_comm_spot(offset);
    if (word == MARS_ADAPTER)
        return offset == word ? KEY_FM : cpu == CPU_M68K ? KEY_RESET : KEY_VOLATILE;
    if (word == (cpu == CPU_M68K ? MARS_CMD : MARS_CLEAR_CMD))
        return KEY_CMD;
    if (word >= MARS_DREQ_CONTROL && word <= MARS_FIFO)
        return KEY_DREQ;
    if (word >= MARS_PWM_CONTROL && word < MARS_SYSTEM_END)
        return KEY_PWM;
    return word == MARS_FRAME_CONTROL ? KEY_FLIP : KEY_VOLATILE;
}

uint32_t key_of(const struct check_context *context, enum cpu cpu, uint32_t address)
{
    struct mars_place place = check_place(context, cpu, address);
    if (place.target == MARS_SDRAM)
        return SPOT_SDRAM + place.offset;
    if (place.target == MARS_REGISTERS)
        return register_key(cpu, place.offset);
    if (place.target == MARS_CARTRIDGE || place.target == MARS_BOOT_ROM)
        return KEY_CONSTANT;
    if (mars_is_frame(place.target))
        return SPOT_FRAMES + place.offset;
    if (cpu == CPU_M68K)
        return (address & M68K_ADDRESS_MASK) >= MAP_WORK_RAM
                   ? KEY_WORK_RAM + address % KEY_WORK_RAM_BYTES
                   : KEY_VOLATILE;
    if (address - DATA_ARRAY < KEY_CACHE_RAM_BYTES)
        return key_of_cache_ram(cpu) + address - DATA_ARRAY;
    return address - DMAC_ADDRESS < SH2_DMA_CHANNELS * DMAC_CHANNEL_BYTES ? KEY_DREQ : KEY_VOLATILE;
}

bool keys_add(struct key_set *set, uint32_t key, uint32_t end)
{
    bool has_grown = false;
    while (key < end) {
        uint8_t *first = &set->bits[key / 8];
        uint32_t whole = key % 8 == 0 ? (end - key) / 8 : 0;
        if (whole == 0) {
            has_grown |= !keys_have(set, key);
            *first |= 1U << key++ % 8;
            continue;
        }
        /* Each byte equals the next if they are all alike. */
        if (*first != 0xff || memcmp(first, first + 1, whole - 1) != 0) {
            has_grown = true;
            memset(first, 0xff, whole);
        }
        key += 8 * whole;
    }
    return has_grown;
}
