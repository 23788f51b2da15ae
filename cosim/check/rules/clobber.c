/* Interrupt handlers that return with registers changed. The trace tells only which registers, at
 * the RTE; the instruction that changed them is looked for in the code. */
#include "cosim/check/rules/subjects.h"

#include "cosim/m68k/m68k.h"
#include "cosim/sh2/instructions.h"

enum {
    SEARCH_STEPS = 256,
    SEARCH_BRANCHES = 16,
    IDLE_STEPS = 16,
    M68K_BRA_SELF = 0x60fe,
    M68K_STOP = 0x4e72
};

static bool decode(const struct scene *scene, uint32_t pc, struct sh2_insn *insn)
{
    uint32_t opcode;
    if (!check_read_code(scene->context, scene->event->cpu, pc, 2, &opcode))
        return false;
    *insn = sh2_decode(opcode);
    return insn->op != OP_ILLEGAL;
}

static uint32_t registers_written(const struct sh2_insn *insn)
{
    uint32_t written = insn->flags & INSN_WRITES_D ? 1U << insn->d : 0;
    if (insn->flags & (INSN_POST_INCREMENT | INSN_PRE_DECREMENT))
        written |= 1U << insn->base;
    if (insn->flags & INSN_CALLS)
        written |= 1U << SH2_PR;
    if (insn->op >= OP_MUL && insn->op <= OP_MAC)
        written |= 1U << SH2_MACL | (insn->op >= OP_DMULS ? 1U << SH2_MACH : 0);
    return written;
}

/* Where the code goes on after `insn` and its slot, if no conditional branch is taken; or 0. */
static uint32_t next_pc(const struct sh2_insn *insn, uint32_t pc)
{
    if (!(insn->flags & INSN_DELAYED))
        return pc + 2;
    if (insn->flags & INSN_CALLS || insn->op == OP_BT || insn->op == OP_BF)
        return pc + 4;
    return insn->op == OP_BRA && insn->s == SH2_ZERO ? pc + 4 + insn->imm : 0;
}

/* Code still to search, and the registers that are not pushed there. */
struct path {
    uint32_t pc, registers;
};

/* The first instruction from `start` on that writes one of `registers` while it is not pushed; or
 * 0. */
static uint32_t find_writer(const struct scene *scene, uint32_t start, uint32_t registers)
{
    struct path paths[SEARCH_BRANCHES] = {{start, registers}};
    unsigned count = 1;
    for (unsigned step = 0; step < SEARCH_STEPS && count; step++) {
        struct path path = paths[--count];
        struct sh2_insn insn, slot;
        if (!decode(scene, path.pc, &insn))
            continue;
        if (insn.op == OP_STORE && insn.base == SH2_SP)
            path.registers &= ~(1U << insn.s);
        if (registers_written(&insn) & path.registers)
            return path.pc;
        if (insn.op == OP_LOAD && insn.base == SH2_SP && insn.flags & INSN_POST_INCREMENT)
            path.registers |= registers & 1U << insn.d;
        if (insn.flags & INSN_DELAYED && decode(scene, path.pc + 2, &slot) &&
            registers_written(&slot) & path.registers)
            return path.pc + 2;
        if ((insn.op == OP_BT || insn.op == OP_BF) && insn.imm > 0 && count < SEARCH_BRANCHES - 1)
            paths[count++] = (struct path){path.pc + 4 + insn.imm, path.registers};
        paths[count++] = (struct path){next_pc(&insn, path.pc), path.registers};
    }
    return 0;
}

static uint32_t find_guilty(const struct scene *scene, uint32_t registers)
{
    const struct rules_handler *handler = handler_of(scene);
    /* Calls and the clear show which way a dispatcher went, so they are searched first. */
    uint32_t pc = 0;
    for (unsigned i = 0; !pc && i < handler->call_count; i++)
        pc = find_writer(scene, handler->calls[i], registers);
    if (!pc && handler->external)
        pc = find_writer(scene, scene->sh2->clears[__builtin_ctz(handler->external)].written.pc,
                         registers);
    if (!pc)
        pc = find_writer(scene, handler->entry.pc, registers);
    return pc ? pc : scene->event->pc;
}

/* Whether the code at `pc` goes round for ever and uses no register. */
static bool is_idle(const struct scene *scene, uint32_t pc)
{
    if (!scene->sh2) {
        uint32_t opcode, before;
        return check_read_code(scene->context, CPU_M68K, pc, 2, &opcode) &&
               (opcode == M68K_BRA_SELF ||
                (opcode == M68K_BRA_SELF - 4 &&
                 check_read_code(scene->context, CPU_M68K, pc - 4, 2, &before) &&
                 before == M68K_STOP));
    }
    struct sh2_insn insn;
    for (unsigned step = 0; step < IDLE_STEPS; step++) {
        if (!decode(scene, pc, &insn) || insn.flags & INSN_CALLS ||
            (insn.op != OP_NOP && insn.op != OP_SLEEP && insn.op != OP_BRA))
            return false;
        pc = next_pc(&insn, pc);
    }
    return true;
}

void clobber_note(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules_clobber *clobber = &scene->rules->clobbers[event->cpu];
    if (!clobber->changed) {
        clobber->old = event->address;
        clobber->value = event->value;
    }
    clobber->changed |= 1U << event->size;
}

static void describe(const struct scene *scene, struct finding *finding,
                     const struct rules_clobber *clobber)
{
    for (uint32_t left = clobber->changed; left; left &= left - 1) {
        unsigned number = __builtin_ctz(left);
        check_say(finding, "%s%s",
                  left == clobber->changed ? ""
                  : left & (left - 1)      ? ", "
                                           : " and ",
                  scene->sh2 ? sh2_register_name(number) : m68k_register_name(number));
        if (left == clobber->changed)
            check_say(finding, " (from 0x%08X to 0x%08X)", clobber->old, clobber->value);
    }
}

void clobber_report(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules_clobber *clobber = &scene->rules->clobbers[event->cpu];
    if (clobber->judged_pc != event->pc || clobber->judged_changed != clobber->changed) {
        clobber->judged_pc = event->pc;
        clobber->judged_changed = clobber->changed;
        clobber->guilty_pc = scene->sh2 ? find_guilty(scene, clobber->changed) : event->pc;
    }
    struct moment guilty = now(scene),
                  interrupted = {event->time, event->address, 0, event->cpu, 0};
    guilty.pc = clobber->guilty_pc;
    struct check_claim blame = blame_moment(
        RULE_CLOBBER, guilty.pc == event->pc ? "returns" : "changed", guilty, guilty.pc);
    if (is_idle(scene, event->address))
        blame.severity = SEVERITY_NOTE;
    struct finding *finding =
        report(scene, blame, "an interrupt handler on %s does not restore ", who(scene));
    if (finding)
        describe(scene, finding, clobber);
    if (guilty.pc != event->pc)
        also(scene, finding, "returns", now(scene));
    also(scene, finding, "interrupted", interrupted);
    clobber->changed = 0;
}
