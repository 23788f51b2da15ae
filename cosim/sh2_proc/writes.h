/* An SH-2's writes through its external bus, by a call or straight from generated code. */
#ifndef COSIM_SH2_PROC_WRITES_H
#define COSIM_SH2_PROC_WRITES_H

#include "cosim/sh2_proc/board.h"

void writes_connect(struct sh2_bus *bus, struct sh2_board *board);

#endif
