/* Which passes of a loop an SH-2 may skip (base/loop_gate.h), and the stores that those make. */
#ifndef COSIM_SH2_PROC_LOOPS_H
#define COSIM_SH2_PROC_LOOPS_H

#include "cosim/sh2_proc/board.h"

void loops_connect(struct sh2_bus *bus, struct sh2_board *board);

/* Ends a call of sh2_run(). */
void sh2_board_end_run(struct sh2_board *board);

#endif
