#include "cosim/run/judge.h"

#include "cosim/output/picture.h"
#include "cosim/scenario/catalog.h"
#include "shm/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void judge_init(struct judge *judge, const struct scenario *scenario)
{
    judge->settled = alloc_zeroed(scenario->expectation_count, sizeof *judge->settled);
}

void judge_free(struct judge *judge)
{
    free(judge->settled);
}

void judge_copy(struct judge *to, const struct judge *from, const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->expectation_count; i++)
        to->settled[i] = from->settled[i];
}

static struct finding begin_failure(const struct moment *now, const struct expectation *expectation)
{
    struct finding finding =
        observe_failure(now, &failed_expectation_type, &expectation->condition.subject,
                        expectation->file, expectation->line);
    if (expectation->name)
        say(finding.message, "%.160s: ", expectation->name);
    now->report->expectations_failed++;
    return finding;
}

static void add_failure(const struct moment *now, const struct expectation *expectation,
                        const struct finding *finding)
{
    struct report *report = now->report;
    report_add(report, finding);
    report->entries[report->entry_count - 1].expectation =
        1 + (unsigned)(expectation - now->scenario->expectations);
}

static void describe_difference(const struct picture *picture, const struct picture *wanted,
                                char *message)
{
    if (picture->height != wanted->height) {
        say(message, ": it has %u lines, not %u", picture->height, wanted->height);
        return;
    }
    unsigned count = 0;
    for (unsigned y = 0; y < picture->height; y++)
        for (unsigned x = 0; x < SCREEN_WIDTH; x++)
            if (picture_pixel(picture, x, y) != picture_pixel(wanted, x, y) && count++ == 0)
                say(message, ": pixel (%u, %u) is 0x%06X, not 0x%06X", x, y,
                    picture_pixel(picture, x, y), picture_pixel(wanted, x, y));
    if (count > 1)
        say(message, ", and %u more differ", count - 1);
}

static void describe_picture(const struct moment *now, const struct expectation *expectation,
                             char *message)
{
    const struct picture *picture = machine_picture(now->machine);
    if (!expectation->picture_path) {
        say(message, "the picture's hash is %016" PRIx64 "; expected %016" PRIx64,
            picture_hash(picture), expectation->picture_hash);
        return;
    }
    say(message, "the picture differs from %s", expectation->picture_path);
    struct picture *wanted = alloc_zeroed(1, sizeof *wanted);
    struct error ignored;
    if (picture_decode(expectation->picture_path, &expectation->picture_file, wanted, &ignored))
        describe_difference(picture, wanted, message);
    free(wanted);
}

static bool was_printed(const struct report *report, const char *text)
{
    for (size_t i = 0; i < report->line_count; i++)
        if (strstr(report->lines[i].text, text))
            return true;
    return false;
}

static bool holds_now(const struct moment *now, const struct expectation *expectation)
{
    const struct report *report = now->report;
    switch (expectation->kind) {
    case EXPECT_PICTURE:
        return picture_hash(machine_picture(now->machine)) == expectation->picture_hash;
    case EXPECT_VALUE:
        return observe_value_holds(now, expectation);
    case EXPECT_EXIT:
        return report->exit.happened && report->exit.status == expectation->exit_status;
    case EXPECT_PRINTS:
        return was_printed(report, expectation->printed);
    default:
        return observe_holds(now, &expectation->condition);
    }
}

static void describe_exit(const struct report_exit *exit, uint32_t wanted, char *message)
{
    if (exit->happened)
        say(message, "%s exited with status %u; expected %u", cpu_name(exit->cpu), exit->status,
            wanted);
    else
        say(message, "the program has not exited");
}

static void fail_at_frame(const struct moment *now, const struct expectation *expectation)
{
    struct finding finding = begin_failure(now, expectation);
    say(finding.message,
        expectation->once_is_enough ? "at the deadline, frame %u, " : "at frame %u, ", now->frame);
    if (expectation->kind == EXPECT_PICTURE)
        describe_picture(now, expectation, finding.message);
    else if (expectation->kind == EXPECT_VALUE)
        observe_describe_value(now, expectation, finding.message);
    else if (expectation->kind == EXPECT_EXIT)
        describe_exit(&now->report->exit, expectation->exit_status, finding.message);
    else if (expectation->kind == EXPECT_PRINTS)
        say(finding.message, "no line of the %zu kept has \"%s\"", now->report->line_count,
            expectation->printed);
    else
        observe_describe(now, &expectation->condition, finding.message);
    add_failure(now, expectation, &finding);
}

/* True once the expectation is settled, either way. */
static bool judge_one(const struct moment *now, const struct expectation *expectation)
{
    if (expectation->kind == EXPECT_VALUE &&
        (now->scenario->cut_short || now->report->lacks_measures) &&
        isnan(figures_find(&now->report->values, expectation->value_name)->value))
        return false;
    bool holds = holds_now(now, expectation);
    if (holds != expectation->once_is_enough &&
        now->frame < scenario_frame(now->scenario, expectation->last_frame))
        return false;
    if (holds)
        now->report->expectations_held++;
    else
        fail_at_frame(now, expectation);
    return true;
}

uint32_t judge_frame(struct judge *judge, const struct moment *now)
{
    uint64_t next = FRAME_END;
    for (size_t i = 0; i < now->scenario->expectation_count; i++) {
        const struct expectation *expectation = &now->scenario->expectations[i];
        if (judge->settled[i] || expectation_is_on_findings(expectation))
            continue;
        uint32_t first = scenario_frame(now->scenario, expectation->first_frame);
        judge->settled[i] = first <= now->frame && judge_one(now, expectation);
        if (!judge->settled[i])
            next = time_min(next, time_max(first, now->frame + 1));
    }
    return (uint32_t)next;
}

bool judge_needs_picture(const struct judge *judge, const struct scenario *scenario, uint32_t frame)
{
    for (size_t i = 0; i < scenario->expectation_count; i++) {
        const struct expectation *expectation = &scenario->expectations[i];
        if (!judge->settled[i] && scenario_frame(scenario, expectation->first_frame) <= frame &&
            (expectation->kind == EXPECT_PICTURE ||
             expectation->condition.subject.kind == PROBE_PIXEL))
            return true;
    }
    return false;
}

static void suppress(const struct moment *now, const struct suppression *suppression)
{
    struct report *report = now->report;
    bool used = false;
    for (size_t i = 0; i < report->entry_count; i++) {
        struct report_entry *entry = &report->entries[i];
        if (pattern_matches(&suppression->pattern, report, entry)) {
            entry->standing = STANDING_SUPPRESSED;
            entry->reason = suppression->reason;
            used = true;
        }
    }
    if (!used && report->checks && report->schedule != MACHINE_FREE)
        paths_add(&report->remarks,
                  text_format("the suppression on line %u of %s matched no finding",
                              suppression->line, suppression->file));
}

static void describe_pattern(const struct pattern *pattern, char *message)
{
    say(message, "%s", pattern->name);
    if (pattern->least == pattern->most)
        say(message, " %s", severity_names[pattern->least]);
    const char *joint = "on";
    bool all = pattern->cpus[CPU_M68K] && pattern->cpus[CPU_MSH2] && pattern->cpus[CPU_SSH2];
    for (enum cpu cpu = 0; cpu < CPU_COUNT && !all; cpu++) {
        if (pattern->cpus[cpu]) {
            say(message, " %s %s", joint, cpu_name(cpu));
            joint = "or";
        }
    }
    if (pattern->symbol)
        say(message, " in %s", pattern->symbol);
    if (pattern->has_address)
        say(message, " at that address");
}

/* A suppressed finding counts as given, but does not offend against "no_finding". Returns false
 * if one is wanted that the order of a free run did not bring. */
static bool judge_findings(const struct moment *now, const struct expectation *expectation)
{
    struct report *report = now->report;
    bool wanted = expectation->kind == EXPECT_FINDING;
    const struct report_entry *first = NULL;
    for (size_t i = 0; i < report->entry_count; i++) {
        struct report_entry *entry = &report->entries[i];
        if ((wanted || entry->standing == STANDING_ACTIVE) &&
            pattern_matches(&expectation->pattern, report, entry)) {
            entry->expected |= wanted;
            first = first ? first : entry;
        }
    }
    if (wanted == (first != NULL)) {
        report->expectations_held++;
        return true;
    }
    if (wanted && report->schedule == MACHINE_FREE)
        return false;
    struct finding finding = begin_failure(now, expectation);
    if (first) {
        say(finding.message, "the run gave the %s %s, which the scenario rules out",
            severity_names[first->finding.severity], first->id);
    } else {
        say(finding.message, "the run did not give the expected finding: ");
        describe_pattern(&expectation->pattern, finding.message);
    }
    add_failure(now, expectation, &finding);
    return true;
}

void judge_finish(struct judge *judge, const struct moment *now)
{
    const struct scenario *scenario = now->scenario;
    for (size_t i = 0; i < scenario->suppression_count; i++)
        suppress(now, &scenario->suppressions[i]);

    /* What is expected comes first, since "other" findings are those that are left. */
    for (enum expectation_kind kind = EXPECT_FINDING; kind <= EXPECT_NO_FINDING; kind++) {
        for (size_t i = 0; i < scenario->expectation_count; i++) {
            if (scenario->expectations[i].kind == kind && scenario->checks)
                judge->settled[i] = judge_findings(now, &scenario->expectations[i]);
        }
    }
    for (size_t i = 0; i < scenario->expectation_count; i++)
        now->report->expectations_not_judged += !judge->settled[i];
}
