/* Addresses as the CPUs' buses take them. */
#ifndef COSIM_CHECK_ADDRESSES_H
#define COSIM_CHECK_ADDRESSES_H

#include "cosim/base/console.h"
#include "cosim/m68k/m68k.h"
#include "cosim/sh2/units.h"

#define DMAC_ADDRESS (ON_CHIP_WIDE + DMAC_START)

/* SH7604 manual, 9.1.4. */
enum { DMAC_CHANNEL_BYTES = 0x10, DMAC_CHCR = 0xc };

/* The 68000 drops the top byte. */
static inline uint32_t address_on_bus(enum cpu cpu, uint32_t address)
{
    return cpu == CPU_M68K ? address & M68K_ADDRESS_MASK : address;
}

/* The data port of either pad, to the 68000. */
static inline bool address_is_pad(uint32_t address)
{
    enum { PADS = 0xa10002, PADS_END = 0xa10006 };
    return address_on_bus(CPU_M68K, address) - PADS < PADS_END - PADS;
}

#endif
