#include "cosim/base/profiling.h"

#include "cosim/base/address.h"

/* Credit that cannot be used, as while a DMAC has the bus, is not kept for ever. */
enum { MOST_CREDIT = 4096 * HASTE_WHOLE };

static void set_time(struct trace_event *event, uint64_t time)
{
    event->time = time;
    if (event->kind >= TRACE_JUMP && event->kind <= TRACE_SKIP) {
        event->size = (uint8_t)time;
        event->flags = (uint8_t)(time >> 8);
    }
}

void profiling_end_run(struct trace *trace, struct profiling_state *state, enum trace_kind kind,
                       uint64_t time, uint32_t pc, uint32_t target)
{
    struct trace_event event = {.pc = pc, .address = target, .value = state->stalled, .kind = kind};
    set_time(&event, time);
    trace_add(trace, event);
    state->stalled = 0;
}

void profiling_skip(struct trace *trace, uint64_t time, uint64_t passes, uint64_t period)
{
    if (!profiling_is_on(trace))
        return;
    struct trace_event event = {
        .address = (uint32_t)passes, .value = (uint32_t)period, .kind = TRACE_SKIP};
    set_time(&event, time);
    trace_add(trace, event);
}

struct profiled_step profiling_begin_step(struct trace *trace, enum cpu cpu, uint64_t time,
                                          uint32_t pc, bool is_instruction)
{
    if (is_instruction && trace->profiling->traces_steps)
        trace_add(trace, (struct trace_event){time, pc, .kind = TRACE_STEP});
    return (struct profiled_step){cpu, pc, (size_t)(trace->next - trace->events)};
}

static bool is_inside(const struct haste *haste, enum cpu cpu, uint32_t address)
{
    return address_canonical(cpu, address) - haste->first <= haste->last - haste->first;
}

static void follow(const struct haste *haste, struct profiling_state *state, enum cpu cpu,
                   const struct trace_event *event)
{
    bool is_entry = event->kind == TRACE_INTERRUPT || event->kind == TRACE_EXCEPTION;
    if (event->kind == TRACE_START) {
        state->handlers = 0;
        state->depth = is_inside(haste, cpu, event->pc);
    } else if (is_entry && state->depth) {
        state->handlers++;
    } else if (state->handlers) {
        state->handlers -= event->kind == TRACE_RESUME;
    } else if (is_entry) {
        state->depth = is_inside(haste, cpu, event->address);
    } else if (event->kind == TRACE_CALL) {
        state->depth += state->depth || is_inside(haste, cpu, event->pc) ||
                        is_inside(haste, cpu, event->address);
    } else if (event->kind == TRACE_RETURN) {
        state->depth -= state->depth != 0;
    } else if (event->kind == TRACE_RESUME) {
        state->depth = 0;
    }
}

bool haste_covers(const struct trace *trace, struct profiling_state *state,
                  struct profiled_step step)
{
    const struct haste *haste = &trace->profiling->haste;
    bool covers = is_inside(haste, step.cpu, step.pc) || (state->depth && !state->handlers);
    for (const struct trace_event *event = trace->events + step.first_event; event < trace->next;
         event++)
        follow(haste, state, step.cpu, event);
    return covers;
}

uint64_t haste_save(const struct trace *trace, uint32_t *credit, uint64_t cycles, uint64_t most)
{
    uint64_t earned = *credit + cycles * trace->profiling->haste.percent;
    uint64_t saved = time_min(earned / HASTE_WHOLE, most);
    *credit = (uint32_t)time_min(earned - saved * HASTE_WHOLE, MOST_CREDIT);
    return saved;
}

/* A cache hit does not reach the bus, and whether it is traced varies with the schedule. */
uint64_t haste_last_access(const struct trace *trace, struct profiled_step step)
{
    uint64_t time = 0;
    for (const struct trace_event *event = trace->events + step.first_event; event < trace->next;
         event++)
        if (event->kind == TRACE_WRITE ||
            (event->kind <= TRACE_FETCH && !(event->flags & TRACE_HIT)))
            time = event->time;
    return time;
}

void haste_end_step(struct trace *trace, struct profiled_step step, uint64_t time)
{
    for (struct trace_event *event = trace->events + step.first_event; event < trace->next; event++)
        if (event->time > time)
            set_time(event, time);
}
