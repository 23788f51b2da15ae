/* The interpreter, which is the reference for the recompiler. An instruction is fetched, stalls,
 * makes its accesses and then spends its cycles. PC is its own address throughout. */
#include "cosim/sh2/external.h"

enum { SBYCR_STANDBY = 1 << 7, TAS_BIT = 0x80 };

#define MAC_48_MAX INT64_C(0x7fffffffffff)

ALWAYS_INLINE void leave_hint(struct sh2 *cpu, uint32_t address)
{
    *sh2_hint_for(cpu, cpu->state->pc) = (struct sh2_hint){cpu->state->pc, address};
}

ALWAYS_INLINE uint32_t load(struct sh2 *cpu, const struct sh2_insn *insn, uint32_t seen_pc)
{
    uint32_t *r = cpu->state->registers;
    uint32_t address = insn->base == SH2_PC ? sh2_literal_address(insn, seen_pc)
                                            : r[insn->base] + r[insn->index] + insn->imm;
    unsigned flags = sh2_access_flags(insn->base);
    if (insn->flags & INSN_POST_INCREMENT)
        r[insn->base] += insn->size;
    leave_hint(cpu, address);
    return sh2_sign_extend(sh2_read(cpu, address, insn->size, flags), insn->size);
}

ALWAYS_INLINE void store(struct sh2 *cpu, const struct sh2_insn *insn, uint32_t value)
{
    uint32_t *r = cpu->state->registers;
    if (insn->flags & INSN_PRE_DECREMENT)
        r[insn->base] -= insn->size;
    uint32_t address = r[insn->base] + r[insn->index] + insn->imm;
    leave_hint(cpu, address);
    cpu->port.write(cpu, address, insn->size, sh2_access_flags(insn->base), value);
}

static void set_mac(struct sh2_state *state, uint64_t value)
{
    state->mach = value >> 32;
    state->macl = (uint32_t)value;
}

static int64_t mac_operand(struct sh2 *cpu, unsigned reg, unsigned size)
{
    uint32_t address = cpu->state->r[reg];
    cpu->state->r[reg] += size;
    return (int32_t)sh2_sign_extend(sh2_read(cpu, address, size, sh2_access_flags(reg)), size);
}

static void multiply_and_accumulate(struct sh2 *cpu, const struct sh2_insn *insn)
{
    struct sh2_state *state = cpu->state;
    int64_t product = mac_operand(cpu, insn->d, insn->size);
    product *= mac_operand(cpu, insn->s, insn->size);
    int64_t sum;
    bool wrapped =
        __builtin_add_overflow((int64_t)((uint64_t)state->mach << 32 | state->macl), product, &sum);
    if (!(state->sr_without_t & SR_S)) {
        set_mac(state, sum);
    } else if (insn->size == 4) {
        if (wrapped || sum > MAC_48_MAX || sum < ~MAC_48_MAX)
            sum = (sum < 0) != wrapped ? ~MAC_48_MAX : MAC_48_MAX;
        set_mac(state, sum);
    } else {
        sum = (int32_t)state->macl + product;
        state->macl = (uint32_t)(sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : sum);
        state->mach |= sum != (int32_t)sum;
    }
}

static void set_division_bits(struct sh2_state *state, bool q, bool m)
{
    state->sr_without_t = (state->sr_without_t & ~(SR_Q | SR_M)) | (q ? SR_Q : 0) | (m ? SR_M : 0);
}

static void divide_step(struct sh2_state *state, const struct sh2_insn *insn)
{
    uint32_t *d = &state->r[insn->d];
    bool m = state->sr_without_t & SR_M;
    bool subtract = !!(state->sr_without_t & SR_Q) == m;
    bool top = *d >> 31;
    *d = *d << 1 | state->t;
    uint32_t divisor = state->r[insn->s];
    bool carry =
        subtract ? __builtin_sub_overflow(*d, divisor, d) : __builtin_add_overflow(*d, divisor, d);
    set_division_bits(state, top ^ carry ^ m, m);
    state->t = top == carry;
}

static void alter_byte(struct sh2 *cpu, const struct sh2_insn *insn)
{
    struct sh2_state *state = cpu->state;
    uint32_t address = state->registers[insn->base] + state->registers[insn->index];
    unsigned flags = sh2_access_flags(insn->base) | (insn->op == OP_TAS ? TRACE_TAS : 0);
    uint32_t value = insn->op == OP_TAS ? cpu->port.read(cpu, address, 1, flags)
                                        : sh2_read(cpu, address, 1, flags);
    switch (insn->op) {
    case OP_TST_B:
        state->t = !(value & insn->imm);
        return;
    case OP_TAS:
        state->t = !value;
        value |= TAS_BIT;
        break;
    case OP_AND_B:
        value &= insn->imm;
        break;
    case OP_OR_B:
        value |= insn->imm;
        break;
    default:
        value ^= insn->imm;
    }
    cpu->port.write(cpu, address, 1, flags, value);
}

static void load_control(struct sh2 *cpu, unsigned reg, uint32_t value)
{
    unsigned level = sh2_mask_level(cpu->state);
    sh2_set_register(cpu->state, reg, value);
    if (reg == SH2_VBR) {
        sh2_trace(cpu, TRACE_VECTOR_BASE, value, 0, 0, 0);
    } else if (level != sh2_mask_level(cpu->state)) {
        sh2_trace(cpu, TRACE_MASK, 0, 0, sh2_mask_level(cpu->state), 0);
        sh2_set_deadline(cpu);
    }
}

static void fall_asleep(struct sh2 *cpu)
{
    if (cpu->state->units.sbycr & SBYCR_STANDBY)
        sh2_trace(cpu, TRACE_ABSENT, 0, ABSENT_SH2_STANDBY, 0, 0);
    sh2_end_run(cpu, TRACE_CUT, 0);
    sh2_trace(cpu, TRACE_HALT, 0, 0, 0, 0);
    sh2_forget_loop(cpu);
    cpu->state->asleep = true;
    cpu->deadline = 0;
}

ALWAYS_INLINE uint32_t with_carry(struct sh2_state *state, uint64_t result)
{
    state->t = result >> 32 & 1;
    return (uint32_t)result;
}

ALWAYS_INLINE uint32_t with_t(struct sh2_state *state, uint32_t result, bool t)
{
    state->t = t;
    return result;
}

static bool has_zero_byte(uint32_t x)
{
    return !(x >> 24) || !(x >> 16 & 0xff) || !(x >> 8 & 0xff) || !(x & 0xff);
}

/* Any instruction that leaves PC alone. For `seen_pc`, see sh2_literal_address(). */
ALWAYS_INLINE void operate(struct sh2 *cpu, const struct sh2_insn *insn, uint32_t seen_pc)
{
    struct sh2_state *state = cpu->state;
    uint32_t *out = &state->registers[insn->d];
    uint32_t d = *out;
    uint32_t s = state->registers[insn->s] + insn->imm;
    /* clang-format off */
    switch (insn->op) {
    case OP_MOV:     *out = s; break;
    case OP_MOVA:    *out = sh2_literal_address(insn, seen_pc); break;
    case OP_LOAD:    *out = load(cpu, insn, seen_pc); break;
    case OP_STORE:   store(cpu, insn, state->registers[insn->s]); break;
    case OP_ADD:     *out = d + s; break;
    case OP_ADDC:    *out = with_carry(state, (uint64_t)d + s + state->t); break;
    case OP_ADDV:    *out = with_t(state, d + s, (~(d ^ s) & (d ^ (d + s))) >> 31); break;
    case OP_SUB:     *out = d - s; break;
    case OP_SUBC:    *out = with_carry(state, (uint64_t)d - s - state->t); break;
    case OP_SUBV:    *out = with_t(state, d - s, ((d ^ s) & (d ^ (d - s))) >> 31); break;
    case OP_NEG:     *out = -s; break;
    case OP_NEGC:    *out = with_carry(state, -(uint64_t)s - state->t); break;
    case OP_DT:      *out = with_t(state, d - 1, d == 1); break;
    case OP_AND:     *out = d & s; break;
    case OP_OR:      *out = d | s; break;
    case OP_XOR:     *out = d ^ s; break;
    case OP_NOT:     *out = ~s; break;
    case OP_TST:     state->t = !(d & s); break;
    case OP_CMP_EQ:  state->t = d == s; break;
    case OP_CMP_HS:  state->t = d >= s; break;
    case OP_CMP_GE:  state->t = (int32_t)d >= (int32_t)s; break;
    case OP_CMP_HI:  state->t = d > s; break;
    case OP_CMP_GT:  state->t = (int32_t)d > (int32_t)s; break;
    case OP_CMP_STR: state->t = has_zero_byte(d ^ s); break;
    case OP_EXTS:    *out = sh2_sign_extend(s, insn->size); break;
    case OP_EXTU:    *out = insn->size == 1 ? (uint8_t)s : (uint16_t)s; break;
    case OP_SWAP_B:  *out = (s & 0xffff0000) | __builtin_bswap16((uint16_t)s); break;
    case OP_SWAP_W:  *out = s << 16 | s >> 16; break;
    case OP_XTRCT:   *out = s << 16 | d >> 16; break;
    case OP_SHLL_N:  *out = d << insn->size; break;
    case OP_SHLR_N:  *out = d >> insn->size; break;
    case OP_SHLL:    *out = with_t(state, d << 1, d >> 31); break;
    case OP_SHLR:    *out = with_t(state, d >> 1, d & 1); break;
    case OP_SHAR:    *out = with_t(state, (uint32_t)((int32_t)d >> 1), d & 1); break;
    case OP_ROTL:    *out = with_t(state, d << 1 | d >> 31, d >> 31); break;
    case OP_ROTR:    *out = with_t(state, d >> 1 | d << 31, d & 1); break;
    case OP_ROTCL:   *out = with_t(state, d << 1 | state->t, d >> 31); break;
    case OP_ROTCR:   *out = with_t(state, d >> 1 | state->t << 31, d & 1); break;
    case OP_SETT:    state->t = 1; break;
    case OP_DIV0S:   set_division_bits(state, d >> 31, s >> 31); state->t = (d ^ s) >> 31; break;
    case OP_DIV1:    divide_step(state, insn); break;
    case OP_MUL:     state->macl = d * s; break;
    case OP_MULS:    state->macl = sh2_sign_extend(d, 2) * sh2_sign_extend(s, 2); break;
    case OP_MULU:    state->macl = (d & UINT16_MAX) * (s & UINT16_MAX); break;
    case OP_DMULS:   set_mac(state, (int64_t)(int32_t)d * (int32_t)s); break;
    case OP_DMULU:   set_mac(state, (uint64_t)d * s); break;
    case OP_CLRMAC:  set_mac(state, 0); break;
    case OP_MAC:     multiply_and_accumulate(cpu, insn); break;
    case OP_TST_B:
    case OP_AND_B:
    case OP_OR_B:
    case OP_XOR_B:
    case OP_TAS:      alter_byte(cpu, insn); break;
    case OP_STC_SR:   *out = s | state->t; break;
    case OP_STORE_SR: store(cpu, insn, s | state->t); break;
    case OP_LDC:      load_control(cpu, insn->d, s); break;
    case OP_LOAD_LDC: load_control(cpu, insn->d, load(cpu, insn, seen_pc)); break;
    case OP_SLEEP:    fall_asleep(cpu); break;
    default:          break;
    }
    /* clang-format on */
}

ALWAYS_INLINE const struct sh2_insn *issue(struct sh2 *cpu, uint16_t opcode)
{
    struct sh2_state *state = cpu->state;
    const struct sh2_insn *insn = sh2_lookup(cpu, opcode);
    if (cpu->loops.count)
        sh2_loop_observe(cpu, insn);
    state->now += sh2_issue(&state->pipeline, insn, state->pc);
    return insn;
}

/* PC is the branch's address. */
static void arrive(struct sh2 *cpu, const struct sh2_insn *branch, uint32_t target)
{
    struct sh2_state *state = cpu->state;
    if (cpu->trace) {
        if (branch->flags & INSN_CALLS)
            sh2_trace(cpu, TRACE_CALL, target, state->r[SH2_SP], 0, 0);
        else if (branch->op == OP_RTS)
            sh2_trace(cpu, TRACE_RETURN, target, state->r[SH2_SP], 0, 0);
        else if (branch->op == OP_RTE)
            sh2_trace_resume(cpu, target);
        sh2_end_run(cpu, TRACE_JUMP, target);
    }
    uint32_t from = state->pc;
    bool loops = sh2_may_close_loop(branch) && target <= from;
    state->pc = target;
    state->prefetch_pc = 0;
    sh2_refill(&state->pipeline);
    if (!loops || !cpu->skip_loops)
        return;
    if (cpu->loops.count)
        sh2_loop_arrive(cpu, from);
    else if (--cpu->loops.patience[loop_index(from)] < 0)
        sh2_loop_begin(cpu, from);
}

/* PC is the slot's address. */
static void run_slot(struct sh2 *cpu, const struct sh2_insn *branch, uint32_t target,
                     uint16_t opcode)
{
    struct sh2_state *state = cpu->state;
    const struct sh2_insn *insn = issue(cpu, opcode);
    if (sh2_changes_pc(insn)) {
        sh2_take_exception(cpu, VECTOR_ILLEGAL_SLOT, target);
        return;
    }
    operate(cpu, insn, target + 2);
    state->now += insn->cycles;
    state->pc -= 2;
    arrive(cpu, branch, target);
}

static uint32_t pop(struct sh2 *cpu)
{
    uint32_t address = cpu->state->r[SH2_SP];
    cpu->state->r[SH2_SP] += 4;
    return sh2_read(cpu, address, 4, TRACE_STACK);
}

static void change_pc(struct sh2 *cpu, const struct sh2_insn *insn)
{
    struct sh2_state *state = cpu->state;
    uint32_t target = state->registers[insn->s] + insn->imm;
    switch (insn->op) {
    case OP_BT:
    case OP_BF:
        if (state->t != (insn->op == OP_BT)) {
            state->now += insn->cycles;
            state->pc += 2;
            return;
        }
        __attribute__((fallthrough));
    case OP_BRA:
        target += state->pc + 4;
        break;
    case OP_RTE:
        sh2_forget_loop(cpu);
        target = pop(cpu);
        sh2_set_register(state, SH2_SR, pop(cpu));
        sh2_set_deadline(cpu);
        break;
    case OP_TRAPA:
        sh2_take_exception(cpu, target, state->pc + 2);
        return;
    case OP_ILLEGAL:
        sh2_take_exception(cpu, VECTOR_ILLEGAL, state->pc);
        return;
    default:
        break;
    }
    state->now += sh2_taken_cycles(insn);
    if (insn->flags & INSN_CALLS)
        state->pr = state->pc + 4;
    if (insn->flags & INSN_DELAYED) {
        state->pc += 2;
        if (cpu->spying.spy)
            sh2_spy_slot(cpu);
        if (cpu->is_stepped && cpu->trace->profiling->traces_steps)
            sh2_trace(cpu, TRACE_STEP, 0, 0, 0, 0);
        run_slot(cpu, insn, target, sh2_fetch(cpu, state->pc));
    } else {
        arrive(cpu, insn, target);
    }
}

/* True if the instruction was of the kind that changes PC. */
ALWAYS_INLINE bool execute(struct sh2 *cpu, uint16_t opcode)
{
    struct sh2_state *state = cpu->state;
    const struct sh2_insn *insn = issue(cpu, opcode);
    if (sh2_changes_pc(insn)) {
        change_pc(cpu, insn);
        return true;
    }
    operate(cpu, insn, state->pc + 4);
    state->now += insn->cycles;
    state->pc += 2;
    return false;
}

bool sh2_execute(struct sh2 *cpu, uint16_t opcode)
{
    return execute(cpu, opcode);
}

void sh2_interpret_line(struct sh2 *cpu, uint16_t opcode)
{
    struct sh2_state *state = cpu->state;
    for (uint32_t next = state->pc + 2;; next += 2) {
        execute(cpu, opcode);
        if (state->pc != next || !(next & LINE_OFFSET_MASK) || state->now >= cpu->deadline)
            return;
        opcode = sh2_fetch(cpu, next);
    }
}

void sh2_interpret(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    do
        execute(cpu, sh2_fetch(cpu, state->pc));
    while (state->now < cpu->deadline);
}

void sh2_interpret_uncached(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    while (state->now < cpu->deadline && sh2_is_external(cpu, state->pc, 2) &&
           !sh2_is_cached(state, state->pc)) {
        uint32_t prefetch_pc = state->prefetch_pc;
        state->prefetch_pc = 0;
        execute(cpu, sh2_fetch_uncached(cpu, state->pc, prefetch_pc));
    }
}
