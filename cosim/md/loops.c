/* The board's part in skipping a loop of the 68000's (loop_gate.h). */
#include "cosim/md/beam.h"
#include "cosim/md/board.h"

static void steady_until(struct md *md, uint64_t mck)
{
    md->loop.steady_mck = time_min(md->loop.steady_mck, mck);
}

/* As steady_until(), for bits that change so often that it pays to learn if a loop needs them. */
static void restless_until(struct md *md, struct bus_cycle cycle, uint16_t bits, uint64_t mck)
{
    struct m68k_loop *loop = &md->loop;
    uint32_t word = cycle.address & ~1U;
    if (!loop->restless_bits) {
        loop->restless_bits = bits;
        loop->restless_word = word;
        loop->restless_mck = mck;
    } else if (word != loop->restless_word) {
        steady_until(md, mck);
    }
}

void loops_note_read(struct md *md, enum map_device device, struct bus_cycle cycle)
{
    const struct md_state *state = md->state;
    switch (device) {
    case MAP_IS_Z80:
        steady_until(md, ym2612_status_change(&state->ym2612, map_mck(state)));
        break;
    case MAP_IS_VDP_DATA:
        steady_until(md, 0);
        break;
    case MAP_IS_VDP_CONTROL:
        steady_until(md, beam_status_change(&state->vdp, ~VDP_STATUS_H_BLANK));
        restless_until(md, cycle, VDP_STATUS_H_BLANK,
                       beam_status_change(&state->vdp, VDP_STATUS_H_BLANK));
        break;
    case MAP_IS_HV_COUNTER:
        steady_until(md, beam_v_counter_change(map_mck(state)));
        restless_until(md, cycle, BEAM_H_COUNTER, 0);
        break;
    case MAP_IS_IO:
        steady_until(md, io_change(&state->io, map_mck(state)));
        break;
    default:
        break;
    }
}

static void begin_loop(void *context)
{
    struct md *md = context;
    md->loop = (struct m68k_loop){.steady_mck = TIME_NEVER, .restless_mck = TIME_NEVER};
    md->port.gate.begin(md->port.gate.context);
}

static void narrow_loop(void *context, uint32_t address, unsigned size, uint32_t bits)
{
    struct md *md = context;
    if (md->loop.storage_written)
        return; /* the reads will be traced again, in all their bits */
    if (map_decode(address) == MAP_IS_PORT)
        md->port.gate.narrow(md->port.gate.context, address, size, bits);
    else if (address == md->loop.restless_word && !(bits & md->loop.restless_bits))
        md->loop.restless_mck = TIME_NEVER;
}

static uint64_t loop_steady_until(void *context, uint64_t limit)
{
    struct md *md = context;
    /* It may be counting there. */
    if (md->loop.storage_read & md->loop.storage_written)
        return 0;
    limit = time_min(limit, time_min(md->loop.steady_mck, md->loop.restless_mck) / MCK_PER_M68K);
    if (limit <= md->state->m68k.cycles)
        return limit;
    return md->port.gate.steady_until(md->port.gate.context, limit * SCLK_PER_M68K) / SCLK_PER_M68K;
}

/* The checks must see each write to the port's storage, and the SH-2s' reads between them. So in a
 * traced run the 68000 skips the passes, but their accesses to the port are made all the same. */
bool loops_will_repeat(struct md *md, struct bus_cycle cycle)
{
    const struct md_port *port = &md->port;
    if (!md->options.trace || md->m68k.is_profiled || !bus_storage_bits(md, cycle) ||
        !port->allow_writes || !port->allow_writes(port->context))
        return false;
    md->loop.storage_written |= bus_storage_bits(md, cycle);
    return true;
}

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

static void repeat_passes(void *context, size_t first, uint64_t passes, uint64_t pass_cycles)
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

void loops_connect(struct md *md)
{
    md->m68k.bus.gate = (struct loop_gate){md, begin_loop, narrow_loop, loop_steady_until};
    md->m68k.bus.skip = repeat_passes;
}
