/* Books each leg's cycles to its video frame and its block, and keeps each strand's timeline. */
#include "cosim/base/inline.h"
#include "cosim/profile/state.h"

static void go_to_frame(struct profiler *profiler, struct track *track, uint64_t time)
{
    struct profile *profile = &profiler->profile;
    track->frame = (uint32_t)frame_at_time(time, profile->pal);
    track->frame_start = frame_start_time(track->frame, profile->pal);
    track->frame_end = frame_start_time(track->frame + 1, profile->pal);
    profile->frames = alloc_room(profile->frames, &profiler->frame_capacity, track->frame + 1,
                                 sizeof *profile->frames);
    while (profile->frame_count <= track->frame)
        profile->frames[profile->frame_count++] = (struct video_frame){0};
}

/* Cycles of one use, from `*time` on. What crosses into the next frame is booked there. */
ALWAYS_INLINE void book(struct profiler *profiler, struct track *track, struct block *block,
                        enum use use, uint64_t *time, uint64_t cycles)
{
    while (cycles) {
        if (UNLIKELY(*time - track->frame_start >= track->frame_end - track->frame_start))
            go_to_frame(profiler, track, *time);
        uint64_t part = time_min(cycles, track->frame_end - *time);
        profiler->profile.frames[track->frame].cycles[track->cpu][use] += (uint32_t)part;
        if (is_in_range(profiler, *time))
            block->split.cycles[use] += part;
        *time += part;
        cycles -= part;
    }
}

void ledger_end_slice(struct profiler *profiler, struct strand *strand)
{
    struct slice slice = strand->slice;
    if (slice.end == slice.start)
        return;
    *LIST_GROW(strand->slices) = slice;
    strand->slice.start = slice.end;
    slice.start = time_max(slice.start, profiler->first_time);
    slice.end = time_min(slice.end, profiler->end_time);
    if (slice.start >= slice.end)
        return;
    FOR_EACH_LISTENER(listener, profiler, slice)
    listener->slice(listener->context, &slice);
}

ALWAYS_INLINE void extend_slice(struct profiler *profiler, struct strand *strand, struct slice more)
{
    struct slice *slice = &strand->slice;
    if (slice->place != more.place || slice->end != more.start || slice->is_wait != more.is_wait) {
        ledger_end_slice(profiler, strand);
        *slice = more;
    }
    slice->end = more.end;
}

/* Of the pass that leaves a wait, some reads may have been skipped with those before it. */
ALWAYS_INLINE void count_accesses(struct cache_use *cache, const struct leg *leg, uint64_t weight,
                                  bool leaves_wait)
{
    const struct block *block = leg->block;
    unsigned partition = sh2_partition(block->start);
    bool is_cached =
        partition == PARTITION_CACHED ? leg->is_cached : partition != PARTITION_THROUGH;
    *(is_cached ? &cache->fetches : &cache->uncached_fetches) += block->instructions * weight;
    cache->fetch_misses += leg->accesses.fetch_misses * weight;
    uint64_t uncached = leg->accesses.uncached_reads, misses = leg->accesses.read_misses;
    cache->reads +=
        (leaves_wait ? misses : time_max(block->reads, uncached + misses) - uncached) * weight;
    cache->read_misses += misses * weight;
    cache->uncached_reads += leaves_wait ? 0 : uncached * weight;
}

void ledger_book(struct profiler *profiler, struct strand *strand, const struct item *item)
{
    struct track *track = &profiler->tracks[strand->cpu];
    const struct leg *leg = &item->leg;
    struct block *block = leg->block;
    const struct block *head = leg->exit == LEG_SLEEPS ? block : item->head;
    uint64_t time = item->start, weight = item->weight;
    uint64_t busy = leg->busy, missed = leg->missed, stalls = leg->cycles - busy - missed;
    if (leg->exit == LEG_SLEEPS || (head && item->polled_busy == UINT32_MAX)) {
        busy = missed = stalls = 0;
    } else if (head) {
        uint64_t polled_stalls = time_min(stalls, item->polled_stalls);
        busy -= time_min(busy, item->polled_busy);
        missed -= time_min(missed, item->polled_stalls - polled_stalls);
        stalls -= polled_stalls;
    }

    if (is_in_range(profiler, time)) {
        block->count += weight;
        if (!head && strand->cpu != CPU_M68K)
            count_accesses(&profiler->profile.cpus[strand->cpu].cache, leg, weight,
                           item->age < strand->settled_age);
    }
    if (block->place->in_handler) {
        book(profiler, track, block, USE_INTERRUPTS, &time, (busy + missed + stalls) * weight);
    } else {
        book(profiler, track, block, USE_WORK, &time, busy * weight);
        book(profiler, track, block, USE_MISSES, &time, missed * weight);
        book(profiler, track, block, USE_BUS, &time, stalls * weight);
    }
    if (time > item->start) {
        if (strand->wait.head)
            waits_end(profiler, strand);
        extend_slice(profiler, strand, (struct slice){item->start, time, block->place, false});
    }

    uint64_t end = item->start + leg->cycles * weight;
    if (time == end)
        return;
    waits_extend(profiler, strand, item, head, time);
    extend_slice(profiler, strand, (struct slice){time, end, head->place, true});
    book(profiler, track, block, leg->exit == LEG_SLEEPS ? USE_IDLE : USE_POLLING, &time,
         end - time);
}
