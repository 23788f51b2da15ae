/* Which findings have been told while the run goes on. */
#ifndef COSIM_CHECK_NEWS_H
#define COSIM_CHECK_NEWS_H

#include "cosim/check/claims.h"

enum { NEWS_SUSPICIONS = 512 };

/* A race or hang that a look has found. */
struct suspicion {
    const struct finding_type *type;
    uint32_t pc;
    uint8_t cpu, other_cpu;
    uint8_t told;              /* the severity, plus 1 */
    uint64_t since, last_look; /* times between which every look found it */
};

/* All zeroes is none. */
struct news {
    uint64_t look_time;
    bool has_ended;
    size_t first_judged;             /* of the findings, once the run has ended */
    uint8_t told[CHECK_GROUP_SLOTS]; /* for each finding: the severity, plus 1 */
    unsigned suspicion_count;
    struct suspicion suspicions[NEWS_SUSPICIONS];
};

#endif
