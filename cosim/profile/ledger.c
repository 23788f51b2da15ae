/* Books each leg's cycles to its video frame and its block, and keeps each strand's timeline. */
#include "cosim/profile/state.h"
#include "shm/inline.h"

static void end_frame(struct profiler *profiler, struct strand *strand)
{
    struct profile *profile = &profiler->profile;
    profile->frames = alloc_room(profile->frames, &profiler->frame_capacity, strand->frame + 1,
                                 sizeof *profile->frames);
    while (profile->frame_count <= strand->frame)
        profile->frames[profile->frame_count++] = (struct video_frame){0};
    if (strand != profiler->tracks[strand->cpu].strands)
        split_as_interrupts(&strand->split);
    for (enum use use = 0; use < USE_COUNT; use++)
        profile->frames[strand->frame].cycles[strand->cpu][use] +=
            (uint32_t)strand->split.cycles[use];
    strand->split = (struct split){0};
}

static void go_to_frame(struct profiler *profiler, struct strand *strand, uint64_t time)
{
    if (time < strand->frame_end)
        return;
    bool pal = profiler->profile.pal;
    end_frame(profiler, strand);
    strand->frame = (uint32_t)frame_at_time(time, pal);
    strand->frame_end = frame_start_time(strand->frame + 1, pal);
    strand->is_in_range = is_in_range(profiler, time);
}

ALWAYS_INLINE void book(struct strand *strand, struct block *block, enum use use, uint64_t cycles)
{
    strand->split.cycles[use] += cycles;
    block->split.cycles[use] += strand->is_in_range ? cycles : 0;
}

/* From `*time` on. What crosses into the next frame is booked there. */
static void book_across(struct profiler *profiler, struct strand *strand, struct block *block,
                        enum use use, uint64_t *time, uint64_t cycles)
{
    for (uint64_t end = *time + cycles; *time < end; *time += cycles) {
        go_to_frame(profiler, strand, *time);
        cycles = time_min(end, strand->frame_end) - *time;
        book(strand, block, use, cycles);
    }
}

static void end_slice(struct profiler *profiler, struct strand *strand)
{
    struct slice slice = strand->slice;
    if (slice.end == slice.start)
        return;
    *LIST_GROW(strand->slices) = slice;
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
        end_slice(profiler, strand);
        *slice = more;
    }
    slice->end = more.end;
}

static uint64_t seen_count(uint64_t seen, unsigned shift)
{
    return seen >> shift & ((1U << SEEN_COUNT_BITS) - 1);
}

/* Of the pass that leaves a wait, some reads may have been skipped with those before it. */
static void count_accesses(struct profiler *profiler, const struct strand *strand,
                           const struct item *item)
{
    struct cache_use *cache = &profiler->profile.cpus[strand->cpu].cache;
    const struct block *block = item->leg.block;
    uint64_t all_reads = (uint64_t)block->reads * item->runs,
             instructions = (uint64_t)block->instructions * item->runs;
    uint64_t seen = item->leg.seen, weight = item->weight;
    uint64_t uncached = seen_count(seen, SEEN_UNCACHED_READS),
             misses = seen_count(seen, SEEN_READ_MISSES);
    bool leaves_wait = item->end_age - item->leg.cycles < strand->settled_age;
    bool is_uncached = sh2_partition(block->start) == PARTITION_CACHED && seen & SEEN_NO_CACHE;
    uint64_t reads = leaves_wait ? misses : time_max(all_reads, uncached + misses) - uncached;
    /* The block's count stands for a run with nothing but hits. */
    cache->fetches -= is_uncached ? instructions * weight : 0;
    cache->uncached_fetches += is_uncached ? instructions * weight : 0;
    cache->fetch_misses += seen_count(seen, SEEN_FETCH_MISSES) * weight;
    cache->reads += (reads - all_reads) * weight;
    cache->read_misses += misses * weight;
    cache->uncached_reads += leaves_wait ? 0 : uncached * weight;
}

static void book_slowly(struct profiler *profiler, struct strand *strand, const struct item *item)
{
    const struct leg *leg = &item->leg;
    struct block *block = leg->block;
    const struct block *head = leg->exit == LEG_SLEEPS ? block : item->head;
    assert(block);
    uint64_t time = item->start, weight = item->weight, end = time + leg->cycles * weight;
    uint64_t busy = leg->busy, missed = leg->missed, stalls = leg->cycles - busy - missed;
    if (leg->exit == LEG_SLEEPS || (head && item->polled_busy == UINT32_MAX)) {
        busy = missed = stalls = 0;
    } else if (head) {
        uint64_t polled_stalls = time_min(stalls, item->polled_stalls);
        busy -= time_min(busy, item->polled_busy);
        missed -= time_min(missed, item->polled_stalls - polled_stalls);
        stalls -= polled_stalls;
    }

    go_to_frame(profiler, strand, time);
    if (strand->is_in_range && !head) {
        block->count += item->runs * weight;
        count_accesses(profiler, strand, item);
    }
    book_across(profiler, strand, block, USE_WORK, &time, busy * weight);
    book_across(profiler, strand, block, USE_MISSES, &time, missed * weight);
    book_across(profiler, strand, block, USE_BUS, &time, stalls * weight);
    if (time > item->start) {
        waits_end(profiler, strand);
        extend_slice(profiler, strand, (struct slice){item->start, time, block->place, false});
    }
    if (!head || time == end)
        return;
    waits_extend(profiler, strand, item, head, time);
    extend_slice(profiler, strand, (struct slice){time, end, head->place, true});
    book_across(profiler, strand, block, leg->exit == LEG_SLEEPS ? USE_IDLE : USE_POLLING, &time,
                end - time);
}

void ledger_book(struct profiler *profiler, struct strand *strand, size_t count)
{
    for (const struct item *item = strand->items; item < strand->items + count; item++) {
        const struct leg *leg = &item->leg;
        struct block *block = leg->block;
        uint64_t end = item->start + leg->cycles;
        if (UNLIKELY(item->head || strand->wait.head || item->weight != 1 ||
                     end >= strand->frame_end || leg->exit == LEG_SLEEPS || !leg->cycles)) {
            book_slowly(profiler, strand, item);
            continue;
        }
        book(strand, block, USE_WORK, leg->busy);
        book(strand, block, USE_MISSES, leg->missed);
        book(strand, block, USE_BUS, leg->cycles - leg->busy - leg->missed);
        block->count += strand->is_in_range ? item->runs : 0;
        if ((leg->seen >= SEEN_NO_CACHE || item->end_age - leg->cycles < strand->settled_age) &&
            strand->is_in_range)
            count_accesses(profiler, strand, item);
        extend_slice(profiler, strand, (struct slice){item->start, end, block->place, false});
    }
}

void ledger_finish(struct profiler *profiler, struct strand *strand)
{
    waits_end(profiler, strand);
    end_slice(profiler, strand);
    strand->slice = (struct slice){0};
    end_frame(profiler, strand);
}
