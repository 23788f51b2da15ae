/* What each read and write tells: whether a leg changed anything, what it polled, and who spoke to
 * whom. */
#include "cosim/md/map.h"
#include "cosim/profile/state.h"
#include "shm/inline.h"

enum { ALL_STRANDS = (1 << 2 * CPU_COUNT) - 1, NOT_THE_CPU = TRACE_DMA | TRACE_Z80 };

/* Ranges of the on-chip registers. */
#define TIMERS_START 0xfffffe10U
#define DIVU_START 0xffffff00U
#define DMAC_START 0xffffff80U
enum { TIMERS_BYTES = 0x74, DIVU_BYTES = 0x40, DMAC_BYTES = 0x40 };

static struct mark mark_of(const struct track *track, const struct trace_event *event)
{
    return (struct mark){event->time, event->pc, event->cpu, track->stack.handlers != 0,
                         ALL_STRANDS & ~(3U << 2 * event->cpu)};
}

static void note_change(struct track *track, const struct trace_event *event, bool is_effect)
{
    if (event->flags & NOT_THE_CPU)
        return;
    track->leg.changes |= pc_bit(event->pc);
    track->leg.seen |= is_effect ? SEEN_EFFECT : 0;
}

ALWAYS_INLINE void write_memory(struct profiler *profiler, struct track *track,
                                const struct trace_event *event, uint32_t offset)
{
    if (!world_store(&profiler->world, offset & -event->size, event->size, event->value) ||
        event->flags & TRACE_STACK)
        return;
    note_change(track, event, false);
    if (offset < WORLD_WORK_RAM)
        profiler->sdram_marks[offset / 4] = mark_of(track, event);
}

static void write_comm(struct profiler *profiler, struct track *track,
                       const struct trace_event *event, unsigned offset, unsigned size,
                       uint16_t value)
{
    uint8_t *comm = profiler->world.mars.comm + (offset - MARS_COMM);
    profiler->profile.cpus[event->cpu].comm_writes[(offset - MARS_COMM) / 2] +=
        is_in_range(profiler, event->time);
    for (unsigned i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)(value >> 8 * (size - 1 - i));
        if (comm[i] == byte)
            continue;
        comm[i] = byte;
        profiler->register_marks[offset + i] = mark_of(track, event);
        note_change(track, event, false);
    }
}

void accesses_count(struct profiler *profiler, struct track *track, uint64_t time)
{
    struct trace_event *count = &track->count;
    uint32_t period = count->address >> 8, step = count->value >> 16;
    if (!period || time <= count->time)
        return;
    unsigned offset = count->address & UINT8_MAX;
    uint64_t unseen = (time - count->time - 1) / period;
    if (is_in_range(profiler, count->time))
        profiler->profile.cpus[track->cpu].comm_writes[(offset - MARS_COMM) / 2] += unseen;
    uint16_t value = (uint16_t)(count->value + unseen * step);
    count->time += unseen * period;
    write_comm(profiler, track, count, offset, count->size, value);
    count->time += period;
    count->value = step << 16 | (uint16_t)(value + step);
}

static void write_fifo(struct profiler *profiler, struct track *track,
                       const struct trace_event *event)
{
    profiler->profile.fifo_words += is_in_range(profiler, event->time);
    profiler->register_marks[MARS_FIFO] = mark_of(track, event);
    note_change(track, event, true);
}

static void write_display(struct profiler *profiler, struct track *track,
                          const struct trace_event *event, unsigned offset, unsigned size,
                          uint16_t value)
{
    struct mars *mars = &profiler->world.mars;
    struct mark mark = mark_of(track, event);
    uint8_t wanted = mars->vdp.fs_wanted;
    flips_settle(profiler, event->time);
    mars_write(mars, event->cpu, event->time, offset, size, value);
    flips_note(profiler, signal_of(&mark));
    if (wanted != mars->vdp.fs_wanted)
        note_change(track, event, true);
}

static void write_system(struct profiler *profiler, struct track *track,
                         const struct trace_event *event, unsigned offset, unsigned size,
                         uint16_t value)
{
    struct mars *mars = &profiler->world.mars;
    struct mars_cart cart = mars->cart;
    uint8_t fm = mars->fm, requests = mars->cmd_requests;
    mars_write(mars, event->cpu, event->time, offset, size, value);

    bool starts_transfer =
        event->cpu == CPU_M68K && offset + size == MARS_DREQ_CONTROL + 2 && value & MARS_68S;
    profiler->profile.fifo_transfers += starts_transfer && is_in_range(profiler, event->time);
    if (fm != mars->fm || requests != mars->cmd_requests || starts_transfer) {
        unsigned marked = starts_transfer  ? MARS_DREQ_CONTROL
                          : fm != mars->fm ? MARS_ADAPTER
                                           : MARS_CMD;
        profiler->register_marks[marked] = mark_of(track, event);
        note_change(track, event, true);
    }
    for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++)
        if (mars->cmd_requests & ~requests & 1U << (cpu - CPU_MSH2))
            profiler->tracks[cpu].command = signal_of(&profiler->register_marks[MARS_CMD]);
    cart.rv = mars->cart.rv;
    profiler->world.generation += memcmp(&cart, &mars->cart, sizeof cart) != 0;
}

static void write_register(struct profiler *profiler, struct track *track,
                           const struct trace_event *event, unsigned offset, unsigned size,
                           uint16_t value)
{
    struct mars *mars = &profiler->world.mars;
    unsigned word = offset & ~1U;
    if (mars_is_comm(offset)) {
        write_comm(profiler, track, event, offset, size, value);
    } else if (word == MARS_FIFO && event->cpu == CPU_M68K) {
        write_fifo(profiler, track, event);
    } else if (offset < MARS_COMM || (offset >= MARS_MAPPER && offset < MARS_MODE)) {
        write_system(profiler, track, event, offset, size, value);
    } else if (word == MARS_MODE || word == MARS_FRAME_CONTROL) {
        if (mars_owns_vdp(mars, event->cpu))
            write_display(profiler, track, event, offset, size, value);
    } else {
        if (offset >= MARS_MODE && offset < MARS_VDP_END && mars_owns_vdp(mars, event->cpu))
            mars_write(mars, event->cpu, event->time, offset, size, value);
        note_change(track, event, true);
    }
}

static struct mars_place place_of(const struct profiler *profiler, const struct trace_event *event)
{
    if (event->cpu == CPU_M68K)
        return mars_map_m68k(&profiler->world.mars.cart, event->address);
    return sh2_partition(event->address) <= PARTITION_THROUGH
               ? mars_decode_sh2(event->address)
               : (struct mars_place){MARS_NOTHING, 0};
}

/* A wait may strobe a pad, ask for the Z80's bus, purge the cache or reset a timer. */
static bool is_effect(const struct trace_event *event, struct mars_place place)
{
    if (place.target == MARS_MEGA_DRIVE) {
        enum map_device device = map_decode(place.offset);
        return device == MAP_IS_VDP_DATA || device == MAP_IS_PSG || device == MAP_IS_Z80;
    }
    return mars_is_frame(place.target) ||
           (event->cpu != CPU_M68K && event->address - DIVU_START < DIVU_BYTES);
}

NEVER_INLINE void write_elsewhere(struct profiler *profiler, struct track *track,
                                  const struct trace_event *event)
{
    struct mars_place place = place_of(profiler, event);
    int32_t offset = world_offset(event->cpu, event->address);
    if (place.target == MARS_SDRAM) {
        write_memory(profiler, track, event, WORLD_SDRAM + place.offset);
    } else if (event->kind == TRACE_PRIVATE_WRITE ||
               (event->cpu != CPU_M68K && offset >= WORLD_DATA_ARRAYS)) {
        write_memory(profiler, track, event, offset);
    } else if (place.target == MARS_REGISTERS) {
        place.offset &= -event->size;
        if (event->size == 4)
            write_register(profiler, track, event, place.offset, 2, event->value >> 16);
        write_register(profiler, track, event, place.offset + (event->size == 4 ? 2 : 0),
                       event->size == 1 ? 1 : 2, (uint16_t)event->value);
    } else if (is_effect(event, place)) {
        note_change(track, event, true);
    } else if (event->address == SH2_CCR_ADDRESS && event->cpu != CPU_M68K) {
        track->cache_state = event->value & CCR_CE ? 0 : SEEN_NO_CACHE;
    }
}

void accesses_write(struct profiler *profiler, struct track *track, const struct trace_event *event)
{
    uint32_t address = event->address & ~(uint32_t)MARS_SH2_THROUGH;
    if (event->cpu != CPU_M68K && address - MARS_SH2_SDRAM < MARS_SDRAM_BYTES)
        write_memory(profiler, track, event, WORLD_SDRAM + address - MARS_SH2_SDRAM);
    else if (event->cpu != CPU_M68K && address - MARS_SH2_FRAME < 2 * MARS_BUFFER_BYTES)
        note_change(track, event, true);
    else
        write_elsewhere(profiler, track, event);
}

void accesses_tell(struct profiler *profiler, struct signal write, const struct trace_event *read)
{
    if (!is_in_range(profiler, read->time))
        return;
    FOR_EACH_LISTENER(listener, profiler, message)
    listener->message(listener->context, write, read);
}

static struct news news_of(const struct mark *mark, const struct trace_event *read)
{
    return (struct news){.start = read->time,
                         .cause = CAUSE_CPU,
                         .signal = signal_of(mark),
                         .address = read->address,
                         .read_pc = read->pc};
}

/* Takes the newest of `count` marks that this strand has not yet read, if there is one. */
static bool hear(struct profiler *profiler, struct track *track, const struct trace_event *event,
                 struct mark *marks, unsigned count, bool is_comm)
{
    unsigned bit = 1U << (2 * event->cpu + (track->stack.handlers != 0));
    const struct mark *newest = NULL;
    for (struct mark *mark = marks; mark < marks + count; mark++) {
        if (mark->unread & bit && (!newest || mark->time > newest->time))
            newest = mark;
        mark->unread &= ~bit;
    }
    if (!newest)
        return false;
    waits_hear(strand_of(track), news_of(newest, event));
    waits_count_message(profiler, event->cpu, news_of(newest, event), is_comm);
    accesses_tell(profiler, signal_of(newest), event);
    return true;
}

static enum wait_cause read_register(struct profiler *profiler, struct track *track,
                                     const struct trace_event *event, unsigned offset)
{
    unsigned word = offset & ~1U;
    if (mars_is_comm(offset)) {
        for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++)
            accesses_count(profiler, &profiler->tracks[cpu], event->time + (cpu < event->cpu));
        for (unsigned at = offset; at < offset + event->size; at += 2)
            if (hear(profiler, track, event, &profiler->register_marks[at],
                     event->size == 1 ? 1 : 2, true))
                profiler->profile.cpus[event->cpu].comm_takes[(at - MARS_COMM) / 2] +=
                    is_in_range(profiler, event->time);
        return CAUSE_UNKNOWN;
    }
    if (word == MARS_FIFO)
        note_change(track, event, true);
    else if (word < MARS_COMM)
        hear(profiler, track, event, &profiler->register_marks[word], 1, false);
    if (word == MARS_FRAME_CONTROL)
        return event->time < profiler->world.mars.vdp.fill_end ? CAUSE_FILL : CAUSE_BEAM;
    if (word >= MARS_PWM_CONTROL && word < MARS_SYSTEM_END)
        return CAUSE_SOUND;
    return word >= MARS_DREQ_CONTROL && word <= MARS_DREQ_LENGTH ? CAUSE_FIFO : CAUSE_UNKNOWN;
}

static enum wait_cause read_mega_drive(struct track *track, const struct trace_event *event,
                                       uint32_t address)
{
    switch (map_decode(address)) {
    case MAP_IS_VDP_DATA:
        note_change(track, event, true);
        return CAUSE_UNKNOWN;
    case MAP_IS_VDP_CONTROL:
    case MAP_IS_HV_COUNTER:
        return CAUSE_VBLANK;
    case MAP_IS_Z80:
    case MAP_IS_Z80_REQUEST:
        return CAUSE_Z80;
    case MAP_IS_IO:
        return CAUSE_PAD;
    default:
        return CAUSE_UNKNOWN;
    }
}

/* A wait for the end of a transfer is one for the 68000, if that has just fed it. */
static enum wait_cause read_dmac(const struct profiler *profiler, struct track *track,
                                 const struct trace_event *event)
{
    enum { DRAIN_CYCLES = 256 };
    const struct mark *word = &profiler->register_marks[MARS_FIFO];
    if (word->time && event->time - word->time < DRAIN_CYCLES)
        waits_hear(strand_of(track), news_of(word, event));
    return CAUSE_DMA;
}

/* Which hits are traced varies with the schedule, and none of them can bring news. */
void accesses_read(struct profiler *profiler, struct track *track, const struct trace_event *event)
{
    uint64_t *seen = &track->leg.seen;
    bool has_missed = track->has_missed;
    track->has_missed = false;
    if (event->kind == TRACE_FETCH) {
        *seen += (uint64_t)has_missed << SEEN_FETCH_MISSES;
        return;
    }
    if (event->flags & (TRACE_HIT | NOT_THE_CPU))
        return;
    *seen += UINT64_C(1) << (has_missed ? SEEN_READ_MISSES : SEEN_UNCACHED_READS);

    struct mars_place place = place_of(profiler, event);
    enum wait_cause device = CAUSE_UNKNOWN;
    if (place.target == MARS_SDRAM) {
        hear(profiler, track, event, &profiler->sdram_marks[place.offset / 4], 1, false);
    } else if (place.target == MARS_REGISTERS) {
        device = read_register(profiler, track, event, place.offset & -event->size);
    } else if (place.target == MARS_MEGA_DRIVE) {
        device = read_mega_drive(track, event, place.offset);
    } else if (event->cpu != CPU_M68K && event->address - DMAC_START < DMAC_BYTES) {
        device = read_dmac(profiler, track, event);
    } else if (event->cpu != CPU_M68K && event->address - TIMERS_START < TIMERS_BYTES) {
        device = CAUSE_TIMER;
    }
    if (device)
        *seen = (*seen & ~(uint64_t)SEEN_DEVICE) | device;
}
