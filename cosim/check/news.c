/* Findings as they come. Races and hangs are judged as if the run ended now, on a ledger of their
 * own, and what the judging learnt is then forgotten, so that looking changes no report. */
#include "cosim/check/checker.h"
#include "cosim/check/types.h"
#include "shm/alloc.h"

#include <string.h>

enum {
    LOOK_FRAMES = 4,
    /* Long enough for a store that is made once a frame, or every other, to show as a broadcast. */
    HOLD_FRAMES = 16,
    HANG_BACKOFF = 8, /* so that the second search can find a long wait */
};

static void tell(const struct finding *finding, const struct check_probe *probe,
                 struct findings *news)
{
    struct finding copy = *finding;
    copy.detail = finding->detail ? alloc_checked(strdup(finding->detail)) : NULL;
    if (probe)
        checker_add_code(&copy, probe);
    findings_add(news, &copy);
}

static bool is_untold(uint8_t *told, const struct finding *finding)
{
    if (*told > finding->severity)
        return false;
    *told = finding->severity + 1;
    return true;
}

/* NULL once there are too many. */
static struct suspicion *suspicion_of(struct news *state, const struct finding *finding)
{
    bool is_race = finding->type->kind == FINDING_RACE;
    struct suspicion key = {.type = finding->type,
                            .pc = finding->sites[0].pc,
                            .cpu = finding->sites[0].cpu,
                            .other_cpu = finding->sites[is_race].cpu};
    struct suspicion *each = state->suspicions;
    for (; each < state->suspicions + state->suspicion_count; each++) {
        if (each->type == key.type && each->pc == key.pc && each->cpu == key.cpu &&
            each->other_cpu == key.other_cpu)
            return each;
    }
    if (state->suspicion_count == NEWS_SUSPICIONS)
        return NULL;
    state->suspicion_count++;
    *each = key;
    return each;
}

static unsigned hold_frames(const struct finding_type *type)
{
    bool is_certain = type->kind == FINDING_HANG || type == &sharing_types[TYPE_WRITE_RACE] ||
                      type == &sharing_types[TYPE_COMM_WRITE_RACE];
    return is_certain ? 0 : HOLD_FRAMES;
}

static bool is_ripe(struct checker *checker, const struct finding *finding, uint64_t time)
{
    struct suspicion *suspicion = suspicion_of(&checker->news, finding);
    if (!suspicion)
        return false;
    if (!suspicion->since || suspicion->last_look < checker->news.look_time)
        suspicion->since = time;
    suspicion->last_look = time;
    bool pal = checker->context.pal;
    return frame_at_time(time, pal) - frame_at_time(suspicion->since, pal) >=
               hold_frames(finding->type) &&
           is_untold(&suspicion->told, finding);
}

/* The search for hangs takes milliseconds, so it waits until a CPU has been without a signal for a
 * while, and is repeated ever more seldom. */
static bool has_stood_still(const struct checker *checker, uint64_t time)
{
    uint64_t frame = frame_start_time(1, checker->context.pal);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        const struct signals *signals = &checker->race.signals[cpu][0];
        uint64_t due = time_max(signals->got, signals->raised);
        for (uint64_t frames = HOLD_FRAMES; due + frames * frame <= time; frames *= HANG_BACKOFF) {
            if (due + frames * frame > checker->news.look_time)
                return true;
        }
    }
    return false;
}

/* Judging may study sites, and add sites and conflicts. */
static struct findings judge_aside(struct checker *checker, uint64_t time,
                                   const struct check_probe *probe)
{
    struct race *race = &checker->race;
    size_t site_bytes = offsetof(struct sites, items) + race->sites.count * sizeof(struct site);
    struct aside {
        struct check_ledger ledger;
        struct conflict_index conflicts;
        uint8_t sites[];
    } *aside = alloc_zeroed(1, sizeof *aside + site_bytes);
    memcpy(aside->sites, &race->sites, site_bytes);
    aside->conflicts = race->conflict_index;
    checker->context.ledger = &aside->ledger;

    checker_judge(checker, time, probe, has_stood_still(checker, time));

    checker->context.ledger = &checker->ledger;
    race->conflict_index = aside->conflicts;
    memcpy(&race->sites, aside->sites, site_bytes);
    struct findings findings = aside->ledger.findings;
    free(aside);
    return findings;
}

static void look(struct checker *checker, uint64_t time, const struct check_probe *probe,
                 struct findings *news)
{
    struct findings findings = judge_aside(checker, time, probe);
    for (size_t i = 0; i < findings.count; i++) {
        if (is_ripe(checker, &findings.items[i], time))
            tell(&findings.items[i], probe, news);
    }
    findings_free(&findings);
    checker->news.look_time = time;
}

static bool was_foretold(struct news *state, size_t index, const struct finding *finding)
{
    if (!state->has_ended || index < state->first_judged)
        return false;
    const struct suspicion *suspicion = suspicion_of(state, finding);
    return suspicion && suspicion->told > finding->severity;
}

void checker_news(struct checker *checker, uint64_t time, const struct check_probe *probe,
                  struct findings *news)
{
    struct news *state = &checker->news;
    const struct findings *findings = &checker->ledger.findings;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (is_untold(&state->told[i], finding) && !was_foretold(state, i, finding))
            tell(finding, probe, news);
    }
    bool pal = checker->context.pal;
    if (probe && !state->has_ended &&
        frame_at_time(time, pal) >= frame_at_time(state->look_time, pal) + LOOK_FRAMES)
        look(checker, time, probe, news);
}
