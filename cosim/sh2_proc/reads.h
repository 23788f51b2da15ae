/* An SH-2's reads through its external bus. */
#ifndef COSIM_SH2_PROC_READS_H
#define COSIM_SH2_PROC_READS_H

#include "cosim/sh2_proc/board.h"

void reads_connect(struct sh2_bus *bus, struct sh2_board *board);

#endif
