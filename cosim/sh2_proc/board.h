/* An SH-2's process: the chip, and the 32X around it. Master and slave run this same code. */
#ifndef COSIM_SH2_PROC_BOARD_H
#define COSIM_SH2_PROC_BOARD_H

#include "cosim/adapter/adapter.h"
#include "cosim/sh2/sh2.h"
#include "cosim/sh2_proc/watch.h"

/* An SH-2 samples what other CPUs do to its inputs (CMD, RES, the timers' settings, the FIFO) on a
 * grid of this many cycles. That is part of the timing model: it gives lockstep its look-ahead. */
enum { SH2_SAMPLE_CYCLES = 32 };

static inline uint64_t sh2_next_sample(uint64_t time)
{
    return time - time % SH2_SAMPLE_CYCLES + SH2_SAMPLE_CYCLES;
}

struct sh2_board {
    struct adapter adapter;
    struct sh2_board_state *state;
    struct sh2 *cpu;
    struct watch watch;
    struct lease rom_lease;
    uint32_t rom_reach;
    uint64_t locked_at; /* between the halves of a TAS, the time of its read */
    size_t hits_seen;   /* events of the trace that the loop's record has taken in */
    bool has_counted;   /* it has skipped a loop that counts in COMM */
    struct tap *tap;    /* NULL without a debugger */
    const struct sh2_bus *plain_bus;
};

/* Has the inputs sampled at the end of the running instruction. */
static inline void sh2_board_sample_now(struct sh2_board *board)
{
    board->state->side.sample_at = 0;
    sh2_stop(board->cpu, 0);
}

#endif
