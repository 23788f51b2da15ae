#include "cosim/sh2_proc/boot.h"

#include "cosim/tap/tap.h"
#include "shm/alloc.h"

enum {
    /* Estimates. The master's test of SDRAM outlasts the start-up code's clearing of the frame
     * buffers; its copy outlasts the clearing of COMM4-7 that follows the checksum. */
    TEST_CYCLES = 1000000,
    LOAD_CYCLES = 20000,
    /* No program can see when the copy is made, so it is made this long before the test ends. A
     * snapshot of the frame in which the programs start then has it. */
    COPY_LEAD_CYCLES = TEST_CYCLES - 10000,
    CHECKSUM = MARS_COMM + 8,
    HEADER_ENTRIES = MARS_SH2_THROUGH + MARS_SH2_CARTRIDGE + 0x3e0,
    CACHE_ON = 0x01,
    ZERO_RUN_WORDS = 256,
};

static const uint32_t STACKS[2] = {0x06040000, 0x0603f800};

static void write_comm(struct sh2_board *board, unsigned offset, unsigned size, uint32_t value)
{
    uint64_t now = board->state->chip.now;
    if (board->tap)
        tap_note_write(board->tap, now, MARS_SH2_THROUGH + MARS_SH2_REGISTERS + offset, size,
                       value);
    for (unsigned i = 0; i < size; i += 2)
        adapter_write_register(&board->adapter, now, offset + i, 2,
                               (uint16_t)(value >> 8 * (size - 2 - i)));
    adapter_trace(&board->adapter,
                  (struct trace_event){now, 0, MARS_SH2_THROUGH + MARS_SH2_REGISTERS + offset,
                                       value, .kind = TRACE_WRITE, .size = (uint8_t)size});
}

static void load_sdram(struct sh2_board *board)
{
    struct adapter *adapter = &board->adapter;
    uint64_t now = board->state->chip.now;
    uint8_t *sdram = alloc_zeroed(MARS_SDRAM_BYTES, 1);
    mars_boot_load(adapter->rom, sdram);
    for (uint32_t offset = 0; offset < MARS_SDRAM_BYTES; offset += 4) {
        if (offset % (2 * ZERO_RUN_WORDS) == 0)
            adapter_store(adapter, now, ADAPTER_SDRAM, bus_fill(offset, ZERO_RUN_WORDS, 0));
        if (load32(sdram + offset))
            adapter_store(adapter, now, ADAPTER_SDRAM,
                          bus_store(offset, 4, load32(sdram + offset)));
    }
    free(sdram);
}

static void start_program(struct sh2_board *board)
{
    struct sh2_state *chip = &board->state->chip;
    struct mars_header header = mars_header(board->adapter.rom);
    unsigned index = board->adapter.cpu - CPU_MSH2;

    chip->r[0] = index ? MARS_SLAVE_OK : MARS_MASTER_OK;
    chip->r[8] = chip->pc = header.entry[index];
    chip->r[13] = HEADER_ENTRIES + 4 * index;
    chip->r[14] = chip->gbr = MARS_SH2_THROUGH + MARS_SH2_REGISTERS;
    chip->r[SH2_SP] = STACKS[index];
    chip->vbr = header.vbr[index];
    sh2_set_ccr(chip, CACHE_ON);
    sh2_state_changed(board->cpu);

    write_comm(board, MARS_COMM + 4 * index, 4, chip->r[0]);
    adapter_trace(&board->adapter, (struct trace_event){chip->now, chip->pc, chip->vbr,
                                                        chip->r[SH2_SP], .kind = TRACE_START});
    board->state->side.phase = SH2_RUNNING;
}

static void enter_reset(struct sh2_board *board)
{
    struct sh2_side *side = &board->state->side;
    side->phase = SH2_IN_RESET;
    side->irq = (struct mars_irq){0};
    sh2_reset(board->cpu);
    adapter_post(&board->adapter, board->state->chip.now, MARS_PART_FIFO, EVENT_FIFO_ARM,
                 side->tray_taken);
}

static void finish_test(struct sh2_board *board)
{
    struct mars_rom rom = board->adapter.rom;
    if (board->adapter.cpu == CPU_MSH2) {
        write_comm(board, CHECKSUM, 2, mars_header(rom).checksum ? mars_checksum(rom) : 0);
        board->state->side.boot_at += LOAD_CYCLES;
    }
    board->state->side.phase = SH2_LOADING;
}

bool boot_advance(struct sh2_board *board)
{
    const struct mars *mars = &board->state->adapter.shared.mars;
    struct sh2_side *side = &board->state->side;
    uint64_t now = board->state->chip.now;

    /* Without ADEN the boot ROM goes to sleep, but a program that is running goes on. */
    if (!mars->cart.res && side->phase != SH2_IN_RESET)
        enter_reset(board);
    if (side->phase == SH2_IN_RESET && mars->cart.res && mars->cart.aden) {
        side->phase = SH2_TESTING;
        side->boot_at = now + TEST_CYCLES;
        side->has_loaded = board->adapter.cpu != CPU_MSH2;
    }
    if (side->phase == SH2_TESTING && !side->has_loaded &&
        now >= side->boot_at - COPY_LEAD_CYCLES) {
        load_sdram(board);
        side->has_loaded = true;
    }
    if (side->phase == SH2_TESTING && now >= side->boot_at)
        finish_test(board);

    if (side->phase == SH2_LOADING && board->adapter.cpu == CPU_SSH2) {
        side->inputs |= mars_comm_parts(MARS_COMM, 4);
        if (load32(mars->comm) == MARS_MASTER_OK)
            start_program(board);
    } else if (side->phase == SH2_LOADING && now >= side->boot_at) {
        start_program(board);
    } else if (side->phase == SH2_TESTING || side->phase == SH2_LOADING) {
        side->sample_at = side->boot_at - (side->has_loaded ? 0 : COPY_LEAD_CYCLES);
    }
    return side->phase >= SH2_RUNNING;
}
