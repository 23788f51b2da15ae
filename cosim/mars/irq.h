/* One SH-2's five external interrupts. The enables and the latches are its own. */
#ifndef COSIM_MARS_IRQ_H
#define COSIM_MARS_IRQ_H

#include "cosim/mars/mars.h"

/* Bits 0-3 are those of the interrupt mask register. Source n has level 6 + 2n. */
enum mars_irq_source {
    MARS_IRQ_PWM = 1 << 0,
    MARS_IRQ_CMD = 1 << 1,
    MARS_IRQ_H = 1 << 2,
    MARS_IRQ_V = 1 << 3,
    MARS_IRQ_VRES = 1 << 4,
};

/* All zeroes is the state at reset. */
struct mars_irq {
    uint64_t h_at, pwm_at;  /* the next event of each, as last sampled; 0 if not awaited */
    uint64_t v_cleared_for; /* the end of the V blank whose request has been cleared */
    uint8_t enabled, latched, unused[6];
};

struct mars_irq_sample {
    unsigned levels;  /* a bit for each that is requested */
    bool dma_request; /* the PWM timer asked for DMA */
    uint64_t until;   /* nothing changes before this time */
    uint32_t parts;   /* unless one of these is written */
};

/* Brings the latches up to `time`. `pwm_dma`: DMA channel 1 is waiting for requests. */
struct mars_irq_sample mars_irq_sample(struct mars_irq *irq, const struct mars *mars, enum cpu cpu,
                                       uint64_t time, bool pwm_dma);

/* The same as the next, if the write clears H or PWM, which needs no new sample. Returns the bit
 * that leaves `levels`; or 0 for any other write. */
unsigned mars_irq_clear(struct mars_irq *irq, unsigned offset);

/* Takes its share of a write by its SH-2. Returns whether a new sample is due. */
bool mars_irq_write(struct mars_irq *irq, const struct mars *mars, uint64_t time, unsigned offset,
                    struct mars_bits bits);

#endif
