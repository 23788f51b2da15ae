#include "cosim/sh2_proc/reads.h"

#include "cosim/sh2_proc/access.h"

NEVER_INLINE uint16_t read_fifo(struct sh2_board *board)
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

static struct sh2_read read_register(struct sh2_board *board, unsigned offset, unsigned size)
{
    if (offset / 2 == MARS_FIFO / 2)
        return (struct sh2_read){mars_lanes_value(read_fifo(board), offset, size), SYSTEM_CYCLES};
    struct adapter_access access = adapter_read_register(&board->adapter, now(board), offset, size);
    if (offset / 2 == MARS_ADAPTER / 2)
        access.value |= mars_lanes_value(board->state->side.irq.enabled, offset, size);
    return (struct sh2_read){access.value, register_cycles(offset) + access.stall_cycles};
}

#define READER(name, offset_of_it, size)                                                    \
    SPECIALISED struct sh2_read name(struct sh2_board *board, MAYBE_UNUSED unsigned offset) \
    {                                                                                       \
        return read_register(board, offset_of_it, size);                                    \
    }

/* Programs read these all the time. */
READER(read_comm_byte, MARS_COMM + offset % MARS_COMM_BYTES, 1)
READER(read_comm_word, MARS_COMM + offset % MARS_COMM_BYTES / 2 * 2, 2)
READER(read_pwm_left, MARS_PWM_LEFT, 2)
READER(read_pwm_right, MARS_PWM_RIGHT, 2)
READER(read_pwm_mono, MARS_PWM_MONO, 2)
READER(read_clear_pwm, MARS_CLEAR_PWM, 2)
READER(read_control_word, MARS_FRAME_CONTROL, 2)
READER(read_control_byte, MARS_FRAME_CONTROL + 1, 1)
READER(read_other_byte, offset, 1)
READER(read_other_word, offset, 2)

ALWAYS_INLINE struct sh2_read read_byte(struct sh2_board *board, unsigned offset)
{
    return mars_is_comm(offset)               ? read_comm_byte(board, offset)
           : offset == MARS_FRAME_CONTROL + 1 ? read_control_byte(board, offset)
                                              : read_other_byte(board, offset);
}

ALWAYS_INLINE struct sh2_read read_word(struct sh2_board *board, unsigned offset)
{
    return mars_is_comm(offset)           ? read_comm_word(board, offset)
           : offset == MARS_PWM_MONO      ? read_pwm_mono(board, offset)
           : offset == MARS_FRAME_CONTROL ? read_control_word(board, offset)
           : offset == MARS_CLEAR_PWM     ? read_clear_pwm(board, offset)
           : offset == MARS_PWM_LEFT      ? read_pwm_left(board, offset)
           : offset == MARS_PWM_RIGHT     ? read_pwm_right(board, offset)
                                          : read_other_word(board, offset);
}

NEVER_INLINE struct sh2_read read_long(struct sh2_board *board, unsigned offset)
{
    struct sh2_read high = read_word(board, offset);
    struct sh2_read low = read_word(board, offset + 2);
    return (struct sh2_read){high.value << 16 | low.value, high.cycles + register_cycles(offset)};
}

ALWAYS_INLINE struct sh2_read read_registers(struct sh2_board *board, unsigned offset,
                                             unsigned size)
{
    return size == 2   ? read_word(board, offset)
           : size == 1 ? read_byte(board, offset)
                       : read_long(board, offset);
}

/* A read of the frame buffer waits for the writes before it. */
static uint32_t frame_read_cycles(struct sh2_board *board, unsigned size)
{
    uint64_t wait = time_max(board->state->side.drained_at, now(board)) - now(board);
    if (wait)
        actor_loop_limit(&board->adapter.actor, 0);
    return (uint32_t)wait + FRAME_READ_CYCLES * words_in(size);
}

/* The shortcut takes the areas up to the first that the mapper has moved, or that is under watch.
 */
static void lease_rom(struct sh2_board *board)
{
    const struct mars_cart *cart = &board->state->adapter.shared.mars.cart;
    struct actor *actor = &board->adapter.actor;
    unsigned areas = 0;
    while (areas < MARS_CART_AREAS && cart->pages[areas] == areas &&
           !(board->watch.areas >> areas & 1))
        areas++;
    uint32_t most = cart->save_control & MARS_SAVE_MAPPED ? MARS_SAVE_START : MARS_CART_BYTES;
    most = (uint32_t)time_min(most, board->adapter.rom.size);
    board->rom_reach = cart->rv ? 0 : (uint32_t)time_min(most, areas * MARS_CART_AREA_BYTES);
    board->rom_lease =
        (struct lease){actor_next_change(actor, MARS_PART_CART, actor->ceiling), now(board)};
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
        if (now(board) >= board->rom_lease.until && !adapter->actor.in_lockstep)
            lease_rom(board);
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

ALWAYS_INLINE struct sh2_read read_memory(struct sh2_board *board, struct mars_place place,
                                          unsigned size)
{
    const uint8_t *bytes;
    uint32_t cycles = find_bytes(board, place, size, &bytes);
    return (struct sh2_read){load_sized(bytes, size), cycles};
}

SPECIALISED struct sh2_read read_sdram(struct sh2_board *board, uint32_t offset, unsigned size)
{
    return read_memory(board, (struct mars_place){MARS_SDRAM, offset}, size);
}

NEVER_INLINE struct sh2_read read_elsewhere(struct sh2_board *board, uint32_t address,
                                            unsigned size)
{
    struct mars_place place = mars_decode_sh2(address);
    return place.target == MARS_REGISTERS ? read_registers(board, place.offset, size)
                                          : read_memory(board, place, size);
}

static struct sh2_read read_bus(void *context, uint32_t address, unsigned size)
{
    struct sh2_board *board = context;
    uint32_t in_registers = address - MARS_SH2_REGISTERS, in_sdram = address - MARS_SH2_SDRAM;
    struct sh2_read read = in_registers < MARS_VDP_END   ? read_registers(board, in_registers, size)
                           : in_sdram < MARS_SDRAM_BYTES ? read_sdram(board, in_sdram, size)
                                                         : read_elsewhere(board, address, size);
    read.cycles += board->state->side.contention_cycles;
    return read;
}

static uint32_t read_line(void *context, uint32_t address, uint8_t line[SH2_LINE_BYTES])
{
    struct sh2_board *board = context;
    struct mars_place place = mars_decode_sh2(address);
    uint32_t cycles = board->state->side.contention_cycles;
    if (place.target == MARS_REGISTERS) {
        for (unsigned i = 0; i < SH2_LINE_BYTES; i += 4) {
            struct sh2_read read = read_long(board, place.offset + i);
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

/* TAS's write is stamped with the time of its read, so that nothing can come between them. */
static struct sh2_read read_locked(void *context, uint32_t address)
{
    struct sh2_board *board = context;
    board->locked_at = now(board);
    actor_lock(&board->adapter.actor, now(board));
    return read_bus(board, address, 1);
}

void reads_connect(struct sh2_bus *bus, struct sh2_board *board)
{
    struct actor *actor = &board->adapter.actor;
    bus->read = read_bus;
    bus->read_line = read_line;
    bus->read_locked = read_locked;
    /* These two describe find_bytes() to generated code. */
    bus->shortcuts.ram = (struct sh2_direct_ram){
        .start = MARS_SH2_SDRAM,
        .bytes = MARS_SDRAM_BYTES,
        .image = &actor->images[ADAPTER_SDRAM],
        .committed = &actor->committed,
        .is_quiet = board->watch.is_quiet,
        .cycles = SDRAM_READ_CYCLES,
    };
    bus->shortcuts.rom = (struct sh2_direct_rom){
        .start = MARS_SH2_CARTRIDGE,
        .span = MARS_CART_BYTES,
        .bytes = board->adapter.rom.bytes,
        .reach = &board->rom_reach,
        .lease = &board->rom_lease,
        .is_watched = board->watch.written,
        .word_cycles = CARTRIDGE_CYCLES,
    };
}
