/* Writes x86-64 code with Zydis's encoder, into memory that is mapped twice: once to be written and
 * once to be run. A place in it is an offset. */
#ifndef COSIM_SH2_X64_ASSEMBLER_H
#define COSIM_SH2_X64_ASSEMBLER_H

#include <Zydis/Mnemonic.h>
#include <stdbool.h>
#include <stdint.h>

enum x64_register { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };
enum { NO_BASE = R15 + 1 }; /* for x64_indexed() */

/* In pairs of opposites, so that ^ 1 negates. */
enum x64_condition {
    IF_OVERFLOW,
    IF_NO_OVERFLOW,
    IF_CARRY,
    IF_NO_CARRY,
    IF_ZERO,
    IF_NOT_ZERO,
    IF_ABOVE,
    IF_NOT_ABOVE,
    IF_SIGN,
    IF_NO_SIGN,
    IF_LESS,
    IF_NOT_LESS,
    IF_GREATER,
    IF_NOT_GREATER,
    ALWAYS,
};

enum x64_kind { X64_NONE, X64_REGISTER, X64_MEMORY, X64_IMMEDIATE };

struct x64_operand {
    uint8_t kind, size, reg, index;
    uint32_t scale; /* 0 for no index */
    int64_t value;
};

enum { X64_CODE_BYTES = 16 << 20, X64_ENCODINGS = 2048, X64_LONGEST = 15 };

/* Encoding is slow, and most instructions come up again and again. */
struct x64_encoding {
    uint64_t key[4];
    uint8_t bytes[X64_LONGEST], length;
};

struct assembler {
    uint8_t *writable;
    const uint8_t *runnable;
    uint32_t at;        /* where the next instruction goes */
    uint32_t elsewhere; /* the same for the other section: see x64_switch_section() */
    struct x64_encoding encodings[X64_ENCODINGS];
};

/* False if the host allows no such memory. */
bool x64_open(struct assembler *a);
void x64_close(struct assembler *a);

/* Code that seldom runs is kept apart. This goes from one section to the other. */
static inline void x64_switch_section(struct assembler *a)
{
    uint32_t at = a->at;
    a->at = a->elsewhere;
    a->elsewhere = at;
}

static inline struct x64_operand x64_reg(enum x64_register reg, unsigned size)
{
    return (struct x64_operand){.kind = X64_REGISTER, .size = size, .reg = reg};
}

static inline struct x64_operand x64_imm(int64_t value)
{
    return (struct x64_operand){.kind = X64_IMMEDIATE, .value = value};
}

static inline struct x64_operand x64_indexed(unsigned base, enum x64_register index, unsigned scale,
                                             int64_t offset, unsigned size)
{
    return (struct x64_operand){X64_MEMORY, size, base, index, scale, offset};
}

static inline struct x64_operand x64_mem(enum x64_register base, int64_t offset, unsigned size)
{
    return x64_indexed(base, RAX, 0, offset, size);
}

/* The low `size` bytes of a register or of memory. */
static inline struct x64_operand x64_resize(struct x64_operand operand, unsigned size)
{
    operand.size = size;
    return operand;
}

/* X64(a, ADD, to, from), with no to two operands. */
#define X64(a, mnemonic, ...) \
    x64_emit(a, ZYDIS_MNEMONIC_##mnemonic, (const struct x64_operand[2]){__VA_ARGS__})

void x64_emit(struct assembler *a, ZydisMnemonic mnemonic, const struct x64_operand operands[2]);
void x64_set(struct assembler *a, enum x64_condition condition, struct x64_operand byte);

/* Returns the place after the jump, by which x64_aim() knows it. */
uint32_t x64_jump(struct assembler *a, enum x64_condition condition, uint32_t target);
void x64_call(struct assembler *a, uint32_t target);
void x64_aim(struct assembler *a, uint32_t jump, uint32_t target);

/* Puts a jump over the code at `place`. */
void x64_divert(struct assembler *a, uint32_t place, uint32_t target);

#endif
