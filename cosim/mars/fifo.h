/* The DREQ FIFO, from the 68000 to an SH-2's DMAC.
 *
 * A DMAC takes a block faster than the 68000 can write the next word. So a block that an armed
 * DMAC wants leaves the FIFO as it completes, into a tray from which the DMAC reads it. That makes
 * FULL a function of the 68000's own writes and of when the DMAC was armed. */
#ifndef COSIM_MARS_FIFO_H
#define COSIM_MARS_FIFO_H

#include "cosim/mars/regs.h"

enum {
    MARS_FIFO_WORDS = 8,
    MARS_FIFO_BLOCK_WORDS = 4,
    MARS_TRAY_WORDS = 256, /* more than the 68000 can write within the skew of a free run */
    MARS_TRAY_COUNT_MASK = (1 << 26) - 1, /* counts of words wrap here */
};

struct mars_tray {
    uint32_t given;  /* words ever put in */
    uint32_t wanted; /* the count at which the DMAC will have had enough */
    uint16_t words[MARS_TRAY_WORDS];
};

struct mars_fifo {
    struct mars_tray trays[2]; /* the master's, the slave's */
    uint32_t pushed, popped;
    uint16_t words[MARS_FIFO_WORDS];
    uint16_t addresses[4]; /* source and destination, which are only storage */
    uint16_t length;
    uint16_t control; /* 68S and DMA */
};

static inline unsigned mars_fifo_level(const struct mars_fifo *fifo)
{
    return fifo->pushed - fifo->popped;
}

uint16_t mars_fifo_read(const struct mars_fifo *fifo, enum cpu cpu, unsigned offset);
void mars_fifo_write(struct mars_fifo *fifo, unsigned offset, struct mars_bits bits);

/* An SH-2 read the FIFO while its tray was empty. */
void mars_fifo_pop(struct mars_fifo *fifo);

/* This SH-2's DMAC wants words until its tray has been given `wanted` in all. */
void mars_fifo_arm(struct mars_fifo *fifo, enum cpu cpu, uint32_t wanted);

#endif
