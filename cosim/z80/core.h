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

/* A pair is named by its upper register. Volatile keeps the loads apart: the host stalls on one
 * that is wider than the store before it. */
ALWAYS_INLINE uint16_t get_pair(const struct z80_state *s, unsigned upper)
{
    const volatile uint8_t *pair = &s->r[upper];
    return pair[0] << 8 | pair[1];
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

/* A running CPU. What every instruction changes is taken out of the state into this local variable,
 * which the compiler keeps in the host's registers. */
struct core {
    struct z80 *cpu;
    struct z80_state *state;
    uint8_t *ram;
    uint64_t cycles;
    uint16_t pc;
    uint8_t refresh;
};

ALWAYS_INLINE struct core core_load(struct z80 *cpu)
{
    struct z80_state *s = cpu->state;
    return (struct core){cpu, s, cpu->ram, s->cycles, s->pc, s->refresh};
}

ALWAYS_INLINE void core_store(const struct core *c)
{
    c->state->cycles = c->cycles;
    c->state->pc = c->pc;
    c->state->refresh = c->refresh;
}

/* Makes z80_execute() return after this instruction. */
ALWAYS_INLINE void pause_run(struct core *c)
{
    c->cpu->pause_at = 0;
}

ALWAYS_INLINE bool is_interrupted(const struct z80_state *s)
{
    return UNLIKELY(s->interrupt) && s->iff1;
}

ALWAYS_INLINE void pause_if_interrupted(struct core *c)
{
    if (is_interrupted(c->state))
        pause_run(c);
}

ALWAYS_INLINE uint8_t read_cycle(struct core *c, uint16_t address, unsigned cycles)
{
    uint8_t value;
    if (LIKELY(address < c->cpu->ram_end)) {
        value = c->ram[address % Z80_RAM_BYTES];
    } else {
        c->state->cycles = c->cycles;
        value = c->cpu->bus.read(c->cpu->bus.context, address);
        c->cycles = c->state->cycles;
    }
    c->cycles += cycles;
    return value;
}

ALWAYS_INLINE uint8_t read_byte(struct core *c, uint16_t address)
{
    return read_cycle(c, address, MEMORY_CYCLES);
}

ALWAYS_INLINE uint16_t read_word(struct core *c, uint16_t address)
{
    uint8_t lower = read_byte(c, address);
    return read_byte(c, address + 1) << 8 | lower;
}

ALWAYS_INLINE uint8_t fetch_opcode(struct core *c)
{
    c->refresh++;
    return read_cycle(c, c->pc++, FETCH_CYCLES);
}

ALWAYS_INLINE uint8_t fetch_byte(struct core *c)
{
    return read_byte(c, c->pc++);
}

ALWAYS_INLINE uint16_t fetch_word(struct core *c)
{
    c->pc += 2;
    return read_word(c, c->pc - 2);
}

ALWAYS_INLINE uint16_t pop(struct core *c)
{
    c->state->sp += 2;
    return read_word(c, c->state->sp - 2);
}

/* The address in an LD between a pair and memory. */
ALWAYS_INLINE uint16_t fetch_address(struct core *c)
{
    uint16_t address = fetch_word(c);
    c->state->memptr = address + 1;
    return address;
}

ALWAYS_INLINE void write_byte(struct core *c, uint16_t address, uint8_t value)
{
    struct z80 *cpu = c->cpu;
    if (LIKELY(address < cpu->ram_end)) {
        uint8_t *place = &c->ram[address % Z80_RAM_BYTES];
        loop_finder_save(&cpu->loops, cpu->journal, place);
        *place = value;
    } else {
        c->state->cycles = c->cycles;
        bool is_idle = cpu->bus.write(cpu->bus.context, address, value);
        cpu->loops.spoiled |= !is_idle;
        c->cycles = c->state->cycles;
    }
    c->cycles += MEMORY_CYCLES;
}

ALWAYS_INLINE void write_word(struct core *c, uint16_t address, uint16_t value)
{
    write_byte(c, address, value);
    write_byte(c, address + 1, value >> 8);
}

/* With the T-state that comes before it. */
ALWAYS_INLINE void push(struct core *c, uint16_t value)
{
    uint16_t sp = c->state->sp -= 2;
    c->cycles++;
    write_byte(c, sp + 1, value >> 8);
    write_byte(c, sp, value);
}

ALWAYS_INLINE uint8_t read_port(struct core *c, uint16_t port)
{
    const struct z80_bus *bus = &c->cpu->bus;
    c->cpu->loops.spoiled = true;
    c->state->cycles = c->cycles;
    uint8_t value = bus->in ? bus->in(bus->context, port) : FLOATING_BUS;
    c->cycles = c->state->cycles + PORT_CYCLES;
    return value;
}

ALWAYS_INLINE void write_port(struct core *c, uint16_t port, uint8_t value)
{
    const struct z80_bus *bus = &c->cpu->bus;
    c->cpu->loops.spoiled = true;
    c->state->cycles = c->cycles;
    if (bus->out)
        bus->out(bus->context, port, value);
    c->cycles = c->state->cycles + PORT_CYCLES;
}

/* The rest of an instruction after its prefix. */
void z80_run_bits(struct z80 *cpu);
void z80_run_indexed_bits(struct z80 *cpu, unsigned hl);
void z80_run_extended(struct z80 *cpu);

/* Whether the next step is anything but a whole instruction. */
ALWAYS_INLINE bool is_diverted(const struct z80_state *s)
{
    return (is_interrupted(s) && s->last != Z80_LAST_EI) || s->halted ||
           s->last >= Z80_LAST_PREFIX_IX;
}

/* Runs one instruction, and perhaps more, up to `until`, a diversion or a try at a loop. */
void z80_execute(struct z80 *cpu, uint64_t until);

/* Goes on running from the head of what may be a loop, and skips what it can of it. */
void z80_skip_loop(struct z80 *cpu, uint64_t until);

#endif
