/* What a run's console has that a real one lacks. All zeroes is a real one. */
#ifndef COSIM_BASE_WIRING_H
#define COSIM_BASE_WIRING_H

#include "cosim/base/address.h"

#include <stddef.h>

struct wiring {
    uint8_t sdram_window; /* see wiring_window_at() */
    bool has_debug_port;
};

/* The 68000's window onto SDRAM lies below this, at a multiple of SDRAM's size. */
enum { WIRING_WINDOW_END = 0x800000 };

/* The `sdram_window` of a window that holds this address of the 68000's. */
static inline uint8_t wiring_window_at(uint32_t address)
{
    return (uint8_t)(1 + (address & 0xffffff) / ADDRESS_SDRAM_BYTES);
}

/* The debug port, as scenarios/lib/cosim-debug.h has it. */
enum { DEBUG_PORT_M68K = 0xA15F00, DEBUG_PORT_SH2 = 0x20005F00 };
enum debug_register {
    DEBUG_CHARACTER = 0,
    DEBUG_HEX = 4,
    DEBUG_DECIMAL = 8,
    DEBUG_FAIL = 12,
    DEBUG_EXIT = 14,
    DEBUG_PORT_BYTES = 16,
};

/* DEBUG_PORT_BYTES or more if the address is not the port's. */
static inline uint32_t debug_port_offset(enum cpu cpu, uint32_t address)
{
    return cpu == CPU_M68K ? (address & 0xffffff) - DEBUG_PORT_M68K
                           : (address | ADDRESS_SH2_THROUGH) - DEBUG_PORT_SH2;
}

struct debug_write {
    uint64_t time;
    uint32_t pc, value;
    uint8_t offset, size, unused[6];
};

/* Of one CPU: more than a PAL frame has room for, at 3 cycles each. */
enum { DEBUG_PORT_FRAME_WRITES = 160000 };

/* What the segment needs to hold them. */
static inline size_t debug_port_bytes(struct wiring wiring)
{
    return sizeof(struct debug_write) * DEBUG_PORT_FRAME_WRITES * CPU_COUNT * wiring.has_debug_port;
}

#endif
