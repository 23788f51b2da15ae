/* An SH-2's injected faults. */
#ifndef COSIM_SH2_PROC_FAULTS_H
#define COSIM_SH2_PROC_FAULTS_H

#include "cosim/sh2_proc/board.h"

extern const struct adapter_core sh2_board_core;

/* Call between instructions, from the cursor's `due` on. May lower the side's `sample_at`. */
void faults_meet(struct sh2_board *board);

/* These two are for when the cursor holds any fault. The first returns the level that the chip gets
 * in place of the true one. */
unsigned faults_filter_level(struct sh2_board *board, unsigned level);
void faults_acknowledge(struct sh2_board *board, unsigned level);

/* The `intercept` of struct sh2_bus. */
int faults_intercept(void *context, unsigned source, unsigned vector);

#endif
