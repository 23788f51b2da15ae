/* What a CPU tells a debugger while it has breakpoints or watchpoints. Spying changes no result. */
#ifndef COSIM_BASE_SPY_H
#define COSIM_BASE_SPY_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

enum { SPY_FILTER_BYTES = 2048 };

/* The same for every alias of an address. */
static inline unsigned spy_filter_index(uint32_t pc)
{
    return pc / 2 % SPY_FILTER_BYTES;
}

/* An instruction about to begin, or an access about to be made. */
struct spy_event {
    uint64_t time;
    uint64_t began; /* of the instruction, exception or transfer that makes the access */
    uint32_t pc;
    uint32_t address;
    uint32_t value; /* of a write */
    uint8_t size;   /* 0 for an instruction */
    uint8_t flags;  /* of enum trace_flag: TRACE_DMA, TRACE_Z80 and TRACE_TAS */
    bool is_write;
    bool in_slot; /* of a delayed branch */
};
static_assert(sizeof(struct spy_event) == 32, "no padding");

struct spy {
    void *context;
    const uint8_t *code_filter; /* an instruction is told only if its entry is not 0 */
    bool wants_reads, wants_writes;
    /* True if the event mattered, so that no pass of a loop with it may be skipped. */
    bool (*tell)(void *context, const struct spy_event *event);
    /* An interrupt is being taken before the instruction at `pc`. */
    void (*interrupted)(void *context, uint64_t time, uint32_t pc);
    /* Whether a read of any of these bytes may matter. */
    bool (*covers)(void *context, uint32_t address, uint32_t bytes);
};

#endif
