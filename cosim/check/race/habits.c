#include "cosim/check/race/habits.h"

#include "cosim/base/bytes.h"

enum {
    /* More than two pads or a 64-bit count: no single value that could be taken as it comes. */
    BULK_BYTES = 8,
    REFRESH_STORES = 6,
    /* A reader that comes this much later is not after what a flag has just announced. */
    LEISURE_CYCLES = 1 << 14,
    /* About a frame, which a waiter's interrupts may take up. */
    BRIEF_SIGNAL_CYCLES = CHECK_FRAME_CYCLES,
};

static bool runs_free(const struct site *site)
{
    return site->free >= 2 && site->free > site->paced;
}

/* Pads are stored every frame, and seldom differ. */
static bool refreshes(const struct site *writer)
{
    return writer->stores >= REFRESH_STORES && writer->silent > writer->stores / 3 * 2;
}

static bool counts(const struct site *writer)
{
    return writer->steps * 2 > writer->stores - writer->silent;
}

static bool is_once_a_frame(const struct race *race, const struct site *writer)
{
    uint64_t frame = frame_start_time(1, race->context->pal);
    return writer->stores >= REFRESH_STORES &&
           writer->last_time - writer->first_time >= (writer->stores - 1) * (frame - frame / 8);
}

/* A count that is kept in place, or one of frames that does not follow a flag as its data would. */
static bool ticks(const struct race *race, const struct site *writer, const struct moment *write)
{
    return writer->stores >= REFRESH_STORES && counts(writer) &&
           (write->mark & MARK_UPDATE ||
            (is_once_a_frame(race, writer) && writer->prompt * 2 < writer->stores));
}

/* Input that is put in COMM each frame beside a frame count, whoever listens, and that its reader
 * takes when it gets round to it. */
static bool follows_tick(const struct race *race, const struct conflict *conflict,
                         const struct site *writer)
{
    return conflict->spot >= SPOT_COMM && is_once_a_frame(race, writer) && !writer->answered &&
           conflict->least_gap > LEISURE_CYCLES;
}

/* Whether some CPU waits on what this instruction stores. One MOVE.L, or one loop, may store
 * a flag and then its argument, which nobody waits on. */
static bool is_polled(struct race *race, const struct conflict *conflict, const struct site *reader,
                      const struct site *writer)
{
    const struct channel_byte *byte = race_channel_byte(race, conflict->spot);
    bool is_argument = conflict->spot >= SPOT_COMM && reader->spot >= writer->spot + writer->size &&
                       !(byte->waiters >> reader->place.cpu & 1) && !reader->usage.branches;
    return writer->pollers && !is_argument;
}

/* A store to SDRAM that is made, and read, once in each exchange is a message's data even if it
 * mostly repeats itself. Pads come by way of COMM. */
static bool trails_each_flag(const struct conflict *conflict, const struct site *reader,
                             const struct site *writer)
{
    return conflict->spot < SPOT_FRAMES && conflict->is_trailing && !reader->free &&
           !writer->free && writer->prompt == writer->stores;
}

/* One look for the very number that was stored is the check of a result. A 1 may be a flag. */
static bool checks_result(const struct conflict *conflict, const struct usage *usage,
                          const struct site *writer)
{
    return writer->stores <= 1 && !usage->has_loop && !usage->addresses && usage->expected > 1 &&
           usage->expected == conflict->new_value;
}

/* The reader's only look was at an argument that a flag announced, and now other code reuses it. */
static bool replaces_argument(const struct conflict *conflict, const struct site *reader,
                              const struct site *writer)
{
    return conflict->kind == CONFLICT_REUSE && reader->ordered == 1 && !reader->unordered &&
           !reader->free && !reader->paced && !reader->usage.branches &&
           reader->source_pc != writer->place.pc;
}

/* Whether the reader needs the value of one particular write, and not just the latest. */
static bool is_payload(struct race *race, const struct conflict *conflict, struct site *reader,
                       const struct site *writer)
{
    const struct usage *usage = sites_usage(&race->sites, reader);
    /* An update's conflict is that of its write. */
    if (sites_is_flag(&race->sites, reader) || usage->updates)
        return false;
    if ((conflict->spot < SPOT_COMM &&
         conflict->highest_spot - conflict->lowest_spot >= BULK_BYTES) ||
        replaces_argument(conflict, reader, writer))
        return true;
    /* The reset of a running count belongs to the count. A test of a word that another CPU sets a
     * byte at a time is a look at its status. */
    const struct channel *channel = race_channel(race, conflict->spot);
    if ((channel && channel->streamers >> writer->place.cpu & 1) ||
        ((usage->branches || usage->addresses) && writer->size == 1 && reader->size > 1))
        return false;
    if (is_polled(race, conflict, reader, writer) || runs_free(writer) || runs_free(reader) ||
        reader->has_idled || (refreshes(writer) && !trails_each_flag(conflict, reader, writer)))
        return false;
    /* A loop with a time-out, whose second look found the answer. */
    if (usage->branches && reader->free)
        return false;
    /* A ring's reader looks at the index again after its work, and owes no answer if it is empty.
     */
    if (usage->branches && reader->has_reread && writer->stores && counts(writer))
        return false;
    if (follows_tick(race, conflict, writer))
        return false;
    /* A reader of several places may have been in order at the others. */
    if (!reader->is_wide && reader->ordered && reader->ordered >= reader->unordered &&
        (writer->announced || writer->stores < 2))
        return true;
    /* A ring's index that has not yet had to hold its reader back. */
    bool is_index = (usage->branches || usage->addresses) &&
                    !checks_result(conflict, usage, writer) &&
                    (writer->stores || !conflict->is_trailing) &&
                    (writer->stores ? counts(writer) : conflict->new_value <= COUNTER_STEP) &&
                    writer->announced * 2 <= writer->stores - !!writer->stores;
    const struct moment *write =
        conflict->kind == CONFLICT_READ ? &conflict->earlier : &conflict->later;
    return !is_index && !ticks(race, writer, write);
}

/* Whether the loop waits for certain values, not for any but the idle one. */
static bool is_selective(struct sites *sites, struct site *waiter)
{
    uint32_t mask = size_mask(waiter->usage.size);
    return sites_verdict(sites, waiter, 0x5a5a5a5a & mask) == VERDICT_STAYS &&
           sites_verdict(sites, waiter, 0xa5a5a5a5 & mask) == VERDICT_STAYS;
}

/* A broadcast is one instruction that runs again and again. */
static bool are_two_messages(const struct conflict *conflict)
{
    const struct site *first = conflict->earlier_site, *second = conflict->later_site;
    return first != second && first->actor == second->actor && first->stores <= 1 &&
           second->stores <= 1 && conflict->reader_site->usage.polls;
}

static bool is_lost_message(struct race *race, const struct conflict *conflict)
{
    struct site *waiter = conflict->reader_site;
    const struct site *eraser = conflict->later_site;
    enum verdict then = sites_verdict(&race->sites, waiter, conflict->lost_operand);
    enum verdict now = sites_verdict(&race->sites, waiter, conflict->read_operand);
    bool is_repeated = eraser == conflict->earlier_site && eraser->stores >= REFRESH_STORES;
    bool is_counter = is_repeated && (refreshes(eraser) || (counts(eraser) && runs_free(eraser)));
    if (then == VERDICT_STAYS || !sites_is_flag(&race->sites, waiter))
        return false;
    if (conflict->kind == CONFLICT_MISSED)
        return then == VERDICT_LEAVES && now == VERDICT_STAYS && !is_counter;
    if (are_two_messages(conflict))
        return true;
    /* A reader that acknowledges, or that tells commands apart, wants every one. */
    const struct channel_byte *byte = race_channel_byte(race, conflict->spot);
    bool acknowledges = byte && byte->answerers >> waiter->place.cpu & 1;
    if (then == VERDICT_UNKNOWN)
        return acknowledges && !(is_repeated && (refreshes(eraser) || counts(eraser)));
    if (is_counter)
        return acknowledges;
    return acknowledges || (now == VERDICT_LEAVES && is_selective(&race->sites, waiter));
}

/* Peterson's lock: each side raises its own flag, gives the turn away and then waits on both. The
 * later write is meant to win. */
static bool is_tie_break(struct race *race, const struct conflict *conflict)
{
    const struct site *first = conflict->earlier_site, *second = conflict->later_site;
    const struct channel_byte *byte = race_channel_byte(race, conflict->spot);
    unsigned both = 1U << first->place.cpu | 1U << second->place.cpu;
    return byte && byte->waiters && !(byte->waiters & ~both) &&
           first->trailing * 2 > first->stores && second->trailing * 2 > second->stores;
}

/* Were the waiter later, it would wait for ever: the signal is given just once. */
static bool is_lucky_sight(const struct conflict *conflict)
{
    return conflict->old_value && conflict->reader_site->usage.polls &&
           conflict->earlier_site->stores <= 1 && conflict->later_site->stores <= 1 &&
           conflict->least_gap < BRIEF_SIGNAL_CYCLES;
}

bool habits_is_fault(struct race *race, const struct conflict *conflict)
{
    const struct site *later = conflict->later_site;
    switch (conflict->kind) {
    case CONFLICT_READ:
        return is_payload(race, conflict, conflict->later_site, conflict->earlier_site);
    case CONFLICT_REUSE:
        return is_payload(race, conflict, conflict->earlier_site, later);
    case CONFLICT_WRITE:
        return !is_tie_break(race, conflict);
    case CONFLICT_WITHDRAWN:
        return is_lucky_sight(conflict);
    case CONFLICT_UPDATE:
        return !conflict->reader_site || (conflict->reader_site->usage.updates &&
                                          !sites_is_flag(&race->sites, conflict->reader_site));
    case CONFLICT_MISSED:
    case CONFLICT_REPLACED:
        return is_lost_message(race, conflict);
    default:
        return true;
    }
}

bool habits_is_new_generation(struct race *race, const struct conflict *conflict)
{
    const struct site *reader = conflict->earlier_site, *counter = reader->announcer;
    if (conflict->kind != CONFLICT_REUSE || conflict->spot >= SPOT_FRAMES ||
        reader->place.address >= MARS_SH2_THROUGH || !counter || !counts(counter) ||
        counter->actor != conflict->later_site->actor)
        return false;
    const struct channel_byte *byte = race_channel_byte(race, counter->spot);
    return byte && !(byte->writers >> reader->place.cpu & 1);
}
