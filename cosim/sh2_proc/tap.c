#include "cosim/sh2_proc/tap.h"

#include "cosim/sh2/spy.h"

static struct sh2_read read_bus(void *context, uint32_t address, unsigned size)
{
    struct sh2_board *board = context;
    sh2_spy_bus(board->cpu, address, size, false, 0);
    return board->plain_bus->read(board, address, size);
}

static uint32_t read_line(void *context, uint32_t address, uint8_t line[SH2_LINE_BYTES])
{
    struct sh2_board *board = context;
    sh2_spy_bus(board->cpu, address, SH2_LINE_BYTES, false, 0);
    return board->plain_bus->read_line(board, address, line);
}

static uint32_t write_bus(void *context, uint32_t address, unsigned size, uint32_t value)
{
    struct sh2_board *board = context;
    sh2_spy_bus(board->cpu, address, size, true, value);
    return board->plain_bus->write(board, address, size, value);
}

static void set_spy(void *context, const struct spy *spy)
{
    struct sh2_board *board = context;
    if (!spy || (!spy->wants_reads && !spy->wants_writes)) {
        sh2_set_spy(board->cpu, spy, board->plain_bus);
        return;
    }
    struct sh2_bus bus = *board->plain_bus;
    bus.read = spy->wants_reads ? read_bus : bus.read;
    bus.read_line = spy->wants_reads ? read_line : bus.read_line;
    bus.write = spy->wants_writes ? write_bus : bus.write;
    sh2_set_spy(board->cpu, spy, &bus);
}

static void set_register(void *context, unsigned number, uint32_t value)
{
    struct sh2_board *board = context;
    struct sh2_state *chip = &board->state->chip;
    sh2_set_register(chip, number, value);
    if (number == SH2_PC) {
        chip->prefetch_pc = 0;
        chip->asleep = false;
    }
    sh2_state_changed(board->cpu);
}

static void store(void *context, uint32_t address, unsigned size, uint32_t value)
{
    struct sh2_board *board = context;
    sh2_store_at_once(board->cpu, address, size, value);
    sh2_state_changed(board->cpu);
}

void sh2_board_tap(struct sh2_board *board, const struct sh2_bus *bus)
{
    board->plain_bus = bus;
    board->tap = tap_new(&board->adapter, &(struct tap_board){board->state, sizeof *board->state,
                                                              set_register, store, set_spy});
}
