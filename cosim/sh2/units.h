/* The on-chip units as data. Nothing ticks: a timer is brought up to date when it is looked at.
 * A register's `offset` is the low byte of its address. */
#ifndef COSIM_SH2_UNITS_H
#define COSIM_SH2_UNITS_H

#include "cosim/base/console.h"
#include "cosim/sh2/state.h"

#define ON_CHIP_NARROW 0xfffffe00U /* the 8- and 16-bit modules */
#define ON_CHIP_WIDE 0xffffff00U   /* the 32-bit modules */

/* Where each unit's registers begin and end. */
enum {
    SCI_END = 0x06,
    FRT_START = 0x10,
    FRT_END = 0x1a,
    DRCR_START = 0x71,
    WDT_START = 0x80,
    WDT_END = 0x84,
    SBYCR = 0x91,
    CCR = SH2_CCR_ADDRESS & 0xff,

    DIVU_END = 0x40,
    UBC_START = 0x40,
    DMAC_START = 0x80,
    DMAC_END = 0xb4,
    BSC_START = 0xe0,
};

static inline bool sh2_is_divu(uint32_t address)
{
    return address - ON_CHIP_WIDE < DIVU_END;
}

/* The value of flags that a program clears by reading 1 and then writing 0. */
static inline unsigned sh2_clear_flags(unsigned flags, uint8_t *seen, unsigned written)
{
    unsigned cleared = *seen & ~written;
    *seen &= ~cleared;
    return flags & ~cleared;
}

/* When a clock of Sclk >> `shift` makes its nth tick after `time`. */
static inline uint64_t sh2_tick_time(uint64_t time, unsigned shift, uint64_t n)
{
    return ((time >> shift) + n) << shift;
}

/* Each `requests` function gives a bit for each enum sh2_source that requests. Each `next_request`
 * gives the time at which that may change by itself. A `read` lowers `steady` to the time at which
 * its result may. */
void frt_advance(struct sh2_frt *frt, uint64_t now);
uint8_t frt_read(struct sh2_frt *frt, unsigned offset, uint64_t now, uint64_t *steady);
void frt_write(struct sh2_frt *frt, unsigned offset, uint8_t value, uint64_t now);
unsigned frt_requests(const struct sh2_frt *frt);
void frt_clear_request(struct sh2_frt *frt, enum sh2_source source, uint64_t now);
uint64_t frt_next_request(const struct sh2_frt *frt);

void wdt_advance(struct sh2_wdt *wdt, uint64_t now);
uint8_t wdt_read(struct sh2_wdt *wdt, unsigned offset, uint64_t now, uint64_t *steady);
void wdt_write(struct sh2_wdt *wdt, unsigned offset, uint16_t value, uint64_t now);
unsigned wdt_requests(const struct sh2_wdt *wdt);
void wdt_clear_request(struct sh2_wdt *wdt, uint64_t now);
uint64_t wdt_next_request(const struct sh2_wdt *wdt);
bool wdt_would_reset(const struct sh2_wdt *wdt);

uint8_t sci_read(struct sh2_sci *sci, unsigned offset);
void sci_write(struct sh2_sci *sci, unsigned offset, uint8_t value, uint64_t now);
void sci_receive(struct sh2_sci *sci, uint8_t byte);
unsigned sci_requests(const struct sh2_sci *sci);

/* Call once `sent_at` has come. Returns the byte that left. */
uint8_t sci_finish(struct sh2_sci *sci);

uint32_t divu_read(const struct sh2_divu *divu, unsigned offset);
void divu_write(struct sh2_divu *divu, unsigned offset, uint32_t value, uint64_t now);
unsigned divu_requests(const struct sh2_divu *divu);

uint8_t intc_read(struct sh2_intc *intc, unsigned offset);
void intc_write(struct sh2_intc *intc, unsigned offset, uint8_t value);
unsigned intc_level(const struct sh2_intc *intc, enum sh2_source source);
unsigned intc_vector(const struct sh2_units *units, enum sh2_source source);

enum {
    CHCR_DE = 1 << 0,
    CHCR_TE = 1 << 1,
    CHCR_IE = 1 << 2,
    CHCR_BURST = 1 << 4,
    CHCR_AUTO_REQUEST = 1 << 9,
    CHCR_UNIT_SHIFT = 10,
    CHCR_SOURCE_SHIFT = 12,
    CHCR_DESTINATION_SHIFT = 14,
    UNIT_16_BYTES = 3,
    DMAOR_DME = 1 << 0,
    DMAOR_AE = 1 << 2,
    DMAOR_ROUND_ROBIN = 1 << 3,
    TCR_MASK = 0xffffff,
};

uint32_t dmac_read(struct sh2_dmac *dmac, unsigned offset);
void dmac_write(struct sh2_dmac *dmac, unsigned offset, uint32_t value);
unsigned dmac_requests(const struct sh2_dmac *dmac);
bool dmac_is_enabled(const struct sh2_dmac *dmac, unsigned channel);

/* See sh2_dma_wanted(). */
uint32_t dmac_wanted(const struct sh2_dmac *dmac, unsigned channel);

/* The channel whose access comes next, or -1. */
int dmac_next_channel(const struct sh2_dmac *dmac);

void sh2_units_reset(struct sh2_units *units, uint64_t now);

/* Any address of the on-chip partition. CCR and what a write starts are the caller's business. */
uint32_t sh2_units_read(struct sh2_units *units, uint32_t address, unsigned size, uint64_t now,
                        uint64_t *steady);
void sh2_units_write(struct sh2_units *units, uint32_t address, unsigned size, uint32_t value,
                     uint64_t now);

#endif
