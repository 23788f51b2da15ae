/* Hands each event of the trace to the checks that it concerns. */
#include "cosim/check/comm.h"
#include "cosim/check/race/devices.h"
#include "cosim/fault/fault.h"

#include <string.h>

static void write_memory(struct checker *checker, const struct trace_event *event, uint32_t spot)
{
    enum actor actor = event_actor(event);
    if (event->size == 4)
        race_write(&checker->race, event, actor, spot, 4, event->value);
    else if (event->size == 2)
        race_write(&checker->race, event, actor, spot, 2, (uint16_t)event->value);
    else
        race_write(&checker->race, event, actor, spot, 1, (uint8_t)event->value);
}

static void check_torn(struct checker *checker, const struct trace_event *event, uint32_t spot)
{
    struct torn *torn = &checker->torns[event->cpu];
    if (checker->context.stacks[event->cpu].handlers)
        torn_handler_store(torn, &checker->race, event, spot,
                           checker->history.cpus[event->cpu].entry_times[0]);
    else if (torn->is_armed)
        torn_main_store(torn, &checker->race, event, spot);
}

NEVER_INLINE void write_sdram(struct checker *checker, const struct trace_event *event,
                              uint32_t offset)
{
    enum actor actor = event_actor(event);
    uint32_t spot = SPOT_SDRAM + offset;
    if (event->cpu == CPU_M68K)
        race_share(&checker->race, spot);
    else if (event->flags & RULES_RARE_FLAGS || rules_store_is_new(&checker->rules, event, offset))
        rules_sdram_store(&checker->rules, &checker->context, event, offset);
    bool changes = load_sized(checker->context.memory + spot, event->size) !=
                   (event->value & size_mask(event->size));
    if (changes && !race_is_private(&checker->race, actor, spot))
        stale_overwrite(&checker->stale, event, spot);
    if (actor == event->cpu && !(event->flags & TRACE_STACK))
        check_torn(checker, event, spot);
    write_memory(checker, event, spot);
    if (changes)
        checker->context.progress[actor] = event->time;
}

NEVER_INLINE void read_sdram(struct checker *checker, const struct trace_event *event,
                             uint32_t offset)
{
    if (event->flags & TRACE_HIT)
        stale_sdram_hit(&checker->stale, event, SPOT_SDRAM + offset);
    else if (event->kind == TRACE_READ && !(event->flags & TRACE_LITERAL))
        race_read(&checker->race, event, SPOT_SDRAM + offset);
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

static void write_frame(struct checker *checker, const struct trace_event *event,
                        struct mars_place place, uint32_t base)
{
    if (event->cpu != CPU_M68K)
        checker->canvas = (struct canvas){
            rules_frame_open_until(&checker->rules, &checker->context, event->time), base};
    if (frame_drops(place, event->value, event->size))
        write_nonzero_bytes(checker, event, SPOT_FRAMES + base + place.offset);
    else
        write_memory(checker, event, SPOT_FRAMES + base + place.offset);
}

NEVER_INLINE void access_frame(struct checker *checker, const struct trace_event *event,
                               struct mars_place place)
{
    uint32_t base = mars_vdp_draw_base(&checker->context.mars.vdp, event->time);
    if (!mars_owns_vdp(&checker->context.mars, event->cpu))
        return;
    checker->race.frame_times[event_actor(event)] = event->time;
    if (event->kind == TRACE_WRITE)
        write_frame(checker, event, place, base);
    else if (event->kind == TRACE_READ)
        race_read(&checker->race, event, SPOT_FRAMES + base + place.offset);
}

NEVER_INLINE void fill_frame(struct checker *checker, const struct trace_event *event,
                             uint16_t data)
{
    struct mars_fill fill = mars_vdp_fill(&checker->context.mars.vdp, event->time);
    enum actor actor = event_actor(event);
    checker->race.frame_times[actor] = event->time;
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

static void read_register(struct checker *checker, const struct trace_event *event, unsigned offset)
{
    if (event->cpu != CPU_M68K && event->address < MARS_SH2_THROUGH)
        stale_register_read(&checker->stale, event);
    if (mars_is_comm(offset))
        race_read_shared(&checker->race, event, check_comm_spot(offset));
    else
        devices_read(&checker->race, event, offset);
}

NEVER_INLINE void access_register(struct checker *checker, const struct trace_event *event,
                                  unsigned offset)
{
    if (event->kind == TRACE_READ) {
        read_register(checker, event, offset);
    } else if (event->size == 4) {
        write_register(checker, event, offset, 2, event->value >> 16);
        write_register(checker, event, offset + 2, 2, event->value);
    } else {
        write_register(checker, event, offset, event->size, event->value);
    }
}

/* For an access outside SDRAM that reaches the bus, and is no store to COMM. */
static void access_device(struct checker *checker, const struct trace_event *event,
                          struct mars_place place)
{
    if (place.target == MARS_CARTRIDGE && event->cpu != CPU_M68K)
        checker->history.cpus[event->cpu].is_held = checker->context.mars.cart.rv;
    if (event->kind == TRACE_FETCH)
        return;
    if (place.target == MARS_REGISTERS) {
        access_register(checker, event, place.offset);
    } else if (mars_is_frame(place.target)) {
        access_frame(checker, event, place);
    } else if (event->cpu == CPU_M68K) {
        history_access(&checker->history, event);
    } else if (sh2_partition(event->address) >= PARTITION_PURGE) {
        if (event->kind == TRACE_WRITE)
            stale_control(&checker->stale, event);
        devices_on_chip(&checker->race, event);
    }
}

static void read_elsewhere(struct checker *checker, const struct trace_event *event,
                           struct mars_place place, bool is_comm)
{
    if (is_comm)
        rules_comm_read(&checker->rules, event->cpu, place.offset);
    else if (!(event->flags & TRACE_HIT))
        rules_access(&checker->rules, &checker->context, event, place);
    if (event->flags & TRACE_HIT)
        stale_hit(&checker->stale, event, place);
    else
        access_device(checker, event, place);
}

static void write_elsewhere(struct checker *checker, const struct trace_event *event,
                            struct mars_place place, bool is_comm)
{
    if (event->flags & TRACE_HIT)
        stale_store(&checker->stale, event);
    if (is_comm) {
        comm_write(checker, event, place.offset);
        return;
    }
    rules_access(&checker->rules, &checker->context, event, place);
    access_device(checker, event, place);
    checker->context.progress[event_actor(event)] = event->time;
}

NEVER_INLINE void take_access(struct checker *checker, const struct trace_event *event)
{
    struct mars_place place = check_place(&checker->context, event->cpu, event->address);
    place.offset &= -event->size;
    bool is_comm = place.target == MARS_REGISTERS && mars_is_comm(place.offset);
    if (checker->counts.parts)
        comm_catch_up(checker, event, is_comm ? mars_comm_parts(place.offset, event->size) : 0);
    if (event->flags & TRACE_DMA && event->cpu != CPU_M68K)
        devices_dma(&checker->race, event);
    if (place.target == MARS_SDRAM && event->kind == TRACE_WRITE)
        write_sdram(checker, event, place.offset);
    else if (place.target == MARS_SDRAM)
        read_sdram(checker, event, place.offset);
    else if (event->kind == TRACE_WRITE)
        write_elsewhere(checker, event, place, is_comm);
    else
        read_elsewhere(checker, event, place, is_comm);
}

NEVER_INLINE void start(struct checker *checker, const struct trace_event *event)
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

static void enter_handler(struct checker *checker, const struct trace_event *event)
{
    history_enter(&checker->history, &checker->context, event);
    if (event->kind == TRACE_INTERRUPT || event->cpu != CPU_M68K)
        checker->context.progress[event->cpu] = event->time;
    if (event->kind == TRACE_INTERRUPT)
        devices_interrupt(&checker->race, event);
}

NEVER_INLINE void take_control(struct checker *checker, const struct trace_event *event)
{
    struct check_context *context = &checker->context;
    if (checker->counts.parts)
        comm_catch_up(checker, event, 0);
    rules_control(&checker->rules, context, event);
    calls_follow(&context->stacks[event->cpu], &context->tree, event);
    switch (event->kind) {
    case TRACE_INTERRUPT:
    case TRACE_EXCEPTION:
        enter_handler(checker, event);
        break;
    case TRACE_REQUEST:
        devices_request(&checker->race, event);
        break;
    case TRACE_HALT:
        history_halt(&checker->history, event);
        break;
    case TRACE_START:
        history_start(&checker->history, event);
        start(checker, event);
        break;
    case TRACE_FRAME:
        history_frame(&checker->history, context, event);
        break;
    case TRACE_FAULT:
        follow_fault(checker, event);
        break;
    case TRACE_COUNT:
        comm_begin_count(&checker->counts, event);
        break;
    default:
        break;
    }
}

void checker_take(struct checker *checker, const struct trace_event *event)
{
    if (event->kind <= TRACE_FETCH)
        take_access(checker, event);
    else
        take_control(checker, event);
}
