#include "cosim/check/race/conflicts.h"

#include "cosim/base/bytes.h"
#include "cosim/check/race/habits.h"
#include "cosim/check/types.h"

#include <inttypes.h>

/* About 11 frames. No difference between consoles closes a wider gap. */
enum { DISTANT_CYCLES = 1 << 22 };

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
    struct glimpse *kept = race->glimpses[actor_cpu(read->actor)];
    for (const struct glimpse *last = kept; last < kept + GLIMPSES_KEPT && last->conflict; last++) {
        struct conflict *fresh = is_read ? conflict : last->conflict;
        if (!fresh->torn_spot && last->conflict->kind != conflict->kind &&
            last->spot / CELL_BYTES != now.spot / CELL_BYTES &&
            are_close(last->read_time, now.read_time) &&
            are_close(last->write_time, now.write_time))
            fresh->torn_spot = 1 + (is_read ? last->spot : now.spot);
    }
    memmove(kept + 1, kept, (GLIMPSES_KEPT - 1) * sizeof *kept);
    *kept = now;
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

static void report(struct race *race, const struct conflict *conflict, bool is_broadcast)
{
    struct check_context *context = race->context;
    bool is_loss = conflict->kind >= CONFLICT_MISSED;
    bool is_distant = !is_loss && conflict->least_gap > DISTANT_CYCLES;
    struct check_claim claim = {
        .type = &sharing_types[type_of(conflict)],
        .severity = is_broadcast || is_distant || habits_is_new_generation(race, conflict)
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
    const struct finding *known = check_find(context, &claim);
    /* One loss may be known in several ways. */
    uint64_t count = !known    ? conflict->count
                     : is_loss ? time_max(conflict->count, known->count)
                               : conflict->count + known->count;
    struct finding *finding = check_report(context, &claim);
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
    if ((finding = check_find(context, &claim)))
        finding->count = count;
}

void conflicts_report(struct race *race)
{
    for (unsigned i = 0; i < race->conflict_index.count; i++) {
        const struct conflict *conflict = &race->conflicts[i];
        if (habits_is_fault(race, conflict))
            report(race, conflict, false);
        else if (conflict->torn_spot && !sites_is_flag(&race->sites, conflict->later_site))
            report(race, conflict, true);
    }
}
