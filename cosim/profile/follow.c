/* Cuts a CPU's trace into legs and follows its calls. */
#include "cosim/profile/legs.h"

static struct place *context_of(const struct track *track)
{
    return track->contexts[track->stack.depth];
}

ALWAYS_INLINE bool is_block(const struct block *block, const struct track *track, uint32_t end,
                            enum block_kind kind)
{
    return block && block->end == end && block->start == track->pc &&
           block->context == context_of(track) && block->kind == kind;
}

ALWAYS_INLINE struct block *next_block(struct profiler *profiler, struct track *track, uint32_t end,
                                       enum block_kind kind)
{
    struct block **followers = track->last->followers;
    struct block *block = followers[0];
    if (UNLIKELY(!is_block(block, track, end, kind))) {
        block = is_block(followers[1], track, end, kind)
                    ? followers[1]
                    : block_find(profiler, context_of(track), track->pc, end, kind);
        followers[1] = followers[0];
        followers[0] = block;
    }
    if (UNLIKELY(block->generation != profiler->world.generation))
        block_study(profiler, block);
    return block;
}

static void begin_handler(struct track *track, struct news cause)
{
    struct strand *strand = &track->strands[1];
    *LIST_GROW(strand->episodes) = (struct episode){track->handler.end, track->now, cause.cause,
                                                    cause.signal, .is_entry = true};
    track->handler = cause;
    track->handler.start = track->now;
}

static void end_handler(struct profiler *profiler, struct track *track)
{
    passes_flush(profiler, &track->strands[1]);
    waits_end(profiler, &track->strands[1]);
    track->handler.end = track->now;
    waits_hear(&track->strands[0], track->handler);
}

/* calls.c makes room in a full stack by forgetting its outer half. */
static void push_context(struct track *track, unsigned depth_before, struct place *context)
{
    enum { HALF = CALL_MAX_DEPTH / 2 };
    if (depth_before == CALL_MAX_DEPTH - 1 && track->stack.depth == HALF)
        memmove(&track->contexts[1], &track->contexts[1 + HALF], (HALF - 1) * sizeof(void *));
    track->contexts[track->stack.depth] = context;
}

static void call(struct profiler *profiler, struct track *track, const struct leg *leg,
                 const struct trace_event *event, uint64_t weight)
{
    struct block *block = leg->block;
    unsigned depth = track->stack.depth;
    if (!calls_call_again(&track->stack, &profiler->tree, event))
        calls_follow(&track->stack, &profiler->tree, event);
    if (!block->callee || block->callee_address != leg->target) {
        block->callee =
            place_enter(profiler, track->cpu, block->place, block->end, leg->target, false);
        block->callee_address = leg->target;
    }
    struct place *callee = block->callee;
    /* A longjmp has left some calls. */
    if (track->stack.depth <= depth && depth < CALL_MAX_DEPTH - 1)
        callee = place_enter(profiler, track->cpu, track->contexts[track->stack.depth - 1],
                             block->end, leg->target, false);
    push_context(track, depth, callee);
    callee->calls += is_in_range(profiler, track->now - 1) ? weight : 0;
}

void follow_change_stack(struct profiler *profiler, struct track *track, const struct leg *leg,
                         uint64_t weight)
{
    struct trace_event event = {.pc = leg->block->end, .address = leg->target, .value = leg->sp};
    bool was_in_handler = track->stack.handlers;
    if (leg->exit == LEG_CALLS) {
        event.kind = TRACE_CALL;
        call(profiler, track, leg, &event, weight);
    } else if (leg->exit == LEG_RETURNS) {
        event.kind = TRACE_RETURN;
        if (!calls_return_plainly(&track->stack, &event))
            calls_follow(&track->stack, &profiler->tree, &event);
    } else {
        event.kind = TRACE_RESUME;
        event.size = leg->level;
        calls_follow(&track->stack, &profiler->tree, &event);
    }
    if (was_in_handler && !track->stack.handlers)
        end_handler(profiler, track);
}

/* `leg` has its block, its exit and its target. `stalled` is as in TRACE_JUMP. */
ALWAYS_INLINE void end_leg(struct profiler *profiler, struct track *track, struct leg leg,
                           uint64_t time, uint32_t stalled)
{
    leg.cycles = time_max(time, track->now) - track->now;
    stalled = (uint32_t)time_min(stalled, leg.cycles);
    leg.missed = track->cpu == CPU_M68K ? 0 : stalled;
    leg.busy = (uint32_t)time_min(leg.cycles - stalled, leg.block->cycles);
    leg.sp = track->leg.sp;
    leg.level = track->leg.level;
    leg.changes = track->leg.changes;
    leg.seen = track->leg.seen | track->cache_state;
    if (UNLIKELY(track->now == track->torn_at) && leg.block == track->torn.block)
        leg.seen = (leg.seen & ~SEEN_ALL_UNCACHED) | (track->torn.seen & SEEN_ALL_UNCACHED);
    track->leg.changes = track->leg.seen = 0;
    track->exit_pc = NO_ADDRESS;
    remember(track, leg);
    take_leg(profiler, track, leg, 1);
}

void follow_jump(struct profiler *profiler, struct track *track, const struct trace_event *event)
{
    struct leg leg = {next_block(profiler, track, event->pc, BLOCK_JUMPS), .target = event->address,
                      .exit = event->pc == track->exit_pc ? track->leg.exit : LEG_JUMPS};
    end_leg(profiler, track, leg, profiling_time(event), event->value);
}

/* Ends a leg that has no jump at its end. */
static void stop_leg(struct profiler *profiler, struct track *track, struct block *block,
                     enum leg_exit exit, uint64_t time, uint32_t stalled)
{
    end_leg(profiler, track, (struct leg){block, .target = block->end, .exit = exit}, time,
            stalled);
}

static void pass_idle_time(struct profiler *profiler, struct track *track, uint64_t time)
{
    struct place *place = track->is_asleep ? context_of(track) : track->root;
    uint32_t pc = track->is_asleep ? track->pc : place->function->address;
    if (time <= track->now)
        return;
    stop_leg(profiler, track, block_find(profiler, place, pc, pc, BLOCK_SPOT), LEG_SLEEPS, time, 0);
    passes_flush(profiler, strand_of(track));
}

/* Up to `time` the CPU has run on from its last jump, no one knows how far; or has not run. */
static void catch_up(struct profiler *profiler, struct track *track, uint64_t time)
{
    if (track->is_running)
        stop_leg(profiler, track, next_block(profiler, track, track->pc, BLOCK_SPOT), LEG_STOPS,
                 time, 0);
    else
        pass_idle_time(profiler, track, time);
}

static void cut(struct profiler *profiler, struct track *track, const struct trace_event *event)
{
    if (track->is_running)
        stop_leg(profiler, track, next_block(profiler, track, event->pc, BLOCK_CUT), LEG_STOPS,
                 profiling_time(event), event->value);
    else
        pass_idle_time(profiler, track, profiling_time(event));
    track->is_running = track->is_asleep = false;
}

static void enter_handler(struct profiler *profiler, struct track *track,
                          const struct trace_event *event)
{
    if (event->kind == TRACE_EXCEPTION)
        catch_up(profiler, track, event->time);
    struct news cause = interrupts_enter(profiler, track, event);
    if (!track->stack.handlers)
        begin_handler(track, cause);

    unsigned depth = track->stack.depth;
    calls_follow(&track->stack, &profiler->tree, event);
    struct place *place = place_enter(profiler, track->cpu, NULL, 0, event->address, true);
    push_context(track, depth, place);
    place->calls += is_in_range(profiler, event->time);
    track->pc = event->address;
    track->is_running = true;
    track->is_asleep = false;
    track->leg.seen |= SEEN_EFFECT;
    catch_up(profiler, track, event->time);
}

static void start(struct profiler *profiler, struct track *track, const struct trace_event *event)
{
    catch_up(profiler, track, event->time);
    if (track->stack.handlers)
        end_handler(profiler, track);
    passes_flush(profiler, &track->strands[0]);
    calls_follow(&track->stack, &profiler->tree, event);
    if (track->cpu == CPU_MSH2)
        world_boot(&profiler->world);
    track->contexts[0] = place_enter(profiler, track->cpu, NULL, 0, event->pc, false);
    track->pc = event->pc;
    track->is_running = true;
    track->is_asleep = false;
    track->cache_state = 0;
}

static void begin_frame(struct profiler *profiler, struct track *track,
                        const struct trace_event *event)
{
    if (!track->is_running)
        pass_idle_time(profiler, track, frame_start_time(event->address, profiler->config.pal));
    passes_review(profiler, &track->strands[0]);
    passes_review(profiler, &track->strands[1]);
    calls_follow(&track->stack, &profiler->tree, event);
    if (track->cpu == CPU_M68K)
        path_advance(profiler, event->time);
}

static void note_exit(struct track *track, const struct trace_event *event, enum leg_exit exit)
{
    track->leg.exit = exit;
    track->leg.sp = event->value;
    track->leg.level = event->size;
    track->exit_pc = event->pc;
}

void follow_event(struct profiler *profiler, struct track *track, const struct trace_event *event)
{
    switch (event->kind) {
    case TRACE_CALL:
        note_exit(track, event, LEG_CALLS);
        break;
    case TRACE_RETURN:
        note_exit(track, event, LEG_RETURNS);
        break;
    case TRACE_RESUME:
        note_exit(track, event, LEG_RESUMES);
        break;
    case TRACE_FILL:
        track->has_missed = true;
        break;
    case TRACE_SKIP:
        skips_take(profiler, track, event);
        break;
    case TRACE_CUT:
        cut(profiler, track, event);
        break;
    case TRACE_INTERRUPT:
    case TRACE_EXCEPTION:
        enter_handler(profiler, track, event);
        break;
    case TRACE_LINES:
    case TRACE_REQUEST:
        interrupts_request(track, event);
        break;
    case TRACE_HALT:
        catch_up(profiler, track, event->time);
        track->is_running = false;
        track->is_asleep = true;
        break;
    case TRACE_START:
        start(profiler, track, event);
        break;
    case TRACE_FRAME:
        begin_frame(profiler, track, event);
        break;
    case TRACE_MASK:
        calls_follow(&track->stack, &profiler->tree, event);
        break;
    default:
        break;
    }
}

void follow_finish(struct profiler *profiler, struct track *track, uint64_t time)
{
    if (track->is_skipping)
        skips_end(profiler, track, time);
    catch_up(profiler, track, time);
    for (struct strand *strand = track->strands; strand < track->strands + COUNT_OF(track->strands);
         strand++) {
        passes_flush(profiler, strand);
        ledger_finish(profiler, strand);
    }
}
