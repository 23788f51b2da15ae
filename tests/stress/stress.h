/* Campaigns on the examples, and on the programs of cases.s. */
#ifndef TESTS_STRESS_STRESS_H
#define TESTS_STRESS_STRESS_H

#include "tests/support/cosim.h"

#include <string.h>

#define HAZARD(name) (SOURCE_DIR "/scenarios/hazards/" name ".json")
#define stress(...) cosim("stress", "--json", "--jobs", "1", __VA_ARGS__)

enum stress_case {
    IN_SLOT = 1,
    BEFORE_INTERRUPT,
    AFTER_INTERRUPT,
    TWO_HOLDS,
    ROOMY,
    FILL,
    BEAM,
    BEFORE_SLEEP,
    TORN_LONG
};

/* Returns the scenario's path. */
static inline const char *write_case(enum stress_case number)
{
    scratch_text("case.json",
                 "{'rom': '%s/tests/stress/case-%d.32x', 'frames': 4,"
                 " 'symbols': {'sh2': '%s/tests/stress/case-%d.sh2.elf'},"
                 " 'expect': [{'cpu': 'msh2', 'read32': 'result+0x20000000', 'equals': 1}]}",
                 BUILD_DIR, number, BUILD_DIR, number);
    return "case.json";
}

#endif
