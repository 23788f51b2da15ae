/* Merges the CPUs' traces, and takes on the spot the events that teach nothing: a CPU's use of its
 * own memory, its calls and its fills. These are nine in ten. Each function here either does all
 * that checker_take() would, or nothing and returns false. They call nothing and are given
 * constants, so that each CPU gets a short loop of its own for the host to predict. */
#include "cosim/check/checker.h"

enum { UNUSUAL_FLAGS = TRACE_DMA | TRACE_TAS };

ALWAYS_INLINE bool store_own(struct checker *checker, const struct trace_event *event,
                             uint32_t spot, unsigned size, bool in_frame)
{
    struct check_context *context = &checker->context;
    struct race *race = &checker->race;
    struct cell *cell = shadow_cell(&race->shadow, spot);
    struct moment *record =
        &race->shadow.records[LAYER_WRITES][spot % CELL_BYTES][spot / CELL_BYTES];
    if (load_sized(context->memory + spot, size) == (event->value & size_mask(size)))
        return !cell->is_exchanged;
    if (UNLIKELY(cell->users != 1U << event->cpu)) {
        if (!race_is_private(race, event->cpu, spot) &&
            (!in_frame || cell->channels || !race_take_over(race, event->cpu, spot)))
            return false;
        cell->users = 1U << event->cpu;
    }
    if (UNLIKELY(!shadow_is_exact(&race->shadow, LAYER_WRITES, spot, size)))
        record = shadow_claim(&race->shadow, LAYER_WRITES, spot, size);
    check_note_moment(record, context, event);
    store_sized(context->memory + spot, size, event->value);
    if (!in_frame)
        context->progress[event->cpu] = event->time;
    return true;
}

ALWAYS_INLINE bool store_sdram(struct checker *checker, const struct trace_event *event,
                               uint32_t spot, unsigned size)
{
    if (UNLIKELY(rules_store_is_new(&checker->rules, event, spot)))
        return false;
    if (!(event->flags & TRACE_STACK) &&
        UNLIKELY(torn_cares(&checker->torns[event->cpu], &checker->race, event, spot)))
        return false;
    return store_own(checker, event, spot, size, false);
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
    } else if (LIKELY(store_own(checker, event, SPOT_FRAMES + index, size, true))) {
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
    if (UNLIKELY(!race_is_private(race, event->cpu, spot)))
        return race_read_again(race, event, spot, size);
    struct moment *record = &race->shadow.records[event->cpu][spot % CELL_BYTES][spot / CELL_BYTES];
    if (UNLIKELY(!shadow_is_exact(&race->shadow, event->cpu, spot, size)))
        return false;
    if (record->time <= context->progress[event->cpu]) {
        race_note_reader(race, event->cpu, spot);
        check_note_moment(record, context, event);
    }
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

/* The event as it is once its kind has been told, so that only the fields that matter are loaded.
 */
ALWAYS_INLINE struct trace_event unstamp(const struct trace_event *stamped, enum cpu cpu)
{
    struct trace_event event = lane_event(stamped);
    event.cpu = cpu;
    return event;
}

ALWAYS_INLINE bool take_store(struct checker *checker, const struct trace_event *stamped,
                              enum cpu cpu, unsigned size)
{
    struct trace_event event = unstamp(stamped, cpu);
    return store(checker, &event, size);
}

ALWAYS_INLINE bool take_read(struct checker *checker, const struct trace_event *stamped,
                             enum cpu cpu, unsigned size)
{
    struct trace_event event = unstamp(stamped, cpu);
    event.size = size;
    return read(checker, &event, size);
}

ALWAYS_INLINE bool take_call(struct checker *checker, const struct trace_event *stamped,
                             enum cpu cpu)
{
    struct check_context *context = &checker->context;
    struct trace_event event = unstamp(stamped, cpu);
    return rules_call(&checker->rules, context, &event) &&
           calls_call_again(&context->stacks[cpu], &context->tree, &event);
}

ALWAYS_INLINE bool take_fill(struct checker *checker, const struct trace_event *stamped,
                             enum cpu cpu)
{
    struct trace_event event = unstamp(stamped, cpu);
    rules_fill(&checker->rules, &event);
    stale_fill(&checker->stale, &checker->context, &event);
    return true;
}

ALWAYS_INLINE bool take(struct checker *checker, const struct trace_event *stamped, enum cpu cpu)
{
    bool is_sh2 = cpu != CPU_M68K;
    if (is_sh2 && stamped->kind == TRACE_WRITE && LIKELY(!(stamped->flags & UNUSUAL_FLAGS)))
        return stamped->size == 4   ? take_store(checker, stamped, cpu, 4)
               : stamped->size == 2 ? take_store(checker, stamped, cpu, 2)
                                    : take_store(checker, stamped, cpu, 1);
    if (stamped->kind == TRACE_CALL)
        return take_call(checker, stamped, cpu);
    if (stamped->kind == TRACE_RETURN)
        return calls_return_plainly(&checker->context.stacks[cpu], stamped);
    if (is_sh2 && stamped->kind == TRACE_FILL)
        return take_fill(checker, stamped, cpu);
    if (is_sh2 && stamped->kind <= TRACE_FETCH && LIKELY(!(stamped->flags & UNUSUAL_FLAGS)))
        return stamped->size == 4   ? take_read(checker, stamped, cpu, 4)
               : stamped->size == 2 ? take_read(checker, stamped, cpu, 2)
                                    : take_read(checker, stamped, cpu, 1);
    return stamped->kind >= TRACE_PROFILING && stamped->kind != TRACE_COUNT;
}

NEVER_INLINE void take_slowly(struct checker *checker, const struct trace_event *stamped)
{
    struct trace_event event = lane_event(stamped);
    if (!checker_take_routine(checker, &event))
        checker_take(checker, &event);
}

/* Takes the lane's events before `limit`, of which there is at least one. Returns when its next is
 * due. */
ALWAYS_INLINE uint64_t run_lane(struct checker *checker, enum cpu cpu, struct lane *lane,
                                uint64_t limit)
{
    uint64_t due;
    do {
        if (UNLIKELY(!take(checker, lane->next, cpu)))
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

void checker_feed_lanes(struct checker *checker, const struct lanes *lanes)
{
    struct lanes rest = *lanes;
    struct lane *m68k = &rest.cpus[CPU_M68K];
    run_sh2s(checker, &rest, lane_due(*m68k));
    while (m68k->next < m68k->end) {
        uint64_t limit = stamp_min(lane_due(rest.cpus[CPU_MSH2]), lane_due(rest.cpus[CPU_SSH2]));
        run_sh2s(checker, &rest, run_lane(checker, CPU_M68K, m68k, limit));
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
