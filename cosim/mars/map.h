/* The memory maps: what an address leads to, for each side. */
#ifndef COSIM_MARS_MAP_H
#define COSIM_MARS_MAP_H

#include "cosim/mars/cart.h"
#include "cosim/mars/vdp.h"

enum mars_target {
    MARS_NOTHING,
    MARS_BOOT_ROM,   /* an SH-2's; the 68000's vector ROM */
    MARS_REGISTERS,  /* the offset is an enum mars_offset */
    MARS_CARTRIDGE,  /* the offset is in its 4 MiB, before the mapper */
    MARS_FRAME,      /* the offset is in the buffer being drawn */
    MARS_OVERWRITE,  /* likewise */
    MARS_SDRAM,      /* SH-2 only, but for what-if wiring */
    MARS_ID,         /* 68000 only: "MARS" */
    MARS_MEGA_DRIVE, /* 68000 only: not on the cartridge port */
};

enum {
    MARS_SDRAM_BYTES = 0x40000,
    MARS_VECTOR_ROM_BYTES = 0x100,
    MARS_SH2_REGISTERS = 0x00004000,
    MARS_SH2_CARTRIDGE = 0x02000000,
    MARS_SH2_FRAME = 0x04000000,
    MARS_SH2_SDRAM = 0x06000000,
    MARS_SH2_THROUGH = 0x20000000,
    MARS_M68K_FRAME = 0x840000,
    MARS_M68K_FIXED_ROM = 0x880000,
    MARS_M68K_BANKED_ROM = 0x900000,
    MARS_M68K_BANKED_END = 0xa00000,
    MARS_M68K_REGISTERS = 0xa15100,
};

struct mars_place {
    enum mars_target target;
    uint32_t offset;
};

/* The frame buffer, through either of its images. */
static inline bool mars_is_frame(enum mars_target target)
{
    return target == MARS_FRAME || target == MARS_OVERWRITE;
}

static inline struct mars_place mars_frame_place(uint32_t address)
{
    return (struct mars_place){address & MARS_BUFFER_BYTES ? MARS_OVERWRITE : MARS_FRAME,
                               address % MARS_BUFFER_BYTES};
}

/* For an address on the external bus; the cache-through bit is ignored. */
static inline struct mars_place mars_map_sh2(uint32_t address)
{
    address &= ~(uint32_t)MARS_SH2_THROUGH;
    if (address - MARS_SH2_SDRAM < MARS_SDRAM_BYTES)
        return (struct mars_place){MARS_SDRAM, address - MARS_SH2_SDRAM};
    if (address >> 25 == MARS_SH2_FRAME >> 25)
        return mars_frame_place(address);
    if (address >> 25 == MARS_SH2_CARTRIDGE >> 25)
        return (struct mars_place){MARS_CARTRIDGE, address % MARS_CART_BYTES};
    if (address - MARS_SH2_REGISTERS < MARS_OFFSET_END)
        return (struct mars_place){MARS_REGISTERS, address - MARS_SH2_REGISTERS};
    return (struct mars_place){address < MARS_SH2_REGISTERS ? MARS_BOOT_ROM : MARS_NOTHING,
                               address};
}

/* What answers, where mars_map_sh2() says what a program may use. The SH-2 has 27 address lines,
 * and SDRAM and the VDP's registers decode too few of them not to repeat (MiSTer). */
static inline struct mars_place mars_decode_sh2(uint32_t address)
{
    enum { ADDRESS_LINES = 27, VDP_REPEAT_BYTES = 0x10 };
    address %= 1u << ADDRESS_LINES;
    if (address >= MARS_SH2_SDRAM)
        return (struct mars_place){MARS_SDRAM, address % MARS_SDRAM_BYTES};
    struct mars_place place = mars_map_sh2(address);
    if (place.target == MARS_REGISTERS && place.offset >= MARS_MODE && place.offset < MARS_PALETTE)
        place.offset = MARS_MODE + place.offset % VDP_REPEAT_BYTES;
    return place;
}

/* The top byte of the address is ignored. Save RAM answers at $200000 whatever RV is; that is left
 * to the caller, who knows whether the cartridge has any. */
struct mars_place mars_map_m68k(const struct mars_cart *cart, uint32_t address);

#endif
