/* What is done with each leg, whether it was traced or filled in. */
#ifndef COSIM_PROFILE_LEGS_H
#define COSIM_PROFILE_LEGS_H

#include "cosim/profile/passes.h"

/* For a leg that calls, returns or resumes. */
void follow_change_stack(struct profiler *profiler, struct track *track, const struct leg *leg,
                         uint64_t weight);

ALWAYS_INLINE void take_leg(struct profiler *profiler, struct track *track, struct leg leg,
                            uint64_t weight)
{
    struct strand *strand = strand_of(track);
    passes_add(profiler, strand, leg, track->now, weight);
    track->now += leg.cycles * weight;
    track->pc = leg.target;
    track->last = leg.block;
    if (leg.exit >= LEG_CALLS && leg.exit <= LEG_RESUMES)
        follow_change_stack(profiler, track, &strand->items[strand->item_count - 1].leg, weight);
}

static inline struct leg *history_at(struct track *track, uint64_t index)
{
    return &track->history[index % HISTORY_LEGS];
}

ALWAYS_INLINE void remember(struct track *track, struct leg leg)
{
    if (leg.seen & SEEN_EFFECT)
        track->history_start = track->history_end;
    else
        *history_at(track, track->history_end++) = leg;
}

#endif
