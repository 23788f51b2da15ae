/* An SH-2's board as the debugger's tap reaches it. */
#ifndef COSIM_SH2_PROC_TAP_H
#define COSIM_SH2_PROC_TAP_H

#include "cosim/sh2_proc/board.h"
#include "cosim/tap/tap.h"

/* Sets `board->tap`, in a run with a debugger. `bus` is the CPU's, and must last. */
void sh2_board_tap(struct sh2_board *board, const struct sh2_bus *bus);

#endif
