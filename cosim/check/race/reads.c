/* Reads of what another actor has used. */
#include "cosim/check/race/access.h"
#include "cosim/check/race/channels.h"
#include "cosim/check/race/conflicts.h"
#include "cosim/check/race/wakeups.h"

static void learn_of_read(struct race *race, const struct access *access, uint64_t write_time,
                          bool is_new)
{
    struct site *site = access->site;
    site->size = access->size;
    site->is_lock |= access->at.mark & MARK_TAS;
    site->is_wide |= access->spot - site->spot >= CELL_BYTES;
    if (access->spot != site->spot)
        return;

    site->has_reread |= site->last_time && site->write_time == write_time;
    if (site->last_time && site->write_time == write_time &&
        !access_has_signalled_since(race, access, site->last_time))
        site->has_idled = true;
    if (is_new || site->write_time != write_time || !site->last_time ||
        access_has_signalled_since(race, access, site->last_time))
        access_note_visit(race, access);
    site->write_time = write_time;
}

static void note_signal(struct race *race, const struct access *access, const struct moment *write,
                        bool is_flag)
{
    struct site *site = access->site;
    struct site *writer = is_flag ? race_site(race, write, true, access->spot) : NULL;
    if (writer) {
        writer->pollers |= 1U << site->place.cpu;
        race->announcers[access->actor] = writer;
    }
    site->last_signal = access->at.time;
    site->first_signal = site->first_signal ? site->first_signal : access->at.time;
}

static void read_from(struct race *race, const struct access *access, const struct moment *write,
                      bool is_fresh)
{
    struct site *site = access->site, *own_test;
    bool is_flag = sites_is_flag(&race->sites, site);
    if (is_fresh && !(write->mark & MARK_BOOT))
        note_signal(race, access, write, is_flag);
    if (is_flag) {
        race_signal(race, access->actor, access->at.time, write);
        return;
    }
    if (is_fresh && access_is_ordered(race, access, write, &own_test) && own_test != site) {
        site->ordered++;
        site->source_pc = write->pc;
        site->announcer = race->announcers[access->actor];
    } else if (is_fresh) {
        site->unordered++;
        conflicts_add(race, CONFLICT_READ, access, write);
    }
    if (sites_steers(&race->sites, site))
        order_guess(&race->order, access->actor, access->at.time, write, site, access->spot);
}

static void study_read(struct race *race, struct access *access, const struct moment *newest,
                       bool is_new)
{
    struct shadow *shadow = &race->shadow;
    enum cpu cpu = actor_cpu(access->actor);
    race->last_reads[access->at.actor] = (struct last_read){access->site, access->spot};
    if (access->in_handler && moment_is_foreign(newest, access->actor))
        wakeups_read(race, access);
    learn_of_read(race, access, newest->time, is_new);
    for (uint32_t at = access->spot; at < access->spot + access->size;
         at = shadow_next(shadow, LAYER_WRITES, at)) {
        const struct moment *write = shadow_at(shadow, LAYER_WRITES, at);
        if (moment_is_foreign(write, access->actor)) {
            access_note_exchange(race, at, access->at.time);
            read_from(race, access, write, moment_after(write, shadow_at(shadow, cpu, at)));
        }
    }
    channels_read(race, access);
}

/* Pixels are read back in bulk, and a read that is in order teaches nothing. */
static bool is_plain_read(struct race *race, const struct access *access,
                          const struct moment *write)
{
    return !shadow_cell(&race->shadow, access->spot)->channels && !(access->at.mark & MARK_TAS) &&
           race_is_frame(access->spot) && order_is_firm(&race->order, access->actor, write) &&
           shadow_next(&race->shadow, LAYER_WRITES, access->spot) >= access->spot + access->size;
}

/* The reader's own store to one byte hides no news in another. */
ALWAYS_INLINE bool has_fresh_write(struct shadow *shadow, const struct trace_event *event,
                                   uint32_t spot, unsigned size, uint64_t last_time)
{
    enum actor actor = order_actor(event_actor(event));
    for (uint32_t at = spot; at < spot + size; at = shadow_next(shadow, LAYER_WRITES, at)) {
        const struct moment *write = shadow_at(shadow, LAYER_WRITES, at);
        /* No record of these bytes' reads is older than `last_time`. */
        if (write->time >= last_time && moment_is_foreign(write, actor) &&
            (write->time > last_time || moment_after(write, shadow_at(shadow, event->cpu, at))))
            return true;
    }
    return false;
}

NEVER_INLINE void read_with_care(struct race *race, const struct trace_event *event, uint32_t spot,
                                 bool is_fresh, bool is_new)
{
    struct shadow *shadow = &race->shadow;
    struct access access = access_of(race, event, spot, event->size, event->value);
    const struct moment *write = shadow_newest(shadow, LAYER_WRITES, spot, access.size);
    const struct moment *last = shadow_at(shadow, event->cpu, spot);
    if (is_fresh && access.at.actor == event->cpu)
        race->comm_loops[event->cpu] = (struct comm_loop){0};
    bool is_again = !is_fresh && last->pc == event->pc && last->stack == access.at.stack;

    if (!(is_again && last->mark & MARK_REPEATED) && !is_plain_read(race, &access, write)) {
        access.site = race_site(race, &access.at, false, spot);
        if (access.site && !access.site->place.address)
            sites_locate(access.site, event->address);
        if (!access.site)
            race_signal(race, access.actor, event->time, write);
        else if (sites_usage(&race->sites, access.site)->is_dummy)
            return;
        else
            study_read(race, &access, write, is_new);
        is_again &= access.site && (access.site->has_idled || access.site->free > UNREAD_RUN);
    }
    if (is_new)
        race_note_read(race, access.at, spot, access.size);
    if (is_again)
        shadow_at(shadow, event->cpu, spot)->mark |= MARK_REPEATED;
}

ALWAYS_INLINE void read_shared(struct race *race, const struct trace_event *event, uint32_t spot,
                               unsigned size)
{
    if (race_read_again(race, event, spot, size))
        return;
    uint64_t last_time = shadow_oldest(&race->shadow, event->cpu, spot, size);
    bool is_fresh = has_fresh_write(&race->shadow, event, spot, size, last_time);
    bool is_new = is_fresh || last_time <= race->context->progress[event_actor(event)];
    if (is_new || !race_in_comm_loop(race, event))
        read_with_care(race, event, spot, is_fresh, is_new);
}

void race_read_shared(struct race *race, const struct trace_event *event, uint32_t spot)
{
    if (event->size == 4)
        read_shared(race, event, spot & ~3U, 4);
    else if (event->size == 2)
        read_shared(race, event, spot & ~1U, 2);
    else
        read_shared(race, event, spot, 1);
}
