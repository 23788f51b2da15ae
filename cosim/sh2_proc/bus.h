/* The SH-2's side of the 32X: its external bus, and what the chip tells the board. */
#ifndef COSIM_SH2_PROC_BUS_H
#define COSIM_SH2_PROC_BUS_H

#include "cosim/sh2_proc/board.h"

struct sh2_bus sh2_board_bus(struct sh2_board *board);

#endif
