/* Writes to what another actor has used. */
#include "cosim/check/race/access.h"
#include "cosim/check/race/channels.h"
#include "cosim/check/race/conflicts.h"

enum {
    /* The longest that an instruction sequence is taken to hold a value that it will store back. */
    UPDATE_CYCLES = 4096,
    UPDATE_CODE_BYTES = 32,

    PROMPT_CYCLES = 1 << 15,
};

ALWAYS_INLINE void learn_of_write(struct race *race, const struct access *access, uint32_t old,
                                  bool is_half)
{
    struct site *site = access->site;
    bool is_silent = old == access->value;
    bool steps = ((access->value - old - 1) & size_mask(access->size)) < COUNTER_STEP;
    site->size = access->size;
    /* The 68000 stores a longword as two words, and the second stands for both. */
    if (is_half && access->spot == site->spot) {
        site->half_is_silent = is_silent;
        site->half_steps = steps;
        return;
    }
    if (is_half ? access->spot + 2 - site->spot > 4 : access->spot != site->spot)
        return;
    const struct signals *signals = &race->signals[access->actor][access->in_handler];
    site->stores++;
    site->silent += is_silent && (!is_half || site->half_is_silent);
    site->steps += steps || (is_half && site->half_steps);
    site->announced += signals->raised > (site->last_time ? site->last_time : signals->got);
    site->prompt += signals->raised && access->at.time - signals->raised < PROMPT_CYCLES;
    site->trailing +=
        signals->raised > site->last_time && access->at.time - signals->raised < TRAILING_CYCLES;
    site->answered += site->last_time && signals->got > site->last_time;
    access_note_visit(race, access);
    struct channel *channel = race_channel(race, access->spot);
    if (channel && site->free > site->paced + 2 && site->steps > site->stores / 2)
        channel->streamers |= 1U << site->place.cpu;
}

static bool updates_at(struct race *race, struct site *reader, uint32_t write_pc)
{
    return sites_usage(&race->sites, reader)->updates || reader->place.pc == write_pc;
}

ALWAYS_INLINE bool is_update(struct race *race, const struct access *access)
{
    const struct last_read *last = &race->last_reads[access->at.actor];
    if (last->site && last->spot == access->spot &&
        access->at.pc - last->site->place.pc < UPDATE_CODE_BYTES &&
        updates_at(race, last->site, access->at.pc))
        return true;
    const struct moment *read = shadow_at(&race->shadow, actor_cpu(access->actor), access->spot);
    if (!read->time || read->actor != access->at.actor ||
        access->at.time - read->time > UPDATE_CYCLES)
        return false;
    struct site *site = race_site(race, read, false, access->spot);
    return site && updates_at(race, site, access->at.pc);
}

static void write_over_write(struct race *race, struct access *access, const struct moment *write)
{
    struct site *own_test;
    if ((access->at.mark | write->mark) & MARK_TAS ||
        (access_is_ordered(race, access, write, &own_test) && !own_test))
        return;
    /* Code that cannot be seen yet may turn out to be an update. */
    if (is_update(race, access) || (own_test && !own_test->usage.size)) {
        struct conflict *conflict = conflicts_add(race, CONFLICT_UPDATE, access, write);
        if (conflict && conflict->count == 1)
            conflict->reader_site = own_test;
        else if (conflict && !own_test)
            conflict->reader_site = NULL;
    } else if (!own_test) {
        conflicts_add(race, CONFLICT_WRITE, access, write);
    }
}

static void write_over_read(struct race *race, struct access *access, const struct moment *read,
                            uint32_t spot)
{
    access_note_exchange(race, spot, access->at.time);
    if (order_is_firm(&race->order, access->actor, read))
        return;
    struct site *reader = race_site(race, read, false, spot), *own_test;
    if (!reader)
        return;
    if (sites_is_flag(&race->sites, reader))
        channels_outrun(race, access, reader, read, spot);
    else if (!access_is_ordered(race, access, read, &own_test))
        conflicts_add(race, CONFLICT_REUSE, access, read);
}

static void check_write(struct race *race, struct access *access)
{
    struct shadow *shadow = &race->shadow;
    uint32_t end = access->spot + access->size;
    unsigned others = shadow_cell(shadow, access->spot)->users & ~(1U << access->actor);
    for (uint32_t at = access->spot; at < end; at = shadow_next(shadow, LAYER_WRITES, at)) {
        const struct moment *write = shadow_at(shadow, LAYER_WRITES, at);
        if (!order_is_firm(&race->order, access->actor, write))
            write_over_write(race, access, write);
    }
    for (unsigned cpu = 0; others && cpu < CPU_COUNT; cpu++) {
        if (!(shadow_cell(shadow, access->spot)->readers >> cpu & 1))
            continue;
        for (uint32_t at = access->spot; at < end; at = shadow_next(shadow, cpu, at)) {
            const struct moment *read = shadow_at(shadow, cpu, at);
            if (moment_is_foreign(read, access->actor) &&
                moment_after(read, shadow_at(shadow, LAYER_WRITES, at)))
                write_over_read(race, access, read, at);
        }
    }
}

/* A flag that is raised again while it stands is taken once, by whoever has tested it since. */
static bool takes_flag(struct race *race, const struct access *access, uint32_t spot,
                       const struct moment *restated)
{
    const struct moment *read = shadow_at(&race->shadow, actor_cpu(access->actor), spot);
    return race->context->memory[spot] && read->time > restated->time;
}

/* A clear of COMM that came early enough this time would wipe the new value if it came late. */
static void check_restated(struct race *race, struct access *access)
{
    for (uint32_t at = access->spot; at < access->spot + access->size; at++) {
        struct moment *restated = &race_channel_byte(race, at)->restated;
        struct site *own_test;
        if (moment_is_foreign(restated, access->actor) &&
            !access_is_ordered(race, access, restated, &own_test) &&
            !takes_flag(race, access, at, restated) &&
            race->context->memory[at] !=
                (uint8_t)(access->value >> 8 * (access->spot + access->size - 1 - at)))
            conflicts_add(race, CONFLICT_WRITE, access, restated);
        *restated = (struct moment){0};
    }
}

ALWAYS_INLINE void commit(struct race *race, const struct access *access)
{
    shadow_cell(&race->shadow, access->spot)->users |= 1U << access->actor;
    *shadow_claim(&race->shadow, LAYER_WRITES, access->spot, access->size) = access->at;
    store_sized(race->context->memory + access->spot, access->size, access->value);
}

/* For a store to memory through which actors have exchanged something. */
ALWAYS_INLINE void study_write(struct race *race, struct access *access, uint32_t old, bool is_half)
{
    access->site = race_site(race, &access->at, true, access->spot);
    if (access->site)
        learn_of_write(race, access, old, is_half);
    if (is_update(race, access))
        access->at.mark |= MARK_UPDATE;
}

ALWAYS_INLINE void note_message(struct race *race, const struct access *write)
{
    if (write->value && write->site && write->actor < ACTOR_M68K_AIDE &&
        !(write->at.mark & (MARK_BOOT | MARK_TAS)) && write->site->free <= write->site->paced + 1)
        race->messages[write->actor][write->in_handler] =
            (struct message){write->at, write->spot, write->site->first_time};
}

/* A loop's stores of what SDRAM holds may be missing from the trace, all but the first. */
static bool is_first_silent(struct race *race, const struct access *access)
{
    uint64_t progress = race->context->progress[access->at.actor];
    if (progress < race->exchange_time)
        return false;
    struct site *site = race_site(race, &access->at, true, access->spot);
    if (!site || site->silent_time > progress)
        return false;
    site->silent_time = access->at.time;
    return true;
}

void race_write_shared(struct race *race, const struct trace_event *event, uint32_t spot,
                       unsigned size, uint32_t value)
{
    struct cell *cell = shadow_cell(&race->shadow, spot);
    uint32_t old = load_sized(race->context->memory + spot, size);
    bool is_traffic = cell->is_exchanged && (cell->channels || !race_is_frame(spot));
    if (old == value && !is_traffic)
        return;
    struct access access = access_of(race, event, spot, size, value);
    access.at.mark |= event->pc ? 0 : MARK_BOOT;
    if (old == value && spot < SPOT_FRAMES && !(event->flags & (TRACE_TAS | TRACE_DMA)) &&
        !is_first_silent(race, &access))
        return;
    if (!is_traffic && race_take_over(race, access.actor, spot)) {
        commit(race, &access);
        return;
    }
    if (is_traffic)
        study_write(race, &access, old, event->flags & TRACE_LONG);
    if (old != value && !(access.at.mark & MARK_BOOT)) {
        check_write(race, &access);
        if (spot >= SPOT_COMM)
            check_restated(race, &access);
    }
    note_message(race, &access);
    if (cell->is_exchanged && cell->channels)
        channels_write(race, &access, old);
    if (old != value)
        commit(race, &access);
}

/* Whether the bytes' one write is the CPU's own, and no other actor has read them since. */
ALWAYS_INLINE bool is_undisputed(struct shadow *shadow, enum cpu cpu, uint32_t spot, unsigned size)
{
    const struct moment *write = shadow_at(shadow, LAYER_WRITES, spot);
    if (!shadow_is_exact(shadow, LAYER_WRITES, spot, size) || write->actor != cpu)
        return false;
    for (unsigned layer = 0; layer < CPU_COUNT; layer++) {
        if (!(shadow_cell(shadow, spot)->readers >> layer & 1))
            continue;
        const struct moment *read = shadow_at(shadow, layer, spot);
        if (shadow_is_split(shadow, layer, spot, size) ||
            (read->actor != cpu && read->time >= write->time))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool write_again(struct race *race, const struct trace_event *event, enum cpu cpu,
                               uint32_t spot, unsigned size)
{
    const struct cell *cell = shadow_cell(&race->shadow, spot);
    uint32_t old = load_sized(race->context->memory + spot, size);
    uint32_t value = event->value & size_mask(size);
    if (old == value || !cell->is_exchanged || cell->channels || !event->pc ||
        !is_undisputed(&race->shadow, cpu, spot, size))
        return false;
    struct access access = {check_own_moment(race->context, event),
                            (enum actor)cpu,
                            event->address,
                            spot,
                            value,
                            size,
                            race->context->stacks[cpu].in_handler,
                            NULL};
    access.at.actor = cpu; /* as it is, but now a constant */
    study_write(race, &access, old, false);
    note_message(race, &access);
    commit(race, &access);
    return true;
}

bool race_write_again(struct race *race, const struct trace_event *event, uint32_t spot)
{
    if (event->size != 4)
        return write_again(race, event, event->cpu, spot, event->size);
    return event->cpu == CPU_MSH2 ? write_again(race, event, CPU_MSH2, spot & ~3U, 4)
                                  : write_again(race, event, CPU_SSH2, spot & ~3U, 4);
}
