/* The Mega Drive's guest state, and how to look at it without running it. */
#ifndef COSIM_MD_STATE_H
#define COSIM_MD_STATE_H

#include "cosim/m68k/m68k.h"
#include "cosim/md/io.h"
#include "cosim/md/vdp.h"
#include "cosim/md/ym2612.h"
#include "cosim/z80/z80.h"

#include <stdalign.h>

enum { MD_WORK_RAM_BYTES = 0x10000, MD_Z80_RAM_BYTES = Z80_RAM_BYTES };

/* What lies between the Z80 and the 68000's bus. */
struct md_arbiter {
    uint64_t catch_up_cycles; /* the 68000's time at which the Z80 is next run */
    uint64_t talk_cycles;     /* and at which it last used more of that bus than ROM */
    uint16_t bank;
    bool requested; /* the 68000 has asked for the Z80's bus */
    bool released;  /* from reset */
    uint8_t unused[4];
};
static_assert(sizeof(struct md_arbiter) == 24, "no padding");

struct md_state {
    struct m68k_state m68k; /* for m68k_get_register() */
    struct z80_state z80;
    struct md_arbiter arbiter;
    struct vdp_state vdp;
    struct ym2612_state ym2612;
    struct io_state io;

    /* Rolled back with the rest, but hidden from the guest and not hashed. */
    struct md_notes {
        uint64_t next_line; /* to draw, counted from power-on */
        uint32_t absent;    /* a bit for each enum absent_feature that has been traced */
        struct m68k_handlers handlers;
    } notes;
};

struct md_memory {
    alignas(8) uint8_t work_ram[MD_WORK_RAM_BYTES];
    uint8_t vram[VDP_VRAM_BYTES];
    uint8_t z80_ram[MD_Z80_RAM_BYTES];
};

static inline uint64_t md_time(const struct md_state *state)
{
    return state->m68k.cycles * SCLK_PER_M68K;
}

/* What the 68000 would read, with Z80 RAM shown whoever has its bus. `size` is 1, 2 or 4. False
 * where the Mega Drive itself has nothing to show, as at the cartridge port's addresses. */
bool md_peek(const struct md_state *state, const struct md_memory *memory, uint32_t address,
             unsigned size, uint32_t *value);

/* Covers what the guest can see. It does not depend on how the run was cut into calls, nor on
 * whether loops were skipped, accesses traced or lines drawn. */
uint64_t md_hash(const struct md_state *state, const struct md_memory *memory);

#endif
