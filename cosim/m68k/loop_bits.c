/* Which bits of what it reads a loop depends on. A status word may change with every H blank, so a
 * wait for V blank could hardly be skipped if every bit counted. */
#include "cosim/m68k/access.h"
#include "cosim/m68k/pass.h"

enum { ALL_BITS = 0xffff, EA_FIELD = 0x3f };

static unsigned size_of(enum m68k_row_number row, const struct step *step)
{
    return m68k_row_size(&m68k_rows[row], step->opcode);
}

static bool is(enum m68k_row_number row, const struct step *step)
{
    return size_of(row, step) != 0;
}

/* The size at which the step ANDs Dn with something else, or 0. `mask` covers that something. */
static unsigned masks(const struct step *step, unsigned dn, uint32_t *mask)
{
    unsigned field = step->opcode & EA_FIELD;
    unsigned size = field == dn ? size_of(ROW_andi, step) : 0;
    if (!size && m68k_upper_field(step->opcode) == dn && field != dn &&
        m68k_mode_of(field) <= MODE_IMMEDIATE)
        size = size_of(ROW_and_to_d, step);
    bool by_register = !is(ROW_andi, step) && m68k_mode_of(field) == MODE_REGISTER;
    *mask = by_register ? step->operand : size == LONG ? UINT32_MAX : step->extension;
    return size;
}

/* The size at which the step loads Dn without looking at it, or 0. */
static unsigned overwrites(const struct step *step, unsigned dn)
{
    unsigned field = step->opcode & EA_FIELD;
    if (field == dn && is(ROW_clr, step))
        return size_of(ROW_clr, step);
    if (m68k_upper_field(step->opcode) != dn)
        return 0;
    if (is(ROW_moveq, step))
        return LONG;
    return field == dn || is_indexed(m68k_mode_of(field)) ? 0 : size_of(ROW_move_to_d, step);
}

/* Where the bits of one operand have got to: each member is a set of them. */
struct taint {
    unsigned dn;
    uint32_t in_register, in_n, in_z;
    uint32_t needed;
};

static bool uses_register(enum m68k_row_number row, const struct step *step, unsigned dn)
{
    enum m68k_mode mode = m68k_mode_of(step->opcode);
    if ((row == ROW_movem_store || row == ROW_movem_load) && !is_indexed(mode))
        return step->extension >> (mode == MODE_PREDECREMENT ? 15 - dn : dn) & 1;
    return row == ROW_NONE || m68k_registers_used(&m68k_rows[row], step->opcode) >> dn & 1;
}

/* Any instruction not named here may look at either flag. */
static void follow_flags(struct taint *taint, enum m68k_row_number row)
{
    switch (row) {
    case ROW_andi:
    case ROW_and_to_d:
    case ROW_cmpi:
    case ROW_cmp:
    case ROW_clr:
    case ROW_tst:
    case ROW_moveq:
    case ROW_move_to_d:
    case ROW_move_to_pre:
    case ROW_move_to_ccr:
        taint->in_n = taint->in_z = 0;
        break;
    case ROW_btst_static:
        taint->in_z = 0;
        break;
    case ROW_bpl_bmi:
        taint->needed |= taint->in_n;
        break;
    case ROW_bne_beq:
        taint->needed |= taint->in_z;
        break;
    case ROW_bcc_bcs:
    case ROW_bvc_bvs:
    case ROW_bra:
    case ROW_bsr:
    case ROW_jmp:
    case ROW_jsr:
    case ROW_rts:
    case ROW_link:
    case ROW_lea:
    case ROW_movea:
    case ROW_movem_store:
    case ROW_nop:
        break;
    default:
        taint->needed |= taint->in_n | taint->in_z;
    }
}

static void follow_register(struct taint *taint, enum m68k_row_number row, const struct step *step)
{
    uint32_t live = taint->in_register, mask;
    unsigned masked = masks(step, taint->dn, &mask);
    unsigned size = masked ? masked : overwrites(step, taint->dn);
    bool is_source = (step->opcode & EA_FIELD) == taint->dn;
    if (size) {
        taint->needed |= masked ? live & size_mask(size) & mask : 0;
        taint->in_register &= ~size_mask(size);
    } else if (is_source && row == ROW_btst_static) {
        taint->needed |= live & 1U << step->extension % 32;
    } else if (is_source && row == ROW_move_to_ccr) { /* how GCC tests bits 2 and 3 */
        taint->needed |= live & (CCR_X | CCR_V | CCR_C);
        taint->in_n = live & CCR_N;
        taint->in_z = live & CCR_Z;
    } else if (uses_register(row, step, taint->dn)) {
        taint->needed |= live;
    }
}

static bool is_unsettled(const struct taint *taint)
{
    return (taint->in_register | taint->in_n | taint->in_z) & ~taint->needed;
}

/* Of the byte or word, `value`, that step `index` reads. */
static uint32_t operand_bits(const struct pass *pass, unsigned index, unsigned size, unsigned value,
                             bool *lingers)
{
    const struct step *step = &pass->steps[index];
    if (is(ROW_btst_static, step))
        return 1U << step->extension % 8;
    if (is(ROW_and_to_d, step))
        return step->upper;
    if (!is(ROW_tst, step) && !is(ROW_move_to_d, step))
        return ALL_BITS;

    struct taint taint = {
        .dn = m68k_upper_field(step->opcode),
        .in_register = is(ROW_tst, step) ? 0 : size_mask(size),
        .in_n = 1U << (8 * size - 1),
        /* One bit that stays set keeps Z clear, and the highest is the likeliest to. */
        .in_z = value ? 1U << (31 - __builtin_clz(value)) : size_mask(size),
    };
    /* The pass repeats, so this ends at the latest when it is back at the read. */
    while (is_unsettled(&taint)) {
        *lingers |= ++index == pass->count;
        step = &pass->steps[index % pass->count];
        enum m68k_row_number row = m68k_find_row(step->opcode);
        follow_flags(&taint, row);
        follow_register(&taint, row, step);
    }
    return taint.needed;
}

static uint16_t word_bits(const struct pass *pass, unsigned index, struct m68k_read read,
                          bool *lingers)
{
    if (read.access & (M68K_PROGRAM | M68K_LONG))
        return ALL_BITS;
    if (!(read.access & M68K_BYTE))
        return operand_bits(pass, index, WORD, read.value, lingers);
    uint8_t bits = operand_bits(pass, index, BYTE, (uint8_t)read.value, lingers);
    return read.address & 1 ? bits : bits << 8;
}

static uint32_t word_address(struct m68k_read read)
{
    return read.address & M68K_ADDRESS_MASK & ~1U;
}

bool m68k_narrow_reads(const struct m68k *cpu, const struct pass *pass)
{
    const struct loop_gate *gate = &cpu->bus.gate;
    unsigned count = cpu->read_count;
    if (!gate->narrow || count > M68K_READS_KEPT)
        return false;

    uint16_t bits[M68K_READS_KEPT];
    bool lingers = false;
    for (unsigned read = 0, index = 0; read < count; read++) {
        while (pass->steps[index].reads_end <= read)
            index++;
        bits[read] = word_bits(pass, index, cpu->reads[read], &lingers);
    }
    for (unsigned read = 0; read < count; read++) {
        uint32_t address = word_address(cpu->reads[read]);
        uint16_t all = 0;
        for (unsigned other = 0; other < count; other++)
            all |= word_address(cpu->reads[other]) == address ? bits[other] : 0;
        if (all != ALL_BITS)
            gate->narrow(gate->context, address, WORD, all);
    }
    return lingers;
}
