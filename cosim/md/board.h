/* What the files behind md.h share. */
#ifndef COSIM_MD_BOARD_H
#define COSIM_MD_BOARD_H

#include "cosim/base/spy.h"
#include "cosim/md/map.h"
#include "cosim/md/md.h"

/* What the 68000 has read since its gate's `begin`. */
struct m68k_loop {
    uint64_t steady_mck; /* all that the Mega Drive itself answered stays as it is until then */
    /* But for these bits of this word, which change sooner. */
    uint64_t restless_mck;
    uint32_t restless_word;
    uint16_t restless_bits;
    /* A bit for each byte of the port's storage. */
    uint32_t storage_read, storage_written;
};

struct md {
    struct md_state *state;
    struct md_memory *memory;
    struct md_port port;
    struct md_options options;
    struct m68k m68k;
    struct z80 z80;
    struct vdp vdp;

    uint64_t until_cycles, limit_cycles; /* of md_run() */
    uint64_t stretch_end_cycles;         /* `until`, or the next event if it comes first */
    bool drawing;
    uint64_t first_line; /* the one in which drawing was turned on */

    struct m68k_loop loop;
    uint64_t z80_steady_mck; /* as the 68000's */

    struct {
        const struct spy *spy; /* or NULL */
        uint64_t began;        /* of the 68000's present instruction or exception */
        struct m68k_bus plain_bus;
        const uint8_t *read_pages[M68K_PAGES];
        unsigned vector_count;
    } spying;
};

/* One cycle of the 68000's bus, whoever drives it. */
struct bus_cycle {
    uint32_t address;
    uint8_t size;
    uint8_t flags; /* enum trace_flag */
    bool fetch;
    uint8_t top_byte; /* for the trace */
};

/* bus.c. These happen at the 68000's present time. They make it wait only for its own cycles. */
void bus_connect(struct md *md);
uint16_t bus_read(struct md *md, struct bus_cycle cycle);
void bus_write(struct md *md, struct bus_cycle cycle, uint16_t value);
void bus_note_absent(struct md *md, enum absent_feature feature, uint8_t flags);

/* Brings the VDP, and the interrupt level, up to the present. */
void bus_update_vdp(struct md *md);

/* Runs a DMA that has frozen the 68000 until it ends or `*until_cycles` is reached. */
void bus_run_dma(struct md *md, const uint64_t *until_cycles);

/* loops.c. The last two are for a pass that the 68000 is trying. */
void loops_connect(struct md *md);
void loops_note_read(struct md *md, enum map_device device, struct bus_cycle cycle);

/* Returns whether this write will be made in each pass that is skipped. */
bool loops_will_repeat(struct md *md, struct bus_cycle cycle);

/* spy.c. With a spy: these stand in for m68k_run(), and come before a cycle of the Z80's. */
void md_spy_run(struct md *md);
void md_spy_cycle(struct md *md, struct bus_cycle cycle, bool is_write, uint16_t value);

/* arbiter.c */
void arbiter_connect(struct md *md);
void arbiter_request(struct md *md, bool requested);
void arbiter_release(struct md *md, bool released);

/* Runs the Z80, if it can run, up to the 68000's present. */
void arbiter_catch_up(struct md *md);

/* The lower half of the Z80's map, as the 68000 uses it. */
uint8_t arbiter_read(struct md *md, uint16_t address);
void arbiter_write(struct md *md, uint16_t address, uint8_t value);

ALWAYS_INLINE void bus_trace(struct md *md, enum trace_kind kind, struct bus_cycle cycle,
                             uint32_t value)
{
    if (!md->options.trace)
        return;
    const struct md_state *state = md->state;
    trace_add(md->options.trace,
              (struct trace_event){
                  .time = md_time(state),
                  .pc = cycle.flags & TRACE_Z80 ? state->z80.instruction_pc : state->m68k.pc,
                  .address = (uint32_t)cycle.top_byte << 24 | cycle.address,
                  .value = value,
                  .kind = kind,
                  .size = cycle.size,
                  .flags = cycle.flags,
              });
}

/* A bit for each byte of the port's storage that the cycle reaches. */
static inline uint32_t bus_storage_bits(const struct md *md, struct bus_cycle cycle)
{
    uint32_t offset = cycle.address - md->port.storage_address;
    return offset < md->port.storage_bytes ? ((1U << cycle.size) - 1) << offset : 0;
}

/* The 68000 has waited for so many of its cycles. */
static inline void bus_note_wait(struct md *md, uint64_t cycles)
{
    profiling_stall(md->options.trace, &md->state->notes.handlers.profiling,
                    cycles * SCLK_PER_M68K);
}

static inline uint64_t cycles_from_mck(uint64_t mck)
{
    return mck / MCK_PER_M68K + (mck % MCK_PER_M68K != 0);
}

#endif
