#include "cosim/sh2_proc/bus.h"

#include "cosim/adapter/debug_port.h"
#include "cosim/base/inline.h"
#include "cosim/sh2_proc/faults.h"
#include "cosim/sh2_proc/inputs.h"

/* Bus cycles. Those of SDRAM and the frame buffer's writes are as 32xspd measured on a console; the
 * rest are from the hardware manual, and of a range the least. */
enum {
    SDRAM_READ_CYCLES = 10, /* a burst of a whole line, whatever is wanted of it */
    SDRAM_WRITE_CYCLES = 2,
    /* Each for 16 bits. */
    SYSTEM_CYCLES = 3,
    VDP_CYCLES = 7,
    CARTRIDGE_CYCLES = 8,
    FRAME_READ_CYCLES = 7,
    FRAME_WRITE_CYCLES = 3,
    FRAME_DRAIN_CYCLES = 5,
    FRAME_FIFO_WORDS = 4,
};

static unsigned words_in(unsigned size)
{
    return (size + 1) / 2;
}

static uint64_t now(const struct sh2_board *board)
{
    return board->state->chip.now;
}

/* What the chip posts may wake a parked CPU, whose answer lockstep has not allowed for. */
static void posted(struct sh2_board *board)
{
    if (board->adapter.actor.in_lockstep)
        sh2_stop(board->cpu, sh2_next_sample(now(board)));
}

static void post(struct sh2_board *board, uint32_t parts, enum event_kind kind, uint32_t rest)
{
    adapter_post(&board->adapter, now(board), parts, kind, rest);
    posted(board);
}

static uint16_t read_fifo(struct sh2_board *board)
{
    const struct mars_fifo *fifo = &board->state->adapter.shared.mars.fifo;
    const struct mars_tray *tray = &fifo->trays[board->adapter.cpu - CPU_MSH2];
    uint32_t *taken = &board->state->side.tray_taken;
    actor_read_parts(&board->adapter.actor, now(board), MARS_PART_FIFO);
    actor_loop_limit(&board->adapter.actor, 0);
    if (*taken == tray->given) {
        post(board, MARS_PART_FIFO, EVENT_FIFO_POP, 0);
        return mars_fifo_read(fifo, board->adapter.cpu, MARS_FIFO);
    }
    uint16_t word = tray->words[*taken % MARS_TRAY_WORDS];
    *taken = (*taken + 1) & MARS_TRAY_COUNT_MASK;
    return word;
}

static uint32_t register_cycles(unsigned offset)
{
    return offset >= MARS_MODE ? VDP_CYCLES : SYSTEM_CYCLES;
}

static struct sh2_read read_register(struct sh2_board *board, unsigned offset, unsigned size)
{
    if (offset / 2 == MARS_FIFO / 2)
        return (struct sh2_read){mars_lanes_value(read_fifo(board), offset, size), SYSTEM_CYCLES};
    struct adapter_access access = adapter_read_register(&board->adapter, now(board), offset, size);
    if (offset / 2 == MARS_ADAPTER / 2)
        access.value |= mars_lanes_value(board->state->side.irq.enabled, offset, size);
    return (struct sh2_read){access.value, register_cycles(offset) + access.stall_cycles};
}

static struct sh2_read read_registers(struct sh2_board *board, unsigned offset, unsigned size)
{
    if (size < 4)
        return read_register(board, offset, size);
    struct sh2_read high = read_register(board, offset, 2);
    struct sh2_read low = read_register(board, offset + 2, 2);
    return (struct sh2_read){high.value << 16 | low.value, high.cycles + register_cycles(offset)};
}

/* The access that finds RV set completes, and the chip is held after it. */
ALWAYS_INLINE uint32_t reach_cartridge(struct sh2_board *board, uint32_t offset)
{
    const struct mars_cart *cart = &board->state->adapter.shared.mars.cart;
    actor_read_parts(&board->adapter.actor, now(board), MARS_PART_CART);
    if (cart->rv) {
        board->state->side.phase = SH2_HELD_BY_RV;
        actor_loop_limit(&board->adapter.actor, 0);
        sh2_board_sample_now(board);
    }
    if (cart->save_control & MARS_SAVE_MAPPED && offset - MARS_SAVE_START < MARS_SAVE_BYTES)
        adapter_trace(&board->adapter,
                      (struct trace_event){now(board), board->state->chip.pc,
                                           .value = ABSENT_SH2_SAVE_RAM, .kind = TRACE_ABSENT});
    return mars_cart_rom_offset(cart, offset);
}

/* A read of the frame buffer waits for the writes before it. */
static uint32_t frame_read_cycles(struct sh2_board *board, unsigned size)
{
    uint64_t wait = time_max(board->state->side.drained_at, now(board)) - now(board);
    if (wait)
        actor_loop_limit(&board->adapter.actor, 0);
    return (uint32_t)wait + FRAME_READ_CYCLES * words_in(size);
}

static uint32_t frame_write_cycles(struct sh2_board *board, unsigned size)
{
    uint64_t *drained_at = &board->state->side.drained_at;
    *drained_at = time_max(*drained_at, now(board)) + FRAME_DRAIN_CYCLES * words_in(size);
    uint64_t least = FRAME_WRITE_CYCLES * words_in(size);
    uint64_t room_in = *drained_at - now(board);
    uint64_t backlog = FRAME_FIFO_WORDS * FRAME_DRAIN_CYCLES;
    return (uint32_t)(room_in > backlog + least ? room_in - backlog : least);
}

/* Finds up to a line of anything but registers. Returns the cycles. */
ALWAYS_INLINE uint32_t find_bytes(struct sh2_board *board, struct mars_place place, unsigned size,
                                  const uint8_t **bytes)
{
    static const uint8_t zeroes[SH2_LINE_BYTES];
    static const uint8_t ones[SH2_LINE_BYTES] = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                                                 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
    struct adapter *adapter = &board->adapter;
    switch (place.target) {
    case MARS_SDRAM:
        *bytes = actor_read_memory(&adapter->actor, now(board), ADAPTER_SDRAM, place.offset, size);
        return SDRAM_READ_CYCLES;
    case MARS_CARTRIDGE: {
        uint32_t offset = reach_cartridge(board, place.offset);
        *bytes = offset < adapter->rom.size ? adapter->rom.bytes + offset : ones;
        return CARTRIDGE_CYCLES * words_in(size);
    }
    case MARS_FRAME:
    case MARS_OVERWRITE:
        *bytes = adapter_read_frame(adapter, now(board), place.offset, size);
        *bytes = *bytes ? *bytes : ones;
        return frame_read_cycles(board, size);
    default:
        if (place.target == MARS_BOOT_ROM)
            adapter_trace(adapter,
                          (struct trace_event){now(board), board->state->chip.pc,
                                               .value = ABSENT_SH2_BOOT_ROM, .kind = TRACE_ABSENT});
        *bytes = zeroes;
        return SYSTEM_CYCLES * words_in(size);
    }
}

ALWAYS_INLINE struct sh2_read read_at(struct sh2_board *board, struct mars_place place,
                                      unsigned size)
{
    struct sh2_read read;
    if (place.target == MARS_REGISTERS) {
        read = read_registers(board, place.offset, size);
    } else {
        const uint8_t *bytes;
        read.cycles = find_bytes(board, place, size, &bytes);
        read.value = load_sized(bytes, size);
    }
    read.cycles += board->state->side.contention_cycles;
    return read;
}

ALWAYS_INLINE uint32_t read_line_at(struct sh2_board *board, struct mars_place place,
                                    uint8_t line[SH2_LINE_BYTES])
{
    uint32_t cycles = board->state->side.contention_cycles;
    if (place.target == MARS_REGISTERS) {
        for (unsigned i = 0; i < SH2_LINE_BYTES; i += 4) {
            struct sh2_read read = read_registers(board, place.offset + i, 4);
            store32(line + i, read.value);
            cycles += read.cycles;
        }
        return cycles;
    }
    const uint8_t *bytes;
    cycles += find_bytes(board, place, SH2_LINE_BYTES, &bytes);
    memcpy(line, bytes, SH2_LINE_BYTES);
    return cycles;
}

NEVER_INLINE struct sh2_read read_in_general(struct sh2_board *board, uint32_t address,
                                             unsigned size)
{
    return read_at(board, mars_decode_sh2(address), size);
}

NEVER_INLINE uint32_t read_line_in_general(struct sh2_board *board, uint32_t address,
                                           uint8_t line[SH2_LINE_BYTES])
{
    return read_line_at(board, mars_decode_sh2(address), line);
}

/* Under these conditions the compiler finds that a read makes no call, and so saves no registers.
 */
ALWAYS_INLINE bool is_plain_sdram(struct sh2_board *board, struct mars_place place)
{
    return place.target == MARS_SDRAM &&
           actor_has_line(&board->adapter.actor, ADAPTER_SDRAM, place.offset);
}

ALWAYS_INLINE bool is_plain_rom(struct sh2_board *board, struct mars_place place)
{
    const struct mars_cart *cart = &board->state->adapter.shared.mars.cart;
    return place.target == MARS_CARTRIDGE && !cart->rv &&
           !(cart->save_control & MARS_SAVE_MAPPED) &&
           actor_has_parts(&board->adapter.actor, now(board), MARS_PART_CART);
}

static struct sh2_read read_bus(void *context, uint32_t address, unsigned size)
{
    struct mars_place place = mars_map_sh2(address);
    if (is_plain_sdram(context, place))
        return read_at(context, (struct mars_place){MARS_SDRAM, place.offset}, size);
    if (is_plain_rom(context, place))
        return read_at(context, (struct mars_place){MARS_CARTRIDGE, place.offset}, size);
    return read_in_general(context, address, size);
}

static uint32_t read_line(void *context, uint32_t address, uint8_t line[SH2_LINE_BYTES])
{
    struct mars_place place = mars_map_sh2(address);
    if (is_plain_sdram(context, place))
        return read_line_at(context, (struct mars_place){MARS_SDRAM, place.offset}, line);
    if (is_plain_rom(context, place))
        return read_line_at(context, (struct mars_place){MARS_CARTRIDGE, place.offset}, line);
    return read_line_in_general(context, address, line);
}

static uint32_t write_register(struct sh2_board *board, unsigned offset, unsigned size,
                               uint16_t value)
{
    struct adapter *adapter = &board->adapter;
    struct sh2_side *side = &board->state->side;
    unsigned cleared = mars_irq_clear(&side->irq, offset);
    if (cleared) {
        inputs_set_levels(board, side->true_levels & ~cleared);
        return register_cycles(offset);
    }
    struct adapter_access access = adapter_write_register(adapter, now(board), offset, size, value);
    bool changes_inputs = access.value & side->inputs;
    if (offset < MARS_COMM) {
        if (offset / 2 == MARS_CLEAR_V / 2)
            actor_read_parts(&adapter->actor, now(board), MARS_PART_MODE);
        changes_inputs |= mars_irq_write(&side->irq, &adapter->state->shared.mars, now(board),
                                         offset, mars_bits_of(adapter->cpu, offset, size, value));
    }
    if (changes_inputs)
        sh2_board_sample_now(board);
    return register_cycles(offset) + access.stall_cycles;
}

static uint32_t write_elsewhere(struct sh2_board *board, struct mars_place place, unsigned size,
                                uint32_t value)
{
    if (place.target == MARS_REGISTERS && size < 4)
        return write_register(board, place.offset, size, (uint16_t)value);
    if (place.target == MARS_REGISTERS) {
        uint32_t cycles = write_register(board, place.offset, 2, (uint16_t)(value >> 16));
        write_register(board, place.offset + 2, 2, (uint16_t)value);
        return cycles + register_cycles(place.offset);
    }
    if (place.target == MARS_NOTHING)
        debug_port_write(&board->adapter, now(board), place.offset, size, value);
    if (place.target != MARS_CARTRIDGE)
        return SYSTEM_CYCLES * words_in(size);
    reach_cartridge(board, place.offset);
    if (board->watch.is_selective)
        watch_note_rom_store(&board->watch, MARS_SH2_CARTRIDGE + place.offset);
    return CARTRIDGE_CYCLES * words_in(size);
}

ALWAYS_INLINE uint32_t write_at(struct sh2_board *board, uint64_t time, uint32_t address,
                                unsigned size, uint32_t value)
{
    struct mars_place place = mars_decode_sh2(address);
    uint32_t cycles = SDRAM_WRITE_CYCLES;
    if (place.target == MARS_SDRAM) {
        adapter_store(&board->adapter, time, ADAPTER_SDRAM, bus_store(place.offset, size, value));
    } else if (place.target == MARS_FRAME || place.target == MARS_OVERWRITE) {
        adapter_write_frame(&board->adapter, time, place, size, value);
        cycles = frame_write_cycles(board, size);
    } else {
        cycles = write_elsewhere(board, place, size, size == 1 ? value & 0xff : value);
    }
    return cycles + board->state->side.contention_cycles;
}

NEVER_INLINE uint32_t write_in_general(struct sh2_board *board, uint32_t address, unsigned size,
                                       uint32_t value)
{
    uint64_t time = board->locked_at ? board->locked_at : now(board);
    board->locked_at = 0;
    uint32_t cycles = write_at(board, time, address, size, value);
    posted(board);
    return cycles;
}

/* Under the conditions tested here the compiler finds that write_at() makes no call, and so saves
 * no registers. */
static uint32_t write_bus(void *context, uint32_t address, unsigned size, uint32_t value)
{
    struct sh2_board *board = context;
    struct actor *actor = &board->adapter.actor;
    enum mars_target target = mars_decode_sh2(address).target;
    if (board->locked_at || !actor_may_batch(actor))
        return write_in_general(board, address, size, value);
    if (target == MARS_SDRAM && actor_has_room(actor, BUS_MEMORY + ADAPTER_SDRAM))
        return write_at(board, now(board), address, size, value);
    if ((target == MARS_FRAME || target == MARS_OVERWRITE) &&
        now(board) < board->adapter.window.until &&
        actor_has_room(actor, BUS_MEMORY + ADAPTER_FRAME))
        return write_at(board, now(board), address, size, value);
    return write_in_general(board, address, size, value);
}

/* TAS's write is stamped with the time of its read, so that nothing can come between them. */
static struct sh2_read read_locked(void *context, uint32_t address)
{
    struct sh2_board *board = context;
    board->locked_at = now(board);
    actor_lock(&board->adapter.actor, now(board));
    return read_bus(board, address, 1);
}

static bool is_watched(void *context, uint32_t address)
{
    const struct sh2_board *board = context;
    return watch_covers(&board->watch, mars_map_sh2(address));
}

static bool filled(void *context, uint32_t address)
{
    struct sh2_board *board = context;
    return watch_note_fill(&board->watch, mars_map_sh2(address),
                           time_min(now(board), board->adapter.actor.ceiling));
}

static void bypassed(void *context, uint32_t address)
{
    struct sh2_board *board = context;
    struct mars_place place = mars_map_sh2(address);
    if (place.target == MARS_SDRAM && board->watch.is_selective)
        watch_note_change(&board->watch, place.offset, now(board));
}

static void dma_changed(void *context, unsigned channel)
{
    struct sh2_board *board = context;
    struct sh2_side *side = &board->state->side;
    if (channel == 0) {
        side->tray_requested = side->tray_taken;
        post(board, MARS_PART_FIFO, EVENT_FIFO_ARM,
             (side->tray_taken + sh2_dma_wanted(board->cpu, 0)) & MARS_TRAY_COUNT_MASK);
    }
    sh2_board_sample_now(board);
}

static void serial_sent(void *context, uint8_t byte)
{
    struct sh2_board *board = context;
    post(board, mars_part_serial(board->adapter.cpu == CPU_MSH2 ? CPU_SSH2 : CPU_MSH2),
         EVENT_SERIAL, byte);
}

static void acknowledged(void *context, unsigned level)
{
    struct sh2_board *board = context;
    adapter_post(&board->adapter, now(board), 0, EVENT_INTERRUPT, level);
    if (board->state->adapter.faults.kinds)
        faults_acknowledge(board, level);
}

/* The checks are to see a loop's first hit on a line after the memory behind it has changed. */
static void record_hits(struct sh2_board *board)
{
    const struct trace *trace = &board->adapter.trace;
    struct actor *actor = &board->adapter.actor;
    for (const struct trace_event *event = trace->events + board->hits_seen;
         event < trace->next && actor->loop.steady_until; event++) {
        if (event->kind != TRACE_FETCH && !(event->kind == TRACE_READ && event->flags & TRACE_HIT))
            continue;
        struct mars_place place = mars_map_sh2(event->address);
        if (place.target == MARS_SDRAM)
            actor_loop_add_line(actor, ADAPTER_SDRAM, place.offset);
        else if (place.target == MARS_CARTRIDGE)
            actor->loop.filter.parts |= MARS_PART_CART;
        else
            actor_loop_limit(actor, 0);
    }
    board->hits_seen = (size_t)(trace->next - trace->events);
}

void sh2_board_end_run(struct sh2_board *board)
{
    record_hits(board);
    adapter_end_run(&board->adapter);
    board->hits_seen = 0;
}

static void begin_loop(void *context)
{
    struct sh2_board *board = context;
    board->hits_seen = (size_t)(board->adapter.trace.next - board->adapter.trace.events);
    adapter_loop_begin(&board->adapter, now(board));
}

static void end_loop(void *context)
{
    struct sh2_board *board = context;
    actor_loop_end(&board->adapter.actor);
}

static void narrow_loop(void *context, uint32_t address, unsigned size, uint32_t bits)
{
    struct sh2_board *board = context;
    adapter_loop_narrow(&board->adapter, mars_decode_sh2(address), size, bits);
}

static uint64_t loop_steady_until(void *context, uint64_t limit)
{
    struct sh2_board *board = context;
    const struct sh2_side *side = &board->state->side;
    record_hits(board);
    /* A write from before the loop began may still await its sample, which no skip may pass. */
    actor_catch_up(&board->adapter.actor, now(board), side->inputs);
    return adapter_loop_steady_until(&board->adapter, now(board), side->inputs,
                                     time_min(limit, side->sample_at));
}

/* The checks and the faults are to see every store. */
static bool may_count(void *context, uint32_t address, unsigned size)
{
    struct sh2_board *board = context;
    struct mars_place place = mars_map_sh2(address);
    if (place.target != MARS_REGISTERS || !mars_is_comm(place.offset) || size == 4 ||
        board->state->adapter.faults.kinds || !actor_loop_allow_writes(&board->adapter.actor))
        return false;
    /* Another's write ends the count. */
    board->adapter.actor.loop.filter.parts |= mars_comm_parts(place.offset, size);
    return true;
}

static void post_count(void *context, struct sh2_count count)
{
    struct sh2_board *board = context;
    struct adapter *adapter = &board->adapter;
    uint32_t offset = mars_map_sh2(count.address).offset;
    uint32_t parts = mars_comm_parts(offset, count.size);
    uint32_t mask = size_mask(count.size);
    /* The last store is always a plain one. */
    if (count.passes > 1 && count.period <= LONGEST_COUNT_PERIOD) {
        uint32_t period = (uint32_t)count.period;
        board->has_counted = true;
        adapter_post(adapter, count.time, parts, EVENT_COUNT, period << 16 | (count.step & mask));
        adapter_trace(adapter, (struct trace_event){count.time, count.pc, period << 8 | offset,
                                                    count.step << 16 | (count.value & mask),
                                                    TRACE_COUNT, .size = count.size});
        count.time += (count.passes - 1) * period;
        count.value += (uint32_t)(count.passes - 1) * count.step;
        count.passes = 1;
        adapter_post(adapter, count.time, parts | BUS_SERIES_END, EVENT_COUNT_END, 0);
    }
    for (; count.passes--; count.time += count.period, count.value += count.step) {
        adapter_post(adapter, count.time, parts, count.size, offset << 16 | (count.value & mask));
        adapter_trace(adapter,
                      (struct trace_event){count.time, count.pc, count.address | MARS_SH2_THROUGH,
                                           count.value & mask, TRACE_WRITE, .size = count.size});
    }
}

static bool may_repeat(void *context, uint32_t address)
{
    struct sh2_board *board = context;
    struct mars_place place = mars_map_sh2(address);
    if (place.target != MARS_SDRAM || !actor_loop_allow_writes(&board->adapter.actor))
        return false;
    actor_loop_add_line(&board->adapter.actor, ADAPTER_SDRAM, place.offset);
    return true;
}

/* These two describe write_at() to generated code. */
static struct sh2_posting sdram_posting(struct sh2_board *board)
{
    return (struct sh2_posting){
        .start = MARS_SH2_SDRAM,
        .bytes = MARS_SDRAM_BYTES,
        .queue = actor_own_queue(&board->adapter.actor, BUS_MEMORY + ADAPTER_SDRAM),
        .image = &board->adapter.actor.images[ADAPTER_SDRAM],
        .actor = board->adapter.cpu,
        .wants_bypassed = true,
        .cycles = {SDRAM_WRITE_CYCLES, SDRAM_WRITE_CYCLES},
        .extra_cycles = &board->state->side.contention_cycles,
    };
}

static struct sh2_posting frame_posting(struct sh2_board *board, bool overwrites)
{
    struct adapter *adapter = &board->adapter;
    return (struct sh2_posting){
        .start = MARS_SH2_FRAME + overwrites * MARS_BUFFER_BYTES,
        .bytes = MARS_BUFFER_BYTES,
        .queue = actor_own_queue(&adapter->actor, BUS_MEMORY + ADAPTER_FRAME),
        .image = &adapter->actor.images[ADAPTER_FRAME],
        .actor = adapter->cpu,
        .base = &adapter->window.base,
        .zero_dropping_sizes = overwrites ? 1 + 2 + 4 : 1,
        .cycles = {FRAME_WRITE_CYCLES, 2 * FRAME_WRITE_CYCLES},
        .extra_cycles = &board->state->side.contention_cycles,
        .until = &adapter->window.until,
        .is_open = &adapter->window.is_owned,
        .used_at = &adapter->window.used_at,
        .drained_at = &board->state->side.drained_at,
        .drain_cycles = {FRAME_DRAIN_CYCLES, 2 * FRAME_DRAIN_CYCLES},
        .backlog_cycles = FRAME_FIFO_WORDS * FRAME_DRAIN_CYCLES,
    };
}

struct sh2_bus sh2_board_bus(struct sh2_board *board)
{
    return (struct sh2_bus){
        .context = board,
        .read = read_bus,
        .read_line = read_line,
        .write = write_bus,
        .read_locked = read_locked,
        .is_watched = is_watched,
        .filled = filled,
        .bypassed = bypassed,
        .dma_changed = dma_changed,
        .serial_sent = serial_sent,
        .acknowledged = acknowledged,
        .intercept = faults_intercept,
        .may_count = may_count,
        .count = post_count,
        .may_repeat = may_repeat,
        .gate = {board, begin_loop, narrow_loop, loop_steady_until},
        .end_loop = end_loop,
        .busy_word = MARS_SH2_REGISTERS + MARS_FRAME_CONTROL,
        .postings = {sdram_posting(board), frame_posting(board, false), frame_posting(board, true)},
        .posting_count = actor_may_batch(&board->adapter.actor) ? SH2_POSTINGS : 0,
    };
}
