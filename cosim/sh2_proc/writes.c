#include "cosim/sh2_proc/writes.h"

#include "cosim/adapter/debug_port.h"
#include "cosim/sh2_proc/access.h"
#include "cosim/sh2_proc/inputs.h"

static uint32_t frame_write_cycles(struct sh2_board *board, unsigned size)
{
    uint64_t *drained_at = &board->state->side.drained_at;
    *drained_at = time_max(*drained_at, now(board)) + FRAME_DRAIN_CYCLES * words_in(size);
    uint64_t least = FRAME_WRITE_CYCLES * words_in(size);
    uint64_t room_in = *drained_at - now(board);
    uint64_t backlog = FRAME_FIFO_WORDS * FRAME_DRAIN_CYCLES;
    return (uint32_t)(room_in > backlog + least ? room_in - backlog : least);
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

#define WRITER(name, offset_of_it, size)                                                      \
    SPECIALISED uint32_t name(struct sh2_board *board, MAYBE_UNUSED unsigned offset,          \
                              uint32_t value)                                                 \
    {                                                                                         \
        uint32_t cycles = write_register(board, offset_of_it, size, value & size_mask(size)); \
        posted(board);                                                                        \
        return cycles;                                                                        \
    }

/* Programs write these all the time. */
WRITER(write_comm_byte, MARS_COMM + offset % MARS_COMM_BYTES, 1)
WRITER(write_comm_word, MARS_COMM + offset % MARS_COMM_BYTES / 2 * 2, 2)
WRITER(write_pwm_left, MARS_PWM_LEFT, 2)
WRITER(write_pwm_right, MARS_PWM_RIGHT, 2)
WRITER(write_pwm_mono, MARS_PWM_MONO, 2)
WRITER(write_clear_pwm, MARS_CLEAR_PWM, 2)
WRITER(write_other_byte, offset, 1)
WRITER(write_other_word, offset, 2)

ALWAYS_INLINE uint32_t write_word(struct sh2_board *board, unsigned offset, uint32_t value)
{
    return mars_is_comm(offset)       ? write_comm_word(board, offset, value)
           : offset == MARS_CLEAR_PWM ? write_clear_pwm(board, offset, value)
           : offset == MARS_PWM_LEFT  ? write_pwm_left(board, offset, value)
           : offset == MARS_PWM_RIGHT ? write_pwm_right(board, offset, value)
           : offset == MARS_PWM_MONO  ? write_pwm_mono(board, offset, value)
                                      : write_other_word(board, offset, value);
}

NEVER_INLINE uint32_t write_long(struct sh2_board *board, unsigned offset, uint32_t value)
{
    uint32_t cycles = write_word(board, offset, value >> 16);
    write_word(board, offset + 2, value);
    return cycles + register_cycles(offset);
}

ALWAYS_INLINE uint32_t write_registers(struct sh2_board *board, unsigned offset, unsigned size,
                                       uint32_t value)
{
    return size == 2              ? write_word(board, offset, value)
           : size == 4            ? write_long(board, offset, value)
           : mars_is_comm(offset) ? write_comm_byte(board, offset, value)
                                  : write_other_byte(board, offset, value);
}

ALWAYS_INLINE uint32_t write_memory(struct sh2_board *board, struct mars_place place, unsigned size,
                                    uint32_t value)
{
    uint64_t time = board->locked_at ? board->locked_at : now(board);
    if (!actor_may_batch(&board->adapter.actor))
        posted(board);
    if (place.target == MARS_SDRAM) {
        adapter_store(&board->adapter, time, ADAPTER_SDRAM, bus_store(place.offset, size, value));
        return SDRAM_WRITE_CYCLES;
    }
    if (mars_is_frame(place.target)) {
        adapter_write_frame(&board->adapter, time, place, size, value);
        return frame_write_cycles(board, size);
    }
    if (place.target == MARS_NOTHING)
        debug_port_write(&board->adapter, now(board), place.offset, size, value & size_mask(size));
    if (place.target != MARS_CARTRIDGE)
        return SYSTEM_CYCLES * words_in(size);
    reach_cartridge(board, place.offset);
    if (board->watch.is_selective)
        watch_note_rom_store(&board->watch, MARS_SH2_CARTRIDGE + place.offset);
    return CARTRIDGE_CYCLES * words_in(size);
}

SPECIALISED uint32_t write_sdram(struct sh2_board *board, uint32_t offset, unsigned size,
                                 uint32_t value)
{
    return write_memory(board, (struct mars_place){MARS_SDRAM, offset}, size, value);
}

NEVER_INLINE uint32_t write_elsewhere(struct sh2_board *board, uint32_t address, unsigned size,
                                      uint32_t value)
{
    struct mars_place place = mars_decode_sh2(address);
    return place.target == MARS_REGISTERS ? write_registers(board, place.offset, size, value)
                                          : write_memory(board, place, size, value);
}

static uint32_t write_bus(void *context, uint32_t address, unsigned size, uint32_t value)
{
    struct sh2_board *board = context;
    uint32_t in_registers = address - MARS_SH2_REGISTERS, in_sdram = address - MARS_SH2_SDRAM;
    uint32_t cycles = in_registers < MARS_VDP_END
                          ? write_registers(board, in_registers, size, value)
                      : in_sdram < MARS_SDRAM_BYTES ? write_sdram(board, in_sdram, size, value)
                                                    : write_elsewhere(board, address, size, value);
    board->locked_at = 0;
    return cycles + board->state->side.contention_cycles;
}

/* These two describe write_bus() to generated code. */
static struct sh2_posting sdram_posting(struct sh2_board *board)
{
    return (struct sh2_posting){
        .start = MARS_SH2_SDRAM,
        .bytes = MARS_SDRAM_BYTES,
        .queue = actor_own_queue(&board->adapter.actor, BUS_MEMORY + ADAPTER_SDRAM),
        .image = &board->adapter.actor.images[ADAPTER_SDRAM],
        .wants_bypassed = true,
        .cycles = {SDRAM_WRITE_CYCLES, SDRAM_WRITE_CYCLES},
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
        .base = &adapter->window.base,
        .zero_dropping_sizes = overwrites ? 1 + 2 + 4 : 1,
        .cycles = {FRAME_WRITE_CYCLES, 2 * FRAME_WRITE_CYCLES},
        .lease = &adapter->window.lease,
        .is_open = &adapter->window.is_owned,
        .drained_at = &board->state->side.drained_at,
        .drain_cycles = {FRAME_DRAIN_CYCLES, 2 * FRAME_DRAIN_CYCLES},
        .backlog_cycles = FRAME_FIFO_WORDS * FRAME_DRAIN_CYCLES,
    };
}

void writes_connect(struct sh2_bus *bus, struct sh2_board *board)
{
    bus->write = write_bus;
    bus->shortcuts.postings[0] = sdram_posting(board);
    bus->shortcuts.postings[1] = frame_posting(board, false);
    bus->shortcuts.postings[2] = frame_posting(board, true);
}
