#include "cosim/sh2_proc/bus.h"

#include "cosim/sh2_proc/access.h"
#include "cosim/sh2_proc/faults.h"
#include "cosim/sh2_proc/loops.h"
#include "cosim/sh2_proc/reads.h"
#include "cosim/sh2_proc/writes.h"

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

struct sh2_bus sh2_board_bus(struct sh2_board *board)
{
    struct sh2_bus bus = {
        .context = board,
        .is_watched = is_watched,
        .filled = filled,
        .bypassed = bypassed,
        .dma_changed = dma_changed,
        .serial_sent = serial_sent,
        .acknowledged = acknowledged,
        .intercept = faults_intercept,
        .busy_word = MARS_SH2_REGISTERS + MARS_FRAME_CONTROL,
        .shortcuts = {.are_open = actor_may_batch(&board->adapter.actor),
                      .actor = board->adapter.cpu,
                      .extra_cycles = &board->state->side.contention_cycles},
    };
    reads_connect(&bus, board);
    writes_connect(&bus, board);
    loops_connect(&bus, board);
    return bus;
}
