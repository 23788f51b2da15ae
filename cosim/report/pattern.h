/* Picks out findings, for expectations and suppressions. */
#ifndef COSIM_REPORT_PATTERN_H
#define COSIM_REPORT_PATTERN_H

#include "cosim/report/report.h"

struct pattern {
    const char *name;   /* a type, a kind, an id or "any" */
    const char *symbol; /* of the guilty instruction, or NULL */
    bool cpus[ACTOR_LIMIT];
    bool has_address, only_unexpected;
    uint32_t addresses[CPU_COUNT]; /* canonical */
    enum severity least, most;
};

/* A failed expectation of the scenario's matches no pattern. */
bool pattern_matches(const struct pattern *pattern, const struct report *report,
                     const struct report_entry *entry);

#endif
