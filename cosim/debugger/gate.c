#include "cosim/debugger/gate.h"

static uint64_t limit_of(const struct gate *gate)
{
    uint64_t limit = gate->is_open ? STAMP_NEVER : 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        limit = stamp_min(limit, shared_get(&gate->area->earliest_hits[cpu]));
    return limit;
}

static uint64_t stamp_of(const struct trace_event *event)
{
    return bus_stamp(event->time, event->cpu);
}

static void on_trace(void *context, const struct trace_event *events, size_t count)
{
    const struct gate *gate = context;
    const struct trace_event *end = events + count;
    uint64_t limit = limit_of(gate);
    if (limit <= gate->heard)
        return;
    while (events < end && stamp_of(events) < gate->heard)
        events++;
    while (events < end && stamp_of(end - 1) >= limit)
        end--;
    gate->run.trace(gate->run.context, events, (size_t)(end - events));
}

static void on_sound(void *context, uint64_t time, int16_t left, int16_t right)
{
    const struct gate *gate = context;
    if (bus_stamp(time, 0) >= gate->heard && bus_stamp(time, 0) < limit_of(gate))
        gate->run.sound(gate->run.context, time, left, right);
}

static void on_paused(void *context, const char *process, int pid, bool paused)
{
    const struct gate *gate = context;
    gate->run.paused(gate->run.context, process, pid, paused);
}

void gate_install(struct gate *gate, struct machine *machine)
{
    struct machine_observer *observer = machine_observer(machine);
    *gate = (struct gate){*observer, .area = tap_area(machine_console(machine))};
    *observer = (struct machine_observer){
        .context = gate,
        .trace = observer->trace ? on_trace : NULL,
        .sound = observer->sound ? on_sound : NULL,
        .paused = observer->paused ? on_paused : NULL,
    };
}

void gate_open(struct gate *gate)
{
    gate->is_open = true;
}

void gate_close(struct gate *gate, uint64_t end)
{
    gate->heard = stamp_max(gate->heard, stamp_min(end, limit_of(gate)));
    gate->is_open = false;
}
