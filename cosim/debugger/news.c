#include "cosim/debugger/news.h"

#include "shm/alloc.h"

#include <uv.h>

enum {
    LONGEST_INSTRUCTION_CYCLES = 16384, /* from its start to its last access */
    FREE_DRIFT_CYCLES = 4096, /* a free run's findings have the history's time, not the CPU's */
    LOOK_SHARE = 100, /* looks for races and hangs get one part in so many of the host's time */
};

static uint64_t stamp_of(const struct finding *finding)
{
    return bus_stamp(finding->sites[0].time, finding->sites[0].cpu);
}

void news_init(struct news *news, const struct report *of_run)
{
    *news = (struct news){.report = {.name = of_run->name,
                                     .symbols = of_run->symbols,
                                     .pal = of_run->pal,
                                     .schedule = of_run->schedule}};
}

void news_free(struct news *news)
{
    report_free(&news->report);
    free(news->items);
}

static bool is_known(const struct news *news, const struct finding *finding)
{
    for (size_t i = 0; i < news->report.entry_count; i++) {
        const struct finding *known = &news->report.entries[i].finding;
        if (known->type == finding->type && known->severity >= finding->severity &&
            known->sites[0].pc == finding->sites[0].pc && stamp_of(known) == stamp_of(finding) &&
            known->address == finding->address)
            return true;
    }
    return false;
}

static void add(struct news *news, const struct scenario *scenario, const struct finding *finding,
                bool is_of_frame)
{
    struct report *report = &news->report;
    if (!report_can_find(report, finding->type) || is_known(news, finding))
        return;
    report_add(report, finding);
    report_assign_ids(report);
    size_t index = report->entry_count - 1;
    for (size_t i = 0; i < scenario->suppression_count; i++)
        if (pattern_matches(&scenario->suppressions[i].pattern, report, &report->entries[index]))
            report->entries[index].standing = STANDING_SUPPRESSED;
    news->items = alloc_room(news->items, &news->item_capacity, index + 1, sizeof *news->items);
    news->items[index] =
        (struct news_item){.is_of_frame = is_of_frame, .location.stamp = STAMP_NEVER};
}

/* Races and hangs are judged on the machine, which must stand where the checks do. */
static void gather_checks(struct news *news, const struct timeline *timeline)
{
    const struct run *run = timeline->run;
    uint64_t heard = timeline->gate.heard, start_ns = uv_hrtime();
    bool looks = heard == timeline_stamp_of(timeline, timeline->frame) &&
                 (start_ns >= news->next_look_ns || timeline->is_finished);
    struct check_probe probe = run_probe(run);
    struct findings found = {0};
    checker_news(run->checker, stamp_time(heard), looks ? &probe : NULL, &found);
    if (looks)
        news->next_look_ns = start_ns + LOOK_SHARE * (uv_hrtime() - start_ns);
    for (size_t i = 0; i < found.count; i++)
        add(news, run->now.scenario, &found.items[i], false);
    findings_free(&found);
}

void news_gather(struct news *news, const struct timeline *timeline)
{
    const struct run *run = timeline->run;
    if (run->checker)
        gather_checks(news, timeline);
    const struct report *report = run->now.report;
    for (const struct report_entry *entry = report->entries;
         entry < report->entries + report->entry_count; entry++)
        if (entry->finding.type->kind == FINDING_EXPECTATION || entry->by_guest || entry->confirmed)
            add(news, run->now.scenario, &entry->finding, !entry->by_guest && !entry->confirmed);
}

void news_forget_from(struct news *news, uint64_t stamp)
{
    struct report *report = &news->report;
    size_t kept = 0;
    for (size_t i = 0; i < report->entry_count; i++) {
        if (stamp_of(&report->entries[i].finding) >= stamp) {
            free(report->entries[i].finding.detail);
            continue;
        }
        news->items[kept] = news->items[i];
        report->entries[kept++] = report->entries[i];
    }
    report->entry_count = kept;
}

ptrdiff_t news_next(const struct news *news, unsigned least, struct tap_span again, uint64_t end)
{
    const struct report_entry *entries = news->report.entries;
    ptrdiff_t next = -1;
    for (size_t i = 0; i < news->report.entry_count; i++) {
        uint64_t location = news->items[i].location.stamp;
        bool is_due = news->items[i].is_told ? tap_span_has(again, location)
                                             : stamp_of(&entries[i].finding) < end;
        if (is_due && entries[i].standing == STANDING_ACTIVE &&
            entries[i].finding.severity >= least &&
            (next < 0 || stamp_of(&entries[i].finding) < stamp_of(&entries[next].finding)))
            next = (ptrdiff_t)i;
    }
    return next;
}

void news_pass_over(struct news *news, unsigned least)
{
    for (size_t i = 0; i < news->report.entry_count; i++)
        news->items[i].is_told |= news->report.entries[i].finding.severity < least;
}

/* A finding has the time of an access. Its instruction is the last one at its PC to have begun by
 * then; what a DMAC or the Z80 did has none. */
bool news_locate(struct news *news, size_t index, struct timeline *timeline)
{
    const struct finding *finding = &news->report.entries[index].finding;
    const struct finding_site *site = &finding->sites[0];
    struct news_item *item = &news->items[index];
    uint64_t stamp = stamp_of(finding);
    item->is_told = true;
    item->location = (struct tap_moment){stamp, false};
    if (item->is_of_frame)
        return true;

    uint64_t end =
        stamp + bus_stamp(news->report.schedule == MACHINE_FREE ? FREE_DRIFT_CYCLES : 1, 0);
    struct tap_point guilty = {timeline_place(timeline, site->cpu, site->pc), site->pc, 1,
                               TAP_EXECUTE, .cpu = site->cpu};
    struct search *search =
        search_new_back(guilty, stamp - stamp_min(stamp, bus_stamp(LONGEST_INSTRUCTION_CYCLES, 0)));
    bool ok = search_begin(search, timeline, (struct position){{end, false}, 0});
    while (ok && !search->has_hit && !search->is_over)
        ok = search_go_on(search);
    if (search->has_hit)
        item->location = search_result(search).moment;
    free(search);
    return ok;
}
