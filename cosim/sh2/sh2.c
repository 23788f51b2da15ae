/* The run loop: what happens between instructions. */
#include "cosim/sh2/access.h"
#include "cosim/sh2/units.h"
#include "shm/alloc.h"

#include <stdlib.h>
#include <string.h>

void sh2_init(struct sh2 *cpu, struct sh2_state *state, const struct sh2_bus *bus,
              struct sh2_options options)
{
    cpu->state = state;
    cpu->bus = *bus;
    cpu->port = sh2_memory_port;
    cpu->run = sh2_interpret;
    cpu->trace = options.trace;
    cpu->is_stepped = profiling_steps(options.trace);
    cpu->skip_loops = options.skip_loops && !cpu->is_stepped;
}

struct sh2 *sh2_new(struct sh2_state *state, const struct sh2_bus *bus, struct sh2_options options)
{
    struct sh2 *cpu;
#ifdef SH2_RECOMPILER
    cpu = options.recompile ? sh2_recompiler_new(state, bus, options) : NULL;
    if (cpu)
        return cpu;
#endif
    cpu = alloc_zeroed(1, sizeof *cpu);
    sh2_init(cpu, state, bus, options);
    return cpu;
}

void sh2_free(struct sh2 *cpu)
{
    if (cpu && cpu->release)
        cpu->release(cpu);
    free(cpu);
}

void sh2_reset(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    uint64_t now = state->now;
    uint64_t bus_cycles = state->bus_cycles;
    sh2_end_run(cpu, TRACE_CUT, 0);
    memset(state, 0, sizeof *state);
    state->now = now;
    state->bus_cycles = bus_cycles;
    state->sr_without_t = SR_I;
    sh2_units_reset(&state->units, now);
    sh2_cache_reset(&state->cache);
    sh2_state_changed(cpu);
}

static void review_slot(struct sh2 *cpu, unsigned slot)
{
    const struct sh2_cache *cache = &cpu->state->cache;
    const struct sh2_code_line *line = cpu->code_lines[slot];
    if (!line)
        return;
    bool placed =
        cache->tags[slot] == line->address || sh2_partition(line->address) == PARTITION_DATA_ARRAY;
    if (!placed || !sh2_code_is_in(line, cache, slot))
        sh2_release_code(cpu, slot);
}

/* Some programs purge the cache in a loop, and then few slots hold code. */
OUT_OF_LINE void sh2_review_code(struct sh2 *cpu)
{
    enum { GROUP = 16 };
    for (unsigned first = 0; first < SH2_CACHE_SLOTS; first += GROUP) {
        uintptr_t any = 0;
        for (unsigned n = 0; n < GROUP; n++)
            any |= (uintptr_t)cpu->code_lines[first + n];
        for (unsigned n = 0; any && n < GROUP; n++)
            review_slot(cpu, first + n);
    }
}

void sh2_state_changed(struct sh2 *cpu)
{
    uint32_t *tags = cpu->state->cache.tags;
    for (unsigned slot = 0; slot < SH2_CACHE_SLOTS; slot++) {
        if (tags[slot] & TAG_INVALID)
            continue;
        cpu->directory[sh2_line_number(tags[slot])] = slot;
        /* The state may be from before the line came under watch. */
        if (sh2_is_watched(cpu, sh2_line_of(tags[slot])))
            tags[slot] |= TAG_SLOW;
    }
    sh2_review_code(cpu);
    sh2_forget_loop(cpu);
    cpu->next_event = cpu->deadline = 0;
}

uint64_t sh2_ask_gate(struct sh2 *cpu, uint64_t limit)
{
    uint64_t steady =
        cpu->bus.gate.steady_until(cpu->bus.gate.context, time_min(limit, cpu->reach));
    /* The board may have used the call to stop or to interrupt the CPU. */
    bool attend = sh2_is_interrupted(cpu) || cpu->dma_active;
    limit = attend ? cpu->state->now : time_min(cpu->reach, cpu->next_event);
    return time_min(steady, time_max(limit, cpu->state->now));
}

/* The CPU sleeps, or the DMAC keeps it off the bus. */
static void idle(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    uint64_t wake = time_min(cpu->next_event, cpu->dma_active ? state->bus_free_at : TIME_NEVER);
    if (cpu->dma_active || time_min(wake, cpu->reach) <= cpu->until) {
        state->now = time_min(wake, cpu->until);
        return;
    }
    cpu->bus.gate.begin(cpu->bus.gate.context);
    uint64_t steady = sh2_ask_gate(cpu, wake);
    if (!sh2_is_interrupted(cpu) && !cpu->dma_active && cpu->next_event >= wake)
        state->now = time_max(state->now, time_max(steady, cpu->until));
}

/* Does one thing, at a boundary that is at or past `deadline`. */
static void attend(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    cpu->spying.began = state->now;
    if (state->now >= cpu->next_event) {
        sh2_serve_units(cpu);
        return;
    }
    if (cpu->dma_active) {
        sh2_forget_loop(cpu);
        if (state->now >= state->bus_free_at) {
            sh2_dma_step(cpu);
            return;
        }
    }
    bool held = cpu->dma_active && sh2_dma_is_bursting(cpu);
    bool interrupts = sh2_is_interrupted(cpu) && !state->pipeline.shielded;
    if (state->fault.vector && !held)
        sh2_take_fault(cpu);
    else if (cpu->is_stepped && (interrupts || !state->asleep) && !held)
        sh2_step_profiled(cpu, !interrupts);
    else if (interrupts && !held)
        sh2_take_interrupt(cpu);
    else if (state->asleep || held)
        idle(cpu);
    else if (cpu->spying.spy)
        sh2_spy_execute(cpu);
    else
        sh2_execute(cpu, sh2_fetch(cpu, state->pc));
}

void sh2_run(struct sh2 *cpu, uint64_t until)
{
    struct sh2_state *state = cpu->state;
    cpu->until = until;
    cpu->reach = cpu->skip_loops ? time_max(until, cpu->skip_limit) : until;
    sh2_set_deadline(cpu);
    while (state->now < cpu->until) {
        if (state->now >= cpu->deadline || cpu->is_stepped)
            attend(cpu);
        else
            cpu->run(cpu);
    }
}

void sh2_stop(struct sh2 *cpu, uint64_t until)
{
    cpu->until = time_min(cpu->until, until);
    cpu->reach = time_min(cpu->reach, until);
    cpu->deadline = time_min(cpu->deadline, until);
}

void sh2_set_skip_limit(struct sh2 *cpu, uint64_t time, bool is_calm)
{
    cpu->skip_limit = time;
    cpu->is_limit_calm = is_calm;
}

void sh2_hold(struct sh2 *cpu, uint64_t until)
{
    sh2_forget_loop(cpu);
    profiling_skip(cpu->trace, cpu->state->now, 0, 0);
    cpu->state->now = time_max(cpu->state->now, until);
}

bool sh2_dma_is_fed(const struct sh2 *cpu)
{
    const struct sh2_dmac *dmac = &cpu->state->units.dmac;
    for (unsigned n = 0; n < SH2_DMA_CHANNELS; n++)
        if (dmac_wanted(dmac, n) || (dmac_is_enabled(dmac, n) && dmac->channels[n].requests))
            return true;
    return false;
}

void sh2_run_dma(struct sh2 *cpu, uint64_t until)
{
    struct sh2_state *state = cpu->state;
    cpu->until = until;
    while (state->now < cpu->until && sh2_dma_is_fed(cpu)) {
        uint64_t step_at = cpu->dma_active ? state->bus_free_at : TIME_NEVER;
        if (state->now >= cpu->next_event)
            sh2_serve_units(cpu);
        else if (state->now >= step_at)
            sh2_dma_step(cpu);
        else
            sh2_hold(cpu, time_min(cpu->until, time_min(step_at, cpu->next_event)));
    }
}

void sh2_set_irl(struct sh2 *cpu, unsigned level)
{
    cpu->state->units.intc.irl = level;
    sh2_set_deadline(cpu);
}
