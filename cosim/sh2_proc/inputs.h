/* What reaches an SH-2 without its asking: reset and the boot, interrupts, DMA requests and bytes
 * on the serial line. */
#ifndef COSIM_SH2_PROC_INPUTS_H
#define COSIM_SH2_PROC_INPUTS_H

#include "cosim/sh2_proc/board.h"

/* Call between instructions, once `sample_at` has come, with the shared state caught up. */
void inputs_sample(struct sh2_board *board);

/* Passes on the external requests: a bit for each level. */
void inputs_set_levels(struct sh2_board *board, unsigned levels);

#endif
