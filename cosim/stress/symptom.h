/* What a run with faults shows that the plain run does not. */
#ifndef COSIM_STRESS_SYMPTOM_H
#define COSIM_STRESS_SYMPTOM_H

#include "cosim/scenario/scenario.h"

enum symptom_grade { SYMPTOM_NONE, SYMPTOM_WARNING, SYMPTOM_DEADLINE, SYMPTOM_FAILURE };

struct symptom {
    uint64_t key;   /* of the finding that shows it best */
    uint64_t cause; /* of the race behind it; with none, the same */
    uint32_t grade;
    uint32_t entry; /* that finding's index in the report */
};

/* The run with no faults. */
struct reference {
    const struct scenario *scenario;
    struct report report;
    bool races_beam; /* its picture depends on when, within a frame, its code runs */
};

/* The gravest. `has_hardware_fault` excuses no deadline. */
struct symptom symptom_find(const struct reference *plain, const struct report *report,
                            bool has_hardware_fault);

/* Whether the event is one that makes a picture depend on the beam. */
bool symptom_races_beam(const struct trace_event *event);

/* A failed expectation on findings is no symptom: a finding that it rules out stands for itself,
 * and one that it wants need not come under every timing. */
bool symptom_is_on_findings(const struct scenario *scenario, const struct report_entry *entry);

#endif
