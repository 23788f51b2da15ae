/* Reports as JUnit XML: one test case for each run. */
#ifndef COSIM_REPORT_JUNIT_H
#define COSIM_REPORT_JUNIT_H

#include "cosim/report/report.h"

#include <stdio.h>

struct junit {
    FILE *cases; /* writes to `text`, so the struct must stay where it is */
    char *text;
    size_t bytes;
    unsigned tests, failures, errors;
    double seconds;
};

void junit_open(struct junit *junit);
void junit_close(struct junit *junit);

void junit_add_report(struct junit *junit, const char *name, const struct report *report);

/* A run in which the simulator failed. */
void junit_add_error(struct junit *junit, const char *name, const char *message);

bool junit_write(struct junit *junit, const char *path, struct error *err);

#endif
