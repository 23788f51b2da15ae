/* The faults that struck in a run, in the words of the program. */
#ifndef COSIM_REPORT_STRIKE_H
#define COSIM_REPORT_STRIKE_H

#include "cosim/report/report.h"

enum { STRIKE_TEXT_BYTES = 400 };

/* "the master is held 212 cycles at cmd_handler+0x1C" */
void strike_describe(const struct report *report, const struct fault_strike *strike,
                     char text[STRIKE_TEXT_BYTES]);

/* The same for a fault that did not strike, with no place in the 32X's code. */
void strike_describe_fault(const struct report *report, const struct fault *fault,
                           char text[STRIKE_TEXT_BYTES]);

/* The name of the model's point at which the fault is, or NULL. */
const char *strike_point(const struct report *report, const struct fault *fault);

#endif
