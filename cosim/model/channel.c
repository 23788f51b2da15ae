/* Channels. On the bus a message is a run of control events with one stamp: its delay, and then its
 * words. */
#include "cosim/model/state.h"

static unsigned words_of(const struct model_channel *channel)
{
    return (channel->bytes + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

size_t channels_open(struct model *model, unsigned self, void *memory)
{
    struct model_mailbox *next = memory;
    model->lookahead_ns = UINT32_MAX;
    for (unsigned i = 0; i < MODEL_MAX_CHANNELS && model->info->channels[i].name[0]; i++) {
        const struct model_channel *channel = &model->info->channels[i];
        if (channel->to != self)
            continue;
        model->mailboxes[i] = next++;
        model->incoming |= 1u << i;
        model->lookahead_ns = (uint32_t)time_min(model->lookahead_ns, channel->latency_ns);
    }
    return (size_t)((uint8_t *)next - (uint8_t *)memory);
}

bool model_send(struct model *model, unsigned channel, const void *message, uint32_t extra_ns)
{
    struct model_board *board = model->board;
    assert(channel < MODEL_MAX_CHANNELS);
    const struct model_channel *info = &model->info->channels[channel];
    assert(info->name[0] && info->from == model_self(model));

    uint32_t sent = board->sent[channel];
    uint64_t *oldest = &board->arrivals[channel][sent % MODEL_MAX_IN_FLIGHT];
    if (sent >= MODEL_MAX_IN_FLIGHT && *oldest >= board->now)
        return false;
    uint64_t delay_ns = time_min((uint64_t)info->latency_ns + extra_ns, UINT32_MAX);
    *oldest =
        time_max(board->now + delay_ns, board->arrivals[channel][(sent - 1) % MODEL_MAX_IN_FLIGHT]);
    board->sent[channel]++;

    uint32_t words[1 + MODEL_MESSAGE_WORDS] = {(uint32_t)(*oldest - board->now)};
    if (info->bytes)
        memcpy(words + 1, message, info->bytes);
    for (unsigned i = 0, count = words_of(info); i <= count; i++)
        actor_post(&model->actor, BUS_CONTROL, board->now, 1u << channel, words[i]);
    return true;
}

void channels_fold(void *context, const struct bus_event *events, size_t count, uint32_t parts)
{
    const struct model *model = context;
    if (!(parts & model->incoming))
        return;
    for (const struct bus_event *event = events; event < events + count; event++) {
        unsigned channel = (unsigned)__builtin_ctz(event->tag);
        struct model_mailbox *mailbox = model->mailboxes[channel];
        if (!mailbox)
            continue;
        struct model_letter *letter = &mailbox->letters[mailbox->count % MODEL_MAILBOX_SLOTS];
        if (mailbox->filled == 0)
            letter->arrival = stamp_time(event->stamp) + event->value;
        else
            letter->words[mailbox->filled - 1] = event->value;
        if (mailbox->filled++ == words_of(&model->info->channels[channel])) {
            mailbox->filled = 0;
            mailbox->count++;
        }
    }
}

/* The next message on a channel, or NULL. */
static const struct model_letter *first_letter(const struct model *model, unsigned channel)
{
    const struct model_mailbox *mailbox = model->mailboxes[channel];
    uint32_t taken = model->board->taken[channel];
    return taken == mailbox->count ? NULL : &mailbox->letters[taken % MODEL_MAILBOX_SLOTS];
}

/* Nothing that was sent after this time has arrived yet. In `exact` an actor depends on no more
 * than that, so that a sender may lag by the latency and cause no rerun. */
static uint64_t heard_until(const struct model *model, uint64_t now)
{
    return model->actor.in_lockstep ? now : now - time_min(now, model->lookahead_ns - 1);
}

void channels_deliver(struct model *model)
{
    struct model_board *board = model->board;
    if (model->incoming)
        actor_read_parts(&model->actor, heard_until(model, board->now), model->incoming);
    for (uint32_t left = model->incoming; left; left &= left - 1) {
        unsigned channel = (unsigned)__builtin_ctz(left);
        const struct model_letter *letter;
        while ((letter = first_letter(model, channel)) && letter->arrival <= board->now) {
            board->taken[channel]++;
            if (model->code->receive && board->frozen_until <= board->now)
                model->code->receive(model, board->rest, channel, letter->words);
        }
    }
}

/* It does not wait for the others to pass `limit` itself, where they may have to stop. */
static uint64_t park(struct model *model, uint64_t limit)
{
    struct actor *actor = &model->actor;
    uint64_t now = model->board->now;
    actor_loop_begin(actor, now);
    actor_set_ceiling(actor, limit - 1);
    uint64_t until = actor_park(actor, now, model->incoming, limit);
    actor_set_ceiling(actor, stamp_time(STAMP_NEVER));
    return time_max(until, now + 1);
}

uint64_t channels_await(struct model *model, uint64_t limit)
{
    struct actor *actor = &model->actor;
    for (uint32_t left = model->incoming; left; left &= left - 1) {
        const struct model_letter *letter = first_letter(model, (unsigned)__builtin_ctz(left));
        if (letter)
            limit = time_min(limit, letter->arrival);
    }
    if (!model->incoming)
        return limit;
    if (actor->is_free) {
        uint64_t until = park(model, limit);
        return time_max(until, actor_next_change(actor, model->incoming, limit));
    }
    if (actor->in_lockstep)
        return park(model, limit);
    limit = time_min(limit, actor_next_change(actor, model->incoming, limit) + model->lookahead_ns);
    actor_depend(actor, heard_until(model, limit - 1), model->incoming);
    return limit;
}
