/* What the files of the Z80 core share: registers, and machine cycles, in which time advances. */
#ifndef COSIM_Z80_CORE_H
#define COSIM_Z80_CORE_H

#include "cosim/base/bytes.h"
#include "cosim/z80/z80.h"
#include "shm/inline.h"

enum { FETCH_CYCLES = 4, MEMORY_CYCLES = 3, PORT_CYCLES = 4 };
enum { FLOATING_BUS = 0xff, REFRESH_MASK = 0x7f };
enum { PREFIX_BITS = 0xcb, PREFIX_IX = 0xdd, PREFIX_EXTENDED = 0xed, PREFIX_IY = 0xfd };

/* In an opcode's register field, the byte at HL. */
enum { AT_HL = Z80_F };

/* An opcode is two bits of group and two fields of three, called y and z. */
ALWAYS_INLINE unsigned field_y(unsigned opcode)
{
    return opcode >> 3 & 7;
}

ALWAYS_INLINE unsigned field_z(unsigned opcode)
{
    return opcode & 7;
}

/* A pair is named by its upper register. */
ALWAYS_INLINE uint16_t get_pair(const struct z80_state *s, unsigned upper)
{
    return load16(&s->r[upper]);
}

ALWAYS_INLINE void set_pair(struct z80_state *s, unsigned upper, uint16_t value)
{
    store16(&s->r[upper], value);
}

/* BC, DE, `hl` or SP, by bits 5-4. `hl` is H, or IXH or IYH after a prefix. */
ALWAYS_INLINE uint16_t get_wide(const struct z80_state *s, unsigned opcode, unsigned hl)
{
    unsigned upper = field_y(opcode) & 6;
    return upper == Z80_F ? s->sp : get_pair(s, upper == Z80_H ? hl : upper);
}

ALWAYS_INLINE void set_wide(struct z80_state *s, unsigned opcode, unsigned hl, uint16_t value)
{
    unsigned upper = field_y(opcode) & 6;
    if (upper == Z80_F)
        s->sp = value;
    else
        set_pair(s, upper == Z80_H ? hl : upper, value);
}

ALWAYS_INLINE uint8_t read_cycle(struct z80 *cpu, uint16_t address, unsigned cycles)
{
    const uint8_t *page = cpu->read_pages[address / Z80_PAGE_BYTES];
    uint8_t value =
        LIKELY(page) ? page[address % Z80_PAGE_BYTES] : cpu->bus.read(cpu->bus.context, address);
    cpu->state->cycles += cycles;
    return value;
}

ALWAYS_INLINE uint8_t read_byte(struct z80 *cpu, uint16_t address)
{
    return read_cycle(cpu, address, MEMORY_CYCLES);
}

ALWAYS_INLINE uint16_t read_word(struct z80 *cpu, uint16_t address)
{
    uint8_t lower = read_byte(cpu, address);
    return read_byte(cpu, address + 1) << 8 | lower;
}

ALWAYS_INLINE uint8_t fetch_opcode(struct z80 *cpu)
{
    cpu->state->refresh++;
    return read_cycle(cpu, cpu->state->pc++, FETCH_CYCLES);
}

ALWAYS_INLINE uint8_t fetch_byte(struct z80 *cpu)
{
    return read_byte(cpu, cpu->state->pc++);
}

ALWAYS_INLINE uint16_t fetch_word(struct z80 *cpu)
{
    cpu->state->pc += 2;
    return read_word(cpu, cpu->state->pc - 2);
}

ALWAYS_INLINE uint16_t pop(struct z80 *cpu)
{
    cpu->state->sp += 2;
    return read_word(cpu, cpu->state->sp - 2);
}

/* The address in an LD between a pair and memory. */
ALWAYS_INLINE uint16_t fetch_address(struct z80 *cpu)
{
    uint16_t address = fetch_word(cpu);
    cpu->state->memptr = address + 1;
    return address;
}

void z80_write(struct z80 *cpu, uint16_t address, uint8_t value);
void z80_write_word(struct z80 *cpu, uint16_t address, uint16_t value);
uint8_t z80_in(struct z80 *cpu, uint16_t port);
void z80_out(struct z80 *cpu, uint16_t port, uint8_t value);

/* With the T-state that comes before it. */
void z80_push(struct z80 *cpu, uint16_t value);

/* The rest of an instruction after its prefix. z80_run_bits() returns the second opcode. */
uint8_t z80_run_bits(struct z80 *cpu);
void z80_run_indexed_bits(struct z80 *cpu, unsigned hl);
void z80_run_extended(struct z80 *cpu);

/* Whether the next step is anything but a whole instruction. */
ALWAYS_INLINE bool is_diverted(const struct z80_state *s)
{
    return (UNLIKELY(s->interrupt) && s->iff1 && s->last != Z80_LAST_EI) || s->halted ||
           (s->last >= Z80_LAST_PREFIX_IX);
}

/* Runs one instruction, and perhaps more, up to `pause_at` or a diversion. Returns the first opcode
 * of the last, with the second below it after PREFIX_BITS. */
unsigned z80_execute(struct z80 *cpu);

/* Goes on running from the head of what may be a loop, and skips what it can of it. */
void z80_skip_loop(struct z80 *cpu);

#endif
