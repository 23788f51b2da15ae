/* Takes on the spot the commonest events: a CPU's use of its own memory, its calls and its fills.
 * Each function here either does all that the checks need, or nothing and returns false. They take
 * events as they lie in a lane, and are given constants, so that each CPU gets a short loop of its
 * own for the host to predict. tests/check holds them to checker_take(). */
#ifndef COSIM_CHECK_QUICK_H
#define COSIM_CHECK_QUICK_H

#include "cosim/check/checker.h"

/* Used afresh in each place, this loads only the fields that matter there, and ties up no register
 * until then. */
#define UNSTAMPED(stamped, own_cpu)                                                              \
    (&(struct trace_event){stamp_time((stamped)->time), (stamped)->pc, (stamped)->address,       \
                           (stamped)->value, (stamped)->kind, (stamped)->size, (stamped)->flags, \
                           own_cpu})

/* `spot` is aligned. Callers mask it though it is, so that the compiler knows. */
ALWAYS_INLINE bool store_own(struct checker *checker, const struct trace_event *stamped,
                             enum cpu cpu, uint32_t spot, unsigned size, uint32_t value,
                             bool in_frame)
{
    struct check_context *context = &checker->context;
    struct race *race = &checker->race;
    struct cell *cell = shadow_cell(&race->shadow, spot);
    if (load_sized(context->memory + spot, size) == value)
        return !cell->is_exchanged;
    if (UNLIKELY(cell->users != 1U << cpu)) {
        if (!race_is_private(race, (enum actor)cpu, spot) &&
            (!in_frame || cell->channels || !race_take_over(race, (enum actor)cpu, spot)))
            return false;
        cell->users = 1U << cpu;
    }
    store_sized(context->memory + spot, size, value);
    struct moment *record = shadow_claim(&race->shadow, LAYER_WRITES, spot, size);
    struct trace_event *event = UNSTAMPED(stamped, cpu);
    check_note_moment(record, context, event);
    if (!in_frame)
        context->progress[cpu] = event->time;
    return true;
}

NEVER_INLINE bool store_shared(struct checker *checker, const struct trace_event *stamped,
                               uint32_t spot)
{
    struct trace_event event = lane_event(stamped);
    if (!race_write_again(&checker->race, &event, spot))
        return false;
    checker->context.progress[event.cpu] = event.time;
    return true;
}

ALWAYS_INLINE bool store_sdram(struct checker *checker, const struct trace_event *stamped,
                               enum cpu cpu, uint32_t spot, unsigned size)
{
    if (UNLIKELY(rules_store_is_new(&checker->rules, UNSTAMPED(stamped, cpu), spot - SPOT_SDRAM)) ||
        UNLIKELY(torn_cares(&checker->torns[cpu], &checker->context, &checker->race.shadow,
                            UNSTAMPED(stamped, cpu), spot)))
        return false;
    return store_own(checker, stamped, cpu, spot, size, stamped->value & size_mask(size), false) ||
           store_shared(checker, stamped, spot);
}

/* Only the first byte that changes anything can be refused. */
NEVER_INLINE bool store_nonzero_bytes(struct checker *checker, const struct trace_event *stamped,
                                      uint32_t spot)
{
    if (shadow_cell(&checker->race.shadow, spot)->is_exchanged)
        return false;
    uint32_t at = spot + stamped->size - 1;
    for (uint32_t left = stamped->value & size_mask(stamped->size); left; left >>= 8, at--) {
        if ((uint8_t)left && !store_own(checker, stamped, stamped->cpu, at, 1, (uint8_t)left, true))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool store_frame(struct checker *checker, const struct trace_event *stamped,
                               enum cpu cpu, struct mars_place place, unsigned size)
{
    struct check_context *context = &checker->context;
    uint32_t index = checker->canvas.base + place.offset, value = stamped->value & size_mask(size);
    uint32_t spot = (SPOT_FRAMES + index) & -size;
    if (UNLIKELY(stamp_time(stamped->time) >= checker->canvas.until || stamped->flags & TRACE_HIT))
        return false;
    if (size == 1 && !value) {
        if (place.target == MARS_FRAME &&
            !rules_zero_again(&checker->rules, context, UNSTAMPED(stamped, cpu), index))
            return false;
    } else {
        bool is_partial = size > 1 && frame_drops(place, value, size);
        if (!(is_partial ? store_nonzero_bytes(checker, stamped, spot)
                         : store_own(checker, stamped, cpu, spot, size, value, true)))
            return false;
        rules_pixels_stored(&checker->rules, index, size);
    }
    struct trace_event *event = UNSTAMPED(stamped, cpu);
    check_note_moment(&checker->rules.video.drawn[cpu], context, event);
    context->progress[cpu] = checker->race.frame_times[cpu] = event->time;
    return true;
}

ALWAYS_INLINE bool take_store(struct checker *checker, const struct trace_event *stamped,
                              enum cpu cpu, unsigned size)
{
    uint32_t address = stamped->address & ~(uint32_t)MARS_SH2_THROUGH & -size;
    if (address - MARS_SH2_SDRAM < MARS_SDRAM_BYTES)
        return store_sdram(checker, stamped, cpu, (SPOT_SDRAM + address - MARS_SH2_SDRAM) & -size,
                           size);
    return address - MARS_SH2_FRAME < 2 * MARS_BUFFER_BYTES &&
           store_frame(checker, stamped, cpu, mars_frame_place(address), size);
}

ALWAYS_INLINE bool read_sdram(struct checker *checker, const struct trace_event *stamped,
                              enum cpu cpu, uint32_t spot, unsigned size)
{
    struct check_context *context = &checker->context;
    struct race *race = &checker->race;
    if (stamped->flags & TRACE_HIT)
        return load_sized(context->memory + spot, size) == stamped->value &&
               (stamped->kind == TRACE_FETCH ||
                !stale_is_news(race, UNSTAMPED(stamped, cpu), spot, size) ||
                race_read_again(race, UNSTAMPED(stamped, cpu), spot, size));
    if (stamped->kind == TRACE_FETCH || stamped->flags & TRACE_LITERAL)
        return true;
    if (UNLIKELY(!race_is_private(race, (enum actor)cpu, spot)))
        return race_read_again(race, UNSTAMPED(stamped, cpu), spot, size);
    if (UNLIKELY(!shadow_is_exact(&race->shadow, cpu, spot, size)))
        return false;
    struct moment *record = &race->shadow.records[cpu][spot % CELL_BYTES][spot / CELL_BYTES];
    if (record->time <= context->progress[cpu]) {
        check_note_moment(record, context, UNSTAMPED(stamped, cpu));
        race_note_reader(race, (enum actor)cpu, spot);
    }
    return true;
}

ALWAYS_INLINE bool read_comm(struct checker *checker, const struct trace_event *stamped,
                             enum cpu cpu, unsigned offset, unsigned size)
{
    if (checker->counts.parts & mars_comm_parts(offset, size) ||
        !race_read_again(&checker->race, UNSTAMPED(stamped, cpu), check_comm_spot(offset), size))
        return false;
    rules_comm_read(&checker->rules, cpu, offset);
    return true;
}

ALWAYS_INLINE bool take_read(struct checker *checker, const struct trace_event *stamped,
                             enum cpu cpu, unsigned size)
{
    uint32_t address = stamped->address & ~(uint32_t)MARS_SH2_THROUGH & -size;
    if (address - MARS_SH2_SDRAM < MARS_SDRAM_BYTES)
        return read_sdram(checker, stamped, cpu, (SPOT_SDRAM + address - MARS_SH2_SDRAM) & -size,
                          size);
    if (address - MARS_SH2_CARTRIDGE < MARS_CART_BYTES)
        return stamped->flags & TRACE_HIT
                   ? stale_rom_agrees(&checker->context, address - MARS_SH2_CARTRIDGE, size,
                                      stamped->value)
                   : !checker->context.mars.cart.rv;
    uint32_t offset = (stamped->address - MARS_SH2_THROUGH - MARS_SH2_REGISTERS) & -size;
    return mars_is_comm(offset) && stamped->kind == TRACE_READ &&
           read_comm(checker, stamped, cpu, offset, size);
}

ALWAYS_INLINE bool take_control(struct checker *checker, const struct trace_event *stamped,
                                enum cpu cpu)
{
    struct check_context *context = &checker->context;
    if (stamped->kind == TRACE_CALL)
        return rules_call(&checker->rules, context, UNSTAMPED(stamped, cpu)) &&
               calls_call_again(&context->stacks[cpu], &context->tree, stamped);
    if (stamped->kind == TRACE_RETURN)
        return calls_return_plainly(&context->stacks[cpu], stamped);
    if (cpu != CPU_M68K && stamped->kind == TRACE_FILL) {
        struct trace_event *event = UNSTAMPED(stamped, cpu);
        rules_fill(&checker->rules, event);
        stale_fill(&checker->stale, context, event);
        return true;
    }
    return stamped->kind >= TRACE_PROFILING && stamped->kind != TRACE_COUNT;
}

ALWAYS_INLINE bool quick_take(struct checker *checker, const struct trace_event *stamped,
                              enum cpu cpu)
{
    if (stamped->kind > TRACE_FETCH)
        return take_control(checker, stamped, cpu);
    /* The 68000 reads a vector for each exception. */
    if (cpu == CPU_M68K)
        return stamped->kind == TRACE_READ && stamped->address < MARS_VECTOR_ROM_BYTES &&
               checker->context.mars.cart.aden;
    if (UNLIKELY(stamped->flags & (TRACE_DMA | TRACE_TAS)))
        return false;
    if (stamped->kind == TRACE_WRITE)
        return stamped->size == 4   ? take_store(checker, stamped, cpu, 4)
               : stamped->size == 2 ? take_store(checker, stamped, cpu, 2)
                                    : take_store(checker, stamped, cpu, 1);
    return stamped->size == 4   ? take_read(checker, stamped, cpu, 4)
           : stamped->size == 2 ? take_read(checker, stamped, cpu, 2)
                                : take_read(checker, stamped, cpu, 1);
}

#endif
