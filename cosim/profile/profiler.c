#include "cosim/profile/state.h"
#include "shm/inline.h"

const char *const use_names[USE_COUNT] = {"work",       "cache_misses", "bus_waits",
                                          "interrupts", "polling",      "idle"};

const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_UNKNOWN] = "nothing",     [CAUSE_CPU] = "cpu",   [CAUSE_FLIP] = "flip",
    [CAUSE_VBLANK] = "v-blank",      [CAUSE_BEAM] = "beam", [CAUSE_FILL] = "fill",
    [CAUSE_FIFO] = "fifo",           [CAUSE_SOUND] = "pwm", [CAUSE_DMA] = "dma",
    [CAUSE_TIMER] = "timer",         [CAUSE_Z80] = "z80",   [CAUSE_PAD] = "pad",
    [CAUSE_INTERRUPT] = "interrupt",
};

struct profiler *profiler_new(const struct profile_config *config)
{
    struct profiler *profiler = alloc_zeroed(1, sizeof *profiler);
    profiler->config = *config;
    profiler->profile.pal = config->pal;
    profiler->profile.range = config->range;
    profiler->first_time = frame_start_time(config->range.first, config->pal);
    profiler->end_time = frame_start_time(config->range.end, config->pal);
    profiler->last_time = TIME_NEVER;
    profiler->world.rom = (struct mars_rom){config->rom, config->rom_bytes};
    mars_init(&profiler->world.mars, config->pal);
    FOR_EACH_LISTENER(listener, profiler, event)
    profiler->has_event_listener = true;

    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        struct track *track = &profiler->tracks[cpu];
        profiler->config.cpus[cpu].is_on = true;
        track->cpu = cpu;
        track->strands[0] = track->strands[1] = (struct strand){
            cpu, .longest_pass = LONGEST_PASS_CYCLES * (cpu == CPU_M68K ? SCLK_PER_M68K : 1)};
        track->root = track->contexts[0] = place_of_reset(profiler, cpu);
        track->last = block_find(profiler, track->root, NO_ADDRESS, NO_ADDRESS, BLOCK_SPOT);
    }
    return profiler;
}

static void free_strand(struct strand *strand)
{
    free(strand->items);
    free(strand->trail);
    free(strand->slices.items);
    free(strand->news.items);
    free(strand->episodes.items);
}

void profiler_free(struct profiler *profiler)
{
    if (!profiler)
        return;
    totals_free(profiler);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        free_strand(&profiler->tracks[cpu].strands[0]);
        free_strand(&profiler->tracks[cpu].strands[1]);
    }
    table_free(&profiler->functions);
    table_free(&profiler->places);
    table_free(&profiler->blocks);
    table_free(&profiler->waits);
    free(profiler->flips.items);
    free(profiler->profile.frames);
    free(profiler->profile.game_frames);
    free(profiler);
}

const struct profiling *profiler_orders(const struct profiler *profiler)
{
    return profiler->config.cpus;
}

NEVER_INLINE void tell(const struct profiler *profiler, const struct trace_event *event)
{
    if (!is_in_range(profiler, event->time))
        return;
    FOR_EACH_LISTENER(listener, profiler, event)
    listener->event(listener->context, profiler, event);
}

/* Stores tell nothing of where a skip ends, and those of a count are traced inside it. A jump that
 * was traced is not among those that were skipped, nor is that of a call. */
NEVER_INLINE void catch_up(struct profiler *profiler, struct track *track,
                           const struct trace_event *event)
{
    accesses_count(profiler, track, event->time);
    track->count = event->kind == TRACE_COUNT ? *event : (struct trace_event){0};
    if (!track->is_skipping || event->kind == TRACE_WRITE || event->kind == TRACE_COUNT)
        return;
    bool has_time = event->kind >= TRACE_JUMP && event->kind <= TRACE_SKIP;
    bool is_jump =
        event->kind == TRACE_JUMP || event->kind == TRACE_CALL || event->kind == TRACE_RETURN;
    skips_end(profiler, track, (has_time ? profiling_time(event) : event->time) - is_jump);
}

/* What concerns no other CPU need not wait for its turn. */
ALWAYS_INLINE bool is_private(const struct trace_event *event)
{
    if (event->kind != TRACE_WRITE)
        return event->kind == TRACE_JUMP ||
               (event->kind >= TRACE_FETCH && event->kind <= TRACE_RETURN);
    return event->flags & TRACE_STACK ||
           (event->address & ~(uint32_t)MARS_SH2_THROUGH) >> 25 == MARS_SH2_FRAME >> 25;
}

/* Takes the lane's events before `limit`, of which there is at least one, and perhaps more. */
static void take_lane(struct profiler *profiler, struct track *track, struct lane *lane,
                      uint64_t limit)
{
    bool is_strict = profiler->has_event_listener;
    const struct trace_event *next = lane->next;
    for (; next < lane->end; next++) {
        if (next->time >= limit && (is_strict || track->is_skipping || !is_private(next)))
            break;
        struct trace_event event;
        memcpy(&event, next, sizeof event);
        event.time = stamp_time(event.time);
        if (UNLIKELY(is_strict))
            tell(profiler, &event);
        if (UNLIKELY(track->is_skipping))
            catch_up(profiler, track, &event);
        if (event.kind == TRACE_JUMP)
            follow_jump(profiler, track, &event);
        else if (event.kind == TRACE_WRITE || event.kind == TRACE_PRIVATE_WRITE)
            accesses_write(profiler, track, &event);
        else if (event.kind <= TRACE_FETCH)
            accesses_read(profiler, track, &event);
        else
            follow_event(profiler, track, &event);
    }
    lane->next = next;
}

void profiler_feed(struct profiler *profiler, const struct lanes *given)
{
    struct lanes lanes = *given;
    for (;;) {
        enum cpu first = CPU_M68K;
        uint64_t limit = STAMP_NEVER;
        for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++) {
            uint64_t due = lane_due(lanes.cpus[cpu]), earliest = lane_due(lanes.cpus[first]);
            limit = stamp_min(limit, stamp_max(due, earliest));
            first = due < earliest ? cpu : first;
        }
        if (lane_due(lanes.cpus[first]) == STAMP_NEVER)
            return;
        take_lane(profiler, &profiler->tracks[first], &lanes.cpus[first], limit);
    }
}

void profiler_finish(struct profiler *profiler, uint32_t frames)
{
    struct profile *profile = &profiler->profile;
    profiler->last_time = frame_start_time(frames, profile->pal);
    /* A program may end its run early. */
    profiler->end_time = time_min(profiler->end_time, profiler->last_time);
    profile->range.end = (uint32_t)time_min(profile->range.end, frames);
    profile->range.first = (uint32_t)time_min(profile->range.first, frames);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        accesses_count(profiler, &profiler->tracks[cpu], profiler->last_time);
        follow_finish(profiler, &profiler->tracks[cpu], profiler->last_time);
    }
    flips_settle(profiler, profiler->last_time);
    if (!flips_are_frames(profiler))
        profile->game_frame_count = 0;
    path_finish(profiler);
    totals_gather(profiler);
    profile->frame_count = frames;
}

const struct profile *profiler_result(const struct profiler *profiler)
{
    return &profiler->profile;
}

bool profiler_code(const struct profiler *profiler, enum cpu cpu, uint32_t address, uint16_t *word)
{
    return world_code(&profiler->world, cpu, address, word);
}
