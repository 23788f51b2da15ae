/* Results and flags, with the undocumented X and Y, which mostly copy bits 3 and 5 of a result. */
#ifndef COSIM_Z80_ALU_H
#define COSIM_Z80_ALU_H

#include "cosim/z80/core.h"

enum {
    FLAG_C = 1 << 0,
    FLAG_N = 1 << 1,
    FLAG_P = 1 << 2, /* parity or overflow */
    FLAG_X = 1 << 3,
    FLAG_H = 1 << 4,
    FLAG_Y = 1 << 5,
    FLAG_Z = 1 << 6,
    FLAG_S = 1 << 7,
    FLAGS_XY = FLAG_X | FLAG_Y,
    FLAGS_SZP = FLAG_S | FLAG_Z | FLAG_P,
};

/* Both in the order of the y field. */
enum alu_operation { ALU_ADD, ALU_ADC, ALU_SUB, ALU_SBC, ALU_AND, ALU_XOR, ALU_OR, ALU_CP };
enum shift_operation { RLC, RRC, RL, RR, SLA, SRA, SLL, SRL };

ALWAYS_INLINE void set_flags(struct z80_state *s, unsigned flags)
{
    s->r[Z80_F] = flags;
    s->last = Z80_LAST_SET_FLAGS;
}

ALWAYS_INLINE unsigned carry(const struct z80_state *s)
{
    return s->r[Z80_F] & FLAG_C;
}

/* S, Z, X and Y. */
ALWAYS_INLINE unsigned value_flags(uint8_t value)
{
    return (value & (FLAG_S | FLAGS_XY)) | (value ? 0 : FLAG_Z);
}

ALWAYS_INLINE unsigned parity_flag(uint8_t value)
{
    return __builtin_parity(value) ? 0 : FLAG_P;
}

ALWAYS_INLINE unsigned logic_flags(uint8_t value)
{
    return value_flags(value) | parity_flag(value);
}

ALWAYS_INLINE uint8_t sum(struct z80_state *s, uint8_t left, uint8_t right, unsigned carry_in,
                          bool subtract)
{
    unsigned wide = subtract ? left - right - carry_in : left + right + carry_in;
    unsigned carries = wide ^ left ^ right;
    unsigned overflow = (carries >> 7 ^ carries >> 8) & 1;
    set_flags(s, value_flags(wide) | (carries & FLAG_H) | overflow * FLAG_P | subtract * FLAG_N |
                     (wide >> 8 & FLAG_C));
    return wide;
}

/* The chip makes two sums of a byte. */
ALWAYS_INLINE uint16_t wide_sum(struct core *c, uint16_t left, uint16_t right, unsigned carry_in,
                                bool subtract)
{
    struct z80_state *s = c->state;
    uint8_t lower = sum(s, left, right, carry_in, subtract);
    uint8_t upper = sum(s, left >> 8, right >> 8, carry(s), subtract);
    if (lower)
        s->r[Z80_F] &= ~FLAG_Z;
    s->memptr = left + 1;
    c->cycles += 7;
    return upper << 8 | lower;
}

/* INC and DEC. */
ALWAYS_INLINE uint8_t count(struct z80_state *s, uint8_t value, bool down)
{
    unsigned kept = carry(s);
    uint8_t result = sum(s, value, 1, 0, down);
    set_flags(s, (s->r[Z80_F] & ~FLAG_C) | kept);
    return result;
}

ALWAYS_INLINE void alu(struct z80_state *s, enum alu_operation operation, uint8_t value)
{
    uint8_t *a = &s->r[Z80_A];
    if (operation == ALU_CP) {
        sum(s, *a, value, 0, true);
        set_flags(s, (s->r[Z80_F] & ~FLAGS_XY) | (value & FLAGS_XY));
    } else if (operation < ALU_AND) {
        bool with_carry = operation == ALU_ADC || operation == ALU_SBC;
        *a = sum(s, *a, value, with_carry ? carry(s) : 0, operation >= ALU_SUB);
    } else {
        *a = operation == ALU_AND ? *a & value : operation == ALU_XOR ? *a ^ value : *a | value;
        set_flags(s, logic_flags(*a) | (operation == ALU_AND ? FLAG_H : 0));
    }
}

ALWAYS_INLINE uint8_t shift(struct z80_state *s, enum shift_operation operation, uint8_t value)
{
    bool right = operation & 1;
    unsigned out = right ? value & 1 : value >> 7;
    unsigned in = operation <= RRC   ? out
                  : operation <= RR  ? carry(s)
                  : operation == SRA ? value >> 7U
                                     : operation == SLL;
    uint8_t result = right ? value >> 1 | in << 7 : value << 1 | in;
    set_flags(s, logic_flags(result) | out);
    return result;
}

#endif
