/* The 32X as one CPU's process reaches it: what the 68000's board and the SH-2s' have in common. */
#ifndef COSIM_ADAPTER_ADAPTER_H
#define COSIM_ADAPTER_ADAPTER_H

#include "cosim/adapter/open_calls.h"
#include "cosim/adapter/segment.h"
#include "cosim/base/bytes.h"
#include "cosim/base/trace.h"
#include "shm/actor.h"

/* What is read where nothing answers. A guess: the manuals say only "undefined". */
#define ADAPTER_OPEN_BUS UINT32_MAX

/* What faults need of a CPU. The context is that of the actor's model. */
struct adapter_core {
    uint32_t (*pc)(void *context);
    /* Ends the present run at the first boundary from this time on. */
    void (*stop)(void *context, uint64_t time);
};

struct adapter {
    struct actor actor;
    struct adapter_state *state;
    struct adapter_segment *segment;
    struct mars_rom rom;
    enum cpu cpu;
    bool tracing;
    struct trace trace;
    struct open_calls open_calls;
    uint64_t skipped_until; /* no loop has been skipped past this time */

    /* What FM and FS make of the frame buffer, so that a run of accesses need not each ask. */
    struct {
        struct lease lease;
        uint32_t base;
        bool is_owned;
    } window;

    /* A loop's reads of the frame buffer control register. */
    uint64_t control_read_at;
    uint16_t control_bits;

    struct adapter_core core;

    /* NULL, or told of the fill that a write has just begun. */
    void (*on_fill)(void *context, const struct mars_fill *fill, uint16_t word);
    void *fill_context;
};

/* Fills in the model's `shared`. */
void adapter_init(struct adapter *adapter, const struct bus *bus, struct adapter_state *state,
                  struct actor_model model);

/* Call between instructions. Begins the next frame if `time` is in it, and returns whether. */
bool adapter_begin_frame(struct adapter *adapter, uint64_t time, uint32_t pc, uint32_t sp);

/* For the `apply` of the actor's model. */
void adapter_apply(struct adapter *adapter, const struct bus_event *events, size_t count,
                   uint32_t parts);

static inline void adapter_post(struct adapter *adapter, uint64_t time, uint32_t parts,
                                enum event_kind kind, uint32_t rest)
{
    actor_post(&adapter->actor, BUS_CONTROL, time, parts, event_value(kind, rest));
}

static inline void adapter_store(struct adapter *adapter, uint64_t time, enum adapter_memory memory,
                                 struct bus_store store)
{
    actor_post(&adapter->actor, BUS_MEMORY + memory, time, store.tag, store.value);
}

/* The outcome of a register access of 1 or 2 bytes. */
struct adapter_access {
    uint32_t value;        /* read; or, of a write, the parts that it changed */
    uint32_t stall_cycles; /* Sclk spent waiting for the palette */
};

/* What COMM holds, whatever a fault would make of the read. */
uint32_t adapter_read_comm(struct adapter *adapter, uint64_t time, unsigned offset, unsigned size);

struct adapter_access adapter_read_register(struct adapter *adapter, uint64_t time, unsigned offset,
                                            unsigned size);
struct adapter_access adapter_write_register(struct adapter *adapter, uint64_t time,
                                             unsigned offset, unsigned size, uint16_t value);

/* Works out `window` anew. */
void adapter_open_window(struct adapter *adapter, uint64_t time);

/* Call before the model's `run` or `hear` returns. */
void adapter_close_window(struct adapter *adapter);

/* Where in the two buffers an offset in the one being drawn lies. False without FM. */
static inline bool adapter_reach_frame(struct adapter *adapter, uint64_t time, uint32_t *offset)
{
    if (time >= adapter->window.lease.until)
        adapter_open_window(adapter, time);
    adapter->window.lease.used_at = time;
    *offset += adapter->window.base;
    return adapter->window.is_owned;
}

/* Up to a line's worth of bytes, or NULL without FM. */
const uint8_t *adapter_read_frame(struct adapter *adapter, uint64_t time, uint32_t offset,
                                  unsigned size);

/* A byte of 0 is dropped if it is written alone, or to the overwrite image. */
static inline void adapter_write_frame(struct adapter *adapter, uint64_t time,
                                       struct mars_place place, unsigned size, uint32_t value)
{
    if (!adapter_reach_frame(adapter, time, &place.offset))
        return;
    struct bus_store store = bus_store(place.offset, size, value);
    if (size == 1 || place.target == MARS_OVERWRITE)
        store = bus_store_without_zeroes(store);
    if (store.tag)
        adapter_store(adapter, time, ADAPTER_FRAME, store);
}

/* The three calls of a loop gate. `inputs` are parts whose change ends any loop. */
void adapter_loop_begin(struct adapter *adapter, uint64_t time);
void adapter_loop_narrow(struct adapter *adapter, struct mars_place place, unsigned size,
                         uint32_t bits);
uint64_t adapter_loop_steady_until(struct adapter *adapter, uint64_t time, uint32_t inputs,
                                   uint64_t limit);

/* Adds an event of the board's own to the trace, if there is one. */
ALWAYS_INLINE void adapter_trace(struct adapter *adapter, struct trace_event event)
{
    if (adapter->tracing)
        trace_add(&adapter->trace, event);
}

/* Call after each run of the CPU, and so before each new frame. Hands the trace over as notes,
 * whose `time` is a stamp. */
void adapter_end_run(struct adapter *adapter);

#endif
