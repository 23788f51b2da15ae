/* A block's frame: its checks, its time, its fetches and its branches. */
#include "cosim/base/bytes.h"
#include "cosim/sh2/access.h"
#include "cosim/sh2/x64/recompiler.h"

static void pass_site(struct recompiler *r, struct site site)
{
    struct site *kept = &r->sites[r->site_count++];
    *kept = site;
    X64(&r->assembler, LEA, WIDE(RDX), own(r, kept, 8));
}

void call_stub(struct translation *t, enum stub stub)
{
    const struct sh2_hint *hint = sh2_hint_for(&t->r->cpu, t->site.pc);
    pass_site(t->r, t->site);
    x64_call(t->a, hint->pc == t->site.pc ? stub_for_address(t->r, stub, hint->address)
                                          : t->r->stubs[stub]);
    t->t_flag = ALWAYS;
}

struct detour write_detour(struct translation *t, enum stub stub)
{
    x64_switch_section(t->a);
    struct detour detour = {.start = t->a->at};
    call_stub(t, stub);
    if (stub <= STUB_LOAD_4)
        X64(t->a, MOV, guest(t->site.destination), EAX);
    detour.back = x64_jump(t->a, ALWAYS, 0);
    x64_switch_section(t->a);
    return detour;
}

void rejoin(struct translation *t, struct detour detour)
{
    x64_aim(t->a, detour.back, t->a->at);
}

void translate_link(struct recompiler *r, uint64_t key)
{
    struct assembler *a = &r->assembler;
    const struct block *block = find_block(r, key);
    struct site site = {.jump = x64_jump(a, ALWAYS, block ? block->entry : a->elsewhere)};
    if (block)
        return;
    unpack_key(key, &site.pc, &site.before);
    x64_switch_section(a);
    pass_site(r, site);
    x64_jump(a, ALWAYS, r->stubs[STUB_LINK]);
    x64_switch_section(a);
}

/* Takes the opcode at `pc` from a line that is bound, and notes that it is code. */
static uint16_t take_opcode(struct recompiler *r, struct sh2_code_line *line, uint32_t pc)
{
    unsigned offset = pc & LINE_OFFSET_MASK;
    uint16_t opcode = load16(&r->cpu.state->cache.data[sh2_data_offset(line->slot, pc)]);
    store16(&line->bytes[offset], opcode);
    store16(&line->mask[offset], UINT16_MAX);
    return opcode;
}

/* Moves on to the instruction after the one at hand, which is in `line`. */
static void advance(struct translation *t, struct sh2_code_line *line)
{
    struct site *site = &t->site;
    site->line = line;
    site->pc += 2;
    site->opcode = take_opcode(t->r, line, site->pc);
    t->insn = sh2_lookup(&t->r->cpu, site->opcode);
    t->seen_pc = site->pc + 4;
    site->flags = sh2_access_flags(t->insn->base);
    site->destination = t->insn->d;
    site->before = site->after;
    site->fetched = site->ended;
    site->issued = site->fetched + sh2_issue(&site->after, t->insn, site->pc);
    site->ended = site->issued + t->insn->cycles;
    site->rest = site->span > site->issued ? site->span - site->issued : 0;
}

static bool is_conditional(const struct sh2_insn *insn)
{
    return insn->op == OP_BT || insn->op == OP_BF;
}

static bool ends_line(const struct translation *t)
{
    return !((t->site.pc + 2) & LINE_OFFSET_MASK);
}

static bool always_branches(const struct translation *t)
{
    return sh2_changes_pc(t->insn) && !is_conditional(t->insn);
}

/* Each fetch makes its line the latest used, and only the last before the line is left needs to.
 * This leaves the host's flags alone. */
static void note_fetch(struct translation *t)
{
    if (sh2_partition(t->site.pc) != PARTITION_CACHED)
        return;
    X64(t->a, MOV, WIDE(RCX), own(t->r, &t->site.line->used, 8));
    store_time(t->a, x64_mem(RCX, 0, 8), t->site.fetched, RAX);
}

static void spend_time(struct translation *t)
{
    X64(t->a, ADD, WIDE(HOST_NOW), x64_imm(t->site.ended));
}

static void trace_branch(struct translation *t, enum trace_kind kind, uint32_t pc,
                         struct x64_operand target)
{
    struct assembler *a = t->a;
    struct x64_operand next = x64_mem(RDX, offsetof(struct trace, next), 8);
    struct detour grow = write_detour(t, STUB_GROW_TRACE);
    rejoin(t, grow);
    X64(a, MOV, WIDE(RDX), own(t->r, &t->r->cpu.trace, 8));
    X64(a, MOV, WIDE(RCX), next);
    X64(a, CMP, WIDE(RCX), x64_mem(RDX, offsetof(struct trace, end), 8));
    x64_jump(a, IF_ZERO, grow.start);
    X64(a, ADD, next, x64_imm(sizeof(struct trace_event)));
    X64(a, MOV, EVENT_FIELD(RCX, time, 8), WIDE(HOST_NOW));
    X64(a, MOV, EVENT_FIELD(RCX, pc, 4), x64_imm((int32_t)pc));
    translate_binary(a, ZYDIS_MNEMONIC_MOV, EVENT_FIELD(RCX, address, 4), target);
    struct x64_operand value = kind == TRACE_JUMP ? STATE_FIELD(profiling.stalled) : guest(SH2_SP);
    translate_binary(a, ZYDIS_MNEMONIC_MOV, EVENT_FIELD(RCX, value, 4), value);
    if (kind != TRACE_JUMP) {
        X64(a, MOV, EVENT_FIELD(RCX, kind, 4), x64_imm(kind));
        return;
    }
    /* As profiling_end_run(). */
    X64(a, MOV, value, x64_imm(0));
    X64(a, MOVZX, EAX, x64_reg(HOST_NOW, 2));
    X64(a, SHL, EAX, x64_imm(8));
    X64(a, OR, EAX, x64_imm(kind));
    X64(a, MOV, EVENT_FIELD(RCX, kind, 4), EAX);
}

static void jump_indirect(struct translation *t, uint64_t key_bits)
{
    struct assembler *a = t->a;
    struct recompiler *r = t->r;
    int64_t table = own(r, r->jump_targets, 8).value;
    X64(a, MOV, EAX, own(r, &r->target, 4));
    X64(a, MOV, ECX, EAX);
    if (key_bits) {
        X64(a, MOV, WIDE(RDX), x64_imm((int64_t)key_bits));
        X64(a, OR, WIDE(RAX), WIDE(RDX));
    }
    X64(a, AND, ECX, x64_imm((JUMP_TARGETS - 1) * 2));
    X64(a, CMP, WIDE(RAX), x64_indexed(HOST_RECOMPILER, RCX, 8, table, 8));
    x64_jump(a, IF_NOT_ZERO, r->stubs[STUB_JUMP]);
    X64(a, JMP,
        x64_indexed(HOST_RECOMPILER, RCX, 8, table + offsetof(struct jump_target, code), 8));
}

static bool is_direct(const struct sh2_insn *branch)
{
    return branch->s == SH2_ZERO && branch->op != OP_RTE;
}

/* The line of the slot of the branch at hand, if the two can be translated. */
static struct sh2_code_line *slot_line(struct translation *t)
{
    struct sh2_code_line *line = t->site.line;
    if (ends_line(t)) {
        t->site.slot_line = resident_line(t->r, t->site.pc + 2);
        if (!t->site.slot_line)
            return NULL;
        line = &t->site.slot_line->code;
    }
    const struct sh2_insn *slot = sh2_lookup(&t->r->cpu, take_opcode(t->r, line, t->site.pc + 2));
    return suits_slot(slot) && (is_direct(t->insn) || slot->base != SH2_PC) ? line : NULL;
}

/* Leaves the slot as the instruction at hand. */
static void translate_slot(struct translation *t, struct sh2_code_line *line, uint32_t target)
{
    struct assembler *a = t->a;
    const struct sh2_insn *branch = t->insn;
    if (line != t->site.line) {
        struct detour interpret = write_detour(t, STUB_INTERPRET);
        X64(a, CMP, own(t->r, &line->absence, 8), x64_imm(0));
        x64_jump(a, IF_NOT_ZERO, interpret.start);
        note_fetch(t);
    }
    if (branch->op == OP_RTE) {
        call_stub(t, STUB_RTE);
    } else if (!is_direct(branch)) {
        X64(a, MOV, EAX, guest(branch->s));
        if (branch->op == OP_BRA)
            X64(a, ADD, EAX, x64_imm((int32_t)target));
        X64(a, MOV, own(t->r, &t->r->target, 4), EAX);
    }
    if (branch->flags & INSN_CALLS)
        X64(a, MOV, guest(SH2_PR), x64_imm((int32_t)t->seen_pc));
    t->site.ended = t->site.issued + sh2_taken_cycles(branch);
    advance(t, line);
    t->site.in_slot = true;
    t->seen_pc = target + 2;
    t->t_flag = ALWAYS;
    note_fetch(t);
    translate_operation(t);
}

/* Has the loop watched if the branch at `pc` goes backward and its patience runs out. */
static void count_loop(struct translation *t, uint32_t pc, struct x64_operand target)
{
    struct assembler *a = t->a;
    if (target.kind == X64_IMMEDIATE && (uint32_t)target.value > pc)
        return;
    uint32_t forward = 0;
    if (target.kind != X64_IMMEDIATE) {
        X64(a, CMP, target, x64_imm((int32_t)pc));
        forward = x64_jump(a, IF_ABOVE, 0);
    }
    x64_switch_section(a);
    uint32_t begin = a->at;
    X64(a, MOV, EAX, target);
    pass_site(t->r, (struct site){.pc = pc, .before = t->site.after});
    x64_jump(a, ALWAYS, t->r->stubs[STUB_LOOP]);
    x64_switch_section(a);
    X64(a, DEC, own(t->r, &t->r->cpu.loops.patience[loop_index(pc)], 4));
    x64_jump(a, IF_SIGN, begin);
    if (forward)
        x64_aim(a, forward, a->at);
}

/* `t` is a copy, as the way on past a conditional branch knows nothing of this one. */
static void translate_taken(struct translation t)
{
    const struct sh2_insn *branch = t.insn;
    struct sh2 *cpu = &t.r->cpu;
    uint32_t pc = t.site.pc;
    uint32_t target = t.seen_pc + branch->imm;
    struct sh2_code_line *line = branch->flags & INSN_DELAYED ? slot_line(&t) : t.site.line;
    if (branch->op >= OP_TRAPA || !line) {
        call_stub(&t, STUB_INTERPRET);
        return;
    }
    if (branch->flags & INSN_DELAYED) {
        translate_slot(&t, line, target);
    } else {
        t.site.ended = t.site.issued + sh2_taken_cycles(branch);
        note_fetch(&t);
    }
    spend_time(&t);
    struct x64_operand to =
        is_direct(branch) ? x64_imm((int32_t)target) : own(t.r, &t.r->target, 4);
    if (cpu->trace && (branch->flags & INSN_CALLS || branch->op == OP_RTS))
        trace_branch(&t, branch->op == OP_RTS ? TRACE_RETURN : TRACE_CALL, pc, to);
    if (cpu->trace && branch->op == OP_RTE)
        call_stub(&t, STUB_TRACE_RESUME);
    if (profiling_is_on(cpu->trace))
        trace_branch(&t, TRACE_JUMP, pc, to);
    sh2_refill(&t.site.after);
    if (cpu->skip_loops && sh2_may_close_loop(branch))
        count_loop(&t, pc, to);
    if (is_direct(branch))
        translate_link(t.r, block_key(target, t.site.after));
    else
        jump_indirect(&t, block_key(0, t.site.after));
}

static void translate_conditional(struct translation *t)
{
    if (t->t_flag == ALWAYS) {
        X64(t->a, CMP, T_BYTE, x64_imm(0));
        t->t_flag = IF_NOT_ZERO;
    }
    uint32_t not_taken = x64_jump(t->a, t->t_flag ^ (t->insn->op == OP_BT), 0);
    translate_taken(*t);
    x64_aim(t->a, not_taken, t->a->at);
}

static uint8_t measure_span(struct translation t)
{
    do
        advance(&t, t.site.line);
    while (!ends_line(&t) && !always_branches(&t));
    return t.site.fetched;
}

/* One test serves for both the line's absence and the deadline. */
static void translate_entry(struct recompiler *r, struct block *block)
{
    struct assembler *a = &r->assembler;
    block->body = a->at;
    block->refusal = a->elsewhere;
    if (block->entry != block->body)
        x64_divert(a, block->entry, block->body);
    X64(a, MOV, WIDE(RAX), own(r, &block->line->code.absence, 8));
    X64(a, LEA, WIDE(RAX), x64_indexed(RAX, HOST_NOW, 1, block->span, 8));
    X64(a, CMP, WIDE(RAX), own(r, &r->cpu.deadline, 8));
    x64_jump(a, IF_NO_CARRY, block->refusal);
    uint32_t admitted = a->at;
    x64_switch_section(a);
    pass_site(r, (struct site){&block->line->code, .block = block, .rest = block->span,
                               .pc = (uint32_t)block->key});
    X64(a, MOV, EAX, x64_imm((int32_t)block->key));
    x64_call(a, stub_for_address(r, STUB_REFUSED, (uint32_t)block->key));
    x64_jump(a, ALWAYS, admitted);
    x64_switch_section(a);
}

uint64_t translate_block(struct recompiler *r, struct block *block)
{
    struct translation t = {.r = r, .a = &r->assembler, .t_flag = ALWAYS};
    t.site.line = &block->line->code;
    unpack_key(block->key, &t.site.pc, &t.site.after);
    /* Binding the next line may drop this line's blocks, so it comes first. */
    resident_line(r, t.site.pc + SH2_LINE_BYTES);
    t.site.pc -= 2;
    block->span = t.site.span = measure_span(t);
    translate_entry(r, block);
    do {
        advance(&t, t.site.line);
        if (always_branches(&t)) {
            translate_taken(t);
            return 0;
        }
        if (is_conditional(t.insn))
            translate_conditional(&t);
        if (ends_line(&t))
            note_fetch(&t);
        if (!is_conditional(t.insn))
            translate_operation(&t);
    } while (!ends_line(&t));
    spend_time(&t);
    return block_key(t.site.pc + 2, t.site.after);
}
