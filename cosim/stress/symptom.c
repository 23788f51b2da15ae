#include "cosim/stress/symptom.h"

#include "cosim/base/bytes.h"
#include "cosim/mars/levels.h"
#include "cosim/md/vdp.h"
#include "cosim/stress/dice.h"

#include <string.h>

static uint64_t site_key(const struct finding_site *site)
{
    return dice_mix(site->cpu, site->pc);
}

/* A race is its two instructions, in either order. Where a CPU is in a loop that it never leaves
 * depends on the timing, so a hang is what it waits for. */
static uint64_t key_of(const struct report_entry *entry)
{
    const struct finding *finding = &entry->finding;
    uint64_t type = XXH3_64bits(finding->type->name, strlen(finding->type->name));
    if (finding->type->kind == FINDING_EXPECTATION)
        return dice_mix(type, entry->expectation);
    if (finding->type->kind == FINDING_RACE && finding->site_count > 1)
        return site_key(&finding->sites[0]) + site_key(&finding->sites[1]);
    if (finding->type->kind == FINDING_HANG)
        return dice_mix(type + finding->sites[0].cpu, finding->address);
    return dice_mix(type, site_key(&finding->sites[0]));
}

static bool is_known(const struct reference *plain, const struct report_entry *entry, bool fails)
{
    uint64_t key = key_of(entry);
    for (size_t i = 0; i < plain->report.entry_count; i++) {
        const struct report_entry *known = &plain->report.entries[i];
        if (key_of(known) == key && (!fails || report_entry_fails(&plain->report, known)))
            return true;
    }
    return false;
}

/* The rules that a program breaks by being late for the beam or for PWM. */
static bool is_deadline_rule(const struct finding_type *type)
{
    static const unsigned rules[] = {16, 17, 24, 26, 64};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (type->rule == rules[i])
            return true;
    return false;
}

bool symptom_races_beam(const struct trace_event *event)
{
    return event->kind == TRACE_INTERRUPT &&
           event->size == (event->cpu == CPU_M68K ? VDP_H_LEVEL : MARS_H_LEVEL);
}

static const struct report_entry *confirmed_race(const struct report *report)
{
    for (size_t i = 0; i < report->entry_count; i++)
        if (report->entries[i].confirmed)
            return &report->entries[i];
    return NULL;
}

static const struct expectation *expectation_of(const struct reference *plain,
                                                const struct report_entry *entry)
{
    return &plain->scenario->expectations[entry->expectation - 1];
}

static bool is_ruled_out(const struct scenario *scenario, const struct report *report,
                         const struct report_entry *entry)
{
    for (size_t i = 0; i < scenario->expectation_count; i++)
        if (scenario->expectations[i].kind == EXPECT_NO_FINDING &&
            pattern_matches(&scenario->expectations[i].pattern, report, entry))
            return true;
    return false;
}

static bool is_deadline(const struct reference *plain, const struct report *report,
                        const struct report_entry *entry)
{
    if (!entry->expectation)
        return is_deadline_rule(entry->finding.type);
    const struct expectation *expectation = expectation_of(plain, entry);
    return plain->races_beam && !confirmed_race(report) &&
           (expectation->kind == EXPECT_PICTURE ||
            expectation->condition.subject.kind == PROBE_PIXEL);
}

bool symptom_is_on_findings(const struct scenario *scenario, const struct report_entry *entry)
{
    return entry->expectation &&
           expectation_is_on_findings(&scenario->expectations[entry->expectation - 1]);
}

static enum symptom_grade grade_of(const struct reference *plain, const struct report *report,
                                   const struct report_entry *entry, bool has_hardware_fault)
{
    if (entry->standing != STANDING_ACTIVE || entry->confirmed ||
        symptom_is_on_findings(plain->scenario, entry))
        return SYMPTOM_NONE;
    bool fails = report_entry_fails(report, entry) || is_ruled_out(plain->scenario, report, entry);
    if (is_known(plain, entry, report_entry_fails(report, entry)))
        return SYMPTOM_NONE;
    if (!has_hardware_fault && is_deadline(plain, report, entry))
        return SYMPTOM_DEADLINE;
    if (fails)
        return SYMPTOM_FAILURE;
    return entry->finding.severity >= SEVERITY_WARNING ? SYMPTOM_WARNING : SYMPTOM_NONE;
}

/* What the checks found is nearer to the cause than a hang or a wrong result that followed. */
static unsigned nearness(const struct report_entry *entry)
{
    enum finding_kind kind = entry->finding.type->kind;
    return kind == FINDING_EXPECTATION ? 0 : kind == FINDING_HANG ? 1 : 2;
}

struct symptom symptom_find(const struct reference *plain, const struct report *report,
                            bool has_hardware_fault)
{
    struct symptom best = {0};
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct report_entry *entry = &report->entries[i];
        enum symptom_grade grade = grade_of(plain, report, entry, has_hardware_fault);
        if (grade > best.grade || (grade && grade == best.grade &&
                                   nearness(entry) > nearness(&report->entries[best.entry])))
            best = (struct symptom){key_of(entry), key_of(entry), grade, (uint32_t)i};
    }
    const struct report_entry *race = confirmed_race(report);
    if (race && best.grade == SYMPTOM_FAILURE)
        best.cause = key_of(race);
    return best;
}
