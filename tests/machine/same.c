#include "tests/machine/same.h"

#include <sched.h>
#include <string.h>

void confine_to_one_core(void)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    ck_assert_int_eq(sched_setaffinity(0, sizeof cores, &cores), 0);
}

void assert_same_hash(const struct outcome *reference, const struct outcome *other,
                      const char *what)
{
    ck_assert_msg(reference->json, "%s: the reference gave no report: %s", what, reference->err);
    ck_assert_msg(other->json, "%s: no report: %s", what, other->err);
    ck_assert_msg(
        strcmp(outcome_text(reference, "state_hash"), outcome_text(other, "state_hash")) == 0,
        "%s: the state hash differs", what);
}

void assert_same_findings(const struct outcome *reference, const struct outcome *other,
                          const char *what)
{
    const cJSON *wanted = outcome_at(reference, "findings")->child;
    const cJSON *found = outcome_at(other, "findings")->child;
    for (; wanted || found; wanted = wanted->next, found = found->next) {
        if (wanted && found && cJSON_Compare(wanted, found, true))
            continue;
        ck_abort_msg("%s: the findings differ:\n%.1500s\n%.1500s", what,
                     wanted ? cJSON_PrintUnformatted(wanted) : "none",
                     found ? cJSON_PrintUnformatted(found) : "none");
        break;
    }
}

void assert_same_state(const struct outcome *reference, struct outcome *other, const char *what)
{
    assert_same_hash(reference, other, what);
    outcome_free(other);
}

void assert_same_result(const struct outcome *reference, struct outcome *other, const char *what)
{
    assert_same_hash(reference, other, what);
    ck_assert_msg(cJSON_Compare(outcome_at(reference, "faults"), outcome_at(other, "faults"), true),
                  "%s: the faults struck differently", what);
    assert_same_findings(reference, other, what);
    outcome_free(other);
}
