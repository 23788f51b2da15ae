#include "cosim/run/breaches.h"

#include "cosim/model/segment.h"

#include <stdlib.h>

static int compare_findings(const void *left, const void *right)
{
    const struct finding_site *a = ((const struct finding *)left)->sites;
    const struct finding_site *b = ((const struct finding *)right)->sites;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->cpu != b->cpu ? (int)a->cpu - (int)b->cpu : (int)a->pc - (int)b->pc;
}

static bool is_judged(const struct scenario *scenario, const struct model_rule *rule)
{
    return scenario->schedule != MACHINE_FREE ||
           (rule->kind != MODEL_DEADLINE && rule->kind != MODEL_DEADLOCK);
}

void breaches_gather(const struct moment *now)
{
    const struct scenario *scenario = now->scenario;
    const struct system *system = scenario->system;
    struct findings found = {0};
    for (unsigned actor = 0; actor < system->actor_count; actor++) {
        for (unsigned i = 0; i < system->rule_count; i++) {
            const struct model_rule *rule = &system->info.rules[i];
            const struct model_breach *breach = machine_breach(now->machine, actor, i);
            if (!breach->count || !is_judged(scenario, rule))
                continue;
            /* The rule's index stands for the place in the code. */
            struct finding finding = {
                .type = &scenario->rule_types[i],
                .severity = rule->kind == MODEL_WARNING ? SEVERITY_WARNING : SEVERITY_ERROR,
                .address = i,
                .count = breach->count,
                .site_count = 1,
                .sites = {{.role = "broken", .cpu = actor, .time = breach->time, .pc = i}},
            };
            say(finding.message, "%.*s", (int)sizeof breach->message, breach->message);
            findings_add(&found, &finding);
        }
    }
    if (found.count > 0)
        qsort(found.items, found.count, sizeof *found.items, compare_findings);
    for (size_t i = 0; i < found.count; i++)
        report_add(now->report, &found.items[i]);
    findings_free(&found);
}
