/* SH-2 instructions, on values that may be unknown (SH-1/SH-2 programming manual, section 5).
 * MACH and MACL are not followed. */
#include "cosim/check/flow/step.h"

enum { SR_MASK_BITS = 0xf0, TAS_BIT = 0x80 };

/* FLOW_REGISTERS for one that is not followed. */
static unsigned flow_number(unsigned reg)
{
    switch (reg) {
    case SH2_PR:
        return FLOW_PR;
    case SH2_GBR:
        return FLOW_GBR;
    case SH2_VBR:
        return FLOW_VBR;
    case SH2_SR:
        return FLOW_SR;
    case SH2_T:
        return FLOW_T;
    default:
        return reg <= SH2_SP ? reg : FLOW_REGISTERS;
    }
}

static struct value get(const struct flow_walk *walk, unsigned reg)
{
    const struct value *r = walk->state.registers;
    if (reg == SH2_ZERO)
        return value_of(0);
    if (reg == SH2_SR)
        return value_or(value_and(r[FLOW_SR], value_of(SR_MASK_BITS)), r[FLOW_T]);
    unsigned number = flow_number(reg);
    return number < FLOW_REGISTERS ? r[number] : (struct value){0};
}

static struct value low_bit(struct value a)
{
    return value_and(a, value_of(1));
}

static void put(struct flow_walk *walk, unsigned reg, struct value value)
{
    unsigned number = flow_number(reg);
    if (number < FLOW_REGISTERS)
        walk->state.registers[number] = value;
    if (reg == SH2_SR)
        walk->state.registers[FLOW_T] = low_bit(value);
}

static struct value offset(struct value base, uint32_t bytes)
{
    return value_add(base, value_of(bytes));
}

static struct value source_of(const struct flow_walk *walk, const struct sh2_insn *insn)
{
    return insn->s == SH2_ZERO ? value_of(insn->imm) : get(walk, insn->s);
}

static struct value is_zero(struct flow_walk *walk, struct value a)
{
    return flow_equal(walk, a, value_of(0));
}

/* Steps the base register, if the operand does. */
static struct value address_of(struct flow_walk *walk, const struct sh2_insn *insn)
{
    struct value base = get(walk, insn->base);
    if (insn->flags & (INSN_POST_INCREMENT | INSN_PRE_DECREMENT)) {
        bool steps_back = insn->flags & INSN_PRE_DECREMENT;
        put(walk, insn->base, offset(base, steps_back ? -insn->size : insn->size));
        return steps_back ? get(walk, insn->base) : base;
    }
    return value_add(base, insn->index == SH2_ZERO ? value_of(insn->imm) : get(walk, insn->index));
}

static uint32_t literal_address(const struct flow_walk *walk, const struct sh2_insn *insn)
{
    return sh2_literal_address(insn, walk->pc + 4);
}

static struct value load(struct flow_walk *walk, const struct sh2_insn *insn)
{
    return value_signed(insn->base == SH2_PC
                            ? flow_literal(walk, literal_address(walk, insn), insn->size)
                            : flow_load(walk, address_of(walk, insn), insn->size),
                        insn->size);
}

static void accumulate(struct flow_walk *walk, struct sh2_insn insn)
{
    load(walk, &insn);
    insn.base = insn.s;
    load(walk, &insn);
}

/* TST, AND, OR and XOR with an immediate, and TAS. */
static void alter_byte(struct flow_walk *walk, const struct sh2_insn *insn)
{
    struct value address = address_of(walk, insn), mask = value_of(insn->imm);
    struct value old = flow_load(walk, address, 1);
    if (insn->op == OP_TST_B) {
        put(walk, SH2_T, is_zero(walk, value_and(old, mask)));
    } else if (insn->op == OP_TAS) {
        put(walk, SH2_T, is_zero(walk, old));
        old.tainted = false;
        flow_store(walk, address, 1, value_or(old, value_of(TAS_BIT)));
    } else {
        flow_store(walk, address, 1,
                   (insn->op == OP_AND_B  ? value_and
                    : insn->op == OP_OR_B ? value_or
                                          : value_xor)(old, mask));
    }
}

/* For the instructions that neither a test nor an address is commonly made of. */
static struct value blur(struct flow_walk *walk, struct value a, struct value b)
{
    struct value result = value_mix(value_mix(a, b), get(walk, SH2_T));
    put(walk, SH2_T, low_bit(result));
    return result;
}

/* What an instruction that writes `d` puts there. Sets T, if the instruction does. */
static struct value result_of(struct flow_walk *walk, const struct sh2_insn *insn)
{
    struct value d = get(walk, insn->d), s = source_of(walk, insn);
    switch (insn->op) {
    case OP_MOV:
    case OP_LDC:
    case OP_STC_SR:
        return s;
    case OP_MOVA:
        return value_of(literal_address(walk, insn));
    case OP_LOAD:
    case OP_LOAD_LDC:
        return load(walk, insn);
    case OP_ADD:
        return value_add(d, s);
    case OP_SUB:
        return value_sub(d, s);
    case OP_NEG:
        return value_sub(value_of(0), s);
    case OP_NEGC:
        return blur(walk, s, s);
    case OP_DT:
        put(walk, SH2_T, is_zero(walk, offset(d, -1)));
        return offset(d, -1);
    case OP_AND:
        return value_and(d, s);
    case OP_OR:
        return value_or(d, s);
    case OP_XOR:
        return insn->d == insn->s ? value_of(0) : value_xor(d, s);
    case OP_NOT:
        return value_xor(s, value_of(UINT32_MAX));
    case OP_EXTS:
        return value_signed(s, insn->size);
    case OP_EXTU:
        return value_unsigned(s, insn->size);
    case OP_SWAP_B:
        return value_insert(s, value_or(value_left(s, 8), value_unsigned(value_right(s, 8), 1)), 2);
    case OP_SWAP_W:
        return value_swap_halves(s);
    case OP_XTRCT:
        return value_or(value_left(s, 16), value_right(d, 16));
    case OP_SHLL_N:
        return value_left(d, insn->size);
    case OP_SHLR_N:
        return value_right(d, insn->size);
    case OP_SHLL:
        put(walk, SH2_T, value_right(d, 31));
        return value_left(d, 1);
    case OP_SHLR:
    case OP_SHAR:
        put(walk, SH2_T, low_bit(d));
        return insn->op == OP_SHAR ? value_right_signed(d, 1) : value_right(d, 1);
    default:
        return blur(walk, d, s);
    }
}

/* T after an instruction that changes no other register that is followed, and no memory. */
static struct value truth_of(struct flow_walk *walk, const struct sh2_insn *insn)
{
    struct value d = get(walk, insn->d), s = source_of(walk, insn);
    switch (insn->op) {
    case OP_TST:
        return is_zero(walk, value_and(d, s));
    case OP_CMP_EQ:
        return flow_equal(walk, d, s);
    case OP_CMP_HS:
        return value_not(value_below(d, s));
    case OP_CMP_GE:
        return value_not(value_less(d, s));
    case OP_CMP_HI:
        return value_below(s, d);
    case OP_CMP_GT:
        return value_less(s, d);
    case OP_CMP_STR:
    case OP_DIV0S:
        return insn->d == SH2_ZERO ? value_of(0) : low_bit(value_mix(d, s));
    case OP_SETT:
        return value_of(1);
    default:
        return get(walk, SH2_T);
    }
}

/* Anything that does not change PC. */
static void apply(struct flow_walk *walk, const struct sh2_insn *insn)
{
    if (insn->flags & INSN_WRITES_D) {
        put(walk, insn->d, result_of(walk, insn));
    } else if (insn->op == OP_STORE || insn->op == OP_STORE_SR) {
        struct value value = get(walk, insn->s);
        flow_store(walk, address_of(walk, insn), insn->size, value);
    } else if (insn->op == OP_MAC) {
        accumulate(walk, *insn);
    } else if (insn->flags & INSN_MEMORY) {
        alter_byte(walk, insn);
    } else {
        put(walk, SH2_T, truth_of(walk, insn));
    }
}

static enum flow_exit exit_of(const struct sh2_insn *insn)
{
    switch (insn->op) {
    case OP_BT:
    case OP_BF:
        return EXIT_BRANCH;
    case OP_BRA:
    case OP_JMP:
        return insn->flags & INSN_CALLS ? EXIT_CALL : EXIT_JUMP;
    case OP_RTS:
        return EXIT_RETURN;
    case OP_RTE:
        return EXIT_RESUME;
    default:
        return sh2_changes_pc(insn) ? EXIT_LOST : EXIT_NEXT;
    }
}

static struct value target_of(struct flow_walk *walk, const struct sh2_insn *insn)
{
    if (insn->op == OP_JMP || insn->op == OP_RTS)
        return get(walk, insn->s);
    if (insn->op != OP_RTE)
        return offset(source_of(walk, insn), walk->pc + 4);
    struct value target = flow_pop(walk, 4);
    walk->state.registers[FLOW_SR] = flow_pop(walk, 4);
    flow_unpack_flags(&walk->state, walk->cpu);
    return target;
}

/* Code that cannot be seen is illegal. */
static struct sh2_insn decode_at(struct flow_walk *walk, uint32_t pc)
{
    struct value opcode = flow_literal(walk, pc, 2);
    if (!value_is_known(opcode))
        return (struct sh2_insn){.op = OP_ILLEGAL};
    struct flow_decoded *known = &walk->decoded[opcode.bits % FLOW_DECODED];
    if (known->opcode != opcode.bits || known->insn.op == OP_UNDECODED)
        *known = (struct flow_decoded){opcode.bits, sh2_decode(opcode.bits)};
    return known->insn;
}

bool flow_sh2_is_delayed(struct flow_walk *walk, uint32_t pc)
{
    return decode_at(walk, pc).flags & INSN_DELAYED;
}

struct flow_step flow_step_sh2(struct flow_walk *walk, uint32_t pc)
{
    struct sh2_insn insn = decode_at(walk, pc);
    struct flow_step step = {.exit = exit_of(&insn), .next = pc + 2};
    walk->pc = pc;
    if (step.exit == EXIT_NEXT)
        apply(walk, &insn);
    if (step.exit == EXIT_NEXT || step.exit == EXIT_LOST)
        return step;
    step.target = target_of(walk, &insn);
    step.condition = insn.op == OP_BF ? value_not(get(walk, SH2_T)) : get(walk, SH2_T);
    if (step.exit == EXIT_CALL)
        put(walk, SH2_PR, value_of(pc + 4));
    if (insn.flags & INSN_DELAYED) {
        struct sh2_insn slot = decode_at(walk, pc + 2);
        walk->pc = pc + 2;
        step.next += 2;
        if (sh2_changes_pc(&slot))
            step.exit = EXIT_LOST;
        else
            apply(walk, &slot);
    }
    return step;
}
