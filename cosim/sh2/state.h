/* All of an SH7604 as plain data, and what can be asked of it without running it.
 * Section numbers in this folder are those of Hitachi's SH7604 hardware manual. */
#ifndef COSIM_SH2_STATE_H
#define COSIM_SH2_STATE_H

#include "cosim/base/profiling.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* R0-R15 and those up to SH2_SR are in GDB's order. The last two are the core's own. */
enum sh2_register {
    SH2_SP = 15,
    SH2_PC,
    SH2_PR,
    SH2_GBR,
    SH2_VBR,
    SH2_MACH,
    SH2_MACL,
    SH2_SR,
    SH2_REGISTER_COUNT,
    SH2_T = SH2_REGISTER_COUNT,
    SH2_ZERO,
};

/* On-chip interrupt sources. Of two at one level, the first is taken (table 5.4). */
enum sh2_source {
    SH2_SOURCE_DIVU,
    SH2_SOURCE_DMA0,
    SH2_SOURCE_DMA1,
    SH2_SOURCE_WDT,
    SH2_SOURCE_SCI_ERROR,
    SH2_SOURCE_SCI_RECEIVE,
    SH2_SOURCE_SCI_TRANSMIT,
    SH2_SOURCE_SCI_END,
    SH2_SOURCE_FRT_MATCH,
    SH2_SOURCE_FRT_OVERFLOW,
    SH2_SOURCE_COUNT,
};

#define SH2_CCR_ADDRESS 0xfffffe92U

enum {
    SH2_LINE_BYTES = 16,
    SH2_CACHE_SETS = 64,
    SH2_CACHE_WAYS = 4,
    SH2_CACHE_SLOTS = SH2_CACHE_SETS * SH2_CACHE_WAYS,
    SH2_DMA_CHANNELS = 2,
    SH2_HANDLER_DEPTH = 4,
    SH2_DISASSEMBLY_BYTES = 40,
};

/* What one instruction leaves for the next. */
struct sh2_pipeline {
    uint16_t loading;   /* a bit for the register whose value is still on its way */
    uint8_t multiplier; /* cycles for which the multiplier stays busy */
    uint8_t shielded;   /* no interrupt is accepted here (4.6.2) */
};

/* An address error that waits for the end of its instruction. */
struct sh2_fault {
    uint32_t pc, address;
    uint8_t vector; /* 0 for none */
    uint8_t size, flags, unused;
};

/* A slot is way * SH2_CACHE_SETS + set. */
struct sh2_cache {
    uint8_t data[SH2_CACHE_SLOTS * SH2_LINE_BYTES];
    uint32_t tags[SH2_CACHE_SLOTS]; /* the line's address, with the bits of cache.h */
    uint64_t used[SH2_CACHE_SLOTS]; /* when; only the order within a set is guest state */
};

/* In each unit, `seen` holds the flags that were read as 1, which a write of 0 may then clear. */
struct sh2_frt {
    uint64_t time; /* at which `frc` and `ftcsr` were right */
    uint16_t frc, ocr[2];
    uint8_t tier, ftcsr, tcr, tocr, latch, seen, unused[4];
};

struct sh2_wdt {
    uint64_t time; /* at which the rest was right */
    uint8_t wtcsr, wtcnt, rstcsr, seen, unused[4];
};

struct sh2_sci {
    uint64_t sent_at; /* when `shifting` will have left; 0 if idle */
    uint8_t smr, brr, scr, tdr, ssr, rdr, shifting, seen;
};

struct sh2_divu {
    uint64_t ready_at;
    uint32_t dvsr, dvdnth, dvdntl, dvcr, vcrdiv, unused;
};

struct sh2_dma_channel {
    uint32_t sar, dar, tcr, chcr, vcr;
    uint32_t requests; /* external ones not yet served */
    uint8_t drcr, seen, unused[2];
};

struct sh2_dmac {
    struct sh2_dma_channel channels[SH2_DMA_CHANNELS];
    uint32_t held[4]; /* read and not yet written */
    uint8_t dmaor, seen;
    uint8_t channel; /* of the present or last unit */
    uint8_t step;    /* accesses of the present unit that are done */
    uint8_t had_bus; /* the last access was the DMAC's */
    uint8_t unused[3];
};

struct sh2_intc {
    uint16_t ipra, iprb, vcr[4], vcrwdt, icr;
    uint16_t requests; /* a bit for each enum sh2_source */
    uint8_t irl, unused;
    /* By injected faults, likewise: requests that go unseen while they last, and false ones. */
    uint16_t hidden, forced;
};

struct sh2_units {
    struct sh2_frt frt;
    struct sh2_wdt wdt;
    struct sh2_sci sci;
    struct sh2_divu divu;
    struct sh2_dmac dmac;
    struct sh2_intc intc;
    uint8_t ubc[64], bsc[32];
    uint8_t ccr, sbycr, unused[6];
};

/* The registers as each running interrupt handler found them, innermost last. Kept only while
 * tracing, and not hashed. */
struct sh2_handlers {
    uint32_t saved[SH2_HANDLER_DEPTH][SH2_SR];
    uint32_t depth, unused;
};

struct sh2_state {
    union {
        uint32_t registers[SH2_ZERO + 1];
        struct {
            uint32_t r[16], pc, pr, gbr, vbr, mach, macl, sr_without_t, t, zero;
        };
    };
    struct sh2_pipeline pipeline;
    uint64_t now;         /* Sclk */
    uint64_t bus_cycles;  /* the sum of what the bus calls have returned */
    uint64_t bus_free_at; /* the end of the last access, which a write does not wait for */
    struct sh2_fault fault;
    uint32_t prefetch_pc; /* of the second half of an uncached fetch; 0 for none */
    uint16_t prefetch;
    uint8_t asleep, unused[5];
    struct sh2_units units;
    struct sh2_cache cache;
    struct sh2_handlers handlers;
    struct profiling_state profiling;
};

/* `number` is below SH2_REGISTER_COUNT. */
uint32_t sh2_get_register(const struct sh2_state *state, unsigned number);
void sh2_set_register(struct sh2_state *state, unsigned number, uint32_t value);
const char *sh2_register_name(unsigned number);

/* -1 if no register has this lower-case name. */
int sh2_register_number(const char *name);

const char *sh2_source_name(enum sh2_source source);

/* What a read would give if the chip itself would answer it: a cache hit, the cache's arrays or an
 * on-chip register. False if it would go to the bus. `address` is aligned to `size`. */
bool sh2_peek(const struct sh2_state *state, uint32_t address, unsigned size, uint32_t *value);

/* Changes the chip's own copy of `address`, in a cached line or the data array, if it has one. */
bool sh2_poke(struct sh2_state *state, uint32_t address, unsigned size, uint32_t value);

/* As a program's write to CCR. */
void sh2_set_ccr(struct sh2_state *state, uint8_t value);

/* Covers what a program could tell, and nothing of how it was run. */
uint64_t sh2_hash(const struct sh2_state *state);

/* In the syntax of the GNU assembler. */
void sh2_disassemble(uint16_t opcode, uint32_t pc, char text[SH2_DISASSEMBLY_BYTES]);

#endif
