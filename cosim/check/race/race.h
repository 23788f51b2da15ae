/* Races: accesses to SDRAM, the frame buffers and COMM that no signal orders. These calls also keep
 * the context's copy of that memory. */
#ifndef COSIM_CHECK_RACE_RACE_H
#define COSIM_CHECK_RACE_RACE_H

#include "cosim/base/bytes.h"
#include "cosim/check/race/state.h"

void race_init(struct race *race, struct check_context *context);

/* The spot is there only to be read by others, as is all that the 68000 writes to SDRAM. */
void race_share(struct race *race, uint32_t spot);

/* SDRAM has been loaded afresh. */
void race_forget_sdram(struct race *race);

/* Spots are aligned to the size, here and below. */
void race_read_shared(struct race *race, const struct trace_event *event, uint32_t spot);
void race_write_shared(struct race *race, const struct trace_event *event, uint32_t spot,
                       unsigned size, uint32_t value);

/* A short cut for an SH-2's plain store that changes its own last one, in SDRAM that it shares but
 * that holds no flag and has not been read since. Does nothing and returns false for any other. */
bool race_write_again(struct race *race, const struct trace_event *event, uint32_t spot);

/* Whether an SH-2 stores to COMM as it last did, with no progress in between. */
static inline bool race_is_looped(const struct race *race, const struct trace_event *event,
                                  uint32_t spot)
{
    const struct comm_loop *loop = &race->comm_loops[event->cpu];
    return loop->parts && loop->pc == event->pc && loop->spot == spot &&
           loop->progress == race->context->progress[event->cpu] && !event->flags;
}

/* Returns whether the store is looped and teaches nothing, and so would the loop's next ones. */
bool race_write_comm(struct race *race, const struct trace_event *event, uint32_t spot,
                     bool is_looped);

/* Stands for any number of those next ones, up to this. The one after it must be given. */
void race_pass_over_stores(struct race *race, const struct trace_event *event);

/* Whether a signal puts `earlier` before the present of `event`'s actor, which now depends on that
 * for `spot`. */
bool race_is_ordered(struct race *race, const struct trace_event *event, uint32_t spot,
                     const struct moment *earlier);

/* `actor` has been given a signal through a register. */
void race_signal(struct race *race, enum actor actor, uint64_t now, const struct moment *signal);

static inline bool race_is_private(struct race *race, enum actor actor, uint32_t spot)
{
    return !(shadow_cell(&race->shadow, spot)->users & ~(1U << actor));
}

static inline void race_note_reader(struct race *race, enum actor actor, uint32_t spot)
{
    shadow_cell(&race->shadow, spot)->users |= 1U << order_actor(actor);
    shadow_cell(&race->shadow, spot)->readers |= 1U << actor_cpu(actor);
}

static inline void race_note_read(struct race *race, struct moment now, uint32_t spot,
                                  unsigned size)
{
    race_note_reader(race, now.actor, spot);
    *shadow_claim(&race->shadow, actor_cpu(now.actor), spot, size) = now;
}

static inline void race_read(struct race *race, const struct trace_event *event, uint32_t spot)
{
    enum actor actor = event_actor(event);
    if (!race_is_private(race, actor, spot) || event->flags & TRACE_TAS)
        race_read_shared(race, event, spot);
    /* The first of a loop's passes stands for them all. */
    else if (shadow_oldest(&race->shadow, event->cpu, spot, event->size) <=
             race->context->progress[actor])
        race_note_read(race, check_moment(race->context, event), spot, event->size);
}

/* The trace may lack the reads of a loop that stores to COMM, so only a new one counts. */
ALWAYS_INLINE bool race_in_comm_loop(const struct race *race, const struct trace_event *event)
{
    const struct comm_loop *loop = &race->comm_loops[event->cpu];
    return event->time <= loop->until && !(event->flags & TRACE_DMA) &&
           loop->progress == race->context->progress[event->cpu];
}

/* A poll that has nothing new to show only moves its record on. False for any other read. */
ALWAYS_INLINE bool race_read_again(struct race *race, const struct trace_event *event,
                                   uint32_t spot, unsigned size)
{
    struct shadow *shadow = &race->shadow;
    struct moment *last = shadow_at(shadow, event->cpu, spot);
    const struct moment *write = shadow_at(shadow, LAYER_WRITES, spot);
    if (shadow_is_split(shadow, event->cpu, spot, size) ||
        shadow_is_split(shadow, LAYER_WRITES, spot, size) ||
        (write->time >= last->time && write->actor != event->cpu))
        return false;
    bool is_new = last->time <= race->context->progress[event->cpu];
    if (!(last->mark & MARK_REPEATED) || last->pc != event->pc || last->actor != event->cpu ||
        last->stack != race->context->stacks[event->cpu].node)
        return !is_new && race_in_comm_loop(race, event);
    if (is_new)
        last->time = event->time;
    return true;
}

static inline bool race_is_frame(uint32_t spot)
{
    return spot >= SPOT_FRAMES && spot < SPOT_COMM;
}

/* FM lets one side at a time reach the frame buffer. */
static inline bool race_is_across_fm(uint32_t spot, enum actor actor, const struct moment *earlier)
{
    return race_is_frame(spot) &&
           (order_actor(earlier->actor) == ACTOR_M68K) != (actor == ACTOR_M68K);
}

/* Whether all that the SH-2s' side has done to the frame buffers is before this SH-2's present. */
ALWAYS_INLINE bool race_frames_are_over(const struct race *race, enum actor actor)
{
    const uint64_t *known = race->order.actors[actor].firm.known;
    enum actor other = actor == ACTOR_MSH2 ? ACTOR_SSH2 : ACTOR_MSH2;
    if (race->frame_times[other] > known[other])
        return false;
    for (other = ACTOR_MSH2_DMA0; other < ACTOR_COUNT; other++) {
        if (race->frame_times[other] > known[other])
            return false;
    }
    return true;
}

ALWAYS_INLINE bool race_cell_is_over(struct race *race, enum actor actor, uint32_t spot)
{
    struct shadow *shadow = &race->shadow;
    struct cell *cell = shadow_cell(shadow, spot);
    for (unsigned layers = cell->readers | 1U << LAYER_WRITES; layers; layers &= layers - 1) {
        unsigned layer = __builtin_ctz(layers);
        for (unsigned starts = cell->starts[layer] | 1; starts; starts &= starts - 1) {
            const struct moment *record =
                &shadow->records[layer][__builtin_ctz(starts)][spot / CELL_BYTES];
            if (!order_is_firm(&race->order, actor, record) &&
                !race_is_across_fm(spot, actor, record))
                return false;
        }
    }
    return true;
}

/* Memory that changes hands without being read, as a frame buffer does, is private again once all
 * that others did to it is over. */
ALWAYS_INLINE bool race_take_over(struct race *race, enum actor actor, uint32_t spot)
{
    bool is_drawing = (actor == ACTOR_MSH2 || actor == ACTOR_SSH2) && race_is_frame(spot);
    if (!(is_drawing && race_frames_are_over(race, actor)) && !race_cell_is_over(race, actor, spot))
        return false;
    shadow_cell(&race->shadow, spot)->users = 0;
    shadow_cell(&race->shadow, spot)->is_exchanged = false;
    return true;
}

/* A store of the value that is there changes nothing, whenever it comes, and is not recorded. */
ALWAYS_INLINE void race_write(struct race *race, const struct trace_event *event, enum actor actor,
                              uint32_t spot, unsigned size, uint32_t value)
{
    uint8_t *bytes = race->context->memory + spot;
    struct cell *cell = shadow_cell(&race->shadow, spot);
    if (load_sized(bytes, size) == value && !cell->is_exchanged)
        return;
    if (UNLIKELY(!race_is_private(race, actor, spot) || actor == ACTOR_M68K_AIDE)) {
        race_write_shared(race, event, spot, size, value);
        return;
    }
    struct moment now = check_moment(race->context, event);
    *shadow_claim(&race->shadow, LAYER_WRITES, spot, size) = now;
    cell->users = 1U << actor;
    store_sized(bytes, size, value);
}

#endif
