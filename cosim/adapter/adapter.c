#include "cosim/adapter/adapter.h"

#include "cosim/adapter/faults.h"

enum { WINDOW_PARTS = MARS_PART_FM | MARS_PART_DISPLAY, LONGEST_WINDOW_CYCLES = 4096 };

void adapter_init(struct adapter *adapter, const struct bus *bus, struct adapter_state *state,
                  struct actor_model model)
{
    model.shared = &state->shared;
    model.shared_bytes = sizeof state->shared;
    actor_init(&adapter->actor, bus, &model);
    adapter->state = state;
    adapter->segment = bus_system(bus);
    adapter->rom = adapter_rom(adapter->segment);
    adapter->cpu = bus->self;
    adapter->tracing = bus->segment->plan.note_bytes != 0;
    trace_reserve(&adapter->trace, 1);
    if (adapter->segment->profiling[adapter->cpu].is_on)
        adapter->trace.profiling = &adapter->segment->profiling[adapter->cpu];
    adapter_shared_init(&state->shared, adapter->segment->pal);
}

bool adapter_begin_frame(struct adapter *adapter, uint64_t time, uint32_t pc, uint32_t sp)
{
    struct adapter_state *state = adapter->state;
    bool begins = time >= state->frame_end;
    if (begins) {
        uint32_t frame = (uint32_t)state->frames_begun++;
        state->debug_writes = 0;
        state->frame_end = frame_start_time(state->frames_begun, adapter->segment->pal);
        adapter_trace(adapter, (struct trace_event){time, pc, .address = frame, .value = sp,
                                                    .kind = TRACE_FRAME});
    }
    actor_set_ceiling(&adapter->actor, state->frame_end - 1);
    return begins;
}

void adapter_close_window(struct adapter *adapter)
{
    actor_end_lease(&adapter->actor, &adapter->window.lease, WINDOW_PARTS);
}

void adapter_open_window(struct adapter *adapter, uint64_t time)
{
    const struct mars *mars = &adapter->state->shared.mars;
    struct actor *actor = &adapter->actor;
    time = time_min(time, actor->ceiling);
    actor_read_parts(actor, time, WINDOW_PARTS);
    adapter->window.base = mars_vdp_draw_base(&mars->vdp, actor_device_time(actor, time));
    adapter->window.is_owned = mars_owns_vdp(mars, adapter->cpu);
    uint64_t limit = time + LONGEST_WINDOW_CYCLES;
    if (time < mars->vdp.flip_at)
        limit = time_min(limit, mars->vdp.flip_at);
    /* In a free run, whatever is heard from a CPU that is ahead may bring a flip forward. */
    bool is_steady = actor_may_batch(actor) && !(actor->is_free && time < mars->vdp.flip_at);
    adapter->window.lease.until = is_steady ? actor_next_change(actor, WINDOW_PARTS, limit) : 0;
}

void adapter_apply(struct adapter *adapter, const struct bus_event *events, size_t count,
                   uint32_t parts)
{
    adapter_shared_apply(&adapter->state->shared, events, count);
    if (adapter->actor.is_free && parts & WINDOW_PARTS)
        adapter_close_window(adapter);
}

static uint32_t palette_stall(struct adapter *adapter, uint64_t time)
{
    struct mars_span open = mars_vdp_palette_open(&adapter->state->shared.mars.vdp, time);
    actor_loop_limit(&adapter->actor, open.on ? open.until : 0);
    return open.on ? 0 : (uint32_t)(open.until - time);
}

static uint16_t read_frame_control(struct adapter *adapter, uint64_t time, uint16_t lanes)
{
    adapter->control_read_at = time_min(adapter->control_read_at, time);
    adapter->control_bits |= lanes;
    return mars_vdp_frame_control(&adapter->state->shared.mars.vdp, time, lanes);
}

uint32_t adapter_read_comm(struct adapter *adapter, uint64_t time, unsigned offset, unsigned size)
{
    const struct adapter_shared *shared = &adapter->state->shared;
    uint32_t parts = mars_comm_parts(offset, size);
    actor_read_parts(&adapter->actor, time, parts);
    if (!(adapter_counted_parts(shared) & parts))
        return load_sized(shared->mars.comm + (offset - MARS_COMM), size);

    uint8_t comm[MARS_COMM_BYTES];
    memcpy(comm, shared->mars.comm, sizeof comm);
    uint64_t stamp = actor_stamp(&adapter->actor, time);
    for (const struct comm_count *count = shared->counts; count < shared->counts + 2; count++)
        if (count->parts & parts)
            actor_loop_limit(&adapter->actor, comm_count_add(count, comm, stamp));
    return load_sized(comm + (offset - MARS_COMM), size);
}

/* Without FM the VDP's registers still read true, as in ares. The checks report it. */
struct adapter_access adapter_read_register(struct adapter *adapter, uint64_t time, unsigned offset,
                                            unsigned size)
{
    const struct mars *mars = &adapter->state->shared.mars;
    if (mars_is_comm(offset) && adapter->state->faults.kinds & FAULT_READ_KINDS)
        return (struct adapter_access){adapter_read_faulty_comm(adapter, time, offset, size), 0};
    if (mars_is_comm(offset))
        return (struct adapter_access){adapter_read_comm(adapter, time, offset, size), 0};

    struct adapter_access access = {0};
    bool is_palette = offset >= MARS_PALETTE;
    time = time_min(time, adapter->actor.ceiling);
    /* A poll of the VDP ends when FM changes, so that the checks see the first read after that. */
    actor_read_parts(&adapter->actor, time,
                     mars_reg(adapter->cpu, offset)->read_parts |
                         (offset >= MARS_MODE ? MARS_PART_FM : 0) |
                         (is_palette ? MARS_PART_MODE : 0));
    if (is_palette && !mars_owns_vdp(mars, adapter->cpu)) {
        access.value = (uint16_t)ADAPTER_OPEN_BUS;
    } else if (offset / 2 == MARS_FRAME_CONTROL / 2) {
        access.value = read_frame_control(adapter, actor_device_time(&adapter->actor, time),
                                          mars_lanes(offset, size));
    } else {
        struct mars_value value = mars_read(mars, adapter->cpu, time, offset & ~1u);
        actor_loop_limit(&adapter->actor, value.steady_until);
        access.value = value.word;
        access.stall_cycles = is_palette ? palette_stall(adapter, time) : 0;
    }
    access.value = mars_lanes_value(access.value, offset, size);
    return access;
}

NEVER_INLINE void post_fill(struct adapter *adapter, uint64_t time, struct mars_bits bits)
{
    const struct mars_vdp *vdp = &adapter->state->shared.mars.vdp;
    actor_read_parts(&adapter->actor, time, MARS_PART_FILL | MARS_PART_DISPLAY);
    struct mars_fill fill = mars_vdp_fill(vdp, actor_device_time(&adapter->actor, time));
    uint16_t word = mars_merge(vdp->fill_data, bits);
    for (size_t i = 0; i < COUNT_OF(fill.runs) && fill.runs[i].words; i++)
        adapter_store(adapter, time, ADAPTER_FRAME,
                      bus_fill(fill.runs[i].start, fill.runs[i].words, word));
    if (adapter->on_fill)
        adapter->on_fill(adapter->fill_context, &fill, word);
}

/* Leaves out the parts that a byte write, or a write by this CPU, cannot change. */
static uint32_t parts_written(enum cpu cpu, unsigned offset, unsigned size)
{
    if (mars_is_comm(offset))
        return mars_comm_parts(offset, size);
    uint16_t mask = mars_bits_of(cpu, offset, size, 0).mask;
    uint32_t parts = mask ? mars_reg(cpu, offset)->write_parts : 0;
    if (offset / 2 == MARS_ADAPTER / 2 && size == 1)
        parts &= mask & MARS_FM ? MARS_PART_FM : ~(uint32_t)MARS_PART_FM;
    if (offset / 2 == MARS_CLEAR_CMD / 2 && cpu != CPU_M68K)
        parts &= mars_part_cmd(cpu);
    return parts;
}

struct adapter_access adapter_write_register(struct adapter *adapter, uint64_t time,
                                             unsigned offset, unsigned size, uint16_t value)
{
    struct adapter_access access = {parts_written(adapter->cpu, offset, size), 0};
    time = time_min(time, adapter->actor.ceiling);
    if (offset >= MARS_MODE) {
        bool is_palette = offset >= MARS_PALETTE;
        actor_read_parts(&adapter->actor, time, MARS_PART_FM | (is_palette ? MARS_PART_MODE : 0));
        if (!mars_owns_vdp(&adapter->state->shared.mars, adapter->cpu))
            return (struct adapter_access){0};
        if (is_palette)
            access.stall_cycles = palette_stall(adapter, time);
        else if (offset / 2 == MARS_FILL_DATA / 2 && mars_lanes(offset, size) & 0xff)
            post_fill(adapter, time, mars_bits_of(adapter->cpu, offset, size, value));
    }
    if (access.value & WINDOW_PARTS)
        adapter_close_window(adapter);
    if (access.value && adapter->state->faults.kinds)
        adapter_post_faulty_write(adapter, time, access.value, offset, size, value);
    else if (access.value)
        adapter_post(adapter, time, access.value, size, offset << 16 | value);
    return access;
}

const uint8_t *adapter_read_frame(struct adapter *adapter, uint64_t time, uint32_t offset,
                                  unsigned size)
{
    if (!adapter_reach_frame(adapter, time, &offset))
        return NULL;
    uint64_t flip_at = adapter->state->shared.mars.vdp.flip_at;
    if (time < flip_at)
        actor_loop_limit(&adapter->actor, flip_at);
    return actor_read_memory(&adapter->actor, time, ADAPTER_FRAME, offset, size);
}

void adapter_loop_begin(struct adapter *adapter, uint64_t time)
{
    adapter_close_window(adapter);
    actor_loop_begin(&adapter->actor, time);
    adapter->control_read_at = TIME_NEVER;
    adapter->control_bits = 0;
}

void adapter_loop_narrow(struct adapter *adapter, struct mars_place place, unsigned size,
                         uint32_t bits)
{
    if (place.target != MARS_REGISTERS || place.offset / 2 != MARS_FRAME_CONTROL / 2 || size > 2)
        return;
    uint16_t lanes = mars_lanes(place.offset, size);
    adapter->control_bits &= ~lanes | (lanes == 0xff00 ? bits << 8 : bits);
}

uint64_t adapter_loop_steady_until(struct adapter *adapter, uint64_t time, uint32_t inputs,
                                   uint64_t limit)
{
    if (adapter->control_read_at != TIME_NEVER) {
        actor_catch_up(&adapter->actor, time, adapter->actor.loop.filter.parts);
        limit = time_min(limit, mars_vdp_frame_control_until(&adapter->state->shared.mars.vdp,
                                                             adapter->control_read_at,
                                                             adapter->control_bits));
    }
    uint64_t steady = actor_park(&adapter->actor, time, inputs, limit);
    adapter->skipped_until = time_max(adapter->skipped_until, steady);
    return steady;
}

static void note_open_calls(struct adapter *adapter)
{
    struct open_calls *calls = &adapter->open_calls;
    uint64_t stamp = actor_rerun_stamp(&adapter->actor);
    for (unsigned i = open_calls_first(calls);
         i < calls->count && stamp_time(stamp) <= adapter->skipped_until; i++) {
        struct trace_event *note = actor_add_notes(&adapter->actor, sizeof *note);
        *note = calls->events[i % OPEN_CALLS_KEPT];
        note->time = stamp;
        note->cpu = (uint8_t)adapter->cpu;
    }
    calls->count = 0;
}

void adapter_end_run(struct adapter *adapter)
{
    struct trace *trace = &adapter->trace;
    if (trace->next == trace->events && !adapter->open_calls.count)
        return;
    struct actor *actor = &adapter->actor;
    const struct trace_event *event = trace->events;
    const struct trace_event *end = trace->next;
    while (event < end && actor_has_noted(actor, actor_stamp(actor, event->time)))
        open_calls_follow(&adapter->open_calls, event++);
    if (adapter->open_calls.count && !actor_has_noted(actor, actor_clock(actor)))
        note_open_calls(adapter);
    struct trace_event *note = actor_add_notes(actor, (size_t)(end - event) * sizeof *note);
    uint64_t ceiling = actor->ceiling;
    for (enum cpu cpu = adapter->cpu; event < end; event++, note++) {
        *note = *event;
        note->time = bus_stamp(time_min(event->time, ceiling), cpu);
        note->cpu = (uint8_t)cpu;
    }
    trace->next = trace->events;
}
