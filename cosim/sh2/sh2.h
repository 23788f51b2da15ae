/* The SH7604: an SH-2 CPU with its cache and on-chip units. It knows only the bus below. */
#ifndef COSIM_SH2_SH2_H
#define COSIM_SH2_SH2_H

#include "cosim/base/loop_gate.h"
#include "cosim/base/trace.h"
#include "cosim/sh2/shortcuts.h"
#include "cosim/sh2/state.h"

#include <stdbool.h>

struct sh2_read {
    uint32_t value;
    uint32_t cycles;
};

/* Stores of `value`, `value + step` and so on, one each `period` from `time` on. */
struct sh2_count {
    uint64_t time, period, passes;
    uint32_t pc, address, size, value, step;
};

/* The external bus. An address has its partition bits cleared and is aligned to its size. Each
 * call is made with `state->now` at the access's first cycle, never earlier than that of the call
 * before, and returns how many cycles it holds the bus. Any of them may call sh2_stop(). Of
 * the registers, only PC is sure to be right during a call. */
struct sh2_bus {
    void *context;
    struct sh2_read (*read)(void *context, uint32_t address, unsigned size);
    uint32_t (*read_line)(void *context, uint32_t address, uint8_t line[SH2_LINE_BYTES]);
    uint32_t (*write)(void *context, uint32_t address, unsigned size, uint32_t value);
    /* The read of a TAS, whose write follows with no other access between. The bus makes both
     * happen at the read's time. */
    struct sh2_read (*read_locked)(void *context, uint32_t address);
    /* Whether hits on this line are to be traced. Asked only while tracing. */
    bool (*is_watched)(void *context, uint32_t address);
    /* The same, for a line that the cache has just taken from `read_line`. */
    bool (*filled)(void *context, uint32_t address);
    /* A store went to memory and left any cached copy alone: cache-through, or by the DMAC. Called
     * only while tracing, before `write`. */
    void (*bypassed)(void *context, uint32_t address);
    /* The program started or stopped a DMA channel: see sh2_dma_wanted(). */
    void (*dma_changed)(void *context, unsigned channel);
    /* The last bit of a byte left the SCI. */
    void (*serial_sent)(void *context, uint8_t byte);
    /* An external interrupt of this level is being taken. */
    void (*acknowledged)(void *context, unsigned level);
    /* Optional, for injected faults. An interrupt is about to be taken through `vector`, from this
     * enum sh2_source or, if that is SH2_SOURCE_COUNT, from outside. Returns the vector to use, or
     * -1 once it has hidden the request. */
    int (*intercept)(void *context, unsigned source, unsigned vector);
    /* Whether a loop may be skipped that adds a constant to what is here in each pass, and makes no
     * other store that changes anything. Call after the gate's `begin`: its `steady_until` then
     * leaves this CPU's own stores aside. May be NULL, with the next two. */
    bool (*may_count)(void *context, uint32_t address, unsigned size);
    /* Makes the stores of the skipped passes. */
    void (*count)(void *context, struct sh2_count count);
    /* Likewise for a loop that stores here what it stored here before. `steady_until` then covers
     * the line as if it had been read. */
    bool (*may_repeat)(void *context, uint32_t address);
    struct loop_gate gate;
    void (*end_loop)(void *context); /* the gate's record is of no more use; may be NULL */
    uint32_t busy_word; /* the address of the one word for which the gate's `narrow` is of use */
    struct sh2_shortcuts shortcuts;
};

struct sh2_options {
    struct trace *trace; /* NULL for none */
    bool recompile;      /* where the host allows; results are the same */
    bool skip_loops;     /* results are the same */
};

struct sh2;

struct sh2 *sh2_new(struct sh2_state *state, const struct sh2_bus *bus, struct sh2_options options);
void sh2_free(struct sh2 *cpu);

/* Power-on values for everything but `now` and `bus_cycles`. Reads no vector. */
void sh2_reset(struct sh2 *cpu);

/* Call after changing the state from outside, as a rollback does. */
void sh2_state_changed(struct sh2 *cpu);

/* Runs until `now` is at or past `until`, at the first boundary between instructions that is not
 * before a delay slot. How a stretch of time is cut into calls changes no result. */
void sh2_run(struct sh2 *cpu, uint64_t until);

/* Lowers the running sh2_run()'s `until`, and its skip limit; 0 ends it at the next boundary. */
void sh2_stop(struct sh2 *cpu, uint64_t until);

/* From the next sh2_run() on, a skipped loop or a SLEEP may go on past `until`, up to this time, as
 * far as the gate allows. If no interrupt is likely then, it is `calm`, and a loop stays watched.
 */
void sh2_set_skip_limit(struct sh2 *cpu, uint64_t time, bool is_calm);

/* What is known of a loop, and the gate's record since `begin`, last from one sh2_run() to the
 * next. Call this when something that the loop read may have changed. May be called from the bus.
 */
void sh2_forget_loop(struct sh2 *cpu);

/* Lets time pass with the CPU and DMAC held, as by a bus that does not answer. Timers go on. */
void sh2_hold(struct sh2 *cpu, uint64_t until);

/* Whether a DMA channel has requests from outside to wait for, or to serve. */
bool sh2_dma_is_fed(const struct sh2 *cpu);

/* While that is so, lets time pass with the CPU alone held. */
void sh2_run_dma(struct sh2 *cpu, uint64_t until);

/* The external interrupt level, 0 for none. May be called from the bus. */
void sh2_set_irl(struct sh2 *cpu, unsigned level);

/* Loses an on-chip request: a timer's flag is cleared, and any other request goes unseen until the
 * program clears it. */
void sh2_lose_request(struct sh2 *cpu, enum sh2_source source);

/* The vector of the highest request that has a level, but for the one from `source`; or -1.
 * `levels` has a bit for each external level to be counted. */
int sh2_rival_vector(const struct sh2 *cpu, unsigned source, unsigned levels);

/* How many units the channel would still move on external requests; 0 if it is not waiting for
 * any. */
uint32_t sh2_dma_wanted(const struct sh2 *cpu, unsigned channel);
void sh2_dma_request(struct sh2 *cpu, unsigned channel, uint32_t units);

void sh2_serial_receive(struct sh2 *cpu, uint8_t byte);

/* The bus's is_watched() has become true for this line, which may or may not be cached. May be
 * called from the bus. */
void sh2_watch_line(struct sh2 *cpu, uint32_t address);

#endif
