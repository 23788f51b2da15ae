/* A loop that writes to the port's storage, in a traced run. The checks must see each write, and
 * the SH-2s' reads between them, so the 68000 skips the passes but their accesses to the port are
 * made all the same. */
#include "cosim/md/board.h"

static bool is_access(const struct trace_event *event)
{
    return event->kind <= TRACE_FETCH;
}

static uint32_t bus_address(const struct trace_event *event)
{
    return event->address & M68K_ADDRESS_MASK;
}

/* Copies the events from `first` on to the trace's end, but for the Mega Drive's own accesses and
 * for calls that hold nothing else. */
static void copy_pass(struct trace *trace, size_t first)
{
    trace_reserve(trace, trace->next - trace->events - first);
    const struct trace_event *end = trace->next;
    for (const struct trace_event *event = trace->events + first; event < end; event++) {
        if (event->kind == TRACE_RETURN && trace->next > end && trace->next[-1].kind == TRACE_CALL)
            trace->next--;
        else if (!is_access(event) || map_decode(bus_address(event)) == MAP_IS_PORT)
            *trace->next++ = *event;
    }
}

void md_repeat_passes(void *context, size_t first, uint64_t passes, uint64_t pass_cycles)
{
    struct md *md = context;
    struct trace *trace = md->options.trace;
    if (!md->loop.storage_written)
        return;
    size_t start = trace->next - trace->events;
    copy_pass(trace, first);
    size_t count = trace->next - trace->events - start;
    trace_reserve(trace, (passes - 1) * count);
    struct trace_event *events = trace->events + start;
    trace->next = events + passes * count;
    for (struct trace_event *event = events; event < trace->next; event++) {
        if (event >= events + count)
            *event = *(event - count);
        event->time += pass_cycles * SCLK_PER_M68K;
        if (event->kind == TRACE_WRITE)
            md->port.write(md->port.context, event->time, bus_address(event), event->size,
                           event->value);
    }
}
