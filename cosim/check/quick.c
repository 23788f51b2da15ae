/* Merges the CPUs' traces, and takes on the spot the events that teach nothing: a CPU's use of its
 * own memory, its calls and its fills. These are nine in ten. Each function here either does all
 * that checker_take() would, or nothing and returns false. They call nothing and are given
 * constants, so that each CPU gets a short loop of its own for the host to predict. */
#include "cosim/check/checker.h"

enum { UNUSUAL_FLAGS = TRACE_DMA | TRACE_TAS };

/* Whether a store changes a byte is as good as random, so it is not branched on. */
ALWAYS_INLINE bool store_own(struct checker *checker, const struct trace_event *event,
                             uint32_t spot, unsigned size)
{
    struct check_context *context = &checker->context;
    struct shadow *shadow = &checker->race.shadow;
    struct cell *cell = shadow_cell(shadow, spot);
    uint32_t value = event->value & size_mask(size);
    bool changes = load_sized(context->memory + spot, size) != value;
    struct moment *record = shadow_exactly(shadow, LAYER_WRITES, spot, size);
    if (LIKELY(record && cell->users == 1U << event->cpu)) {
        uintptr_t distance = (uintptr_t)record - (uintptr_t)&checker->discarded;
        record = (struct moment *)((char *)&checker->discarded + (distance & -(uintptr_t)changes));
    } else if (!changes) {
        return !cell->is_exchanged;
    } else if (race_is_private(&checker->race, event->cpu, spot) ||
               (spot >= SPOT_FRAMES && !cell->channels &&
                race_take_over(&checker->race, event->cpu, spot))) {
        cell->users = 1U << event->cpu;
        record = shadow_claim(shadow, LAYER_WRITES, spot, size);
    } else {
        return false;
    }
    check_note_moment(record, context, event);
    store_sized(context->memory + spot, size, value);
    return true;
}

ALWAYS_INLINE bool store_sdram(struct checker *checker, const struct trace_event *event,
                               uint32_t spot, unsigned size)
{
    struct check_context *context = &checker->context;
    if (UNLIKELY(rules_store_is_new(&checker->rules, event, spot)))
        return false;
    if (!(event->flags & TRACE_STACK) &&
        UNLIKELY(torn_cares(&checker->torns[event->cpu], &checker->race, event, spot)))
        return false;
    bool changes = load_sized(context->memory + spot, size) != (event->value & size_mask(size));
    if (UNLIKELY(!store_own(checker, event, spot, size)))
        return false;
    context->progress[event->cpu] =
        time_max(context->progress[event->cpu], event->time & -(uint64_t)changes);
    return true;
}

ALWAYS_INLINE bool store_frame(struct checker *checker, const struct trace_event *event,
                               uint32_t address, unsigned size)
{
    struct check_context *context = &checker->context;
    struct mars_place place = mars_frame_place(address);
    uint32_t index = checker->canvas.base + place.offset;
    if (UNLIKELY(event->time >= checker->canvas.until || event->flags & TRACE_HIT))
        return false;
    if (frame_drops(place, event->value, size)) {
        if (size > 1 || (place.target == MARS_FRAME &&
                         !rules_zero_again(&checker->rules, context, event, index)))
            return false;
    } else if (LIKELY(store_own(checker, event, SPOT_FRAMES + index, size))) {
        rules_pixels_stored(&checker->rules, index, size);
    } else {
        return false;
    }
    check_note_moment(&checker->rules.video.drawn[event->cpu], context, event);
    context->progress[event->cpu] = event->time;
    return true;
}

ALWAYS_INLINE bool store(struct checker *checker, const struct trace_event *event, unsigned size)
{
    uint32_t address = event->address & ~(uint32_t)MARS_SH2_THROUGH & -size;
    if (address - MARS_SH2_SDRAM < MARS_SDRAM_BYTES)
        return store_sdram(checker, event, SPOT_SDRAM + address - MARS_SH2_SDRAM, size);
    return address - MARS_SH2_FRAME < 2 * MARS_BUFFER_BYTES &&
           store_frame(checker, event, address, size);
}

ALWAYS_INLINE bool read_sdram(struct checker *checker, const struct trace_event *event,
                              uint32_t offset, unsigned size)
{
    struct check_context *context = &checker->context;
    struct race *race = &checker->race;
    uint32_t spot = SPOT_SDRAM + (offset & -size);
    if (event->flags & TRACE_HIT)
        return load_sized(context->memory + spot, size) == event->value &&
               (event->kind == TRACE_FETCH || !stale_is_news(race, event, spot, size) ||
                race_read_again(race, event, spot, size));
    if (event->kind == TRACE_FETCH || event->flags & TRACE_LITERAL)
        return true;
    if (!race_is_private(race, event->cpu, spot))
        return race_read_again(race, event, spot, size);
    if (shadow_oldest(&race->shadow, event->cpu, spot, size) <= context->progress[event->cpu])
        race_note_read(race, check_own_moment(context, event), spot, size);
    return true;
}

ALWAYS_INLINE bool read_register(struct checker *checker, const struct trace_event *event,
                                 unsigned offset, unsigned size)
{
    if (!mars_is_comm(offset) || checker->counts.parts & mars_comm_parts(offset, size) ||
        !race_read_again(&checker->race, event, SPOT_COMM + offset - MARS_COMM, size))
        return false;
    rules_comm_read(&checker->rules, event->cpu, offset);
    return true;
}

ALWAYS_INLINE bool read(struct checker *checker, const struct trace_event *event, unsigned size)
{
    struct mars_place place = mars_map_sh2(event->address);
    if (place.target == MARS_SDRAM)
        return read_sdram(checker, event, place.offset, size);
    if (place.target == MARS_CARTRIDGE)
        return event->flags & TRACE_HIT ? stale_rom_agrees(&checker->context, event, place)
                                        : !checker->context.mars.cart.rv;
    return place.target == MARS_REGISTERS && event->kind == TRACE_READ &&
           event->address >= MARS_SH2_THROUGH &&
           read_register(checker, event, place.offset & -size, size);
}

ALWAYS_INLINE bool take_access(struct checker *checker, const struct trace_event *event)
{
    if (event->cpu == CPU_M68K || UNLIKELY(event->flags & UNUSUAL_FLAGS))
        return false;
    if (event->kind == TRACE_WRITE)
        return event->size == 4   ? store(checker, event, 4)
               : event->size == 2 ? store(checker, event, 2)
                                  : store(checker, event, 1);
    return event->size == 4   ? read(checker, event, 4)
           : event->size == 2 ? read(checker, event, 2)
                              : read(checker, event, 1);
}

ALWAYS_INLINE bool take(struct checker *checker, const struct trace_event *event)
{
    struct check_context *context = &checker->context;
    struct call_stack *stack = &context->stacks[event->cpu];
    if (LIKELY(event->kind <= TRACE_FETCH))
        return take_access(checker, event);
    if (event->kind == TRACE_CALL)
        return !rules_call_is_rare(context, event) &&
               calls_call_again(stack, &context->tree, event);
    if (event->kind == TRACE_RETURN)
        return calls_return_plainly(stack, event);
    if (event->kind != TRACE_FILL || event->cpu == CPU_M68K)
        return event->kind >= TRACE_PROFILING && event->kind != TRACE_COUNT;
    rules_fill(&checker->rules, event);
    stale_fill(&checker->stale, context, event);
    return true;
}

NEVER_INLINE void take_slowly(struct checker *checker, const struct trace_event *stamped)
{
    struct trace_event event = lane_event(stamped);
    checker_take(checker, &event);
}

/* Takes the lane's events before `limit`, of which there is at least one. Returns when its next is
 * due. */
ALWAYS_INLINE uint64_t run_lane(struct checker *checker, enum cpu cpu, struct lane *lane,
                                uint64_t limit)
{
    uint64_t due;
    do {
        struct trace_event event = lane_event(lane->next);
        event.cpu = cpu;
        if (UNLIKELY(!take(checker, &event)))
            take_slowly(checker, lane->next);
        lane->next++;
    } while ((due = lane_due(*lane)) < limit);
    return due;
}

NEVER_INLINE void run_sh2s(struct checker *checker, struct lanes *lanes, uint64_t limit)
{
    struct lane master = lanes->cpus[CPU_MSH2], slave = lanes->cpus[CPU_SSH2];
    uint64_t master_due = lane_due(master), slave_due = lane_due(slave);
    while (stamp_min(master_due, slave_due) < limit) {
        if (master_due < slave_due)
            master_due = run_lane(checker, CPU_MSH2, &master, stamp_min(slave_due, limit));
        if (slave_due < limit)
            slave_due = run_lane(checker, CPU_SSH2, &slave, stamp_min(master_due, limit));
    }
    lanes->cpus[CPU_MSH2] = master;
    lanes->cpus[CPU_SSH2] = slave;
}

void checker_feed_lanes(struct checker *checker, const struct lanes *given)
{
    struct lanes lanes = *given;
    struct lane *m68k = &lanes.cpus[CPU_M68K];
    run_sh2s(checker, &lanes, lane_due(*m68k));
    while (m68k->next < m68k->end) {
        uint64_t limit = stamp_min(lane_due(lanes.cpus[CPU_MSH2]), lane_due(lanes.cpus[CPU_SSH2]));
        run_sh2s(checker, &lanes, run_lane(checker, CPU_M68K, m68k, limit));
    }
}

void checker_feed(struct checker *checker, const struct trace_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct trace_event stamped = events[i];
        stamped.time = bus_stamp(stamped.time, stamped.cpu);
        struct lanes lanes = {0};
        lanes.cpus[stamped.cpu] = (struct lane){&stamped, &stamped + 1};
        checker_feed_lanes(checker, &lanes);
    }
}
