#include "cosim/mars/irq.h"

#include "cosim/mars/levels.h"

enum { ENABLES = MARS_IRQ_PWM | MARS_IRQ_CMD | MARS_IRQ_H | MARS_IRQ_V };

static bool is_due(uint64_t at, uint64_t time)
{
    return at != 0 && at <= time;
}

/* Of the lowest of these sources. */
static unsigned level_bit(unsigned sources)
{
    return 1U << mars_level_of(__builtin_ctz(sources));
}

struct mars_irq_sample mars_irq_sample(struct mars_irq *irq, const struct mars *mars, enum cpu cpu,
                                       uint64_t time, bool pwm_dma)
{
    struct mars_irq_sample sample = {.until = TIME_NEVER};

    /* H and PWM latch only if they are enabled when their event comes. */
    if (is_due(irq->h_at, time))
        irq->latched |= irq->enabled & MARS_IRQ_H;
    if (is_due(irq->pwm_at, time)) {
        irq->latched |= irq->enabled & MARS_IRQ_PWM;
        sample.dma_request = pwm_dma && mars->pwm.control & MARS_PWM_RTP;
    }
    irq->h_at = irq->pwm_at = 0;
    if (irq->enabled & MARS_IRQ_H) {
        sample.until = irq->h_at = mars_vdp_next_h(&mars->vdp, time);
        sample.parts |= MARS_PART_H_TIMER | MARS_PART_MODE;
    }
    if (irq->enabled & MARS_IRQ_PWM || pwm_dma) {
        irq->pwm_at = mars_pwm_next_request(&mars->pwm, time);
        sample.until = time_min(sample.until, irq->pwm_at);
        sample.parts |= MARS_PART_PWM_TIMER;
    }

    /* V and CMD are levels, which the enable only hides. */
    unsigned requests = irq->latched & (irq->enabled | MARS_IRQ_VRES);
    if (irq->enabled & MARS_IRQ_V) {
        struct mars_span vblank = mars_vdp_vblank(&mars->vdp, time);
        if (vblank.on && vblank.until != irq->v_cleared_for)
            requests |= MARS_IRQ_V;
        sample.until = time_min(sample.until, vblank.until);
        sample.parts |= MARS_PART_MODE;
    }
    if (irq->enabled & MARS_IRQ_CMD) {
        if (mars->cmd_requests >> (cpu - CPU_MSH2) & 1)
            requests |= MARS_IRQ_CMD;
        sample.parts |= mars_part_cmd(cpu);
    }
    for (; requests; requests &= requests - 1)
        sample.levels |= level_bit(requests);
    return sample;
}

unsigned mars_irq_clear(struct mars_irq *irq, unsigned offset)
{
    unsigned source = offset / 2 == MARS_CLEAR_H / 2     ? MARS_IRQ_H
                      : offset / 2 == MARS_CLEAR_PWM / 2 ? MARS_IRQ_PWM
                                                         : 0;
    irq->latched &= ~source;
    return source ? level_bit(source) : 0;
}

bool mars_irq_write(struct mars_irq *irq, const struct mars *mars, uint64_t time, unsigned offset,
                    struct mars_bits bits)
{
    switch (offset & ~1u) {
    case MARS_ADAPTER:
        irq->enabled = mars_merge(irq->enabled, bits) & ENABLES;
        return true;
    case MARS_CLEAR_VRES:
        irq->latched &= ~MARS_IRQ_VRES;
        return true;
    case MARS_CLEAR_V: {
        /* jgenesis, from a hardware test: the clear does nothing while V is masked. */
        struct mars_span vblank = mars_vdp_vblank(&mars->vdp, time);
        if (vblank.on && irq->enabled & MARS_IRQ_V)
            irq->v_cleared_for = vblank.until;
        return true;
    }
    case MARS_CLEAR_CMD:
        return true;
    default:
        return mars_irq_clear(irq, offset);
    }
}
