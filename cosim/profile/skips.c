/* Fills in the passes of a loop that a CPU skipped, from the one before them. */
#include "cosim/profile/legs.h"

static uint64_t span_of(const struct leg *leg)
{
    return leg->exit == LEG_SKIPS ? leg->cycles * leg->target : leg->cycles;
}

/* Where in the history the pass begins that the skip at `index` repeats; `index` if that has been
 * forgotten. */
static uint64_t find_pass(struct track *track, uint64_t index)
{
    /* The rest of the history is room for a part of a pass to be added. */
    uint64_t oldest = time_max(track->history_end, HISTORY_LEGS / 2) - HISTORY_LEGS / 2;
    uint64_t period = history_at(track, index)->cycles, cycles = 0, first = index;
    while (cycles < period && first > time_max(track->history_start, oldest))
        cycles += span_of(history_at(track, --first));
    return cycles == period ? first : index;
}

static void repeat(struct profiler *profiler, struct track *track, uint64_t index, uint64_t weight);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as skipped loops nest */
static void replay(struct profiler *profiler, struct track *track, uint64_t first, uint64_t end,
                   uint64_t weight)
{
    for (uint64_t index = first; index < end; index++) {
        const struct leg *leg = history_at(track, index);
        if (leg->exit == LEG_SKIPS)
            repeat(profiler, track, index, weight);
        else
            take_leg(profiler, track, *leg, weight);
    }
}

/* Runs all the passes of the skip at `index`, `weight` times over. One replay stands for all but
 * the first and the last, which keeps each of passes.c's passes whole wherever it begins. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void repeat(struct profiler *profiler, struct track *track, uint64_t index, uint64_t weight)
{
    const struct leg *skip = history_at(track, index);
    uint64_t first = find_pass(track, index), passes = skip->target, since = track->now;
    if (first == index) {
        struct leg filler = {track->last, skip->cycles, (uint32_t)skip->cycles,
                             .target = track->pc};
        take_leg(profiler, track, filler, passes * weight);
        return;
    }
    uint64_t edges = index - first > 1 ? time_min(passes - 1, 2) : 0;
    if (edges > 0)
        replay(profiler, track, first, index, weight);
    replay(profiler, track, first, index, (passes - edges) * weight);
    if (edges > 1)
        replay(profiler, track, first, index, weight);
    passes_age(strand_of(track), since, (passes - edges - 1) * skip->cycles);
}

/* As much of the skip at `index` as ends by `time`, which goes into the history anew. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void repeat_until(struct profiler *profiler, struct track *track, uint64_t index,
                         uint64_t time)
{
    struct leg skip = *history_at(track, index);
    uint64_t first = find_pass(track, index);
    uint64_t passes =
        time_min(skip.target, (time_max(time, track->now) - track->now) / skip.cycles);
    bool is_whole = passes == skip.target;
    if (index + 1 == track->history_end)
        track->history_end--;
    skip.target = (uint32_t)passes;
    if (passes) {
        remember(track, skip);
        repeat(profiler, track, track->history_end - 1, 1);
    }
    for (uint64_t at = first; at < index && !is_whole; at++) {
        struct leg leg = *history_at(track, at);
        is_whole = track->now + span_of(&leg) > time;
        if (leg.exit == LEG_SKIPS) {
            repeat_until(profiler, track, at, time);
        } else if (!is_whole) {
            remember(track, leg);
            take_leg(profiler, track, leg, 1);
        } else {
            /* A rerun has cut this leg short, and what it did until then is not in the trace. */
            track->torn = leg;
            track->torn_at = track->now;
            track->leg.exit = leg.exit;
            track->leg.sp = leg.sp;
            track->exit_pc = leg.block->end;
        }
    }
}

void skips_end(struct profiler *profiler, struct track *track, uint64_t time)
{
    track->is_skipping = false;
    repeat_until(profiler, track, track->history_end - 1, time);
}

/* A rerun that skips up to the very cycle of a jump takes the place of that jump. */
void skips_take(struct profiler *profiler, struct track *track, const struct trace_event *event)
{
    uint64_t time = profiling_time(event);
    if (!event->value || (!event->address && time <= track->now))
        return;
    remember(track, (struct leg){.cycles = event->value,
                                 .target = (uint32_t)time_max(event->address, 1),
                                 .exit = LEG_SKIPS});
    track->is_skipping = true;
    if (event->address)
        return;
    uint64_t before = track->now;
    skips_end(profiler, track, time);
    if (track->now > before)
        track->leg.changes = track->leg.seen = 0;
}
