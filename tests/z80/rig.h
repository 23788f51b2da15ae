/* A Z80 with RAM at its lowest addresses and a polled device everywhere else, ports included. */
#ifndef TESTS_Z80_RIG_H
#define TESTS_Z80_RIG_H

#include "cosim/base/bytes.h"
#include "cosim/z80/z80.h"
#include "tests/support/polled.h"

enum { DATA = 0x1000, STACK = 0x1f00, DEVICE = 0x4000 };

struct rig {
    struct z80 cpu;
    struct z80_state state;
    struct journal journal;
    struct polled device;
    _Alignas(8) uint8_t ram[Z80_RAM_BYTES];
};

/* About to run these bytes at 0, with SP at STACK and the other registers 0. */
struct rig *rig_new(const uint8_t *bytes, size_t count);
void rig_free(struct rig *rig);

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

#endif
