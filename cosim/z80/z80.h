/* The NMOS Z80, with its undocumented opcodes and flags. It knows only the bus below. */
#ifndef COSIM_Z80_Z80_H
#define COSIM_Z80_Z80_H

#include "cosim/base/loop_finder.h"
#include "shm/journal.h"

#include <assert.h>
#include <stdbool.h>

enum { Z80_RAM_BYTES = 0x2000 };

/* The first eight are numbered as in opcodes, with F in the place of (HL). */
enum z80_register {
    Z80_B,
    Z80_C,
    Z80_D,
    Z80_E,
    Z80_H,
    Z80_L,
    Z80_F,
    Z80_A,
    Z80_IXH,
    Z80_IXL,
    Z80_IYH,
    Z80_IYL,
    Z80_REGISTERS,
};

/* What an instruction leaves to the next. */
enum z80_last {
    Z80_LAST_PLAIN,
    Z80_LAST_SET_FLAGS, /* SCF and CCF can tell */
    Z80_LAST_READ_IFF2, /* LD A,I or LD A,R, which set flags too */
    /* No interrupt is taken after these. A prefix that follows another is a boundary, so that a run
     * through nothing but prefixes ends. */
    Z80_LAST_EI,
    Z80_LAST_PREFIX_IX,
    Z80_LAST_PREFIX_IY,
};

struct z80_state {
    uint64_t cycles; /* T-states */
    uint8_t r[Z80_REGISTERS];
    uint8_t alternate[Z80_IXH];
    uint16_t sp, pc;
    uint16_t instruction_pc; /* of the last instruction begun */
    uint16_t memptr;
    uint8_t i;
    uint8_t refresh;       /* R's low seven bits; the eighth is to be ignored */
    uint8_t refresh_bit_7; /* in place */
    uint8_t mode;          /* of interrupts */
    bool iff1, iff2;
    bool halted;
    bool interrupt; /* the INT pin is asserted; the board sets this between runs, or in
                       `acknowledge` */
    uint8_t last;   /* enum z80_last */
    uint8_t unused[3];
};
static_assert(sizeof(struct z80_state) == 48, "no padding");

/* Each call is made with `cycles` at the start of the machine cycle, and may add wait states to it.
 * `pc` and `refresh` are up to date only between runs. */
struct z80_bus {
    void *context;
    uint8_t (*read)(void *context, uint16_t address);
    /* Returns whether it was idle: it changed nothing but what it saved in the journal. */
    bool (*write)(void *context, uint16_t address, uint8_t value);
    /* These three may be NULL, for a bus that floats high. `acknowledge` returns the byte that the
     * interrupting device supplies, which in mode 0 is taken to be an RST. */
    uint8_t (*in)(void *context, uint16_t port);
    void (*out)(void *context, uint16_t port, uint8_t value);
    uint8_t (*acknowledge)(void *context);
    /* Times are in T-states, and `steady_until` also answers for the RAM. A loop that calls
     * anything here but `read`, or an idle `write`, is never skipped. With `begin` NULL no loop is.
     */
    struct loop_gate gate;
};

/* The board zeroes this and sets the fields above `pause_at`. Only the state is guest state, and it
 * may be replaced at will between two runs. */
struct z80 {
    struct z80_state *state;
    struct z80_bus bus;
    struct journal *journal; /* needed with `ram`; not to be cut during a run */
    /* Z80_RAM_BYTES, repeated below `ram_end`, that are reached with no wait and no call. */
    uint8_t *ram;
    uint32_t ram_end;
    bool is_traced; /* by the bus */

    uint64_t pause_at; /* the end of the run, or 0 when the next boundary needs a closer look */
    struct loop_finder loops;
};

/* What the RESET pin does. It takes no time. At power-on the state is all zeroes. */
void z80_reset(struct z80_state *state);

/* Runs until `cycles` is at or past `until`, at the first boundary between instructions. A halted
 * CPU has one every four T-states. How a stretch of time is cut into calls changes no result. */
void z80_run(struct z80 *cpu, uint64_t until);

#endif
