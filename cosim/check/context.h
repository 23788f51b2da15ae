/* What all checks share: the console as the trace shows it, and call stacks. */
#ifndef COSIM_CHECK_CONTEXT_H
#define COSIM_CHECK_CONTEXT_H

#include "cosim/check/calls.h"
#include "cosim/mars/boot.h"
#include "cosim/mars/mars.h"

#include <string.h>

enum { CHECK_FRAME_CYCLES = 384000 }; /* about one, where NTSC and PAL need not be told apart */

/* All memory that CPUs can share, end to end. An offset in it is a "spot". */
enum {
    SPOT_SDRAM = 0,
    SPOT_FRAMES = SPOT_SDRAM + MARS_SDRAM_BYTES, /* the two physical buffers */
    SPOT_COMM = SPOT_FRAMES + 2 * MARS_BUFFER_BYTES,
    SPOT_END = SPOT_COMM + MARS_COMM_BYTES,
};

static inline uint32_t check_comm_spot(unsigned offset)
{
    return SPOT_COMM + offset - MARS_COMM;
}

/* Whatever makes accesses of its own. The first three are those of enum cpu. */
enum actor {
    ACTOR_M68K,
    ACTOR_MSH2,
    ACTOR_SSH2,
    ACTOR_M68K_AIDE, /* the Z80 and the Mega Drive VDP's DMA */
    ACTOR_MSH2_DMA0,
    ACTOR_MSH2_DMA1,
    ACTOR_SSH2_DMA0,
    ACTOR_SSH2_DMA1,
    ACTOR_COUNT,
};

/* Enough to make a finding_site later. All zeroes is "never". */
struct moment {
    uint64_t time;
    uint32_t pc;
    uint16_t stack; /* a node of the call tree */
    uint8_t actor;
    uint8_t mark; /* a set of enum moment_mark */
};

enum moment_mark {
    MARK_HANDLER = 1 << 0,  /* which is `in_handler` of a struct call_stack */
    MARK_FED = 1 << 1,      /* by a DMA channel that was taking from the FIFO */
    MARK_BOOT = 1 << 2,     /* a write of a boot ROM */
    MARK_TAS = 1 << 3,      /* either half of one */
    MARK_UPDATE = 1 << 4,   /* a write of what its CPU made of the old value */
    MARK_REPEATED = 1 << 5, /* a read that its instruction made again, with nothing changed */
};

struct check_context {
    struct mars_rom rom;
    bool pal, has_debug_port;
    struct mars mars;
    /* When each actor last wrote, took an interrupt or got a signal. A store to SDRAM of what is
     * there does not count, nor one to COMM after the first of a loop's. A loop that makes no
     * progress may have been skipped, so nothing may depend on how often it is seen. */
    uint64_t progress[ACTOR_COUNT];
    /* When each CPU began to fault without end, or 0. Nothing that it does later is reported. */
    uint64_t crash_times[ACTOR_COUNT];
    struct moment dma_starts[ACTOR_COUNT];
    bool is_fed[ACTOR_COUNT]; /* a DMA channel that last read the FIFO */
    /* An SH-2 whose CMD handler clears first, and then looks for work until there is none. */
    bool drains[CPU_COUNT];
    struct call_stack stacks[CPU_COUNT];
    struct check_ledger *ledger; /* where findings go */
    struct call_tree tree;
    uint8_t memory[SPOT_END];
};

static inline enum actor event_actor(const struct trace_event *event)
{
    if (!(event->flags & (TRACE_DMA | TRACE_Z80)))
        return event->cpu;
    if (event->cpu == CPU_M68K)
        return ACTOR_M68K_AIDE;
    return ACTOR_MSH2_DMA0 + 2 * (event->cpu - CPU_MSH2) + !!(event->flags & TRACE_DMA_1);
}

static inline enum cpu actor_cpu(enum actor actor)
{
    if (actor < ACTOR_MSH2_DMA0)
        return actor == ACTOR_M68K_AIDE ? CPU_M68K : (enum cpu)actor;
    return actor < ACTOR_SSH2_DMA0 ? CPU_MSH2 : CPU_SSH2;
}

/* Whether `a` comes later than `b` in the merged trace. */
static inline bool moment_after(const struct moment *a, const struct moment *b)
{
    return a->time != b->time ? a->time > b->time : actor_cpu(a->actor) > actor_cpu(b->actor);
}

/* For an access by the CPU itself. */
ALWAYS_INLINE struct moment check_own_moment(const struct check_context *context,
                                             const struct trace_event *event)
{
    const struct call_stack *stack = &context->stacks[event->cpu];
    return (struct moment){event->time, event->pc, stack->node, stack->cpu, stack->in_handler};
}

/* The same, straight into a record. */
ALWAYS_INLINE void check_note_moment(struct moment *record, const struct check_context *context,
                                     const struct trace_event *event)
{
    record->time = event->time;
    record->pc = event->pc;
    memcpy(&record->stack, &context->stacks[event->cpu].node,
           sizeof *record - offsetof(struct moment, stack));
}

/* The place of a DMAC's access is the instruction that started the channel. */
static inline struct moment check_moment(const struct check_context *context,
                                         const struct trace_event *event)
{
    struct moment moment = check_own_moment(context, event);
    if (event->flags & (TRACE_DMA | TRACE_Z80)) {
        moment.actor = event_actor(event);
        if (moment.actor != ACTOR_M68K_AIDE) {
            moment.pc = context->dma_starts[moment.actor].pc;
            moment.stack = context->dma_starts[moment.actor].stack;
            moment.mark |= context->is_fed[moment.actor] ? MARK_FED : 0;
        }
    }
    return moment;
}

/* An SH-2's purge space, cache arrays and on-chip registers are MARS_NOTHING here. */
static inline struct mars_place check_place(const struct check_context *context, enum cpu cpu,
                                            uint32_t address)
{
    return cpu == CPU_M68K ? mars_map_m68k(&context->mars.cart, address) : mars_map_sh2(address);
}

/* `offset` is in the cartridge's 4 MiB, before the mapper. */
static inline uint32_t check_rom(const struct check_context *context, uint32_t offset,
                                 unsigned size)
{
    return mars_rom_read(context->rom, mars_cart_rom_offset(&context->mars.cart, offset), size);
}

/* Reads SDRAM or ROM as `cpu` would with no cache. False for anything else. */
bool check_read_code(const struct check_context *context, enum cpu cpu, uint32_t address,
                     unsigned size, uint32_t *value);

/* Copies up to `count` bytes of SDRAM or ROM as `cpu` sees them, and returns how many it knows. */
unsigned check_code(const struct check_context *context, enum cpu cpu, uint32_t address,
                    uint8_t *bytes, unsigned count);

#endif
