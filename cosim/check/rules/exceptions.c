/* Exceptions on both kinds of CPU, among them rules 58, 59 and 75; and what is not modelled. */
#include "cosim/check/rules/subjects.h"

#include "cosim/sh2/units.h"

enum { VECTOR_ILLEGAL = 4, SH2_VECTOR_ILLEGAL_SLOT = 6 };

enum m68k_trap {
    M68K_ZERO_DIVIDE = 5,
    M68K_CHK,
    M68K_TRAPV,
    M68K_PRIVILEGE,
    M68K_LINE_A = 10,
    M68K_LINE_F,
};

NEVER_INLINE void report_opcode(const struct scene *scene, enum rule_id rule, const char *complaint)
{
    const struct trace_event *event = scene->event;
    struct finding *finding =
        REPORT(scene, rule, "%s meets %s at 0x%08X", who(scene), complaint, event->pc);
    uint32_t opcode;
    if (finding && check_read_code(scene->context, event->cpu, event->pc, 2, &opcode))
        check_say(finding, ": opcode 0x%04X", opcode);
}

NEVER_INLINE void check_m68k_trap(const struct scene *scene)
{
    switch (scene->event->value) {
    case M68K_LINE_A:
    case M68K_LINE_F:
        report_opcode(scene, RULE_ILLEGAL_INSTRUCTION, "an unimplemented instruction");
        break;
    case M68K_ZERO_DIVIDE:
        REPORT(scene, RULE_DIVISION_BY_ZERO, "the 68000 divides by zero, and takes an exception");
        break;
    case M68K_CHK:
        REPORT(scene, RULE_M68K_TRAPPED, "the 68000's CHK finds a value out of bounds");
        break;
    case M68K_TRAPV:
        REPORT(scene, RULE_M68K_TRAPPED, "the 68000's TRAPV finds an overflow");
        break;
    case M68K_PRIVILEGE:
        REPORT(scene, RULE_M68K_TRAPPED, "the 68000 meets a privileged instruction in user mode");
        break;
    default:
        break;
    }
}

/* TRAPA can name any vector, those of the faults too. */
NEVER_INLINE bool is_trapa(const struct scene *scene)
{
    enum { TRAPA = 0xc300 };
    const struct trace_event *event = scene->event;
    uint32_t opcode;
    return scene->sh2 && check_read_code(scene->context, event->cpu, event->pc, 2, &opcode) &&
           opcode == (TRAPA | event->value);
}

/* The handler has led back to the instruction that faulted, as an empty vector does. */
static bool faults_again(const struct scene *scene)
{
    const struct call_stack *stack = stack_of(scene);
    return stack->frames[stack->depth].is_handler && !stack->frames[stack->depth].level &&
           stack->frames[stack->depth].pc == scene->event->pc;
}

void exception_taken(const struct scene *scene)
{
    bool is_illegal =
        scene->event->value == VECTOR_ILLEGAL || scene->event->value == SH2_VECTOR_ILLEGAL_SLOT;
    if ((is_illegal || faults_again(scene)) && is_trapa(scene))
        return;
    uint64_t *crash_time = &scene->context->crash_times[scene->event->cpu];
    if (!*crash_time && faults_again(scene))
        *crash_time = scene->event->time;
    if (scene->event->value == VECTOR_ILLEGAL)
        report_opcode(scene, RULE_ILLEGAL_INSTRUCTION, "an illegal instruction");
    else if (!scene->sh2)
        check_m68k_trap(scene);
    else if (scene->event->value == SH2_VECTOR_ILLEGAL_SLOT)
        report_opcode(scene, RULE_ILLEGAL_SLOT, "an instruction that may not fill a delay slot");
}

static const char *sh2_objection(const struct trace_event *event)
{
    if (event->address & (event->size - 1))
        return event->size == 2 ? "which is odd" : "which is not a multiple of 4";
    if (event->flags & (TRACE_DMA | TRACE_TAS | TRACE_LITERAL) || event->address == event->pc)
        return "which this kind of access cannot reach";
    return event->address >= ON_CHIP_WIDE ? "where the chip takes no bytes"
                                          : "where the chip takes no longwords";
}

void exception_misaligned(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct check_claim blame =
        blame_event(scene, scene->sh2 ? RULE_SH2_ADDRESS_ERROR : RULE_M68K_ADDRESS_ERROR);
    blame.address = event->address;
    report(scene, blame, "address error: %s accesses %s%s at 0x%08X, %s", who(scene),
           event->address == event->pc ? "code" : "a ",
           event->address == event->pc ? "" : size_name(event->size), event->address,
           scene->sh2 ? sh2_objection(event) : "which is odd");
}

void exception_halt(const struct scene *scene)
{
    if (scene->event->value)
        REPORT(scene, RULE_DOUBLE_FAULT, "%s faults again while it takes an exception, and halts",
               who(scene));
    else if (scene->sh2)
        REPORT(scene, RULE_RESERVED_TO_BOOT, "%s executes SLEEP", who(scene));
}

void exception_absent(const struct scene *scene)
{
    static const char *const messages[ABSENT_COUNT] = {
        [ABSENT_FM_SOUND] = "plays the YM2612, whose sound is not made",
        [ABSENT_PSG_SOUND] = "plays the PSG, whose sound is not made",
        [ABSENT_MEGA_CD] = "uses the registers of a Mega CD, and none is attached",
        [ABSENT_SH2_BOOT_ROM] = "reads its boot ROM, perhaps by a null pointer, and gets zeroes",
        [ABSENT_SH2_SAVE_RAM] = "uses the cartridge's save RAM, which only the 68000 reaches here",
        [ABSENT_SH2_USER_BREAK] = "sets up the user break controller, which never breaks here",
        [ABSENT_SH2_STANDBY] = "enters standby, which is run as a plain SLEEP",
        [ABSENT_SH2_WATCHDOG_RESET] = "arms a watchdog reset, which never comes here",
        [ABSENT_VDP_MODE_4] = "turns on the Master System's video mode, which is not drawn",
        [ABSENT_VDP_INTERLACE] = "turns on interlace, whose fields are not woven",
        [ABSENT_SERIAL_PORT] = "uses a pad port as a serial port, with nothing at the other end",
    };
    uint32_t feature = scene->event->value;
    if (feature >= ABSENT_COUNT || scene->rules->absent_noted >> feature & 1)
        return;
    struct check_claim blame = blame_event(scene, RULE_NOT_MODELLED);
    blame.variant = feature;
    if (report(scene, blame, "%s %s", who(scene), messages[feature]))
        scene->rules->absent_noted |= 1U << feature;
}
