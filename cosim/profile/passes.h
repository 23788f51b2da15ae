/* Holds a strand's legs back until it is known whether they were part of a wait. */
#ifndef COSIM_PROFILE_PASSES_H
#define COSIM_PROFILE_PASSES_H

#include "cosim/profile/state.h"
#include "shm/inline.h"

/* Books what can no longer become part of a wait, and makes room; or books all. */
void passes_review(struct profiler *profiler, struct strand *strand);
void passes_flush(struct profiler *profiler, struct strand *strand);

/* The last item has jumped back. */
void passes_close(struct profiler *profiler, struct strand *strand);

/* The items from the time `since` on stand for `cycles` more than their strand has aged by. */
void passes_age(struct strand *strand, uint64_t since, uint64_t cycles);

/* No pass reaches back past here. */
static inline void passes_bar(struct strand *strand)
{
    strand->barred = strand->item_count;
    strand->trail_count = strand->inner = 0;
}

/* The commonest legs by far are those of a loop of one block that draws. They are added up. */
ALWAYS_INLINE bool passes_merge(struct strand *strand, struct leg leg, uint64_t start)
{
    enum { MOST_RUNS = 64 };
    struct item *last = &strand->items[strand->item_count - 1];
    if (last->leg.block != leg.block || !(last->leg.seen & SEEN_EFFECT) ||
        last->runs == MOST_RUNS || last->start + last->leg.cycles != start ||
        leg.target != leg.block->start)
        return false;
    last->runs++;
    last->leg.cycles += leg.cycles;
    last->leg.busy += leg.busy;
    last->leg.missed += leg.missed;
    last->leg.seen += leg.seen & ~(uint64_t)((1 << SEEN_FETCH_MISSES) - 1);
    last->end_age = strand->age += leg.cycles;
    return true;
}

/* A leg that has an effect goes on the trail too, since a wait may begin in it after that. */
ALWAYS_INLINE void passes_add(struct profiler *profiler, struct strand *strand, struct leg leg,
                              uint64_t start, uint64_t weight)
{
    if (leg.seen & SEEN_EFFECT && leg.exit == LEG_JUMPS && strand->item_count &&
        passes_merge(strand, leg, start))
        return;
    if (UNLIKELY(strand->item_count == strand->review_at))
        passes_review(profiler, strand);
    if (leg.seen & SEEN_EFFECT)
        passes_bar(strand);
    struct item *item = &strand->items[strand->item_count];
    strand->trail[strand->trail_count++] = (uint32_t)strand->item_count++;
    item->leg = leg;
    item->start = start;
    item->weight = weight;
    item->end_age = strand->age += leg.cycles;
    item->head = NULL;
    item->cut = 0;
    item->runs = 1;
    item->inner = strand->inner;
    strand->inner = 0;
    if (leg.exit == LEG_JUMPS && leg.target <= leg.block->end &&
        !(leg.seen & SEEN_EFFECT && leg.target <= leg.block->start))
        passes_close(profiler, strand);
}

#endif
