/* The SH-2s' DMA controllers: rules 53-55. Hardware manual 5.3. */
#include "cosim/check/rules/subjects.h"

#include "cosim/sh2/units.h"

enum {
    FREE_BITS = CHCR_DE | CHCR_TE | CHCR_IE,
    SINGLE_ADDRESS = 1 << 3,
    REQUEST_LINES = 0x00e0,
    SOURCE_STEP = 3 << CHCR_SOURCE_SHIFT,
    STEPS_AND_UNIT = 0xfc00,
    FIFO_CHCR = 0x44e0,
    PWM_WORD_CHCR = 0x04e0,
    PWM_LONGWORD_CHCR = 0x08e0,
};

static bool runs(const struct sh2_dmac *dmac, unsigned number, bool auto_request)
{
    return dmac_is_enabled(dmac, number) &&
           !!(dmac->channels[number].chcr & CHCR_AUTO_REQUEST) == auto_request;
}

static void report_chcr(const struct scene *scene, enum severity severity, unsigned number,
                        const char *purpose, unsigned allowed)
{
    unsigned chcr = scene->sh2->units.dmac.channels[number].chcr;
    report(scene, as_severe_as(severity, blame_event(scene, RULE_DMA_SETTINGS)),
           "%s starts DMA channel %u with CHCR = 0x%04X; for %s it must be 0x%04X", who(scene),
           number, chcr, purpose, allowed | (chcr & FREE_BITS));
}

static void check_auto_request(const struct scene *scene, unsigned number)
{
    const struct rules_sh2 *other = sh2_of(scene, other_sh2(scene->event->cpu));
    unsigned chcr = scene->sh2->units.dmac.channels[number].chcr & ~FREE_BITS;
    unsigned allowed = (chcr & STEPS_AND_UNIT) | CHCR_AUTO_REQUEST | REQUEST_LINES;
    /* Programs that run on consoles copy in burst mode, and the request lines play no part. */
    if (chcr != allowed)
        report_chcr(scene, chcr & SINGLE_ADDRESS ? SEVERITY_ERROR : SEVERITY_WARNING, number,
                    "a copy in memory", allowed);

    bool plays = mars_pwm_period(&scene->context->mars.pwm);
    if (plays || scene->sh2->enables || other->enables)
        REPORT(scene, RULE_DMA_DELAYS, "%s starts an auto-request DMA while %s", who(scene),
               plays ? "PWM is playing" : "an SH-2 has interrupts enabled");
    for (unsigned n = 0; n < SH2_DMA_CHANNELS; n++)
        if (runs(&other->units.dmac, n, true))
            also(scene,
                 REPORT(scene, RULE_BOTH_DMA,
                        "%s starts an auto-request DMA while the other SH-2's is running",
                        who(scene)),
                 "other started", other->armed[n]);
}

static void check_external_request(const struct scene *scene, unsigned number)
{
    const struct rules_sh2 *other = sh2_of(scene, other_sh2(scene->event->cpu));
    const struct sh2_dma_channel *channel = &scene->sh2->units.dmac.channels[number];
    unsigned chcr = channel->chcr & ~FREE_BITS;
    unsigned pwm = (chcr & SOURCE_STEP) |
                   ((chcr >> CHCR_UNIT_SHIFT & 3) >= 2 ? PWM_LONGWORD_CHCR : PWM_WORD_CHCR);
    struct mars_place source = mars_map_sh2(channel->sar);
    if (channel->drcr)
        REPORT(scene, RULE_DMA_SETTINGS, "%s starts DMA channel %u with DRCR = %u, which must be 0",
               who(scene), number, channel->drcr);
    else if (chcr != (number ? pwm : FIFO_CHCR))
        report_chcr(scene, SEVERITY_ERROR, number, number ? "PWM" : "the DREQ FIFO",
                    number ? pwm : FIFO_CHCR);
    else if (!number && (source.target != MARS_REGISTERS || source.offset != MARS_FIFO))
        REPORT(scene, RULE_DMA_SETTINGS,
               "%s arms DMA channel 0 for the DREQ FIFO with SAR0 = 0x%08X, not 0x20004012",
               who(scene), channel->sar);
    else if (runs(&other->units.dmac, number, false))
        also(scene,
             REPORT(scene, RULE_DMA_SETTINGS,
                    "%s arms DMA channel %u while the other SH-2's waits for the same request",
                    who(scene), number),
             "other armed", other->armed[number]);
}

/* SH7604 manual, 9.2.4. */
static void check_end_flag(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    unsigned offset = event->address - DMAC_ADDRESS, number = offset / DMAC_CHANNEL_BYTES;
    if (number >= SH2_DMA_CHANNELS || offset % DMAC_CHANNEL_BYTES != DMAC_CHCR ||
        (event->value & (CHCR_DE | CHCR_TE)) != CHCR_DE ||
        !(scene->sh2->units.dmac.channels[number].chcr & CHCR_TE))
        return;
    also(
        scene,
        REPORT(
            scene, RULE_STALE_DMA_END,
            "%s starts DMA channel %u without having read the TE of its last transfer, so TE stays "
            "set and nothing is moved",
            who(scene), number),
        "last started", scene->sh2->armed[number]);
}

void dma_register(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct sh2_dmac *dmac = &scene->sh2->units.dmac;
    if (!is_write(scene)) {
        /* A flag can be cleared only after it has been read. */
        dmac_read(dmac, (event->address - ON_CHIP_WIDE) & ~3U);
        return;
    }
    const struct sh2_dmac before = *dmac;
    sh2_units_write(&scene->sh2->units, event->address, event->size, event->value, event->time);
    check_end_flag(scene);
    for (unsigned number = 0; number < SH2_DMA_CHANNELS; number++) {
        if (!dmac_is_enabled(dmac, number) || dmac_is_enabled(&before, number))
            continue;
        scene->sh2->armed[number] = now(scene);
        if (runs(dmac, number, true))
            check_auto_request(scene, number);
        else
            check_external_request(scene, number);
    }
    if (dmac_wanted(dmac, 0) != dmac_wanted(&before, 0))
        dreq_channel_changed(scene, dmac_wanted(dmac, 0));
}

void dma_unit_written(const struct scene *scene)
{
    struct sh2_dma_channel *channel =
        &scene->sh2->units.dmac.channels[!!(scene->event->flags & TRACE_DMA_1)];
    channel->tcr = (channel->tcr - 1) & TCR_MASK;
    if (!channel->tcr)
        channel->chcr |= CHCR_TE;
}
