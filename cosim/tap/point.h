/* Breakpoints and watchpoints, in terms that all aliases of an address share. */
#ifndef COSIM_TAP_POINT_H
#define COSIM_TAP_POINT_H

#include "cosim/base/console.h"
#include "cosim/base/wiring.h"
#include "cosim/mars/map.h"

/* A place is a space << 32 | an offset in it. A space that the CPUs share is an enum mars_target;
 * what only one CPU reaches is in the space TAP_OWN + that CPU, at its usual address. */
enum { TAP_OWN = 0x100, TAP_WORK_RAM = 0xff0000 };

static inline uint64_t tap_place_in(uint32_t space, uint32_t offset)
{
    return (uint64_t)space << 32 | offset;
}

static inline uint32_t tap_space(uint64_t place)
{
    return place >> 32;
}

/* The 68000's banked window counts as its own, whatever it shows. */
uint64_t tap_place(struct wiring wiring, enum cpu cpu, uint32_t address);

enum tap_kind {
    TAP_EXECUTE = 1 << 0,
    TAP_READ = 1 << 1,
    TAP_WRITE = 1 << 2,
    TAP_CHANGE = 1 << 3, /* a write, unless it is known to store what is there */
    TAP_ANY_WRITE = TAP_WRITE | TAP_CHANGE,
};

struct tap_point {
    uint64_t place;
    uint32_t address, bytes; /* as they were given */
    uint8_t kinds;           /* enum tap_kind */
    uint8_t cpu;             /* whose debugger set it; no other meets a breakpoint */
    uint8_t type;            /* the debugger's own */
};

static inline bool tap_point_meets(const struct tap_point *point, uint64_t place, uint32_t bytes)
{
    return place < point->place + point->bytes && point->place < place + bytes;
}

#endif
