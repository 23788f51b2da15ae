#include "cosim/check/hang/history.h"

void history_start(struct history *history, const struct trace_event *event)
{
    history->cpus[event->cpu] = (struct cpu_history){.start_time = event->time + 1};
}

void history_frame(struct history *history, const struct check_context *context,
                   const struct trace_event *event)
{
    struct cpu_history *own = &history->cpus[event->cpu];
    const struct call_stack *stack = &context->stacks[event->cpu];
    uint32_t *pcs = own->pcs[own->frame_count++ % HISTORY_FRAMES];
    unsigned count = 0;
    for (unsigned i = 1; i <= stack->depth && count < HISTORY_DEPTH; i++) {
        if (stack->frames[i].is_handler)
            pcs[count++] = stack->frames[i].pc;
    }
    while (count < HISTORY_DEPTH)
        pcs[count++] = event->pc;
}

void history_halt(struct history *history, const struct trace_event *event)
{
    history->cpus[event->cpu].is_asleep = true;
    history->cpus[event->cpu].is_dead = event->value;
}
