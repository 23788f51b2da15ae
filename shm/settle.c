/* An event that comes late, or is retracted, calls for a rerun only if the model has read what it
 * changes. If it is merely out of order with other writes, the copy is folded again. */
#include "shm/settle.h"

#include "shm/ahead.h"
#include "shm/pace.h"
#include "shm/replica.h"
#include "shm/talk.h"

struct verdict {
    uint64_t rerun_from;
    struct late_event cause;
    uint64_t refold_from[BUS_EVENT_CHANNELS];
};

static const struct bus_event *first_marked_part(const uint64_t marks[BUS_PARTS],
                                                 const struct bus_event *event,
                                                 const struct bus_event *end)
{
    for (uint32_t tested = BUS_SERIES_END; event < end; tested |= event++->tag)
        for (uint32_t parts = event->tag & ~tested; parts; parts &= parts - 1)
            if (marks[__builtin_ctz(parts)] > event->stamp)
                return event;
    return NULL;
}

/* For events in order of stamp. */
static void test_reads(struct actor *actor, struct verdict *verdict, unsigned channel,
                       const struct bus_event *events, const struct bus_event *end)
{
    const struct bus_event *read =
        channel == BUS_CONTROL
            ? first_marked_part(actor->part_reads, events, end)
            : image_first_read(&actor->images[channel - BUS_MEMORY], events, end);
    if (read && read->stamp < verdict->rerun_from) {
        verdict->rerun_from = read->stamp;
        verdict->cause = (struct late_event){*read, channel};
    }
}

static void refold_from(struct verdict *verdict, unsigned channel, uint64_t stamp)
{
    verdict->refold_from[channel] = stamp_min(verdict->refold_from[channel], stamp);
}

static bool has_applied_after(const struct inbox *inbox, unsigned channel, uint64_t stamp)
{
    for (unsigned from = 0; from < inbox->actor_count; from++) {
        const struct queue *queue = &inbox->queues[channel][from];
        if (queue->cursor > queue->start && item_stamp(queue->cursor - queue->item_bytes) > stamp)
            return true;
    }
    return false;
}

static void test_fresh_stores(struct actor *actor, struct verdict *verdict, unsigned channel,
                              const struct queue *queue, const struct bus_event *events)
{
    struct image *image = &actor->images[channel - BUS_MEMORY];
    if (!image->active)
        return;
    uint64_t overtaken = image_mark_stores(image, events, (const void *)queue->next);
    if (has_applied_after(&actor->inbox, channel, overtaken))
        refold_from(verdict, channel, overtaken);
    uint64_t limit = stamp_min(verdict->rerun_from, image->read_at);
    if (events->stamp < limit)
        test_reads(actor, verdict, channel, events, (const void *)queue_find(queue, limit));
}

static void test_fresh_control(struct actor *actor, struct verdict *verdict,
                               const struct queue *queue, const struct bus_event *events)
{
    uint32_t parts = actor->inbox.peers[stamp_actor(events->stamp)].new_parts;
    if (events->stamp >= verdict->rerun_from ||
        (!parts_marked_since(actor->part_reads, parts, events->stamp) &&
         !parts_marked_since(actor->part_writes, parts, events->stamp)))
        return;
    const struct bus_event *end = (const struct bus_event *)queue_find(queue, verdict->rerun_from);
    test_reads(actor, verdict, BUS_CONTROL, events, end);
    const struct bus_event *written = first_marked_part(actor->part_writes, events, end);
    if (written)
        refold_from(verdict, BUS_CONTROL, written->stamp);
}

static void test_fresh(struct actor *actor, struct verdict *verdict, unsigned channel,
                       const struct queue *queue, const struct bus_event *events)
{
    if (actor->model.previewed >> channel & 1) {
        size_t count = (size_t)((const struct bus_event *)queue->next - events);
        verdict->rerun_from =
            stamp_min(verdict->rerun_from,
                      actor->model.preview(actor->model.context, channel, events, count));
    }
    if (channel == BUS_CONTROL)
        test_fresh_control(actor, verdict, queue, events);
    else
        test_fresh_stores(actor, verdict, channel, queue, events);
}

/* All are tested: one that is ahead of the cursor may have been read before a refold. */
static void test_retracted(struct actor *actor, struct verdict *verdict, unsigned channel)
{
    if (channel != BUS_CONTROL && !actor->images[channel - BUS_MEMORY].active)
        return;
    verdict->refold_from[channel] = actor->inbox.untaken[channel];
    const struct queue *retracted = &actor->inbox.retracted[channel];
    const struct bus_event *end = (const struct bus_event *)retracted->next;
    for (const struct bus_event *events = (const struct bus_event *)retracted->start;
         events < end;) {
        const struct bus_event *next = events + 1;
        while (next < end && next->stamp >= next[-1].stamp)
            next++;
        test_reads(actor, verdict, channel, events, next);
        events = next;
    }
}

/* Dooms the run if it has missed an event before `present`. */
static void judge_news(struct actor *actor, uint64_t present)
{
    const struct inbox *inbox = &actor->inbox;
    struct actor_ahead *ahead = &actor->ahead;
    bool was_doomed = ahead->doomed_from != STAMP_NEVER;
    struct verdict verdict = {.rerun_from = stamp_min(present, ahead->doomed_from),
                              .cause = was_doomed ? ahead->doom
                                                  : (struct late_event){.channel = BUS_CONTROL}};
    for (unsigned channel = BUS_EVENT_CHANNELS; channel-- > 0;) {
        verdict.refold_from[channel] = STAMP_NEVER;
        test_retracted(actor, &verdict, channel);
        for (unsigned from = 0; from < inbox->actor_count; from++) {
            const struct queue *queue = &inbox->queues[channel][from];
            uint64_t fresh = inbox->fresh[channel][from];
            if (fresh < queue_place(queue, queue->next))
                test_fresh(actor, &verdict, channel, queue, (const void *)queue_at(queue, fresh));
        }
    }

    if (was_doomed || verdict.rerun_from < present) {
        ahead->doomed_from = verdict.rerun_from;
        ahead->doom = verdict.cause;
    }
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++)
        if (verdict.refold_from[channel] < ahead->doomed_from)
            ahead_refold(actor, channel, verdict.refold_from[channel]);
}

static void end_news(struct actor *actor)
{
    inbox_clear_news(&actor->inbox);
    replica_update_due(actor);
}

void settle_news(struct actor *actor)
{
    struct actor_ahead *ahead = &actor->ahead;
    if (!actor->in_lockstep)
        judge_news(actor, actor_clock(actor));
    if (ahead->doomed_from != STAMP_NEVER) {
        pace_note_rerun(actor, ahead->doom.channel, &ahead->doom.event);
        talk_begin(actor, ahead->doom.channel, &ahead->doom.event);
        ahead_rerun(actor, ahead->doomed_from);
        ahead->doomed_from = STAMP_NEVER;
    }
    end_news(actor);
}

void settle_in_slice(struct actor *actor, uint64_t stamp)
{
    judge_news(actor, stamp_max(stamp, actor->ahead.parked_to));
    end_news(actor);
}
