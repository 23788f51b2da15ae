/* The values that a scenario names. */
#ifndef COSIM_RUN_MEASURE_H
#define COSIM_RUN_MEASURE_H

#include "cosim/run/observe.h"

/* Puts those that are due now into the report, and returns the next frame at which one is, or
 * FRAME_END. The formulas are worked out at the last frame. */
uint32_t measure_frame(const struct moment *now);

#endif
