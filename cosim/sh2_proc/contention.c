#include "cosim/sh2_proc/contention.h"

enum {
    STRETCHES = BUS_LOAD_SLOTS / 2, /* of a frame */
    /* An estimate: what is left of the other's access, and the hand-over, if it always has one. */
    FULL_LOAD_CYCLES = 4,
};

static_assert(ADAPTER_MAX_WINDOW_CYCLES < 384000 / STRETCHES * (STRETCHES - 1) - 8192,
              "a load is final before it is used");

void contention_next_stretch(struct sh2_board *board)
{
    struct adapter *adapter = &board->adapter;
    struct sh2_side *side = &board->state->side;
    const struct sh2_state *chip = &board->state->chip;
    uint8_t(*loads)[BUS_LOAD_SLOTS] = adapter->state->shared.bus_loads;
    bool is_slave = adapter->cpu == CPU_SSH2;
    uint64_t length = frame_start_time(1, adapter->segment->pal) / STRETCHES;

    actor_catch_up(&adapter->actor, chip->now, BUS_EVERY_PART);
    if (side->stretch_end) {
        uint64_t busy = time_min(chip->bus_cycles - side->stretch_bus_cycles, length);
        uint8_t load = (uint8_t)((busy * FULL_LOAD_CYCLES + length / 2) / length);
        if (load != loads[is_slave][side->stretch])
            adapter_post(adapter, chip->now, 0, EVENT_BUS_LOAD, side->stretch << 8 | load);
        side->stretch = (side->stretch + 1) % BUS_LOAD_SLOTS;
    }
    side->stretch_bus_cycles = chip->bus_cycles;
    side->stretch_end =
        adapter->state->frame_end - (STRETCHES - 1 - side->stretch % STRETCHES) * length;

    uint8_t cycles = loads[!is_slave][(side->stretch + STRETCHES) % BUS_LOAD_SLOTS];
    cycles += side->fault_cycles;
    if (cycles != side->contention_cycles)
        sh2_forget_loop(board->cpu);
    side->contention_cycles = cycles;
}
