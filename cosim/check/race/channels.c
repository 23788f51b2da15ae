#include "cosim/check/race/channels.h"

#include "cosim/base/bytes.h"
#include "cosim/check/race/conflicts.h"

#include <string.h>

static uint32_t word_of(uint32_t spot)
{
    return spot & ~(CHANNEL_BYTES - 1U);
}

/* Which of the word's bytes the access covers. */
static unsigned bytes_of(const struct access *access)
{
    return access->size == 1 ? 1U << access->spot % CHANNEL_BYTES : 3;
}

static struct change *change_at(struct channel *channel, uint64_t number)
{
    return &channel->changes[number % CHANNEL_HISTORY];
}

static uint64_t oldest_change(const struct channel *channel)
{
    return channel->change_count > CHANNEL_HISTORY ? channel->change_count - CHANNEL_HISTORY : 0;
}

struct channel *channels_open(struct race *race, uint32_t spot)
{
    struct cell *cell = shadow_cell(&race->shadow, spot);
    if (!cell->channels && race->pair_count < CHANNEL_PAIRS) {
        cell->channels = ++race->pair_count;
        for (uint32_t at = spot - spot % CELL_BYTES; at / CELL_BYTES == spot / CELL_BYTES; at++) {
            const struct moment *write = shadow_at(&race->shadow, LAYER_WRITES, at);
            race_channel_byte(race, at)->writers = write->time ? 1U << actor_cpu(write->actor) : 0;
        }
    }
    return race_channel(race, spot);
}

/* What the waiter's instruction would get if the channel at `word_spot` held `word`. */
static uint32_t operand_with(struct race *race, struct site *waiter, uint32_t read_spot,
                             uint32_t word_spot, uint16_t word)
{
    unsigned size = sites_usage(&race->sites, waiter)->size;
    size = size ? size : waiter->size;
    /* The 68000 reads a longword as two words. */
    uint32_t start = size == 4 && read_spot == waiter->spot + 2 ? waiter->spot : read_spot;
    uint32_t operand = 0;
    for (uint32_t at = start; at < start + size && at < SPOT_END; at++) {
        uint8_t byte = at % CHANNEL_BYTES ? word : word >> 8;
        operand = operand << 8 | (word_of(at) == word_spot ? byte : race->context->memory[at]);
    }
    return operand;
}

static enum verdict verdict_on(struct race *race, struct site *waiter, uint32_t read_spot,
                               uint32_t word_spot, uint16_t word)
{
    return sites_verdict(&race->sites, waiter,
                         operand_with(race, waiter, read_spot, word_spot, word));
}

static void add_loss(struct race *race, enum conflict_kind kind, const struct loss *loss)
{
    const struct change *eraser = &loss->eraser;
    unsigned shift = eraser->bytes == 1 ? 8 : 0, size = eraser->bytes == 3 ? CHANNEL_BYTES : 1;
    struct access write = {.at = eraser->at,
                           .address = eraser->address,
                           .spot = loss->spot + (eraser->bytes == 2),
                           .value = eraser->after >> shift & size_mask(size),
                           .size = size};
    struct conflict *conflict = conflicts_add(race, kind, &write, &loss->lost.at);
    if (conflict && conflict->count == 1) {
        conflict->old_value = loss->lost.after >> shift & size_mask(size);
        conflict->reader_site = loss->waiter;
        conflict->reader = loss->read;
        conflict->lost_operand = loss->lost_operand;
        conflict->read_operand = loss->read_operand;
    }
}

void channels_confirm_miss(struct race *race, const struct loss *loss)
{
    add_loss(race, CONFLICT_FATAL, loss);
}

static uint16_t mask_of(unsigned bytes)
{
    return (bytes & 1 ? 0xff00 : 0) | (bytes & 2 ? 0x00ff : 0);
}

/* A handler returns a word that it had borrowed, and the code that it interrupted goes on to use
 * it. To a CPU that waits for the word to change, either value says that the handler has left. */
static bool is_given_back(const struct change *lost, const struct change *eraser)
{
    return lost->in_handler && lost->before && !eraser->in_handler &&
           lost->at.actor == eraser->at.actor;
}

/* The waiter now reads the word, and never saw `lost`, which `eraser` overwrote. */
NEVER_INLINE void judge_unseen(struct race *race, const struct access *read, uint32_t word_spot,
                               const struct change *lost, const struct change *eraser)
{
    enum cpu cpu = actor_cpu(read->actor);
    uint16_t present = load16(race->context->memory + word_spot), mask = mask_of(bytes_of(read));
    if (!((lost->after ^ present) & mask))
        return;
    struct loss loss = {*lost,
                        *eraser,
                        read->at,
                        read->site,
                        word_spot,
                        operand_with(race, read->site, read->spot, word_spot, lost->after),
                        operand_with(race, read->site, read->spot, word_spot, present)};
    enum verdict then = sites_verdict(&race->sites, read->site, loss.lost_operand);
    if (then == VERDICT_STAYS)
        return;
    struct channel_waiter *waiter = &race_channel(race, word_spot)->waiters[cpu];
    enum verdict now = sites_verdict(&race->sites, read->site, loss.read_operand);
    if (then == VERDICT_LEAVES && now == VERDICT_STAYS) {
        waiter->has_missed = true;
        waiter->miss = loss;
    }
    if (waiter->waiting_pc == read->at.pc && now != VERDICT_LEAVES)
        add_loss(race, CONFLICT_MISSED, &loss);
    if (then == VERDICT_LEAVES && now == VERDICT_LEAVES && is_given_back(lost, eraser))
        return;
    if (lost->after & mask && !lost->seen_by && !(lost->at.mark & MARK_BOOT) &&
        !(eraser->at.mark & MARK_UPDATE) && actor_cpu(eraser->at.actor) != cpu)
        add_loss(race, CONFLICT_REPLACED, &loss);
}

static void look_for_unseen(struct race *race, const struct access *read, uint32_t word_spot)
{
    struct channel *channel = race_channel(race, word_spot);
    enum cpu cpu = actor_cpu(read->actor);
    const struct moment *last_read = shadow_at(&race->shadow, cpu, time_max(word_spot, read->spot));
    if (change_at(channel, channel->change_count - 1)->at.time < last_read->time)
        return;
    for (uint64_t i = oldest_change(channel); i < channel->change_count; i++) {
        const struct change *lost = change_at(channel, i);
        unsigned bytes = lost->bytes & bytes_of(read);
        if (!bytes || actor_cpu(lost->at.actor) == cpu || !moment_after(&lost->at, last_read))
            continue;
        for (uint64_t j = i + 1; j < channel->change_count; j++) {
            const struct change *eraser = change_at(channel, j);
            if ((lost->before ^ lost->after) & (eraser->before ^ eraser->after) & mask_of(bytes) ||
                (eraser->bytes & bytes && !(eraser->at.mark & MARK_UPDATE))) {
                judge_unseen(race, read, word_spot, lost, eraser);
                break;
            }
        }
    }
}

NEVER_INLINE unsigned find_handshake(struct race *race, const struct access *read,
                                     const struct moment *signal)
{
    for (unsigned i = 0; i < race->handshake_count; i++) {
        const struct handshake *handshake = &race->handshakes[i];
        if (handshake->wait.pc == read->at.pc && handshake->signal.pc == signal->pc &&
            handshake->wait.cpu == actor_cpu(read->actor) &&
            handshake->signal.cpu == actor_cpu(signal->actor))
            return i + 1;
    }
    if (race->handshake_count == HANDSHAKE_LIMIT)
        return 0;
    race->handshakes[race->handshake_count] = (struct handshake){
        .signal = check_site(race->context, "signal", *signal),
        .wait = check_site(race->context, "wait", read->at),
        .address = read->address,
        .min_latency_cycles = TIME_NEVER,
        .slack_cycles = TIME_NEVER,
    };
    return ++race->handshake_count;
}

static void note_exchange(struct race *race, const struct access *read,
                          struct channel_waiter *waiter)
{
    const struct moment *signal =
        shadow_newest(&race->shadow, LAYER_WRITES, read->spot, read->size);
    enum cpu cpu = actor_cpu(read->actor);
    if (!signal->time || actor_cpu(signal->actor) == cpu || signal->mark & MARK_BOOT ||
        !moment_after(signal, shadow_at(&race->shadow, cpu, read->spot)))
        return;
    waiter->seen_time = read->at.time;
    waiter->seen_by = read->site;
    waiter->handshake = find_handshake(race, read, signal);
    if (!waiter->handshake)
        return;
    struct handshake *handshake = &race->handshakes[waiter->handshake - 1];
    uint64_t latency = read->at.time - signal->time;
    handshake->count++;
    handshake->min_latency_cycles = time_min(handshake->min_latency_cycles, latency);
    handshake->max_latency_cycles = time_max(handshake->max_latency_cycles, latency);
}

static void add_waiter(struct race *race, const struct site *site, uint32_t spot, unsigned size)
{
    for (uint32_t at = spot; at < spot + size && at / CELL_BYTES == spot / CELL_BYTES; at++) {
        race_channel_byte(race, at)->waiters |= 1U << site->place.cpu;
        race_channel_byte(race, at)->is_lock |= site->is_lock;
    }
}

/* COMM words change roles: those of the start-up handshake go on to carry data. */
static void drop_waiter(struct race *race, const struct access *read)
{
    for (uint32_t at = read->spot; at < read->spot + read->size; at++)
        race_channel_byte(race, at)->waiters &= ~(1U << read->site->place.cpu);
}

static void wait_on(struct race *race, const struct access *read)
{
    enum cpu cpu = actor_cpu(read->actor);
    uint32_t first = word_of(read->spot);
    add_waiter(race, read->site, read->spot, read->size);
    if (race_channel_byte(race, read->spot)->is_lock)
        return;
    enum verdict verdict =
        verdict_on(race, read->site, read->spot, first, load16(race->context->memory + first));
    bool stays = verdict == VERDICT_STAYS;
    for (uint32_t word = first; word < read->spot + read->size; word += CHANNEL_BYTES) {
        struct channel_waiter *waiter = &race_channel(race, word)->waiters[cpu];
        look_for_unseen(race, read, word);
        waiter->waiting_pc = verdict == VERDICT_LEAVES ? 0 : read->at.pc;
        waiter->has_missed &= stays;
    }
    if (!stays)
        note_exchange(race, read, &race_channel(race, first)->waiters[cpu]);
}

void channels_read(struct race *race, const struct access *read)
{
    enum cpu cpu = actor_cpu(read->actor);
    bool is_flag = sites_is_flag(&race->sites, read->site);
    if (!(is_flag ? channels_open(race, read->spot) : race_channel(race, read->spot)))
        return;
    if (is_flag)
        wait_on(race, read);
    else if (read->site->unordered)
        drop_waiter(race, read);
    /* Code that cannot be seen yet may turn out to be a wait. */
    if (!is_flag && !read->site->usage.size && read->at.actor == ACTOR_M68K)
        look_for_unseen(race, read, word_of(read->spot));
    for (uint32_t word = word_of(read->spot); word < read->spot + read->size;
         word += CHANNEL_BYTES) {
        struct channel *channel = race_channel(race, word);
        unsigned bytes = bytes_of(read);
        for (uint64_t i = channel->change_count; bytes && i > oldest_change(channel); i--) {
            struct change *change = change_at(channel, i - 1);
            if (change->bytes & bytes && actor_cpu(change->at.actor) != cpu) {
                change->seen_by |= 1U << cpu;
                /* A run is counted at the first byte of its store. */
                race_channel_byte(race, word + (change->bytes == 2))->unread_run = 0;
                if (change->bytes == 3)
                    race_channel_byte(race, word - word % CELL_BYTES)->unread_run = 0;
            }
            bytes &= ~change->bytes;
        }
    }
}

void channels_outrun(struct race *race, const struct access *write, struct site *waiter,
                     const struct moment *read, uint32_t spot)
{
    struct channel *channel = channels_open(race, spot);
    if (!channel || order_holds(&race->order, write->actor, read))
        return;
    add_waiter(race, waiter, spot, 1);
    struct channel_waiter *state = &channel->waiters[waiter->place.cpu];
    uint32_t word = word_of(spot);
    uint8_t bytes[CELL_BYTES];
    memcpy(bytes, race->context->memory + spot - spot % CELL_BYTES, CELL_BYTES);
    enum verdict before = verdict_on(race, waiter, spot, word, load16(bytes + word % CELL_BYTES));
    if (before == VERDICT_STAYS)
        state->waiting_pc = read->pc;
    const struct moment *signal = shadow_at(&race->shadow, LAYER_WRITES, spot);
    /* The waiter may have gone on to poll for the next value, with or without an answer. */
    struct moment sight = {.time = state->seen_time, .actor = read->actor};
    if (!state->handshake || sight.time < signal->time ||
        order_holds(&race->order, write->actor, &sight) || race_channel_byte(race, spot)->is_lock)
        return;
    uint64_t *slack = &race->handshakes[state->handshake - 1].slack_cycles;
    *slack = time_min(*slack, write->at.time - state->seen_time);

    store_sized(bytes + write->spot % CELL_BYTES, write->size, write->value);
    enum cpu sender = actor_cpu(signal->actor), taker = actor_cpu(write->actor);
    struct moment seen = *read;
    if (sender == taker && state->seen_by != waiter) {
        waiter = state->seen_by;
        seen = (struct moment){state->seen_time, waiter->place.pc, CALL_ROOT, read->actor, 0};
        before = verdict_on(race, waiter, spot, word, load16(race->context->memory + word));
    }
    if (before == VERDICT_LEAVES && sender != waiter->place.cpu &&
        verdict_on(race, waiter, spot, word, load16(bytes + word % CELL_BYTES)) == VERDICT_STAYS) {
        struct conflict *conflict = conflicts_add(
            race, sender == taker ? CONFLICT_WITHDRAWN : CONFLICT_TAKEN, write, signal);
        if (conflict && conflict->count == 1) {
            conflict->reader_site = waiter;
            conflict->reader = seen;
        }
    }
}

/* One line for each instruction and word, so that a counter does not crowd out the rest. */
static void note_traffic(struct race *race, const struct access *write)
{
    unsigned gone = 0;
    while (gone < race->traffic_count &&
           (race->traffic[gone].at.pc != write->at.pc || race->traffic[gone].spot != write->spot))
        gone++;
    uint64_t count = gone < race->traffic_count ? race->traffic[gone].count : 0;
    if (gone == TRAFFIC_KEPT)
        gone = 0;
    else if (gone == race->traffic_count)
        race->traffic_count++;
    unsigned last = race->traffic_count - 1;
    memmove(&race->traffic[gone], &race->traffic[gone + 1], (last - gone) * sizeof(struct traffic));
    race->traffic[last] =
        (struct traffic){write->at, write->spot, write->value, write->size, count + 1};
}

static bool is_answer(struct race *race, const struct access *write, uint32_t spot)
{
    enum cpu cpu = actor_cpu(write->actor);
    const struct moment *sent = shadow_at(&race->shadow, LAYER_WRITES, spot);
    return sent->time && actor_cpu(sent->actor) != cpu && !(sent->mark & MARK_BOOT) &&
           moment_after(shadow_at(&race->shadow, cpu, spot), sent);
}

/* Returns whether the store raises a flag for another CPU. What a handler writes to a word that is
 * never answered is a tick of the clock. */
static bool note_writer(struct race *race, const struct access *write, bool is_silent)
{
    unsigned self = 1U << actor_cpu(write->actor);
    bool raises = false;
    for (uint32_t at = write->spot; at < write->spot + write->size; at++) {
        struct channel_byte *byte = race_channel_byte(race, at);
        raises |= byte->waiters & ~self && (byte->writers & ~self || !write->in_handler);
        if (!is_silent && !(write->at.mark & MARK_BOOT))
            byte->writers |= self;
        if (!is_silent && is_answer(race, write, at))
            byte->answerers |= self;
        if (is_silent && write->spot >= SPOT_COMM && !(write->at.mark & MARK_BOOT))
            byte->restated = write->at;
    }
    return raises;
}

static void note_changes(struct race *race, const struct access *write)
{
    uint8_t bytes[CELL_BYTES];
    const uint8_t *old = race->context->memory + write->spot - write->spot % CELL_BYTES;
    memcpy(bytes, old, CELL_BYTES);
    store_sized(bytes + write->spot % CELL_BYTES, write->size, write->value);
    for (uint32_t word = word_of(write->spot); word < write->spot + write->size;
         word += CHANNEL_BYTES) {
        struct change change = {write->at,
                                write->address,
                                load16(old + word % CELL_BYTES),
                                load16(bytes + word % CELL_BYTES),
                                bytes_of(write),
                                0,
                                write->in_handler};
        struct channel *channel = race_channel(race, word);
        if (change.before != change.after)
            *change_at(channel, channel->change_count++) = change;
    }
}

void channels_write(struct race *race, const struct access *write, uint32_t old)
{
    bool is_silent = old == write->value;
    if (note_writer(race, write, is_silent))
        race->signals[write->actor][write->in_handler].raised = write->at.time;
    if (!is_silent)
        note_changes(race, write);
    if (!is_silent && write->spot >= SPOT_COMM)
        note_traffic(race, write);
}
