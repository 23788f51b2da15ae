/* The SH-2s' on-chip interrupts: rules 44 and 45, and requests that are never taken. */
#include "cosim/check/rules/subjects.h"

#include "cosim/sh2/units.h"

enum {
    SCI_CONTROL = 0x02,
    SCI_STATUS = 0x04,
    FRT_ENABLES = FRT_START,
    FRT_STATUS,
    IPRB = 0x60,
    IPRA = 0xe2,
    DVCR = 0x108,
    CHCR0 = 0x18c,
    CHCR1 = 0x19c,
    LEAST_LEVEL = 2,
    MOST_LEVEL = 5,
    ENDLESS_RETAKES = 16,
    /* A program that polls the flag, and wants no interrupt, looks within two frames. */
    PATIENCE_CYCLES = 2 * CHECK_FRAME_CYCLES,
};

static unsigned sources_from(enum sh2_source first, enum sh2_source last)
{
    return (2U << last) - (1U << first);
}

/* The sources whose flag or enable is in the register at this offset from ON_CHIP_NARROW. */
static unsigned sources_at(unsigned offset)
{
    switch (offset) {
    case SCI_CONTROL:
    case SCI_STATUS:
        return sources_from(SH2_SOURCE_SCI_ERROR, SH2_SOURCE_SCI_END);
    case FRT_ENABLES:
    case FRT_STATUS:
        return sources_from(SH2_SOURCE_FRT_MATCH, SH2_SOURCE_FRT_OVERFLOW);
    case WDT_START:
        return 1 << SH2_SOURCE_WDT;
    case DVCR:
        return 1 << SH2_SOURCE_DIVU;
    case CHCR0:
        return 1 << SH2_SOURCE_DMA0;
    case CHCR1:
        return 1 << SH2_SOURCE_DMA1;
    default:
        return 0;
    }
}

static bool is_in_iprb(enum sh2_source source)
{
    return source >= SH2_SOURCE_SCI_ERROR;
}

NEVER_INLINE void check_levels(const struct scene *scene, bool in_iprb)
{
    struct rules_sh2 *sh2 = scene->sh2;
    sh2->levels_set[in_iprb] = now(scene);
    for (enum sh2_source source = 0; source < SH2_SOURCE_COUNT; source++) {
        unsigned level = intc_level(&sh2->units.intc, source);
        if (is_in_iprb(source) != in_iprb || !level)
            continue;
        sh2->stuck[source].time = 0;
        if (level < LEAST_LEVEL || level > MOST_LEVEL)
            REPORT(scene, RULE_ON_CHIP_LEVEL, "%s gives its %s interrupt level %u", who(scene),
                   sh2_source_name(source), level);
    }
}

/* A write has already reached the units. */
void request_register(const struct scene *scene)
{
    unsigned offset = scene->event->address - ON_CHIP_NARROW;
    if (is_write(scene) && (offset / 2 == IPRA / 2 || offset / 2 == IPRB / 2))
        check_levels(scene, offset / 2 == IPRB / 2);
    for (unsigned left = sources_at(offset); left; left &= left - 1) {
        scene->sh2->stuck[__builtin_ctz(left)].time = 0;
        if (is_write(scene))
            scene->sh2->touched[__builtin_ctz(left)] = now(scene);
    }
}

void request_raised(const struct scene *scene)
{
    struct rules_sh2 *sh2 = scene->sh2;
    enum sh2_source source = scene->event->value;
    sh2->fresh_requests |= 1 << source;
    /* The WDT has no enable, so only a vector shows that its interrupt is wanted. */
    if (!scene->event->size && (source != SH2_SOURCE_WDT || intc_vector(&sh2->units, source)))
        sh2->stuck[source] = now(scene);
}

/* The first of these sources that has the interrupt's level and vector, or SH2_SOURCE_COUNT. */
static enum sh2_source find_source(const struct scene *scene, unsigned sources)
{
    const struct sh2_units *units = &scene->sh2->units;
    for (; sources; sources &= sources - 1) {
        enum sh2_source source = __builtin_ctz(sources);
        if (intc_level(&units->intc, source) == scene->event->size &&
            intc_vector(units, source) == scene->event->value)
            return source;
    }
    return SH2_SOURCE_COUNT;
}

NEVER_INLINE void report_retaken(const struct scene *scene, enum sh2_source source)
{
    const struct rules_sh2 *sh2 = scene->sh2;
    /* Some handlers leave the flag set on purpose, to be entered once more for their next step. */
    bool is_endless = sh2->retakes >= ENDLESS_RETAKES;
    struct check_claim blame =
        blame_moment(RULE_NOT_CLEARED, "returns", sh2->resumed, sh2->resumed.pc);
    report(scene, as_severe_as(is_endless ? SEVERITY_ERROR : SEVERITY_NOTE, blame),
           "%s returns from its %s interrupt with the request still set, and takes it again%s",
           who(scene), sh2_source_name(source), is_endless ? " and again" : "");
}

bool request_taken(const struct scene *scene)
{
    struct rules_sh2 *sh2 = scene->sh2;
    enum sh2_source source = find_source(scene, sh2->fresh_requests);
    if (source != SH2_SOURCE_COUNT) {
        sh2->fresh_requests &= ~(1U << source);
        sh2->retakes = 0;
        return true;
    }
    /* At an external level and vector, the interrupt may just as well be that one. */
    if (scene->event->size > MOST_LEVEL)
        return false;
    source = find_source(scene, sources_from(0, SH2_SOURCE_COUNT - 1));
    if (source == SH2_SOURCE_COUNT)
        return false;
    sh2->retakes++;
    if (sh2->resumed.time)
        report_retaken(scene, source);
    return true;
}

void request_frame(const struct scene *scene, enum cpu cpu)
{
    struct rules_sh2 *sh2 = sh2_of(scene, cpu);
    for (enum sh2_source source = 0; source < SH2_SOURCE_COUNT; source++) {
        struct moment raised = sh2->stuck[source];
        if (!raised.time || scene->event->time - raised.time < PATIENCE_CYCLES)
            continue;
        sh2->stuck[source].time = 0;
        bool in_iprb = is_in_iprb(source);
        struct moment set = sh2->levels_set[in_iprb], enabled = sh2->touched[source];
        struct check_claim blame =
            blame_moment(RULE_PRIORITY_ZERO, set.time ? "levels set" : "enabled",
                         set.time ? set : enabled, ON_CHIP_NARROW + (in_iprb ? IPRB : IPRA));
        struct finding *finding =
            report(scene, blame,
                   "%s's %s interrupt is pending but never taken: its level in %s is 0 (the "
                   "register holds 0x%04X)",
                   actor_name((enum actor)cpu), sh2_source_name(source), in_iprb ? "IPRB" : "IPRA",
                   in_iprb ? sh2->units.intc.iprb : sh2->units.intc.ipra);
        if (set.time)
            also(scene, finding, "enabled", enabled);
        also(scene, finding, "pending since", raised);
    }
}
