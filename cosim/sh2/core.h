/* What the parts of the core share. Nothing in struct sh2 is guest state. */
#ifndef COSIM_SH2_CORE_H
#define COSIM_SH2_CORE_H

#include "cosim/base/console.h"
#include "cosim/base/spy.h"
#include "cosim/sh2/cache.h"
#include "cosim/sh2/instructions.h"
#include "cosim/sh2/loops.h"
#include "cosim/sh2/sh2.h"

#include <string.h>

enum {
    SR_T = 1 << 0,
    SR_S = 1 << 1,
    SR_I_SHIFT = 4,
    SR_I = 0xf << SR_I_SHIFT,
    SR_Q_SHIFT = 8,
    SR_Q = 1 << SR_Q_SHIFT,
    SR_M_SHIFT = 9,
    SR_M = 1 << SR_M_SHIFT,
};

enum sh2_vector {
    VECTOR_ILLEGAL = 4,
    VECTOR_ILLEGAL_SLOT = 6,
    VECTOR_ADDRESS_ERROR = 9,
    VECTOR_DMA_ADDRESS_ERROR = 10,
    VECTOR_AUTO = 64,
};

enum { BUS_LINES = BUS_ADDRESS_MASK / SH2_LINE_BYTES + 1, OPCODE_COUNT = 1 << 16, HINTS = 1 << 10 };

/* Where the CPU goes for all but a plain cache hit. `flags` are enum trace_flag. The conformance
 * vectors, which know no memory map, put a flat memory here. */
struct sh2_port {
    uint32_t (*read)(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags);
    void (*write)(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags, uint32_t value);
    uint16_t (*fetch)(struct sh2 *cpu, uint32_t address);
};

/* A line of code that the recompiler has translated. It is bound to a slot of the cache for as long
 * as that is known to hold the same code. */
struct sh2_code_line {
    uint64_t absence; /* 0 while bound, and otherwise CODE_ABSENT */
    uint64_t *used;   /* the slot's LRU time */
    uint8_t bytes[SH2_LINE_BYTES];
    uint8_t mask[SH2_LINE_BYTES]; /* all ones where `bytes` was translated */
    uint32_t address, slot;
};

/* Added to any time, this is past any deadline that a run reaches. */
#define CODE_ABSENT (UINT64_C(1) << 63)

/* Where the interpreter last saw an instruction load or store: the recompiler tries there first. */
struct sh2_hint {
    uint32_t pc, address;
};

/* See spy.h. */
struct sh2_spying {
    const struct spy *spy; /* or NULL */
    void (*plain_run)(struct sh2 *cpu);
    uint64_t began; /* of the present instruction, or of what is done between two */
    uint32_t storing_to;
    bool in_slot, is_in_tas;
};

struct sh2 {
    struct sh2_state *state;
    /* Instructions follow one another with nothing to attend to while `now` is before this. */
    uint64_t deadline;
    uint64_t until;
    uint64_t reach; /* how far this run may skip */
    uint64_t skip_limit;
    uint64_t next_event;    /* of an on-chip unit; may be early */
    unsigned on_chip_level; /* of the highest on-chip request */
    enum sh2_source on_chip_source;
    bool dma_active;
    bool skip_loops, is_limit_calm;
    bool is_stepped;     /* see profiling_steps() */
    bool has_other_port; /* than sh2_memory_port */
    struct trace *trace;
    struct sh2_port port;
    struct sh2_bus bus;
    /* The interpreter or the recompiler. Runs at least until `deadline`. */
    void (*run)(struct sh2 *cpu);
    void (*release)(struct sh2 *cpu); /* may be NULL */
    unsigned hot_visits;              /* before the recompiler translates */
    struct sh2_spying spying;
    struct sh2_code_line *code_lines[SH2_CACHE_SLOTS];
    struct sh2_hint hints[HINTS];
    struct loop_watch loops;
    struct sh2_insn decoded[OPCODE_COUNT]; /* filled as opcodes turn up */
    /* The slot that each line of the bus was last in, and is still in if the tag says so. The host
     * gives memory only to the few pages of this that are used. */
    uint8_t directory[BUS_LINES];
};

static inline unsigned sh2_line_number(uint32_t address)
{
    return address / SH2_LINE_BYTES % BUS_LINES;
}

static inline struct sh2_hint *sh2_hint_for(struct sh2 *cpu, uint32_t pc)
{
    return &cpu->hints[pc / 2 % HINTS];
}

static inline const struct sh2_insn *sh2_lookup(struct sh2 *cpu, uint16_t opcode)
{
    struct sh2_insn *insn = &cpu->decoded[opcode];
    if (__builtin_expect(insn->op == OP_UNDECODED, 0))
        *insn = sh2_decode(opcode);
    return insn;
}

static inline unsigned sh2_mask_level(const struct sh2_state *state)
{
    return (state->sr_without_t & SR_I) >> SR_I_SHIFT;
}

/* Whether an interrupt or an address error waits to be taken. */
static inline bool sh2_is_interrupted(const struct sh2 *cpu)
{
    unsigned mask = sh2_mask_level(cpu->state);
    return cpu->state->units.intc.irl > mask || cpu->on_chip_level > mask ||
           cpu->state->fault.vector;
}

/* Call when anything that `deadline` hangs on has changed. */
static inline void sh2_set_deadline(struct sh2 *cpu)
{
    bool attend = sh2_is_interrupted(cpu) || cpu->state->asleep || cpu->dma_active;
    cpu->deadline = attend ? 0 : time_min(time_min(cpu->until, cpu->next_event), CODE_ABSENT);
}

/* Traces an event of the present time and instruction. */
static inline void sh2_trace(struct sh2 *cpu, enum trace_kind kind, uint32_t address,
                             uint32_t value, unsigned size, unsigned flags)
{
    if (cpu->trace)
        trace_add(cpu->trace, (struct trace_event){cpu->state->now, cpu->state->pc, address, value,
                                                   kind, size, flags, 0});
}

static inline void sh2_end_run(struct sh2 *cpu, enum trace_kind kind, uint32_t target)
{
    struct sh2_state *state = cpu->state;
    if (profiling_is_on(cpu->trace))
        profiling_end_run(cpu->trace, &state->profiling, kind, state->now, state->pc, target);
}

/* An access that begins now holds the bus for `cycles`. */
static inline void sh2_occupy_bus(struct sh2_state *state, uint32_t cycles)
{
    state->bus_cycles += cycles;
    state->bus_free_at = state->now + cycles;
}

static inline bool sh2_code_is_in(const struct sh2_code_line *line, const struct sh2_cache *cache,
                                  unsigned slot)
{
    uint64_t held[2], bytes[2], mask[2];
    memcpy(held, &cache->data[slot * SH2_LINE_BYTES], sizeof held);
    memcpy(bytes, line->bytes, sizeof bytes);
    memcpy(mask, line->mask, sizeof mask);
    return !(((held[0] ^ bytes[0]) & mask[0]) | ((held[1] ^ bytes[1]) & mask[1]));
}

/* Call when a slot's tag or code changes. */
static inline void sh2_release_code(struct sh2 *cpu, unsigned slot)
{
    if (cpu->code_lines[slot]) {
        cpu->code_lines[slot]->absence = CODE_ABSENT;
        cpu->code_lines[slot] = NULL;
    }
}

/* x64/blocks.c */

/* A core that runs by recompiling, or NULL if the host forbids that. */
struct sh2 *sh2_recompiler_new(struct sh2_state *state, const struct sh2_bus *bus,
                               struct sh2_options options);

/* sh2.c */

/* Makes an interpreter of zeroed memory. */
void sh2_init(struct sh2 *cpu, struct sh2_state *state, const struct sh2_bus *bus,
              struct sh2_options options);

/* Call when any part of the cache may have changed. */
void sh2_review_code(struct sh2 *cpu);

/* How far, up to `limit`, the CPU may skip. Before `now` if what it read is out of date. */
uint64_t sh2_ask_gate(struct sh2 *cpu, uint64_t limit);

/* interpret.c */

/* Runs the instruction at PC, which has been fetched, and its delay slot. True if it was of the
 * kind that changes PC. */
bool sh2_execute(struct sh2 *cpu, uint16_t opcode);

/* Likewise, and goes on until it has jumped, left the line or reached `deadline`. */
void sh2_interpret_line(struct sh2 *cpu, uint16_t opcode);

/* Runs until `deadline`; the second, also only while code comes past the cache. */
void sh2_interpret(struct sh2 *cpu);
void sh2_interpret_uncached(struct sh2 *cpu);

/* exceptions.c */

void sh2_raise_fault(struct sh2 *cpu, enum sh2_vector vector, uint32_t address, unsigned size,
                     unsigned flags);
void sh2_take_exception(struct sh2 *cpu, unsigned vector, uint32_t return_address);
void sh2_take_fault(struct sh2 *cpu);
void sh2_take_interrupt(struct sh2 *cpu);

/* Traces the end of an RTE, which is at PC. */
void sh2_trace_resume(struct sh2 *cpu, uint32_t target);

/* memory.c */

extern const struct sh2_port sh2_memory_port;

/* on_chip.c */

uint32_t sh2_on_chip_read(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags);
void sh2_on_chip_write(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags,
                       uint32_t value);

/* The same for a longword of the DIVU, which programs use all the time. */
uint32_t sh2_divu_read(struct sh2 *cpu, uint32_t address, unsigned flags);
void sh2_divu_write(struct sh2 *cpu, uint32_t address, unsigned flags, uint32_t value);

/* Brings the requests, `next_event` and `deadline` up to date with the units. */
void sh2_review_units(struct sh2 *cpu);

/* Does what the units have due, between two instructions. */
void sh2_serve_units(struct sh2 *cpu);

/* spy.c. With a spy: these fetch and run the instruction at PC, and come before a slot's fetch. */

void sh2_spy_execute(struct sh2 *cpu);
void sh2_spy_slot(struct sh2 *cpu);

/* profiled.c */

/* Runs one instruction, or else takes the interrupt that is due. */
void sh2_step_profiled(struct sh2 *cpu, bool is_instruction);

/* transfer.c */

/* Makes the DMAC's next access, if it has one. The bus is free. */
void sh2_dma_step(struct sh2 *cpu);

/* The CPU waits while the DMAC finishes a unit, or does a whole one. */
void sh2_dma_finish_unit(struct sh2 *cpu);

/* Whether the DMAC keeps the bus from one unit to the next. */
bool sh2_dma_is_bursting(const struct sh2 *cpu);

#endif
