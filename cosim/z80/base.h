/* The instructions with no prefix, or with only that of IX or IY, decoded by their fields. `hl` is
 * the register that stands for H. With a constant opcode the decoding folds away. */
#ifndef COSIM_Z80_BASE_H
#define COSIM_Z80_BASE_H

#include "cosim/z80/alu.h"

ALWAYS_INLINE uint8_t *named_register(struct z80_state *s, unsigned number, unsigned hl)
{
    return &s->r[number == Z80_H || number == Z80_L ? hl + number - Z80_H : number];
}

/* HL, or an index register and its displacement, which takes `cycles` to add. */
ALWAYS_INLINE uint16_t operand_address(struct core *c, unsigned hl, unsigned cycles)
{
    struct z80_state *s = c->state;
    if (hl == Z80_H)
        return get_pair(s, Z80_H);
    s->memptr = get_pair(s, hl) + (int8_t)fetch_byte(c);
    c->cycles += cycles;
    return s->memptr;
}

ALWAYS_INLINE uint8_t read_operand(struct core *c, unsigned number, unsigned hl)
{
    return number == AT_HL ? read_byte(c, operand_address(c, hl, 5))
                           : *named_register(c->state, number, hl);
}

/* NZ, Z, NC, C, PO, PE, P, M. */
ALWAYS_INLINE bool condition(const struct z80_state *s, unsigned code)
{
    static const uint8_t flags[] = {FLAG_Z, FLAG_C, FLAG_P, FLAG_S};
    return (bool)(s->r[Z80_F] & flags[code / 2]) == code % 2;
}

/* A jump backwards may close a loop. */
ALWAYS_INLINE void jump(struct core *c, uint16_t target)
{
    struct z80_state *s = c->state;
    c->pc = s->memptr = target;
    if (target <= s->instruction_pc && loop_finder_is_due(&c->cpu->loops))
        pause_run(c);
}

ALWAYS_INLINE void jump_relative(struct core *c, bool taken)
{
    int8_t displacement = (int8_t)fetch_byte(c);
    if (taken) {
        c->cycles += 5;
        jump(c, c->pc + displacement);
    }
}

ALWAYS_INLINE void jump_absolute(struct core *c, bool taken)
{
    c->state->memptr = fetch_word(c);
    if (taken)
        jump(c, c->state->memptr);
}

ALWAYS_INLINE void call(struct core *c, uint16_t target, bool taken)
{
    c->state->memptr = target;
    if (taken) {
        push(c, c->pc);
        c->pc = target;
    }
}

/* Volatile, as in get_pair(). */
ALWAYS_INLINE void exchange(volatile uint8_t *first, volatile uint8_t *second, unsigned bytes)
{
    for (unsigned i = 0; i < bytes; i++) {
        uint8_t value = first[i];
        first[i] = second[i];
        second[i] = value;
    }
}

/* NOP, EX AF,AF', DJNZ, JR and JR cc. */
ALWAYS_INLINE void run_relative(struct core *c, unsigned y)
{
    struct z80_state *s = c->state;
    if (y == 1) {
        exchange(&s->r[Z80_F], &s->alternate[Z80_F], 2);
    } else if (y == 2) {
        c->cycles++;
        jump_relative(c, --s->r[Z80_B]);
    } else if (y != 0) {
        jump_relative(c, y == 3 || condition(s, y - 4));
    }
}

/* LD between A and (BC), (DE) or (nn), and between HL and (nn). */
ALWAYS_INLINE void run_indirect_load(struct core *c, unsigned y, unsigned hl)
{
    struct z80_state *s = c->state;
    unsigned pair = y & 6;
    bool loads = y & 1;
    uint16_t address = pair < Z80_H ? get_pair(s, pair) : fetch_word(c);
    s->memptr = address + 1;
    if (pair == Z80_H && loads) {
        set_pair(s, hl, read_word(c, address));
    } else if (pair == Z80_H) {
        write_word(c, address, get_pair(s, hl));
    } else if (loads) {
        s->r[Z80_A] = read_byte(c, address);
    } else {
        write_byte(c, address, s->r[Z80_A]);
        s->memptr = s->r[Z80_A] << 8 | (uint8_t)s->memptr;
    }
}

ALWAYS_INLINE void run_count(struct core *c, unsigned y, unsigned hl, bool down)
{
    struct z80_state *s = c->state;
    if (y == AT_HL) {
        uint16_t address = operand_address(c, hl, 5);
        write_byte(c, address, count(s, read_cycle(c, address, MEMORY_CYCLES + 1), down));
    } else {
        uint8_t *reg = named_register(s, y, hl);
        *reg = count(s, *reg, down);
    }
}

ALWAYS_INLINE void run_load_immediate(struct core *c, unsigned y, unsigned hl)
{
    if (y == AT_HL) {
        uint16_t address = operand_address(c, hl, 0);
        uint8_t value = fetch_byte(c);
        c->cycles += hl == Z80_H ? 0 : 2;
        write_byte(c, address, value);
    } else {
        *named_register(c->state, y, hl) = fetch_byte(c);
    }
}

ALWAYS_INLINE void run_daa(struct z80_state *s)
{
    uint8_t a = s->r[Z80_A], flags = s->r[Z80_F];
    bool carries = flags & FLAG_C || a > 0x99;
    unsigned correction = (carries ? 0x60 : 0) | (flags & FLAG_H || (a & 15) > 9 ? 6 : 0);
    uint8_t result = flags & FLAG_N ? a - correction : a + correction;
    s->r[Z80_A] = result;
    set_flags(s, logic_flags(result) | ((a ^ result) & FLAG_H) | (flags & FLAG_N) | carries);
}

/* RLCA, RRCA, RLA, RRA, DAA, CPL, SCF and CCF. */
ALWAYS_INLINE void run_on_accumulator(struct z80_state *s, unsigned y, enum z80_last last)
{
    enum { DAA = 4, CPL, SCF, CCF };
    uint8_t *a = &s->r[Z80_A], flags = s->r[Z80_F];
    if (y < DAA) {
        *a = shift(s, y, *a);
        set_flags(s, (flags & FLAGS_SZP) | (s->r[Z80_F] & ~FLAGS_SZP));
    } else if (y == DAA) {
        run_daa(s);
    } else if (y == CPL) {
        *a = ~*a;
        set_flags(s, (flags & ~FLAGS_XY) | (*a & FLAGS_XY) | FLAG_H | FLAG_N);
    } else {
        /* The old X and Y show through unless the last instruction set the flags. */
        bool fresh = last == Z80_LAST_SET_FLAGS || last == Z80_LAST_READ_IFF2;
        set_flags(s, (flags & FLAGS_SZP) | ((*a | (fresh ? 0 : flags)) & FLAGS_XY) |
                         (y == CCF && flags & FLAG_C ? FLAG_H : FLAG_C));
    }
}

ALWAYS_INLINE void run_add_to_hl(struct core *c, unsigned opcode, unsigned hl)
{
    struct z80_state *s = c->state;
    unsigned kept = s->r[Z80_F] & FLAGS_SZP;
    set_pair(s, hl, wide_sum(c, get_pair(s, hl), get_wide(s, opcode, hl), 0, false));
    set_flags(s, kept | (s->r[Z80_F] & ~FLAGS_SZP));
}

/* Opcodes $00-$3F. */
ALWAYS_INLINE void run_first_group(struct core *c, unsigned opcode, unsigned hl, enum z80_last last)
{
    struct z80_state *s = c->state;
    unsigned y = field_y(opcode);
    switch (field_z(opcode)) {
    case 0:
        run_relative(c, y);
        break;
    case 1:
        if (y & 1)
            run_add_to_hl(c, opcode, hl);
        else
            set_wide(s, opcode, hl, fetch_word(c));
        break;
    case 2:
        run_indirect_load(c, y, hl);
        break;
    case 3:
        set_wide(s, opcode, hl, get_wide(s, opcode, hl) + (y & 1 ? -1 : 1));
        c->cycles += 2;
        break;
    case 4:
    case 5:
        run_count(c, y, hl, opcode & 1);
        break;
    case 6:
        run_load_immediate(c, y, hl);
        break;
    default:
        run_on_accumulator(s, y, last);
    }
}

/* Opcodes $40-$7F. Beside (IX+d), H and L are themselves. */
ALWAYS_INLINE void run_load(struct core *c, unsigned to, unsigned from, unsigned hl)
{
    struct z80_state *s = c->state;
    if (to == AT_HL && from == AT_HL) {
        s->halted = true;
        pause_run(c);
    } else if (to == AT_HL) {
        write_byte(c, operand_address(c, hl, 5), s->r[from]);
    } else {
        *named_register(s, to, from == AT_HL ? Z80_H : hl) = read_operand(c, from, hl);
    }
}

/* POP, RET, EXX, JP (HL) and LD SP,HL. */
ALWAYS_INLINE void run_pop_column(struct core *c, unsigned opcode, unsigned hl)
{
    struct z80_state *s = c->state;
    switch (field_y(opcode)) {
    case 1:
        c->pc = s->memptr = pop(c);
        break;
    case 3:
        exchange(s->r, s->alternate, Z80_F);
        break;
    case 5:
        c->pc = get_pair(s, hl);
        break;
    case 6:
        set_pair(s, Z80_F, __builtin_bswap16(pop(c)));
        break;
    case 7:
        s->sp = get_pair(s, hl);
        c->cycles += 2;
        break;
    default:
        set_wide(s, opcode, hl, pop(c));
    }
}

ALWAYS_INLINE void run_exchange_with_stack(struct core *c, unsigned hl)
{
    struct z80_state *s = c->state;
    s->memptr = pop(c);
    push(c, get_pair(s, hl));
    set_pair(s, hl, s->memptr);
    c->cycles += 2;
}

/* JP, OUT (n),A, IN A,(n), EX (SP),HL, EX DE,HL, DI and EI. */
ALWAYS_INLINE void run_jump_column(struct core *c, unsigned y, unsigned hl)
{
    struct z80_state *s = c->state;
    uint8_t *a = &s->r[Z80_A];
    if (y == 0) {
        jump_absolute(c, true);
    } else if (y == 2) {
        uint8_t port = fetch_byte(c);
        write_port(c, *a << 8 | port, *a);
        s->memptr = *a << 8 | (uint8_t)(port + 1);
    } else if (y == 3) {
        s->memptr = *a << 8 | fetch_byte(c);
        *a = read_port(c, s->memptr++);
    } else if (y == 4) {
        run_exchange_with_stack(c, hl);
    } else if (y == 5) {
        exchange(&s->r[Z80_D], &s->r[Z80_H], 2);
    } else {
        s->iff1 = s->iff2 = y == 7;
        s->last = y == 7 ? Z80_LAST_EI : Z80_LAST_PLAIN;
        pause_if_interrupted(c);
    }
}

/* Opcodes $C0-$FF, but for the four prefixes. */
ALWAYS_INLINE void run_last_group(struct core *c, unsigned opcode, unsigned hl)
{
    struct z80_state *s = c->state;
    unsigned y = field_y(opcode);
    switch (field_z(opcode)) {
    case 0:
        c->cycles++;
        if (condition(s, y))
            c->pc = s->memptr = pop(c);
        break;
    case 1:
        run_pop_column(c, opcode, hl);
        break;
    case 2:
        jump_absolute(c, condition(s, y));
        break;
    case 3:
        run_jump_column(c, y, hl);
        break;
    case 4:
        call(c, fetch_word(c), condition(s, y));
        break;
    case 5:
        if (y == 1)
            call(c, fetch_word(c), true);
        else
            push(c, y == Z80_F ? __builtin_bswap16(get_pair(s, Z80_F)) : get_wide(s, opcode, hl));
        break;
    case 6:
        alu(s, y, fetch_byte(c));
        break;
    default:
        call(c, 8 * y, true);
    }
}

/* `last` is what the instruction before left. */
ALWAYS_INLINE void run_base(struct core *c, unsigned opcode, unsigned hl, enum z80_last last)
{
    switch (opcode >> 6) {
    case 0:
        run_first_group(c, opcode, hl, last);
        break;
    case 1:
        run_load(c, field_y(opcode), field_z(opcode), hl);
        break;
    case 2:
        alu(c->state, field_y(opcode), read_operand(c, field_z(opcode), hl));
        break;
    default:
        run_last_group(c, opcode, hl);
    }
}

#endif
