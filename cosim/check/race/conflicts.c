#include "cosim/check/race/conflicts.h"

#include "cosim/base/bytes.h"
#include "cosim/check/types.h"

#include <inttypes.h>

enum {
    /* More than two pads or a 64-bit count: no single value that could be taken as it comes. */
    BULK_BYTES = 8,
    REFRESH_STORES = 6,
    /* A reader that comes this much later is not after what a flag has just announced. */
    LEISURE_CYCLES = 1 << 14,
    /* About a frame, which a waiter's interrupts may take up. */
    BRIEF_SIGNAL_CYCLES = 384000,
    /* About 11 frames. No difference between consoles closes a wider gap. */
    DISTANT_CYCLES = 1 << 22,
};

static bool are_close(uint64_t a, uint64_t b)
{
    return time_max(a, b) - time_min(a, b) < TRAILING_CYCLES;
}

/* A copy is torn if one visit got one variable from before an update and another from after it. */
static void note_glimpse(struct race *race, struct conflict *conflict, const struct access *later,
                         const struct moment *earlier)
{
    bool is_read = conflict->kind == CONFLICT_READ;
    const struct moment *read = is_read ? &later->at : earlier;
    struct glimpse now = {conflict, read->time, is_read ? earlier->time : later->at.time,
                          later->spot};
    struct glimpse *last = &race->glimpses[actor_cpu(read->actor)];
    if (last->conflict && last->conflict->kind != conflict->kind &&
        last->spot / CELL_BYTES != now.spot / CELL_BYTES &&
        are_close(last->read_time, now.read_time) && are_close(last->write_time, now.write_time)) {
        struct conflict *fresh = is_read ? conflict : last->conflict;
        if (!fresh->torn_spot)
            fresh->torn_spot = 1 + (is_read ? last->spot : now.spot);
    }
    *last = now;
}

struct conflict *conflicts_add(struct race *race, enum conflict_kind kind,
                               const struct access *later, const struct moment *earlier)
{
    struct site *first = race_site(race, earlier, kind != CONFLICT_REUSE, later->spot);
    struct site *second = race_site(race, &later->at, kind != CONFLICT_READ, later->spot);
    if (!first || !second)
        return NULL;
    size_t slot = (first - race->sites.items) * 2053 + (second - race->sites.items) * 7 + kind;
    struct conflict *conflict = NULL;
    for (; !conflict && race->conflict_index.slots[slot % CONFLICT_SLOTS]; slot++) {
        conflict = &race->conflicts[race->conflict_index.slots[slot % CONFLICT_SLOTS] - 1];
        if (conflict->kind != kind || conflict->earlier_site != first ||
            conflict->later_site != second)
            conflict = NULL;
    }
    if (!conflict) {
        if (race->conflict_index.count == CONFLICT_LIMIT)
            return NULL;
        conflict = &race->conflicts[race->conflict_index.count++];
        race->conflict_index.slots[slot % CONFLICT_SLOTS] = race->conflict_index.count;
        *conflict = (struct conflict){
            .kind = kind,
            .earlier_site = first,
            .later_site = second,
            .earlier = *earlier,
            .later = later->at,
            .address = later->address,
            .spot = later->spot,
            .old_value = load_sized(race->context->memory + later->spot, later->size),
            .new_value = later->value,
            .lowest_spot = later->spot,
            .size = later->size,
            .least_gap = TIME_NEVER,
        };
    }
    uint64_t known = race->order.actors[later->actor].firm.known[order_actor(earlier->actor)];
    conflict->is_trailing |=
        kind == CONFLICT_READ && conflict->count == 0 && earlier->time - known < TRAILING_CYCLES;
    conflict->count += conflict->last_time != later->at.time;
    conflict->last_time = later->at.time;
    conflict->lowest_spot = time_min(conflict->lowest_spot, later->spot);
    conflict->highest_spot = time_max(conflict->highest_spot, later->spot);
    conflict->least_gap = time_min(conflict->least_gap, later->at.time - earlier->time);
    if (kind <= CONFLICT_REUSE && later->spot < SPOT_FRAMES)
        note_glimpse(race, conflict, later, earlier);
    return conflict;
}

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
    return conflict->old_value && conflict->reader_site->usage.polls && conflict->earlier_site->stores <= 1 &&
           conflict->later_site->stores <= 1 && conflict->least_gap < BRIEF_SIGNAL_CYCLES;
}

static bool is_fault(struct race *race, const struct conflict *conflict)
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

static enum sharing_type type_of(const struct conflict *conflict)
{
    bool in_comm = conflict->spot >= SPOT_COMM;
    switch (conflict->kind) {
    case CONFLICT_READ:
        return in_comm ? TYPE_COMM_READ_RACE : TYPE_READ_RACE;
    case CONFLICT_REUSE:
        return in_comm ? TYPE_PARAMETER_REWRITTEN : TYPE_BUFFER_REUSED;
    case CONFLICT_WRITE:
        return in_comm ? TYPE_COMM_WRITE_RACE : TYPE_WRITE_RACE;
    case CONFLICT_UPDATE:
        return TYPE_LOST_UPDATE;
    default:
        return TYPE_LOST_MESSAGE;
    }
}

static void describe(struct finding *finding, const struct conflict *conflict)
{
    const char *other = actor_name(conflict->earlier.actor);
    const char *waiter = actor_name(conflict->reader.actor);
    uint64_t gap = conflict->later.time - conflict->earlier.time;
    int digits = 2 * conflict->size;
    bool is_read = conflict->kind == CONFLICT_READ;
    check_say(finding, "%s %s 0x%0*X %s ", actor_name(conflict->later.actor),
              is_read ? "reads" : "writes", digits, conflict->new_value, is_read ? "from" : "to");
    check_say_spot(finding, conflict->spot, conflict->size);
    check_say(finding, " %" PRIu64 " cycles after %s ", gap, other);
    switch (conflict->kind) {
    case CONFLICT_READ:
        check_say(finding, "wrote it, with no signal in between that it is ready");
        break;
    case CONFLICT_REUSE:
        check_say(finding, "read it, with no signal in between that it has been read");
        break;
    case CONFLICT_WRITE:
        check_say(finding, "wrote 0x%0*X there, and nothing orders the two", digits,
                  conflict->old_value);
        break;
    case CONFLICT_UPDATE:
        check_say(finding, "wrote it, in a read-modify-write with no lock or hand-over");
        break;
    case CONFLICT_TAKEN:
    case CONFLICT_WITHDRAWN:
        check_say(finding, "wrote 0x%0*X there, which %s %swaits for and only happened to see",
                  digits, conflict->old_value, waiter,
                  conflict->kind == CONFLICT_TAKEN ? "also " : "");
        break;
    default:
        check_say(finding, "wrote 0x%0*X there, which %s polls for and never saw", digits,
                  conflict->old_value, waiter);
    }
    if (conflict->least_gap < gap)
        check_say(finding, "; the closest case had %" PRIu64 " cycles", conflict->least_gap);
}

/* A reader that purges and reads afresh whenever a count changes, and never answers it, makes good
 * a torn copy at the next change. */
static bool is_new_generation(struct race *race, const struct conflict *conflict)
{
    const struct site *reader = conflict->earlier_site, *counter = reader->announcer;
    if (conflict->kind != CONFLICT_REUSE || conflict->spot >= SPOT_FRAMES ||
        reader->place.address >= MARS_SH2_THROUGH || !counter || !counts(counter) ||
        counter->actor != conflict->later_site->actor)
        return false;
    const struct channel_byte *byte = race_channel_byte(race, counter->spot);
    return byte && !(byte->writers >> reader->place.cpu & 1);
}

static void report(struct race *race, const struct conflict *conflict, bool is_broadcast)
{
    struct check_context *context = race->context;
    bool is_loss = conflict->kind >= CONFLICT_MISSED;
    bool is_distant = !is_loss && conflict->least_gap > DISTANT_CYCLES;
    struct check_claim claim = {
        .type = &sharing_types[type_of(conflict)],
        .severity = is_broadcast || is_distant || is_new_generation(race, conflict)
                        ? SEVERITY_NOTE
                        : SEVERITY_WARNING,
        .role = conflict->kind == CONFLICT_READ ? "read"
                : is_loss                       ? "overwritten"
                                                : "written",
        .at = conflict->later,
        .address = conflict->address,
        /* An unrolled loop has many instructions on each side; one finding for each pair of them
         * would bury the rest. */
        .variant = conflict->earlier.actor,
    };
    const struct finding *known = check_find(context, claim);
    /* One loss may be known in several ways. */
    uint64_t count = !known    ? conflict->count
                     : is_loss ? time_max(conflict->count, known->count)
                               : conflict->count + known->count;
    struct finding *finding = check_report(context, claim);
    if (finding) {
        describe(finding, conflict);
        if (is_broadcast) {
            check_say(finding, "; at least once it got the new value with the old one of ");
            check_say_spot(finding, conflict->torn_spot - 1, 1);
        }
        check_add_site(context, finding,
                       conflict->kind == CONFLICT_REUSE ? "read"
                       : is_loss                        ? "sent"
                                                        : "written",
                       conflict->earlier);
        if (is_loss)
            check_add_site(context, finding, "polled", conflict->reader);
    }
    if ((finding = check_find(context, claim)))
        finding->count = count;
}

void conflicts_report(struct race *race)
{
    for (unsigned i = 0; i < race->conflict_index.count; i++) {
        const struct conflict *conflict = &race->conflicts[i];
        if (is_fault(race, conflict))
            report(race, conflict, false);
        else if (conflict->torn_spot && !sites_is_flag(&race->sites, conflict->later_site))
            report(race, conflict, true);
    }
}
