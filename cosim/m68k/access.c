#include "cosim/m68k/access.h"

uint16_t m68k_bus_read(struct m68k *cpu, uint32_t address, unsigned access)
{
    cpu->top_byte = address >> 24;
    uint16_t value = cpu->bus.read(cpu->bus.context, address & M68K_ADDRESS_MASK, access);
    cpu->reads[cpu->read_count++ % M68K_READS_KEPT] = (struct m68k_read){address, access, value};
    idle(cpu, M68K_BUS_CYCLES);
    return value;
}

void m68k_bus_write(struct m68k *cpu, uint32_t address, unsigned access, uint16_t value)
{
    cpu->write_is_idle = false;
    cpu->top_byte = address >> 24;
    cpu->bus.write(cpu->bus.context, address & M68K_ADDRESS_MASK, access, value);
    cpu->loops.spoiled |= !cpu->write_is_idle;
    idle(cpu, M68K_BUS_CYCLES);
}

ALWAYS_INLINE void store(struct m68k *cpu, uint8_t *place, unsigned size, uint16_t value)
{
    idle(cpu, M68K_BUS_CYCLES);
    loop_finder_save(&cpu->loops, cpu->journal, place);
    store_sized(place, size, value);
}

void m68k_write_cycle(struct m68k *cpu, uint32_t address, unsigned access, uint16_t value)
{
    uint8_t *page = cpu->write_pages[page_of(address)];
    if (!page) {
        m68k_bus_write(cpu, address, access, value);
        return;
    }
    unsigned size = access & M68K_BYTE ? BYTE : WORD;
    if (UNLIKELY(cpu->is_profiled))
        m68k_trace(cpu, TRACE_PRIVATE_WRITE, address, value, size);
    store(cpu, page + address % M68K_PAGE_BYTES, size, value);
}

void m68k_write_long(struct m68k *cpu, uint32_t address, uint32_t value, bool downwards)
{
    uint8_t *page = cpu->write_pages[page_of(address)];
    unsigned offset = address % M68K_PAGE_BYTES;
    if (LIKELY(page && offset <= M68K_PAGE_BYTES - LONG && !cpu->is_profiled)) {
        store(cpu, page + offset, WORD, value >> 16);
        store(cpu, page + offset + WORD, WORD, value);
    } else if (downwards) {
        m68k_write_cycle(cpu, address + WORD, M68K_LONG, value);
        m68k_write_cycle(cpu, address, M68K_LONG, value >> 16);
    } else {
        m68k_write_cycle(cpu, address, M68K_LONG, value >> 16);
        m68k_write_cycle(cpu, address + WORD, M68K_LONG, value);
    }
}

uint32_t m68k_read_halves(struct m68k *cpu, uint32_t address, unsigned access)
{
    uint32_t value = 0;
    for (uint32_t half = address; half != address + LONG; half += WORD) {
        const uint8_t *page = cpu->read_pages[page_of(half)];
        if (page)
            idle(cpu, M68K_BUS_CYCLES);
        value = value << 16 | (page ? load16(page + half % M68K_PAGE_BYTES)
                                    : m68k_bus_read(cpu, half, access | M68K_LONG));
    }
    return value;
}

uint32_t m68k_other_address(struct m68k *cpu, enum m68k_mode mode, unsigned number, unsigned size)
{
    if (mode == MODE_ABSOLUTE_LONG)
        return immediate(cpu, LONG);
    if (mode == MODE_ABSOLUTE_WORD)
        return (int16_t)extension(cpu);
    uint32_t *reg = address_register(cpu, number);
    if (mode == MODE_PREDECREMENT) {
        idle(cpu, 2);
        return *reg -= stride(number, size);
    }
    uint32_t base = mode == MODE_INDEX ? *reg : cpu->state->irc_address;
    if (mode == MODE_PC_DISPLACEMENT)
        return base + (int16_t)extension(cpu);
    idle(cpu, 2);
    return base + index_offset(cpu->state, extension(cpu));
}

/* The stacked PC is wherever the microcode has left it, which the manual does not give: these
 * offsets, like all others in this core, are those of the conformance vectors. */
void m68k_operand_error(struct m68k *cpu, enum m68k_mode mode, unsigned size, uint32_t address)
{
    uint32_t stacked_pc = cpu->state->irc_address;
    if (mode == MODE_POSTINCREMENT && size == WORD)
        *address_register(cpu, cpu->state->opcode) += WORD;
    else if (mode == MODE_PREDECREMENT && size == WORD)
        stacked_pc += WORD;
    else if (mode == MODE_DISPLACEMENT || mode == MODE_PC_DISPLACEMENT || is_indexed(mode))
        stacked_pc -= WORD;
    m68k_address_error(cpu, address, space_of(mode) | (size == LONG ? M68K_LONG : 0), stacked_pc);
}
