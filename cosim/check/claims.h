/* Making findings: telling a new one from a repeat, and the words that all checks use. */
#ifndef COSIM_CHECK_CLAIMS_H
#define COSIM_CHECK_CLAIMS_H

#include "cosim/check/context.h"

enum { CHECK_GROUP_SLOTS = 1 << 13 };

/* The repeats of one finding. */
struct finding_group {
    const struct finding_type *type;
    uint64_t key;
    uint64_t progress; /* of the actor, when last counted */
    int32_t index;     /* in the findings, or -1 if it was dropped */
    uint8_t actor;
};

/* All zeroes is empty. */
struct check_ledger {
    struct findings findings;
    unsigned group_count;
    struct finding_group groups[CHECK_GROUP_SLOTS];
};

struct finding_site check_site(const struct check_context *context, const char *role,
                               struct moment moment);

/* What tells one finding from another, and the first site. */
struct check_claim {
    const struct finding_type *type;
    enum severity severity;
    const char *role;
    struct moment at;
    uint32_t address;
    /* Claims with the same type, CPU, pc and variant are repeats: the other side's pc, say. */
    uint32_t variant;
    bool at_any_pc; /* the pc does not tell findings apart */
};

/* Returns a finding with its first site, for the caller to describe at once; or NULL for a repeat,
 * which is counted if the actor has made progress since the last. A repeat of higher severity
 * replaces the finding. */
struct finding *check_report(struct check_context *context, const struct check_claim *claim);

/* The finding that `claim` would repeat, or NULL. */
struct finding *check_find(struct check_context *context, const struct check_claim *claim);

/* Likewise, its group. */
struct finding_group *check_group(struct check_context *context, const struct check_claim *claim);

/* Counts a repeat that is no graver than the finding. */
static inline void check_count(struct check_context *context, struct finding_group *group)
{
    uint64_t progress = context->progress[group->actor];
    context->ledger->findings.items[group->index].count += group->progress != progress;
    group->progress = progress;
}

void check_add_site(const struct check_context *context, struct finding *finding, const char *role,
                    struct moment moment);

/* Appends "COMM3", "SDRAM at 0x06001234" or the like. */
void check_say_spot(struct finding *finding, uint32_t spot, unsigned size);

/* Appends to the finding's message. */
__attribute__((format(printf, 2, 3))) void check_say(struct finding *finding, const char *format,
                                                     ...);

/* For a message: "the 68000", "the master", "the slave's DMA channel 0". */
const char *actor_name(enum actor actor);

/* Likewise: "byte", "word", "longword". */
const char *size_name(unsigned size);

#endif
