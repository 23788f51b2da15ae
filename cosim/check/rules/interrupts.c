/* The SH-2s' external interrupts: rules 33, 40-43 and 45-48. Hardware manual, supplement 2. */
#include "cosim/check/rules/subjects.h"

#include "cosim/base/text.h"
#include "cosim/mars/irq.h"
#include "cosim/mars/levels.h"

enum {
    AUTO_VECTORS = 64,
    ENABLES = MARS_IRQ_VRES - 1,
    /* Instructions that must lie between a clear and what unmasks it. */
    AFTER_WRITE_BEFORE_RTE = 5,
    AFTER_READ_BEFORE_RTE = 1,
    MORE_BEFORE_LDC = 3,
    /* More than this has passed only if the code between took a detour or waited for the bus. */
    STRAIGHT_CYCLES = 24,
    FRT_INTERRUPTS = 0x8e,
    FRT_CLEAR_ON_A = 1,
    FRT_CLOCK = 3,
    FRT_MOST_OCRA = 2,
};

static unsigned index_of(unsigned source)
{
    return __builtin_ctz(source);
}

static unsigned level_of(unsigned source)
{
    return mars_level_of(index_of(source));
}

static const char *name_of(unsigned source)
{
    return mars_level_name(level_of(source));
}

static const char *frt_fault(const struct sh2_frt *frt)
{
    if (frt->ocr[0] > FRT_MOST_OCRA)
        return "OCRA is not 1";
    if (!(frt->ftcsr & FRT_CLEAR_ON_A))
        return "FTCSR does not clear the count on a match";
    if (frt->tcr & FRT_CLOCK)
        return "TCR does not choose the fastest clock";
    return frt->tier & FRT_INTERRUPTS ? "TIER enables its interrupts" : NULL;
}

static void check_frt(const struct scene *scene, const struct rules_handler *handler)
{
    const char *fault = frt_fault(&scene->sh2->units.frt);
    if (!fault || scene->sh2->frt_reported)
        return;
    scene->sh2->frt_reported = true;
    report(scene, blame_moment(RULE_FRT_SET_UP, "handler", handler->entry, handler->entry.pc),
           "%s takes a %s interrupt, but its FRT is not set up against missed interrupts: %s",
           who(scene), name_of(handler->external), fault);
}

static void check_vectors(const struct scene *scene, const struct rules_handler *handler)
{
    struct rules_sh2 *sh2 = scene->sh2;
    uint64_t setting = (uint64_t)sh2->vbr << 32 | sh2->enables | MARS_IRQ_VRES;
    if (setting == sh2->vectors_checked)
        return;
    sh2->vectors_checked = setting;
    for (unsigned source = 1; source <= MARS_IRQ_VRES; source <<= 1) {
        uint32_t slot = sh2->vbr + 4 * (AUTO_VECTORS + level_of(source) / 2), routine;
        if (!check_read_code(scene->context, scene->event->cpu, slot, 4, &routine) ||
            routine == handler->entry.pc)
            continue;
        struct check_claim blame =
            blame_moment(RULE_VECTORS_DIFFER, "handler", handler->entry, slot);
        report(scene, as_severe_as(sh2->enables & source ? SEVERITY_WARNING : SEVERITY_NOTE, blame),
               "%s's %s vector leads to 0x%08X, and its %s vector to 0x%08X", who(scene),
               name_of(handler->external), handler->entry.pc, name_of(source), routine);
    }
}

void interrupt_enter(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules_handler *handler =
        &scene->sh2->handlers[(stack_of(scene)->handlers + 1) % RULES_NESTING];
    handler->entry =
        (struct moment){.time = event->time, .pc = event->address, .actor = event->cpu};
    handler->division = (struct rules_division){0};
    handler->call_count = handler->external = 0;
    handler->flipped_tocr = false;
    if (event->kind != TRACE_INTERRUPT || request_taken(scene) || event->size < MARS_PWM_LEVEL)
        return;
    handler->external = 1 << (event->size - MARS_PWM_LEVEL) / 2;
    if (handler->external != MARS_IRQ_VRES) {
        check_frt(scene, handler);
        check_vectors(scene, handler);
    } else if (event->cpu == CPU_MSH2 && scene->context->mars.cart.rv) {
        scene->rules->cartridge.reset_with_rv = handler->entry;
    }
}

static const struct rules_clear *clear_of(const struct scene *scene,
                                          const struct rules_handler *handler)
{
    const struct rules_clear *clear = &scene->sh2->clears[index_of(handler->external)];
    return clear->written.time >= handler->entry.time ? clear : NULL;
}

static void check_distance(const struct scene *scene, const struct rules_handler *handler,
                           const struct rules_clear *clear)
{
    const struct trace_event *event = scene->event;
    bool is_rte = event->kind == TRACE_RESUME;
    uint32_t from = clear->read_back_pc ? clear->read_back_pc : clear->written.pc;
    uint32_t between = (event->pc - from) / 2 - 1;
    unsigned needed = (clear->read_back_pc ? AFTER_READ_BEFORE_RTE : AFTER_WRITE_BEFORE_RTE) +
                      (is_rte ? 0 : MORE_BEFORE_LDC);
    if (between >= needed || event->time - clear->written.time > STRAIGHT_CYCLES)
        return;
    struct finding *finding =
        REPORT(scene, RULE_CLEARED_LATE,
               "%s's %s comes %u instruction%s after it %s its %s interrupt, where %u are needed",
               who(scene), is_rte ? "RTE" : "LDC", between, text_plural(between),
               clear->read_back_pc ? "reads back the clear of" : "clears, with no read-back,",
               name_of(handler->external), needed);
    also(scene, finding, "cleared", clear->written);
}

/* A handler may mask its source instead, and the 68000 may withdraw a CMD. */
static bool still_requests(const struct scene *scene, unsigned source)
{
    if (source == MARS_IRQ_CMD &&
        !(scene->context->mars.cmd_requests >> (scene->event->cpu - CPU_MSH2) & 1))
        return false;
    return (scene->sh2->enables | MARS_IRQ_VRES) & source;
}

static void check_mask(const struct scene *scene)
{
    REPORT(scene, RULE_MASK_ZERO, "%s sets its interrupt mask to 0", who(scene));
}

void interrupt_resume(const struct scene *scene)
{
    const struct rules_handler *handler = handler_of(scene);
    const struct call_frame *frame = calls_handler(stack_of(scene));
    scene->sh2->resumed = now(scene);
    /* A handler that returns to a mask of 0 did not choose it. */
    if (!scene->event->size && !frame)
        check_mask(scene);
    if (!frame || !handler->external)
        return;

    const char *name = name_of(handler->external);
    if (!handler->flipped_tocr && handler->external != MARS_IRQ_VRES) {
        struct finding *finding = report(
            scene,
            blame_moment(RULE_TOCR_NOT_FLIPPED, "handler", handler->entry, handler->entry.pc),
            "%s handles a %s interrupt without flipping bit 1 of TOCR", who(scene), name);
        also(scene, finding, "returns", now(scene));
    }
    if (scene->event->size >= level_of(handler->external))
        return;
    const struct rules_clear *clear = clear_of(scene, handler);
    if (clear) {
        check_distance(scene, handler, clear);
    } else if (still_requests(scene, handler->external)) {
        struct check_claim blame = blame_event(scene, RULE_NOT_CLEARED);
        blame.variant = handler->external;
        also(scene,
             report(scene, blame,
                    "%s returns from a %s interrupt without writing 0x%08X to clear it", who(scene),
                    name,
                    MARS_SH2_THROUGH + MARS_SH2_REGISTERS + MARS_CLEAR_PWM -
                        2 * index_of(handler->external)),
             "handler", handler->entry);
    }
}

void interrupt_mask(const struct scene *scene)
{
    const struct rules_handler *handler = handler_of(scene);
    if (!scene->event->size)
        check_mask(scene);
    if (!handler->external || scene->event->size >= level_of(handler->external))
        return;
    const struct rules_clear *clear = clear_of(scene, handler);
    if (clear)
        check_distance(scene, handler, clear);
}

void interrupt_register(const struct scene *scene, struct register_access access)
{
    struct rules_sh2 *sh2 = scene->sh2;
    if (access.offset == MARS_ADAPTER && is_write(scene)) {
        sh2->enables = mars_merge(sh2->enables, access.bits) & ENABLES;
        sh2->ever_enabled |= sh2->enables;
    } else if (access.offset >= MARS_CLEAR_VRES) {
        struct rules_clear *clear = &sh2->clears[(MARS_CLEAR_PWM - access.offset) / 2];
        if (is_write(scene))
            *clear = (struct rules_clear){.written = now(scene)};
        else if (!clear->read_back_pc)
            clear->read_back_pc = scene->event->pc;
    }
}

void interrupt_request_write(const struct scene *scene, struct mars_bits bits)
{
    unsigned pending = scene->context->mars.cmd_requests;
    for (enum cpu cpu = CPU_MSH2; cpu <= CPU_SSH2; cpu++) {
        unsigned bit = 1U << (cpu - CPU_MSH2);
        /* A request to an SH-2 that never listens is always pending. */
        if (!(pending & bit) || !(sh2_of(scene, cpu)->ever_enabled & MARS_IRQ_CMD))
            continue;
        const char *name = actor_name((enum actor)cpu);
        if (bits.value & ~pending) {
            REPORT(scene, RULE_OTHER_REQUEST,
                   "the 68000 interrupts %s while its request to %s is pending, and so %s that one",
                   actor_name((enum actor)other_sh2(cpu)), name,
                   bits.value & bit ? "may repeat" : "withdraws");
        } else if (bits.value & bit && !sh2_of(scene, cpu)->merged.time) {
            sh2_of(scene, cpu)->merged = now(scene);
            sh2_of(scene, cpu)->merged_address = scene->event->address;
        }
    }
}

/* The verdict waits until the handler has shown its ways. */
void interrupt_frame(const struct scene *scene, uint64_t patience)
{
    for (enum cpu cpu = CPU_MSH2; cpu <= CPU_SSH2; cpu++) {
        struct moment *merged = &sh2_of(scene, cpu)->merged;
        if (!merged->time || scene->event->time - merged->time < patience)
            continue;
        bool drains = scene->context->drains[cpu];
        report(scene,
               as_severe_as(drains ? SEVERITY_NOTE : SEVERITY_WARNING,
                            blame_moment(RULE_REQUESTS_MERGE, "written", *merged,
                                         sh2_of(scene, cpu)->merged_address)),
               "the 68000 interrupts %s, which has not yet cleared the last request%s",
               actor_name((enum actor)cpu),
               drains ? "; its handler clears first and then looks until no work is left" : "");
        merged->time = 0;
    }
}
