/* A 68000 with RAM in its first page and a polled device in its second. The rest reads as 0. */
#ifndef TESTS_M68K_RIG_H
#define TESTS_M68K_RIG_H

#include "cosim/base/bytes.h"
#include "cosim/m68k/m68k.h"
#include "tests/support/polled.h"

/* The handler of each vector is HANDLER_BYTES of NOP that end in an RTE. */
enum { HANDLERS = 0x400, HANDLER_BYTES = 0x10, PROGRAM = 0x1000, DATA = 0x4000 };
enum { USER_STACK = 0x7000, STACK = 0x8000, DEVICE = 0x10000 };
enum { NOP = 0x4e71, RTE = 0x4e73, RTS = 0x4e75, STOP = 0x4e72, MOVE_TO_SR = 0x46fc };

struct rig {
    struct m68k cpu;
    struct m68k_state state;
    struct m68k_handlers handlers;
    struct trace trace;
    struct journal journal;
    struct polled device;
    unsigned acknowledged, last_access;
    _Alignas(8) uint8_t ram[M68K_PAGE_BYTES];
};

/* Out of reset, about to run these words at PROGRAM, with an empty trace and a count of 0 cycles.
 */
struct rig *rig_new(const uint16_t *words, size_t count);
void rig_free(struct rig *rig);

#define WORDS(...) (const uint16_t[]){__VA_ARGS__}, COUNT_OF(((const uint16_t[]){__VA_ARGS__}))

void rig_put(struct rig *rig, uint32_t address, const uint16_t *words, size_t count);

static inline void rig_run(struct rig *rig, uint64_t until)
{
    m68k_run(&rig->cpu, until, until);
}

static inline uint32_t handler_of(unsigned vector)
{
    return HANDLERS + vector * HANDLER_BYTES;
}

#endif
