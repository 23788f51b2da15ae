/* Stacks that outgrow their room. Each longword of SDRAM is marked with what first used it, and a
 * push is looked at only when it lands on a word that is not yet its CPU's. */
#include "cosim/check/rules/subjects.h"

#include "cosim/base/address.h"
#include "cosim/sh2/instructions.h"

enum {
    /* A push farther than this from a stack's known stretch is on another stack, or behind a frame
     * that cannot be told from a move to one. */
    LEAP_BYTES = 1024,
    /* The trace does not show the frame of a function that has called nothing. */
    LARGEST_FRAME_BYTES = 0x8000,
    FUNCTION_BYTES = 1024,
};

enum frame_use { FRAME_POINTED_AT = 1 << 0, FRAME_IS_LARGE = 1 << 1 };

/* Of a stack pointer, which may stand just past the end. Larger still if it is elsewhere. */
static uint32_t sdram_offset(uint32_t sp)
{
    return address_canonical(CPU_MSH2, sp - 1) + 1 - MARS_SH2_SDRAM;
}

static uint32_t stack_pointer(const struct scene *scene, enum cpu cpu)
{
    return sdram_offset(scene->context->stacks[cpu].sp);
}

static unsigned frame_use_of(uint16_t opcode)
{
    struct sh2_insn insn = sh2_decode(opcode);
    bool is_sum = insn.op == OP_ADD || insn.op == OP_SUB;
    if (is_sum && insn.d == SH2_SP && insn.s != SH2_ZERO)
        return FRAME_IS_LARGE;
    return (is_sum || insn.op == OP_MOV) && insn.s == SH2_SP ? FRAME_POINTED_AT : 0;
}

/* What the code before this instruction does with its frame. */
static unsigned frame_uses(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules_sh2 *sh2 = scene->sh2;
    if (sh2->scanned_pc == event->pc)
        return sh2->scanned_uses;
    sh2->scanned_pc = event->pc;
    sh2->scanned_uses = 0;
    uint32_t opcode;
    for (uint32_t pc = event->pc; event->pc - pc < FUNCTION_BYTES; pc -= 2) {
        if (!check_read_code(scene->context, event->cpu, pc, 2, &opcode))
            return sh2->scanned_uses |= pc == event->pc ? FRAME_POINTED_AT : 0;
        /* Only what names R15 is worth decoding. */
        if ((opcode >> 4 & 15) == SH2_SP || (opcode >> 8 & 15) == SH2_SP)
            sh2->scanned_uses |= frame_use_of(opcode);
    }
    return sh2->scanned_uses;
}

static bool may_be_local(const struct scene *scene, uint32_t offset)
{
    enum cpu other = other_sh2(scene->event->cpu);
    uint32_t sp = stack_pointer(scene, scene->event->cpu);
    return offset - sp < LARGEST_FRAME_BYTES ||
           (offset >= stack_pointer(scene, other) && offset < sh2_of(scene, other)->stack.top) ||
           (sp - offset < LARGEST_FRAME_BYTES && frame_uses(scene) & FRAME_POINTED_AT);
}

/* One finding stands for all the pushes of a descent. */
static struct check_claim blame_push(const struct scene *scene, enum severity severity)
{
    struct check_claim blame = as_severe_as(severity, blame_event(scene, RULE_STACK_OVERFLOW));
    blame.role = "written";
    return anywhere(blame);
}

static void check_other_stack(const struct scene *scene, uint32_t offset, bool is_certain)
{
    enum cpu cpu = other_sh2(scene->event->cpu);
    const struct rules_stack *other = &sh2_of(scene, cpu)->stack;
    uint32_t sp = stack_pointer(scene, cpu);
    if (offset < other->low || offset >= other->top || sp > other->top ||
        sp + LEAP_BYTES < other->low)
        return;
    bool in_use = offset >= sp;
    report(scene, blame_push(scene, in_use && is_certain ? SEVERITY_ERROR : SEVERITY_WARNING),
           "%s's stack reaches 0x%08X and overwrites a word %s %s's stack, whose pointer is 0x%08X",
           who(scene), scene->event->address,
           in_use ? "that is in use on" : "that has been part of", actor_name((enum actor)cpu),
           scene->context->stacks[cpu].sp);
}

/* A large local array can span the other stack with no push landing on it. */
static void check_large_frame(const struct scene *scene, uint32_t offset)
{
    const struct call_stack *calls = stack_of(scene);
    uint32_t sp = stack_pointer(scene, scene->event->cpu);
    if (sp > offset) {
        if (sp - offset < LARGEST_FRAME_BYTES &&
            frame_uses(scene) == (FRAME_POINTED_AT | FRAME_IS_LARGE))
            check_other_stack(scene, offset, false);
        return;
    }
    for (unsigned i = calls->depth; i; i--) {
        uint32_t caller_sp = sdram_offset(calls->frames[i].sp);
        if (caller_sp > offset && caller_sp - sp < LARGEST_FRAME_BYTES) {
            check_other_stack(scene, offset, true);
            return;
        }
    }
}

void stack_other_store(const struct scene *scene, uint32_t offset)
{
    uint8_t *use = &scene->rules->word_uses[offset / 4];
    if (*use == WORD_UNUSED && scene->event->value)
        *use = may_be_local(scene, offset) ? WORD_LOCAL : WORD_DATA;
    else if (*use == other_sh2(scene->event->cpu) && !(scene->event->flags & TRACE_DMA))
        check_large_frame(scene, offset);
}

void stack_push(const struct scene *scene, uint32_t offset)
{
    enum cpu cpu = scene->event->cpu;
    struct rules_stack *stack = &scene->sh2->stack;
    uint8_t *use = &scene->rules->word_uses[offset / 4];
    offset &= ~3U;
    /* What no store has touched and is not zero, the boot ROM loaded. */
    uint32_t old = load32(scene->context->memory + SPOT_SDRAM + offset);
    bool is_data = *use == WORD_DATA || (*use == WORD_UNUSED && old);

    if (offset + LEAP_BYTES < stack->low || offset >= stack->top + LEAP_BYTES || !stack->top)
        *stack = (struct rules_stack){.low = offset, .top = offset + 4, .on_used_memory = is_data};
    if (*use == other_sh2(cpu))
        check_other_stack(scene, offset, true);
    else if (is_data && old && !stack->on_used_memory && offset < stack->low)
        report(scene, blame_push(scene, SEVERITY_WARNING),
               "%s's stack grows by %u bytes, to 0x%08X, and overwrites %s", who(scene),
               stack->top - offset, scene->event->address,
               *use == WORD_DATA ? "data that the program stored there"
                                 : "code or data that was loaded from the cartridge");
    stack->low = offset < stack->low ? offset : stack->low;
    stack->top = offset >= stack->top ? offset + 4 : stack->top;
    *use = cpu;
}

void stack_m68k_call(const struct scene *scene)
{
    uint32_t before = stack_of(scene)->sp & M68K_ADDRESS_MASK;
    uint32_t after = scene->event->value & M68K_ADDRESS_MASK;
    if (before >= ADDRESS_M68K_RAM && after < ADDRESS_M68K_RAM && before - after < LEAP_BYTES)
        REPORT(
            scene, RULE_STACK_OVERFLOW,
            "the 68000's stack has grown through all of work RAM, to 0x%06X, and wraps to its top",
            after);
}
