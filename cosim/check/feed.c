/* Hands each event of the trace to the checks that it concerns. */
#include "cosim/check/checker.h"
#include "cosim/check/race/devices.h"
#include "cosim/fault/fault.h"

#include <string.h>

#define SH2_BUS_END 0x40000000U

static void write_memory(struct checker *checker, const struct trace_event *event, enum actor actor,
                         uint32_t spot)
{
    if (event->size == 4)
        race_write(&checker->race, event, actor, spot & ~3U, 4, event->value);
    else if (event->size == 2)
        race_write(&checker->race, event, actor, spot & ~1U, 2, (uint16_t)event->value);
    else
        race_write(&checker->race, event, actor, spot, 1, (uint8_t)event->value);
}

static void check_torn(struct checker *checker, const struct trace_event *event, uint32_t spot)
{
    struct torn *torn = &checker->torns[event->cpu];
    spot &= -event->size;
    if (checker->context.stacks[event->cpu].handlers)
        torn_handler_store(torn, &checker->race, event, spot,
                           checker->history.cpus[event->cpu].entry_times[0]);
    else
        torn_main_store(torn, &checker->race, event, spot);
}

static void write_sdram(struct checker *checker, const struct trace_event *event, enum actor actor,
                        uint32_t offset)
{
    uint32_t spot = SPOT_SDRAM + offset;
    if (event->cpu == CPU_M68K)
        race_share(&checker->race, spot);
    else if (event->flags & RULES_RARE_FLAGS || rules_store_is_new(&checker->rules, event, offset))
        rules_sdram_store(&checker->rules, &checker->context, event, offset);
    bool changes = load_sized(checker->context.memory + (spot & -event->size), event->size) !=
                   (event->value & size_mask(event->size));
    if (changes && !race_is_private(&checker->race, actor, spot))
        stale_overwrite(&checker->stale, event, spot & -event->size);
    if (actor == event->cpu && !(event->flags & TRACE_STACK) &&
        UNLIKELY(checker->context.stacks[event->cpu].handlers |
                 checker->torns[event->cpu].is_armed))
        check_torn(checker, event, spot);
    write_memory(checker, event, actor, spot);
    if (changes)
        checker->context.progress[actor] = event->time;
}

static void read_sdram(struct checker *checker, const struct trace_event *event, enum actor actor,
                       uint32_t offset)
{
    uint32_t spot = SPOT_SDRAM + (offset & -event->size);
    if (event->flags & TRACE_HIT)
        stale_sdram_hit(&checker->stale, event, spot);
    else if (event->kind == TRACE_READ && !(event->flags & TRACE_LITERAL))
        race_read(&checker->race, event, actor, spot);
}

static void write_nonzero_bytes(struct checker *checker, const struct trace_event *event,
                                uint32_t spot)
{
    enum actor actor = event_actor(event);
    for (unsigned i = 0; i < event->size; i++) {
        uint8_t byte = event->value >> 8 * (event->size - 1 - i);
        if (byte)
            race_write(&checker->race, event, actor, spot + i, 1, byte);
    }
}

static uint32_t frame_spot(const struct checker *checker, const struct trace_event *event,
                           struct mars_place place)
{
    return SPOT_FRAMES + mars_vdp_draw_base(&checker->context.mars.vdp, event->time) + place.offset;
}

static void write_frame(struct checker *checker, const struct trace_event *event, enum actor actor,
                        struct mars_place place)
{
    uint32_t spot = frame_spot(checker, event, place);
    rules_event(&checker->rules, &checker->context, event, place);
    if (UNLIKELY(event->flags & TRACE_HIT))
        stale_store(&checker->stale, event);
    if (UNLIKELY(!mars_owns_vdp(&checker->context.mars, event->cpu)))
        return;
    if (event->cpu != CPU_M68K)
        checker->canvas =
            (struct canvas){rules_frame_open_until(&checker->rules, &checker->context, event->time),
                            mars_vdp_draw_base(&checker->context.mars.vdp, event->time)};
    if (frame_drops(place, event->value, event->size))
        write_nonzero_bytes(checker, event, spot & -event->size);
    else
        write_memory(checker, event, actor, spot);
}

static void read_frame(struct checker *checker, const struct trace_event *event,
                       struct mars_place place)
{
    rules_event(&checker->rules, &checker->context, event, place);
    if (event->flags & TRACE_HIT)
        stale_hit(&checker->stale, event, place);
    else if (event->kind == TRACE_READ && mars_owns_vdp(&checker->context.mars, event->cpu))
        race_read(&checker->race, event, event_actor(event),
                  frame_spot(checker, event, place) & -event->size);
}

static void fill_frame(struct checker *checker, const struct trace_event *event, uint16_t data)
{
    struct mars_fill fill = mars_vdp_fill(&checker->context.mars.vdp, event->time);
    enum actor actor = event_actor(event);
    for (unsigned i = 0; i < COUNT_OF(fill.runs); i++) {
        uint32_t spot = SPOT_FRAMES + fill.runs[i].start, end = spot + 2 * fill.runs[i].words;
        while (spot < end) {
            bool is_whole = spot % CELL_BYTES == 0 && end - spot >= CELL_BYTES;
            if (is_whole)
                race_write(&checker->race, event, actor, spot, 4, data * 0x10001U);
            else
                race_write(&checker->race, event, actor, spot, 2, data);
            spot += is_whole ? 4 : 2;
        }
    }
}

static void write_register(struct checker *checker, const struct trace_event *event,
                           unsigned offset, unsigned size, uint16_t value)
{
    if (offset >= MARS_MODE && !mars_owns_vdp(&checker->context.mars, event->cpu))
        return;
    if (offset == MARS_FILL_DATA && size == 2)
        fill_frame(checker, event, value);
    if (offset / 2 == MARS_ADAPTER / 2 || (offset >= MARS_MODE && offset < MARS_PALETTE))
        checker->canvas.until = 0;
    devices_write(&checker->race, event, offset, size, value);
    for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++)
        checker->history.cpus[cpu].is_held &= checker->context.mars.cart.rv;
}

bool checker_write_comm(struct checker *checker, const struct trace_event *event, unsigned offset)
{
    struct check_context *context = &checker->context;
    uint32_t spot = SPOT_COMM + offset - MARS_COMM;
    bool is_looped = race_is_looped(&checker->race, event, spot);
    if (!is_looped)
        rules_event(&checker->rules, context, event, (struct mars_place){MARS_REGISTERS, offset});
    bool is_quiet = race_write_comm(&checker->race, event, spot, is_looped);
    store_sized(context->mars.comm + (offset - MARS_COMM), event->size, event->value);
    return is_quiet;
}

static void access_register(struct checker *checker, const struct trace_event *event,
                            unsigned offset)
{
    if (event->kind == TRACE_READ && event->cpu != CPU_M68K && event->address < MARS_SH2_THROUGH)
        stale_register_read(&checker->stale, event);
    if (mars_is_comm(offset)) {
        race_read_shared(&checker->race, event, SPOT_COMM + offset - MARS_COMM);
    } else if (event->kind == TRACE_READ) {
        devices_read(&checker->race, event, offset);
    } else if (event->size == 4) {
        write_register(checker, event, offset, 2, event->value >> 16);
        write_register(checker, event, offset + 2, 2, event->value);
    } else {
        write_register(checker, event, offset, event->size, event->value);
    }
}

static void access_other(struct checker *checker, const struct trace_event *event,
                         struct mars_place place)
{
    if (event->flags & TRACE_HIT && event->kind != TRACE_WRITE) {
        stale_hit(&checker->stale, event, place);
        return;
    }
    if (event->flags & TRACE_HIT)
        stale_store(&checker->stale, event);
    if (place.target == MARS_CARTRIDGE && event->cpu != CPU_M68K)
        checker->history.cpus[event->cpu].is_held = checker->context.mars.cart.rv;
    if (event->kind == TRACE_FETCH)
        return;
    if (place.target == MARS_REGISTERS) {
        access_register(checker, event, place.offset & -event->size);
    } else if (event->cpu == CPU_M68K) {
        history_access(&checker->history, event);
    } else if (event->address >= SH2_BUS_END) {
        if (event->kind == TRACE_WRITE)
            stale_control(&checker->stale, event);
        devices_on_chip(&checker->race, event);
    }
}

static void take_access(struct checker *checker, const struct trace_event *event)
{
    struct check_context *context = &checker->context;
    struct mars_place place = check_place(context, event->cpu, event->address);
    enum actor actor = event_actor(event);
    bool is_write = event->kind == TRACE_WRITE;
    if (actor >= ACTOR_MSH2_DMA0)
        devices_dma(&checker->race, event);
    if (place.target == MARS_SDRAM && is_write) {
        write_sdram(checker, event, actor, place.offset);
    } else if (place.target == MARS_SDRAM) {
        read_sdram(checker, event, actor, place.offset);
    } else if (mars_is_frame(place.target) && is_write) {
        write_frame(checker, event, actor, place);
        context->progress[actor] = event->time;
    } else if (mars_is_frame(place.target)) {
        read_frame(checker, event, place);
    } else if (place.target == MARS_REGISTERS && mars_is_comm(place.offset) && is_write) {
        if (event->flags & TRACE_HIT)
            stale_store(&checker->stale, event);
        checker_write_comm(checker, event, place.offset & -event->size);
    } else {
        rules_event(&checker->rules, context, event, place);
        access_other(checker, event, place);
        if (is_write)
            context->progress[actor] = event->time;
    }
}

static void start(struct checker *checker, const struct trace_event *event)
{
    if (event->cpu == CPU_MSH2) {
        if (checker->has_booted) {
            race_forget_sdram(&checker->race);
            memset(checker->context.memory + SPOT_SDRAM, 0, MARS_SDRAM_BYTES);
        }
        checker->has_booted = true;
        mars_boot_load(checker->context.rom, checker->context.memory + SPOT_SDRAM);
    }
    memset(&checker->stale.caches[event->cpu], 0, sizeof checker->stale.caches[0]);
    checker->context.crash_times[event->cpu] = 0;
    devices_start(&checker->race, event);
}

/* Keeps the checks' picture of the console true. */
static void follow_fault(struct checker *checker, const struct trace_event *event)
{
    struct check_context *context = &checker->context;
    checker->canvas.until = 0;
    struct fault_place place = fault_place(event->cpu, event->address);
    if (event->size == FAULT_SLOW_FILL)
        context->mars.vdp.fill_end += event->address;
    else if (event->size == FAULT_BIT_FLIP && place.memory == FAULT_IN_SDRAM)
        context->memory[SPOT_SDRAM + place.offset] ^= event->flags;
}

static void take_other(struct checker *checker, const struct trace_event *event)
{
    struct check_context *context = &checker->context;
    rules_event(&checker->rules, context, event, (struct mars_place){0});
    calls_follow(&context->stacks[event->cpu], &context->tree, event);
    history_follow(&checker->history, context, event);
    if (event->kind == TRACE_START) {
        start(checker, event);
    } else if (event->kind == TRACE_REQUEST) {
        devices_request(&checker->race, event);
    } else if (event->kind == TRACE_INTERRUPT) {
        context->progress[event->cpu] = event->time;
        devices_interrupt(&checker->race, event);
    } else if (event->kind == TRACE_EXCEPTION && event->cpu != CPU_M68K) {
        context->progress[event->cpu] = event->time;
    }
}

void checker_take(struct checker *checker, const struct trace_event *event)
{
    if (checker->counts.parts)
        counts_catch_up(checker, event);
    if (event->kind <= TRACE_FETCH)
        take_access(checker, event);
    else if (event->kind == TRACE_COUNT)
        counts_begin(&checker->counts, event);
    else if (event->kind == TRACE_FAULT)
        follow_fault(checker, event);
    else if (event->kind < TRACE_PROFILING)
        take_other(checker, event);
}
