#include "cosim/base/trace.h"

#include "shm/alloc.h"

OUT_OF_LINE void trace_reserve(struct trace *trace, size_t count)
{
    size_t used = (size_t)(trace->next - trace->events);
    size_t capacity = (size_t)(trace->end - trace->events);
    trace->events = alloc_room(trace->events, &capacity, used + count, sizeof *trace->events);
    trace->next = trace->events + used;
    trace->end = trace->events + capacity;
}
