/* One pass of a loop, as the loop finder watched it. */
#ifndef COSIM_M68K_PASS_H
#define COSIM_M68K_PASS_H

#include "cosim/m68k/core.h"

struct pass {
    struct m68k_state start;
    size_t journal_mark, trace_mark;
    unsigned count;
    /* Registers are as they were beforehand. A trace exception is kept as a TRAP. */
    struct step {
        uint16_t opcode, extension;
        uint32_t operand;   /* the register that bits 3-0 name, or DBcc's */
        uint32_t upper;     /* the data register that bits 11-9 name */
        unsigned reads_end; /* the count of the CPU's bus reads afterwards */
    } steps[LOOP_MAX_INSTRUCTIONS];
};

/* At least the registers that an instruction reads or writes, but for A7 as the stack. */
unsigned m68k_registers_used(const struct m68k_row *row, unsigned opcode);

/* Tells the gate of each word on the bus of which the pass needs only some bits. Returns whether
 * the other bits may still lie in a register or a flag as the pass ends. */
bool m68k_narrow_reads(const struct m68k *cpu, const struct pass *pass);

#endif
