#include "shm/ahead.h"

#include "shm/alloc.h"
#include "shm/replica.h"

static struct checkpoint *new_checkpoint(struct actor *actor)
{
    struct actor_ahead *ahead = &actor->ahead;
    size_t had = ahead->capacity;
    ahead->checkpoints = alloc_room(ahead->checkpoints, &ahead->capacity, ahead->count + 1,
                                    sizeof *ahead->checkpoints);
    for (; had < ahead->capacity; had++)
        ahead->checkpoints[had].state = alloc_zeroed(1, actor->model.state_bytes);
    return &ahead->checkpoints[ahead->count++];
}

void ahead_checkpoint(struct actor *actor, uint64_t stamp)
{
    struct checkpoint *checkpoint = new_checkpoint(actor);
    checkpoint->stamp = stamp;
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++) {
        const struct queue *queues = actor->inbox.queues[channel];
        for (unsigned from = 0; from < actor->inbox.actor_count; from++)
            checkpoint->cursors[channel][from] = queue_place(&queues[from], queues[from].cursor);
        const struct queue *own = actor_own_queue(actor, channel);
        checkpoint->posted[channel] = queue_place(own, own->next);
    }
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++)
        checkpoint->image_moments[memory] = image_moment(&actor->images[memory]);
    if (actor->model.journal)
        checkpoint->model_journal = actor->ahead.model_forgotten + actor->model.journal->count;
    memcpy(checkpoint->state, actor->model.state, actor->model.state_bytes);
}

const struct checkpoint *ahead_forget(struct actor *actor, bool all)
{
    struct actor_ahead *ahead = &actor->ahead;
    struct checkpoint *checkpoints = ahead->checkpoints;
    size_t dead = all ? ahead->count : 0;
    while (dead + 1 < ahead->count && checkpoints[dead + 1].stamp <= actor->committed)
        dead++;
    ahead->count -= dead;
    for (size_t i = 0; dead && i < ahead->count; i++) {
        struct checkpoint spare = checkpoints[i];
        checkpoints[i] = checkpoints[i + dead];
        checkpoints[i + dead] = spare;
    }

    struct journal *journal = actor->model.journal;
    if (journal) {
        size_t old =
            ahead->count ? checkpoints->model_journal - ahead->model_forgotten : journal->count;
        journal_forget(journal, old);
        ahead->model_forgotten += old;
    }
    return ahead->count ? checkpoints : NULL;
}

/* The index of the last checkpoint that knows nothing of `stamp`. */
static size_t checkpoint_before(const struct actor *actor, uint64_t stamp)
{
    size_t index = actor->ahead.count - 1;
    while (index > 0 && actor->ahead.checkpoints[index].stamp > stamp)
        index--;
    assert(actor->ahead.checkpoints[index].stamp <= stamp);
    return index;
}

static uint8_t *shared_in(const struct actor *actor, const struct checkpoint *checkpoint)
{
    return (uint8_t *)checkpoint->state +
           ((uint8_t *)actor->model.shared - (uint8_t *)actor->model.state);
}

static void restore_channel(struct actor *actor, unsigned channel,
                            const struct checkpoint *checkpoint)
{
    if (channel == BUS_CONTROL) {
        memcpy(actor->model.shared, shared_in(actor, checkpoint), actor->model.shared_bytes);
        actor->unapplied_parts = BUS_EVERY_PART;
        actor->inbox.known_parts = 0;
        for (unsigned part = 0; part < BUS_PARTS; part++)
            actor->part_writes[part] = stamp_min(actor->part_writes[part], checkpoint->stamp);
    } else if (actor->images[channel - BUS_MEMORY].active) {
        image_undo_to(&actor->images[channel - BUS_MEMORY],
                      checkpoint->image_moments[channel - BUS_MEMORY]);
    } else {
        return;
    }
    for (unsigned from = 0; from < actor->inbox.actor_count; from++) {
        struct queue *queue = &actor->inbox.queues[channel][from];
        queue->cursor = queue_at(queue, checkpoint->cursors[channel][from]);
    }
}

void ahead_refold(struct actor *actor, unsigned channel, uint64_t stamp)
{
    struct checkpoint *source = &actor->ahead.checkpoints[checkpoint_before(actor, stamp)];
    restore_channel(actor, channel, source);
    for (struct checkpoint *later = source + 1;
         later < actor->ahead.checkpoints + actor->ahead.count; later++) {
        memcpy(later->cursors[channel], source->cursors[channel], sizeof source->cursors[channel]);
        if (channel == BUS_CONTROL)
            memcpy(shared_in(actor, later), shared_in(actor, source), actor->model.shared_bytes);
        else
            later->image_moments[channel - BUS_MEMORY] =
                source->image_moments[channel - BUS_MEMORY];
    }
}

static void restore(struct actor *actor, const struct checkpoint *checkpoint)
{
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++) {
        struct queue *own = actor_own_queue(actor, channel);
        own->next = queue_at(own, checkpoint->posted[channel]);
        restore_channel(actor, channel, checkpoint);
    }
    for (unsigned part = 0; part < BUS_PARTS; part++)
        actor->part_reads[part] = stamp_min(actor->part_reads[part], checkpoint->stamp);
    if (actor->model.journal)
        journal_undo(actor->model.journal,
                     checkpoint->model_journal - actor->ahead.model_forgotten);
    memcpy(actor->model.state, checkpoint->state, actor->model.state_bytes);
    replica_update_due(actor);
    actor->loop.steady_until = actor->ahead.parked_to = 0;
    actor->model.restored(actor->model.context);
}

/* Takes back what was posted and noted from `stamp` on. */
static void retract(struct actor *actor, uint64_t stamp)
{
    struct actor_ahead *ahead = &actor->ahead;
    for (unsigned channel = 0; channel < BUS_EVENT_CHANNELS; channel++) {
        const struct queue *own = actor_own_queue(actor, channel);
        uint64_t place = queue_place(own, queue_find(own, stamp));
        if (place < actor->sent[channel]) {
            actor->sent[channel] = place;
            ahead->awaits_echo = true;
        }
    }
    struct queue *notes = actor_own_queue(actor, BUS_NOTES);
    notes->next = queue_find(notes, stamp);
    if (stamp < actor->status.clock)
        ahead->retract_from = stamp_min(ahead->retract_from, stamp);
}

/* The others hold these events as the first run made them, perhaps in a skipped loop whose writes
 * are right only if nobody else wrote there meanwhile. So they count as reads too. */
static void count_as_sent(struct actor *actor, unsigned channel, uint64_t place, uint64_t before)
{
    const struct queue *own = actor_own_queue(actor, channel);
    const struct bus_event *events = (const void *)queue_at(own, place);
    const struct bus_event *end = (const void *)queue_find(own, before);
    actor->sent[channel] = queue_place(own, (const void *)end);
    if (channel == BUS_CONTROL && events < end)
        parts_mark_events(actor->part_reads, events, (size_t)(end - events));
    else if (channel != BUS_CONTROL && actor->images[channel - BUS_MEMORY].active)
        image_mark_stores_read(&actor->images[channel - BUS_MEMORY], events, end);
}

/* The rerun up to `stamp` makes the writes that it did before, and the others keep those. It may
 * cut them into other series or leave out other repeats, so its place in what it has sent must be
 * found again. For that, they must be all sent or all unsent. */
void ahead_rerun(struct actor *actor, uint64_t stamp)
{
    struct actor_ahead *ahead = &actor->ahead;
    uint64_t was = actor_clock(actor);
    ahead->count = checkpoint_before(actor, stamp) + 1;
    const struct checkpoint *checkpoint = &ahead->checkpoints[ahead->count - 1];
    bool repeats_sent = checkpoint->stamp < actor->status.clock;
    if (repeats_sent)
        stamp = stamp_min(stamp, actor->status.clock);
    retract(actor, stamp);
    ahead->rerun_to = stamp;
    restore(actor, checkpoint);
    actor->counters->reruns++;
    actor->counters->rerun_time += stamp_time(was - actor_clock(actor));

    uint64_t until = stamp_time_for(stamp, actor->bus.self);
    while (actor_clock(actor) < stamp)
        actor->model.run(actor->model.context, until, until);
    for (unsigned channel = 0; repeats_sent && channel < BUS_EVENT_CHANNELS; channel++)
        count_as_sent(actor, channel, checkpoint->posted[channel], stamp);
}
