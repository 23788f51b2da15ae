/* Reports as text for people. */
#ifndef COSIM_REPORT_PRINT_H
#define COSIM_REPORT_PRINT_H

#include "cosim/report/report.h"

#include <stdio.h>

struct print_style {
    bool colour;
    bool verbose; /* every finding in full, handshakes and statistics */
};

void print_report(FILE *stream, const struct report *report, struct print_style style);

/* Only its last lines: the verdict, and how many findings there are. */
void print_verdict(FILE *stream, const struct report *report, struct print_style style);

/* One finding in full, without colour. */
void print_entry(FILE *stream, const struct report *report, const struct report_entry *entry);

/* What `cosim explain` says of a type. */
void print_type(FILE *stream, const struct finding_type *type);

/* What a reader must know of how the run was set up, as lines under a verdict. */
void print_set_up(FILE *stream, const struct report *report);

void print_line(FILE *stream, const struct report *report, const struct report_line *line);

#endif
