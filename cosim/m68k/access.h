/* Bus cycles, the prefetch queue and operands. Time advances here. */
#ifndef COSIM_M68K_ACCESS_H
#define COSIM_M68K_ACCESS_H

#include "cosim/base/bytes.h"
#include "cosim/m68k/core.h"

/* One bus cycle that no page serves. */
uint16_t m68k_bus_read(struct m68k *cpu, uint32_t address, unsigned access);
void m68k_bus_write(struct m68k *cpu, uint32_t address, unsigned access, uint16_t value);

/* One bus cycle to a page or to the bus. */
void m68k_write_cycle(struct m68k *cpu, uint32_t address, unsigned access, uint16_t value);

/* Both cycles of a longword. Read-modify-write instructions and -(An) store its lower half first.
 */
void m68k_write_long(struct m68k *cpu, uint32_t address, uint32_t value, bool downwards);

/* Both cycles of a longword, upper half first. */
uint32_t m68k_read_halves(struct m68k *cpu, uint32_t address, unsigned access);

/* effective_address() for the modes from MODE_OTHER on. */
uint32_t m68k_other_address(struct m68k *cpu, enum m68k_mode mode, unsigned number, unsigned size);

ALWAYS_INLINE int32_t sign_extend(uint32_t value, unsigned size)
{
    return size == BYTE ? (int8_t)value : size == WORD ? (int16_t)value : (int32_t)value;
}

/* Volatile keeps the store whole: the host stalls on a load that is wider than the store before it.
 */
ALWAYS_INLINE void set_low(uint32_t *reg, unsigned size, uint32_t value)
{
    *(volatile uint32_t *)reg = (*reg & ~size_mask(size)) | (value & size_mask(size));
}

ALWAYS_INLINE uint32_t *data_register(struct m68k *cpu, unsigned number)
{
    return &cpu->state->r[M68K_D0 + (number & 7)];
}

ALWAYS_INLINE uint32_t *address_register(struct m68k *cpu, unsigned number)
{
    return &cpu->state->r[M68K_A0 + (number & 7)];
}

ALWAYS_INLINE void idle(struct m68k *cpu, unsigned cycles)
{
    cpu->state->cycles += cycles;
}

ALWAYS_INLINE unsigned page_of(uint32_t address)
{
    return address / M68K_PAGE_BYTES % M68K_PAGES;
}

ALWAYS_INLINE void require_even(struct m68k *cpu, uint32_t address, unsigned size, unsigned access,
                                uint32_t stacked_pc)
{
    if (size != BYTE && UNLIKELY(address & 1))
        m68k_address_error(cpu, address, access | (size == LONG ? M68K_LONG : 0), stacked_pc);
}

/* The caller of these has checked the alignment. */
ALWAYS_INLINE uint32_t read_memory(struct m68k *cpu, uint32_t address, unsigned size,
                                   unsigned access)
{
    const uint8_t *page = cpu->read_pages[page_of(address)];
    unsigned offset = address % M68K_PAGE_BYTES;
    if (LIKELY(page && (size != LONG || offset <= M68K_PAGE_BYTES - LONG))) {
        idle(cpu, size == LONG ? 2 * M68K_BUS_CYCLES : M68K_BUS_CYCLES);
        return load_sized(page + offset, size);
    }
    if (size == LONG)
        return m68k_read_halves(cpu, address, access);
    return m68k_bus_read(cpu, address, size == BYTE ? access | M68K_BYTE : access) &
           size_mask(size);
}

ALWAYS_INLINE void write_memory(struct m68k *cpu, uint32_t address, unsigned size, uint32_t value)
{
    if (size == LONG)
        m68k_write_long(cpu, address, value, false);
    else
        m68k_write_cycle(cpu, address, size == BYTE ? M68K_BYTE : 0, value & size_mask(size));
}

ALWAYS_INLINE void write_downwards(struct m68k *cpu, uint32_t address, unsigned size,
                                   uint32_t value)
{
    if (size == LONG)
        m68k_write_long(cpu, address, value, true);
    else
        write_memory(cpu, address, size, value);
}

ALWAYS_INLINE void fetch(struct m68k *cpu, uint32_t address)
{
    uint16_t word = read_memory(cpu, address, WORD, ACCESS_FETCH);
    cpu->state->irc_address = address;
    cpu->state->irc = word;
}

/* Takes an extension word from the queue. */
ALWAYS_INLINE uint16_t extension(struct m68k *cpu)
{
    uint16_t word = cpu->state->irc;
    fetch(cpu, cpu->state->irc_address + WORD);
    return word;
}

ALWAYS_INLINE uint32_t immediate(struct m68k *cpu, unsigned size)
{
    uint32_t first = extension(cpu);
    return size == LONG ? first << 16 | extension(cpu) : first & size_mask(size);
}

/* An instruction's last fetch, which brings the next opcode to IR. */
ALWAYS_INLINE void prefetch(struct m68k *cpu)
{
    cpu->state->ir = cpu->state->irc;
    extension(cpu);
}

/* The first of the two fetches that refill the queue. */
ALWAYS_INLINE void fetch_target(struct m68k *cpu, uint32_t target, uint32_t stacked_pc)
{
    require_even(cpu, target, WORD, ACCESS_FETCH, stacked_pc);
    fetch(cpu, target);
}

ALWAYS_INLINE void push(struct m68k *cpu, uint32_t value)
{
    uint32_t address = cpu->state->r[M68K_SP] -= LONG;
    require_even(cpu, address, LONG, ACCESS_WRITE, cpu->state->irc_address);
    write_memory(cpu, address, LONG, value);
}

/* What (An)+ and -(An) move by. The stack pointer stays even. */
ALWAYS_INLINE unsigned stride(unsigned number, unsigned size)
{
    return size == BYTE && (number & 7) == 7 ? WORD : size;
}

ALWAYS_INLINE uint32_t index_offset(const struct m68k_state *s, unsigned word)
{
    enum { INDEX_IS_LONG = 0x800 };
    uint32_t index = s->r[word >> 12];
    return (word & INDEX_IS_LONG ? index : (uint32_t)(int16_t)index) + (int8_t)word;
}

/* Decrements for -(An), but leaves the increment of (An)+ to the caller. */
ALWAYS_INLINE uint32_t effective_address(struct m68k *cpu, enum m68k_mode mode, unsigned number,
                                         unsigned size)
{
    if (mode >= MODE_OTHER)
        return m68k_other_address(cpu, mode, number, size);
    uint32_t base = *address_register(cpu, number);
    return mode == MODE_DISPLACEMENT ? base + (int16_t)extension(cpu) : base;
}

ALWAYS_INLINE unsigned space_of(enum m68k_mode mode)
{
    return mode >= MODE_PC_DISPLACEMENT ? M68K_PROGRAM : 0;
}

ALWAYS_INLINE bool is_absolute(enum m68k_mode mode)
{
    return mode == MODE_ABSOLUTE_WORD || mode == MODE_ABSOLUTE_LONG;
}

ALWAYS_INLINE bool is_indexed(enum m68k_mode mode)
{
    return mode == MODE_INDEX || mode == MODE_PC_INDEX;
}

ALWAYS_INLINE bool is_in_memory(enum m68k_mode mode)
{
    return mode != MODE_REGISTER && mode != MODE_IMMEDIATE;
}

/* The address error of an operand that is read. */
_Noreturn void m68k_operand_error(struct m68k *cpu, enum m68k_mode mode, unsigned size,
                                  uint32_t address);

struct operand {
    uint32_t value, address;
};

/* Reads the operand in the opcode's low six bits. */
ALWAYS_INLINE struct operand read_operand(struct m68k *cpu, unsigned opcode, unsigned size,
                                          enum m68k_mode mode)
{
    if (mode == MODE_REGISTER)
        return (struct operand){cpu->state->r[opcode & 15] & size_mask(size), 0};
    if (mode == MODE_IMMEDIATE)
        return (struct operand){immediate(cpu, size), 0};
    uint32_t address = effective_address(cpu, mode, opcode, size);
    if (size != BYTE && UNLIKELY(address & 1))
        m68k_operand_error(cpu, mode, size, address);
    if (mode == MODE_POSTINCREMENT)
        *address_register(cpu, opcode) += stride(opcode, size);
    return (struct operand){read_memory(cpu, address, size, space_of(mode)), address};
}

/* Ends an instruction that changes its operand. One in a register takes `register_cycles` more. */
ALWAYS_INLINE void write_back(struct m68k *cpu, unsigned opcode, unsigned size, enum m68k_mode mode,
                              struct operand operand, unsigned register_cycles)
{
    prefetch(cpu);
    if (mode == MODE_REGISTER) {
        set_low(data_register(cpu, opcode), size, operand.value);
        idle(cpu, register_cycles);
    } else {
        write_downwards(cpu, operand.address, size, operand.value);
    }
}

/* Every handler has these parameters. All but the first two are constants, except a `mode` from
 * MODE_OTHER on. */
#define HANDLER(form)                                                                           \
    ALWAYS_INLINE void run_##form(struct m68k *cpu, MAYBE_UNUSED unsigned opcode,               \
                                  MAYBE_UNUSED unsigned size, MAYBE_UNUSED enum m68k_mode mode, \
                                  MAYBE_UNUSED unsigned argument)

#endif
