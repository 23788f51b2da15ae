/* What the study of reads and that of writes share. */
#ifndef COSIM_CHECK_RACE_ACCESS_H
#define COSIM_CHECK_RACE_ACCESS_H

#include "cosim/check/race/race.h"

/* Past this many, an instruction's unread stores to COMM teach nothing more. */
enum { UNREAD_RUN = 8 };

/* Sets `*own_test` if the only order is a test of the same variable, or the same scan. */
bool access_is_ordered(struct race *race, const struct access *access, const struct moment *earlier,
                       struct site **own_test);

static inline bool race_in_handler(const struct race *race, enum actor actor)
{
    return actor < ACTOR_M68K_AIDE && race->context->stacks[actor].in_handler;
}

static inline struct access access_of(struct race *race, const struct trace_event *event,
                                      uint32_t spot, unsigned size, uint32_t value)
{
    struct moment at = check_moment(race->context, event);
    struct access access = {at,
                            order_actor(at.actor),
                            event->address,
                            spot,
                            value,
                            size,
                            race_in_handler(race, at.actor),
                            NULL};
    access.at.mark |= event->flags & TRACE_TAS ? MARK_TAS : 0;
    return access;
}

/* Whether there is a record, and it is of an actor other than this one after order_actor(). */
static inline bool moment_is_foreign(const struct moment *record, enum actor actor)
{
    return record->time && order_actor(record->actor) != actor;
}

static inline bool access_has_signalled_since(const struct race *race, const struct access *access,
                                              uint64_t time)
{
    const struct signals *signals = &race->signals[access->actor][access->in_handler];
    /* A signal that the access at `time` itself gave or got does not count. */
    return time_max(signals->got, signals->raised) > time;
}

static inline void access_note_visit(struct race *race, const struct access *access)
{
    struct site *site = access->site;
    if (site->last_time && access_has_signalled_since(race, access, site->last_time))
        site->paced++;
    else if (site->last_time)
        site->free++;
    site->last_time = access->at.time;
}

static inline void access_note_exchange(struct race *race, uint32_t spot, uint64_t time)
{
    struct cell *cell = shadow_cell(&race->shadow, spot);
    race->exchange_time = cell->is_exchanged ? race->exchange_time : time;
    cell->is_exchanged = true;
}

#endif
