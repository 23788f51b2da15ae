#include "cosim/report/report.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "shm/alloc.h"

const char *const fail_on_names[] = {"note", "warning", "error", "expectation", NULL};
const char *const schedule_names[] = {
    [MACHINE_EXACT] = "exact", [MACHINE_LOCKSTEP] = "lockstep", [MACHINE_FREE] = "free", NULL};

void report_add(struct report *report, const struct finding *finding)
{
    report->entries = alloc_room(report->entries, &report->entry_capacity, report->entry_count + 1,
                                 sizeof *report->entries);
    struct report_entry *entry = &report->entries[report->entry_count++];
    *entry = (struct report_entry){.finding = *finding};
    if (finding->detail)
        entry->finding.detail = text_format("%s", finding->detail);
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->entry_count; i++)
        free(report->entries[i].finding.detail);
    for (size_t i = 0; i < report->line_count; i++)
        free(report->lines[i].text);
    free(report->lines);
    free(report->entries);
    free(report->handshakes);
    free(report->faults);
    free(report->strikes);
    free(report->turns);
    figures_free(&report->parameters);
    figures_free(&report->values);
    paths_free(&report->written);
    paths_free(&report->remarks);
    *report = (struct report){0};
}

void report_add_strike(struct report *report, struct fault_strike strike)
{
    if (report->strike_count == REPORT_STRIKE_LIMIT)
        return;
    report->strikes = alloc_room(report->strikes, &report->strike_capacity,
                                 report->strike_count + 1, sizeof strike);
    report->strikes[report->strike_count++] = strike;
}

void report_add_line(struct report *report, enum cpu cpu, uint64_t time, const char *text)
{
    if (report->line_count == REPORT_LINE_LIMIT) {
        report->dropped_lines++;
        return;
    }
    report->lines = alloc_room(report->lines, &report->line_capacity, report->line_count + 1,
                               sizeof *report->lines);
    report->lines[report->line_count++] = (struct report_line){time, cpu, text_format("%s", text)};
}

void report_copy(struct report *to, const struct report *from)
{
    *to = *from;
    to->entries = NULL;
    to->lines = NULL;
    to->line_count = to->line_capacity = 0;
    to->faults = NULL;
    to->strikes = NULL;
    to->entry_count = to->entry_capacity = to->fault_count = 0;
    to->strike_count = to->strike_capacity = 0;
    to->written = to->remarks = (struct paths){0};
    to->parameters = to->values = (struct figures){0};
    figures_add_all(&to->parameters, &from->parameters);
    figures_add_all(&to->values, &from->values);
    for (size_t i = 0; i < from->entry_count; i++) {
        report_add(to, &from->entries[i].finding);
        struct finding copy = to->entries[i].finding;
        to->entries[i] = from->entries[i];
        to->entries[i].finding = copy;
    }
    for (size_t i = 0; i < from->line_count; i++)
        report_add_line(to, from->lines[i].cpu, from->lines[i].time, from->lines[i].text);
    for (size_t i = 0; i < from->strike_count; i++)
        report_add_strike(to, from->strikes[i]);
}

bool report_can_find(const struct report *report, const struct finding_type *type)
{
    static const unsigned timed_rules[] = {14, 16, 17, 18, 19, 24, 26, 29, 33, 63, 64};
    for (size_t i = 0; report->schedule == MACHINE_FREE && i < COUNT_OF(timed_rules); i++)
        if (type->rule == timed_rules[i])
            return false;
    return true;
}

bool report_entry_fails(const struct report *report, const struct report_entry *entry)
{
    return entry->standing == STANDING_ACTIVE &&
           ((entry->finding.type->kind == FINDING_EXPECTATION && !entry->expected) ||
            (int)entry->finding.severity >= (int)report->fail_on);
}

bool report_passed(const struct report *report)
{
    for (size_t i = 0; i < report->entry_count; i++)
        if (report_entry_fails(report, &report->entries[i]))
            return false;
    return true;
}

size_t report_count(const struct report *report, enum standing standing, enum severity least,
                    enum severity most)
{
    size_t count = 0;
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct report_entry *entry = &report->entries[i];
        count += entry->standing == standing && entry->finding.severity >= least &&
                 entry->finding.severity <= most;
    }
    return count;
}
