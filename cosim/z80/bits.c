/* The instructions after $CB: shifts, BIT, RES and SET. */
#include "cosim/z80/alu.h"

enum { GROUP_SHIFT, GROUP_BIT, GROUP_RES, GROUP_SET };

/* BIT takes X and Y from `hidden`. */
ALWAYS_INLINE uint8_t operate(struct z80_state *s, unsigned opcode, uint8_t value, uint8_t hidden)
{
    unsigned mask = 1U << field_y(opcode);
    switch (opcode >> 6) {
    case GROUP_SHIFT:
        return shift(s, field_y(opcode), value);
    case GROUP_BIT:
        set_flags(s, (logic_flags(value & mask) & FLAGS_SZP) | (hidden & FLAGS_XY) | FLAG_H |
                         carry(s));
        return value;
    case GROUP_RES:
        return value & ~mask;
    default:
        return value | mask;
    }
}

ALWAYS_INLINE void operate_on_memory(struct core *c, unsigned opcode, uint16_t address)
{
    struct z80_state *s = c->state;
    uint8_t result = operate(s, opcode, read_cycle(c, address, MEMORY_CYCLES + 1), s->memptr >> 8);
    if (opcode >> 6 == GROUP_BIT)
        return;
    write_byte(c, address, result);
    /* An indexed form that names a register leaves a copy there. */
    if (field_z(opcode) != AT_HL)
        s->r[field_z(opcode)] = result;
}

void z80_run_bits(struct z80 *cpu)
{
    struct core core = core_load(cpu);
    struct z80_state *s = cpu->state;
    uint8_t opcode = fetch_opcode(&core), *reg = &s->r[field_z(opcode)];
    if (field_z(opcode) == AT_HL)
        operate_on_memory(&core, opcode, get_pair(s, Z80_H));
    else
        *reg = operate(s, opcode, *reg, *reg);
    core_store(&core);
}

void z80_run_indexed_bits(struct z80 *cpu, unsigned hl)
{
    struct core core = core_load(cpu);
    struct z80_state *s = cpu->state;
    s->memptr = get_pair(s, hl) + (int8_t)fetch_byte(&core);
    uint8_t opcode = fetch_byte(&core);
    core.cycles += 2;
    operate_on_memory(&core, opcode, s->memptr);
    core_store(&core);
}
