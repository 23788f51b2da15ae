/* The instructions that reach memory. A read that hits the cache needs no call. */
#include "cosim/sh2/x64/recompiler.h"

#define CACHE_FIELD(field, scale, size) \
    x64_indexed(HOST_STATE, RCX, scale, offsetof(struct sh2_state, cache.field), size)

static void address_to_eax(struct assembler *a, unsigned base, unsigned index, int offset)
{
    struct x64_operand from = guest(base);
    if (from.kind == X64_MEMORY || (index == SH2_ZERO && !offset)) {
        X64(a, MOV, EAX, from);
        from = EAX;
    }
    if (index != SH2_ZERO)
        X64(a, LEA, EAX, x64_indexed(from.reg, guest(index).reg, 1, 0, 8));
    else if (offset)
        X64(a, LEA, EAX, x64_mem(from.reg, offset, 8));
}

/* For the slot in ECX. */
static void note_hit(struct translation *t)
{
    store_time(t->a, CACHE_FIELD(used, 8, 8), t->site.issued, RDX);
}

/* As sh2_try_hit(), for the address in EAX, which a miss leaves there. Returns the data. */
static struct x64_operand try_hit(struct translation *t, uint32_t miss)
{
    struct assembler *a = t->a;
    X64(a, MOV, ECX, EAX);
    X64(a, SHR, ECX, x64_imm(LINE_SHIFT));
    X64(a, AND, ECX, x64_imm(BUS_LINES - 1));
    X64(a, MOVZX, ECX, x64_indexed(HOST_RECOMPILER, RCX, 1, offsetof(struct sh2, directory), 1));
    X64(a, MOV, EDX, EAX);
    X64(a, AND, EDX, x64_imm(~(SH2_LINE_BYTES - t->insn->size)));
    X64(a, CMP, EDX, CACHE_FIELD(tags, 4, 4));
    x64_jump(a, IF_NOT_ZERO, miss);
    note_hit(t);
    X64(a, AND, EAX, x64_imm(LINE_OFFSET_MASK));
    X64(a, ADD, ECX, ECX);
    X64(a, ADD, WIDE(RAX), WIDE(HOST_STATE));
    return x64_indexed(RAX, RCX, SH2_LINE_BYTES / 2, offsetof(struct sh2_state, cache.data),
                       t->insn->size);
}

static struct x64_operand try_literal(struct translation *t, uint32_t address, uint32_t miss)
{
    struct assembler *a = t->a;
    X64(a, MOVZX, ECX, own(t->r, &t->r->cpu.directory[sh2_line_number(address)], 1));
    X64(a, CMP, CACHE_FIELD(tags, 4, 4), x64_imm((int32_t)(address & ~LINE_OFFSET_MASK)));
    x64_jump(a, IF_NOT_ZERO, miss);
    note_hit(t);
    X64(a, ADD, ECX, ECX);
    struct x64_operand data = CACHE_FIELD(data, SH2_LINE_BYTES / 2, t->insn->size);
    data.value += address & LINE_OFFSET_MASK;
    return data;
}

static void load_signed(struct assembler *a, struct x64_operand to, struct x64_operand data)
{
    struct x64_operand reg = to.kind == X64_REGISTER ? to : EAX;
    if (data.size == 1) {
        X64(a, MOVSX, reg, data);
    } else {
        x64_emit(a, data.size == 2 ? ZYDIS_MNEMONIC_MOVZX : ZYDIS_MNEMONIC_MOV,
                 (struct x64_operand[2]){reg, data});
        X64(a, BSWAP, reg);
        if (data.size == 2)
            X64(a, SAR, reg, x64_imm(16));
    }
    if (to.kind == X64_MEMORY)
        X64(a, MOV, to, reg);
}

static bool has_ram(const struct translation *t)
{
    return t->r->cpu.state->units.ccr & CCR_TW;
}

static void require_ram(struct assembler *a, uint32_t otherwise)
{
    X64(a, TEST, STATE_FIELD(units.ccr), x64_imm(CCR_TW));
    x64_jump(a, IF_ZERO, otherwise);
}

/* Puts in EDX the offset in two-way mode's RAM of the address in EAX. Sets ZF if it is in there. */
static void test_for_ram(struct translation *t)
{
    X64(t->a, LEA, EDX, x64_mem(RAX, -DATA_ARRAY, 8));
    X64(t->a, TEST, EDX, x64_imm(~(RAM_BYTES - t->insn->size)));
}

static void load_literal(struct translation *t, uint32_t address, uint32_t miss)
{
    struct x64_operand data = x64_resize(STATE_FIELD(cache.data[0]), t->insn->size);
    X64(t->a, MOV, EAX, x64_imm((int32_t)address));
    if (address - DATA_ARRAY < RAM_BYTES) {
        require_ram(t->a, miss);
        data.value += address - DATA_ARRAY;
    } else {
        data = try_literal(t, address, miss);
    }
    load_signed(t->a, guest(t->insn->d), data);
}

/* A second try for a load that missed the cache. */
static struct detour load_from_ram(struct translation *t, uint32_t miss)
{
    x64_switch_section(t->a);
    struct detour ram = {.start = t->a->at};
    test_for_ram(t);
    x64_jump(t->a, IF_NOT_ZERO, miss);
    require_ram(t->a, miss);
    load_signed(t->a, guest(t->insn->d), data_array_at(RDX, t->insn->size));
    ram.back = x64_jump(t->a, ALWAYS, 0);
    x64_switch_section(t->a);
    return ram;
}

void translate_load(struct translation *t)
{
    const struct sh2_insn *insn = t->insn;
    struct detour miss = write_detour(t, STUB_LOAD_1 + insn->size / 2);
    if (insn->base == SH2_PC) {
        load_literal(t, sh2_literal_address(insn, t->seen_pc), miss.start);
    } else {
        struct detour first = has_ram(t) ? load_from_ram(t, miss.start) : miss;
        address_to_eax(t->a, insn->base, insn->index, insn->imm);
        if (insn->flags & INSN_POST_INCREMENT)
            X64(t->a, ADD, guest(insn->base), x64_imm(insn->size));
        load_signed(t->a, guest(insn->d), try_hit(t, first.start));
        rejoin(t, first);
    }
    rejoin(t, miss);
}

/* Stores ECX there unless the line holds translated code, or else goes on at the present place. */
static struct detour store_in_ram(struct translation *t)
{
    struct assembler *a = t->a;
    unsigned size = t->insn->size;
    test_for_ram(t);
    x64_jump(a, IF_ZERO, a->elsewhere);
    uint32_t otherwise = a->at;
    x64_switch_section(a);
    require_ram(a, otherwise);
    X64(a, SHR, EDX, x64_imm(LINE_SHIFT));
    X64(a, CMP, code_line_of(RDX), x64_imm(0));
    x64_jump(a, IF_NOT_ZERO, otherwise);
    X64(a, AND, EAX, x64_imm(DATA_ARRAY_MASK));
    swap_ecx(a, size);
    X64(a, MOV, data_array_at(RAX, size), x64_reg(RCX, size));
    struct detour ram = {.back = x64_jump(a, ALWAYS, 0)};
    x64_switch_section(a);
    return ram;
}

void translate_store(struct translation *t)
{
    const struct sh2_insn *insn = t->insn;
    X64(t->a, MOV, ECX, guest(insn->s));
    if (insn->flags & INSN_PRE_DECREMENT)
        X64(t->a, SUB, guest(insn->base), x64_imm(insn->size));
    address_to_eax(t->a, insn->base, insn->index, insn->imm);
    bool is_untraced = has_ram(t) && !profiling_is_on(t->r->cpu.trace);
    struct detour ram = is_untraced ? store_in_ram(t) : (struct detour){0};
    call_stub(t, STUB_STORE_1 + insn->size / 2);
    if (ram.back)
        rejoin(t, ram);
}

/* Nothing that the interpreter would not repeat is changed until both reads have hit. */
void translate_mac(struct translation *t)
{
    struct assembler *a = t->a;
    const struct sh2_insn *insn = t->insn;
    struct x64_operand factor = own(t->r, &t->r->factor, 4);
    struct detour interpret = write_detour(t, STUB_INTERPRET);
    X64(a, TEST, x64_resize(guest(SH2_SR), 1), x64_imm(SR_S));
    x64_jump(a, IF_NOT_ZERO, interpret.start);
    X64(a, MOV, EAX, guest(insn->d));
    load_signed(a, factor, try_hit(t, interpret.start));
    X64(a, MOV, EAX, guest(insn->s));
    load_signed(a, EAX, try_hit(t, interpret.start));
    X64(a, ADD, guest(insn->d), x64_imm(insn->size));
    X64(a, ADD, guest(insn->s), x64_imm(insn->size));
    X64(a, IMUL, factor);
    X64(a, ADD, guest(SH2_MACL), EAX);
    X64(a, ADC, guest(SH2_MACH), EDX);
    rejoin(t, interpret);
}
