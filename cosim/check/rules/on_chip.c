/* The divider, the timers and what only the boot ROM may touch: rules 57 and 60-62. */
#include "cosim/check/rules/subjects.h"

#include "cosim/sh2/units.h"

enum { FRC = 0x12, OCR = 0x14, FRT_WIDE_END = 0x16, TOCR = 0x17, OLVLB = 1 << 0, OLVLA = 1 << 1 };
enum { WTCNT_KEY = 0x5a, WTCSR_KEY = 0xa5 };
enum { DVSR = 0x00, DVDNT = 0x04, DVCR = 0x08, VCRDIV = 0x0c, DVDNTL = 0x14, DIVU_MIRROR = 0x20 };

enum divider_part { DIVISOR = 1 << 0, DIVIDEND = 1 << 1 };

NEVER_INLINE void report_spoiled(const struct scene *scene, struct rules_division *division)
{
    division->spoiled = 0;
    struct finding *finding = report(
        scene,
        blame_moment(RULE_DIVU_IN_HANDLER, "handler", division->intruder, scene->event->address),
        "an interrupt handler on %s uses the divider without saving it, and the code that it "
        "interrupted gets a wrong result",
        who(scene));
    also(scene, also(scene, finding, "begun", division->last_write), "resumed", now(scene));
}

static void check_divider_write(const struct scene *scene, struct rules_division *division,
                                unsigned offset)
{
    const struct trace_event *event = scene->event;
    struct rules_sh2 *sh2 = scene->sh2;
    unsigned part = offset == DVSR ? DIVISOR : DIVIDEND;
    if (offset == DVSR)
        sh2->units.divu.dvsr = event->value;
    if (offset == DVDNT || offset == DVDNTL) {
        if (division->spoiled & (offset == DVDNT ? DIVISOR : DIVISOR | DIVIDEND))
            report_spoiled(scene, division);
        sh2->division_pc = event->pc;
        if (!sh2->units.divu.dvsr && !division->saves)
            report(scene, as_severe_as(SEVERITY_NOTE, blame_event(scene, RULE_DIVISION_BY_ZERO)),
                   "%s starts a division by zero in its divider", who(scene));
    }
    division->written |= part;
    division->spoiled &= ~part;
    division->last_write = now(scene);
}

NEVER_INLINE void check_divider(const struct scene *scene, unsigned offset)
{
    const struct trace_event *event = scene->event;
    struct rules_division *division = &handler_of(scene)->division;
    if (is_write(scene) && event->pc == scene->sh2->division_pc + 2)
        REPORT(scene, RULE_DIVU_ACCESS,
               "%s writes the divider in the instruction after the one that starts a division",
               who(scene));
    scene->sh2->division_pc = 0;
    if (event->size != 4)
        REPORT(scene, RULE_DIVU_ACCESS, "%s %s a word of the divider's register at 0x%08X",
               who(scene), verb(scene), event->address & ~3U);

    if (is_write(scene)) {
        check_divider_write(scene, division, offset);
    } else if (!division->written) {
        division->saves = stack_of(scene)->handlers;
    } else if (offset != DVSR) {
        if (division->spoiled & DIVIDEND)
            report_spoiled(scene, division);
        /* The result has been taken, so the next dividend is a new matter. */
        division->written &= offset == DVDNT || offset % 8 == DVDNTL % 8 ? DIVISOR : UINT8_MAX;
    }
}

void on_chip_resume(const struct scene *scene)
{
    unsigned depth = stack_of(scene)->handlers;
    const struct rules_division *inner = &handler_of(scene)->division;
    if (!depth || !inner->last_write.time || inner->saves || !calls_handler(stack_of(scene))->level)
        return;
    struct rules_division *outer = &scene->sh2->handlers[(depth - 1) % RULES_NESTING].division;
    outer->spoiled = outer->written & (inner->written | DIVIDEND);
    outer->intruder = inner->last_write;
}

static void check_frt(const struct scene *scene, unsigned offset)
{
    const struct trace_event *event = scene->event;
    uint8_t *latched = &scene->sh2->frt_latched;
    if (event->size != 1) {
        REPORT(scene, RULE_TIMER_ACCESS, "%s %s a word of the FRT, which takes only bytes",
               who(scene), verb(scene));
        return;
    }
    /* OCRA and OCRB are read without the latch. */
    if (offset < FRC || offset >= FRT_WIDE_END || (offset >= OCR && !is_write(scene)))
        return;
    unsigned wanted = (offset & ~1U) + !is_write(scene);
    bool clears_count = offset < OCR && is_write(scene) && !event->value;
    if (offset % 2 == 0)
        *latched = wanted;
    else if (*latched != wanted && !clears_count)
        REPORT(scene, RULE_TIMER_ACCESS, "%s %s the low byte of %s before its high byte",
               who(scene), verb(scene), offset < OCR ? "FRC" : "OCR");
}

static void follow_tocr(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    if ((scene->sh2->units.frt.tocr ^ event->value) & OLVLA)
        handler_of(scene)->flipped_tocr = true;
    if (event->cpu == CPU_MSH2 && event->value & OLVLB)
        scene->rules->cartridge.reset_with_rv = (struct moment){0};
}

static void check_wdt_write(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    unsigned key = event->value >> 8;
    if (event->size != 2 || (key != WTCNT_KEY && key != WTCSR_KEY))
        REPORT(scene, RULE_TIMER_ACCESS,
               "%s writes the %s 0x%0*X to the WDT, which ignores all but a word with its key",
               who(scene), size_name(event->size), 2 * event->size, event->value);
    else if (wdt_would_reset(&scene->sh2->units.wdt))
        REPORT(scene, RULE_RESERVED_TO_BOOT, "%s sets its watchdog to reset it", who(scene));
}

static void report_reserved(const struct scene *scene, const char *name)
{
    REPORT(scene, RULE_RESERVED_TO_BOOT, "%s %s %s", who(scene), verb(scene), name);
}

static void check_narrow(const struct scene *scene, unsigned offset)
{
    const struct trace_event *event = scene->event;
    if (offset == TOCR && is_write(scene))
        follow_tocr(scene);
    if (is_write(scene))
        sh2_units_write(&scene->sh2->units, event->address, event->size, event->value, event->time);

    if (offset >= FRT_START && offset < FRT_END)
        check_frt(scene, offset);
    else if (offset >= WDT_START && offset < WDT_END && is_write(scene))
        check_wdt_write(scene);
    else if (offset == SBYCR)
        report_reserved(scene, "the standby control register");
    else if (offset == CCR && is_write(scene))
        cache_control_write(scene);
}

static void check_wide(const struct scene *scene, unsigned offset)
{
    const struct trace_event *event = scene->event;
    if (offset < DIVU_END && is_write(scene))
        sh2_units_write(&scene->sh2->units, event->address, event->size, event->value, event->time);
    else if (offset >= DMAC_START && offset < DMAC_END)
        dma_register(scene);
    else if (offset >= BSC_START)
        report_reserved(scene, "the bus controller");
}

/* The address is the value (7.5.8): a 16-bit bus, bursts of 8 and a CAS latency from 1 to 3. */
static bool is_sdram_mode(uint32_t address)
{
    return address == 0xffff8426 || address == 0xffff8446 || address == 0xffff8466;
}

NEVER_INLINE void check_unit(const struct scene *scene)
{
    uint32_t address = scene->event->address;
    if (address >= ON_CHIP_WIDE)
        check_wide(scene, address - ON_CHIP_WIDE);
    else if (address >= ON_CHIP_NARROW)
        check_narrow(scene, address - ON_CHIP_NARROW);
    else if (is_write(scene) && is_sdram_mode(address))
        report_reserved(scene, "the SDRAM's mode register");
    else
        map_nothing(scene);
    request_register(scene);
}

void on_chip_access(const struct scene *scene)
{
    unsigned offset = scene->event->address - ON_CHIP_WIDE, divider = offset % DIVU_MIRROR & ~3U;
    if (offset < DIVU_END && divider != DVCR && divider != VCRDIV)
        check_divider(scene, divider);
    else
        check_unit(scene);
}
