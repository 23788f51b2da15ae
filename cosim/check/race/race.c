#include "cosim/check/race/race.h"

#include "cosim/check/race/channels.h"
#include "cosim/check/race/conflicts.h"
#include "cosim/check/race/wakeups.h"

enum {
    /* No actor has this bit of a cell's users, so it keeps the cell from ever being private. */
    USED_BY_ALL = 1 << ACTOR_M68K_AIDE,
    /* The longest that an instruction sequence is taken to hold a value that it will store back. */
    UPDATE_CYCLES = 4096,
    UPDATE_CODE_BYTES = 32,

    PROMPT_CYCLES = 1 << 15,
    /* Past this many, an instruction's unread stores to COMM teach nothing more. */
    UNREAD_RUN = 8,
};

static bool read_code(void *context, enum cpu cpu, uint32_t address, unsigned size, uint32_t *value)
{
    return check_read_code(context, cpu, address, size, value);
}

void race_share(struct race *race, uint32_t spot)
{
    shadow_cell(&race->shadow, spot)->users = USED_BY_ALL;
    shadow_cell(&race->shadow, spot)->is_exchanged = true;
}

void race_init(struct race *race, struct check_context *context)
{
    race->context = context;
    race->sites.code = (struct code_source){context, read_code, &race->walk};
    for (uint32_t spot = SPOT_COMM; spot < SPOT_END; spot += CELL_BYTES) {
        channels_open(race, spot);
        race_share(race, spot);
    }
}

void race_forget_sdram(struct race *race)
{
    for (uint32_t spot = SPOT_SDRAM; spot < SPOT_FRAMES; spot += CELL_BYTES) {
        if (!shadow_cell(&race->shadow, spot)->users)
            continue;
        for (unsigned layer = 0; layer < LAYER_COUNT; layer++)
            *shadow_claim(&race->shadow, layer, spot, CELL_BYTES) = (struct moment){0};
        *shadow_cell(&race->shadow, spot) = (struct cell){0};
    }
}

static bool in_handler(const struct race *race, enum actor actor)
{
    return actor < ACTOR_M68K_AIDE && race->context->stacks[actor].handlers;
}

static struct access access_of(struct race *race, const struct trace_event *event, uint32_t spot,
                               unsigned size, uint32_t value)
{
    struct moment at = check_moment(race->context, event);
    struct access access = {
        at,  order_actor(at.actor), event->address, spot, value, size, in_handler(race, at.actor),
        NULL};
    access.at.mark |= event->flags & TRACE_TAS ? MARK_TAS : 0;
    return access;
}

void race_signal(struct race *race, enum actor actor, uint64_t now, const struct moment *signal)
{
    if (order_acquire(&race->order, actor, now, signal)) {
        race->signals[actor][in_handler(race, actor)].got = now;
        race->context->progress[actor] = now;
    }
}

/* Orders that need no signal of the program's. */
static bool is_ordered_by_hardware(const struct race *race, const struct access *access,
                                   const struct moment *earlier)
{
    /* A DMAC keeps up with the FIFO, so what the 68000 does later is later. */
    struct moment feeder = {.time = earlier->time, .actor = ACTOR_M68K};
    return earlier->mark & MARK_BOOT || race_is_across_fm(access->spot, access->actor, earlier) ||
           (earlier->mark & MARK_FED && order_holds(&race->order, access->actor, &feeder));
}

/* Sets `*own_test` if the only order is a test of the same variable, or the same scan. */
static bool is_ordered(struct race *race, const struct access *access, const struct moment *earlier,
                       struct site **own_test)
{
    *own_test = NULL;
    if (order_is_firm(&race->order, access->actor, earlier) ||
        is_ordered_by_hardware(race, access, earlier))
        return true;
    if (!order_holds(&race->order, access->actor, earlier))
        return false;
    struct guess *guess = order_find_guess(&race->order, access->actor, earlier);
    if (!guess)
        return true;
    if (guess->site->place.pc == access->at.pc || guess->spot - access->spot < access->size ||
        access->spot - guess->spot < guess->site->usage.size) {
        *own_test = guess->site;
        return true;
    }
    guess->site->credits += !guess->is_credited;
    guess->is_credited = true;
    order_make_firm(&race->order, access->actor, guess);
    return true;
}

bool race_is_ordered(struct race *race, const struct trace_event *event, uint32_t spot,
                     const struct moment *earlier)
{
    struct access access = access_of(race, event, spot, event->size, event->value);
    struct site *own_test;
    return is_ordered(race, &access, earlier, &own_test);
}

static bool is_foreign(const struct access *access, const struct moment *record)
{
    return record->time && order_actor(record->actor) != access->actor;
}

static bool has_signalled_since(const struct race *race, const struct access *access, uint64_t time)
{
    const struct signals *signals = &race->signals[access->actor][access->in_handler];
    /* A signal that the access at `time` itself gave or got does not count. */
    return time_max(signals->got, signals->raised) > time;
}

static void note_visit(struct race *race, const struct access *access)
{
    struct site *site = access->site;
    if (site->last_time && has_signalled_since(race, access, site->last_time))
        site->paced++;
    else if (site->last_time)
        site->free++;
    site->last_time = access->at.time;
}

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
        !has_signalled_since(race, access, site->last_time))
        site->has_idled = true;
    if (is_new || site->write_time != write_time || !site->last_time ||
        has_signalled_since(race, access, site->last_time))
        note_visit(race, access);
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
    if (is_fresh && is_ordered(race, access, write, &own_test) && own_test != site) {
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

static void note_exchange(struct race *race, uint32_t spot, uint64_t time)
{
    struct cell *cell = shadow_cell(&race->shadow, spot);
    race->exchange_time = cell->is_exchanged ? race->exchange_time : time;
    cell->is_exchanged = true;
}

static void study_read(struct race *race, struct access *access, const struct moment *newest,
                       bool is_new)
{
    struct shadow *shadow = &race->shadow;
    enum cpu cpu = actor_cpu(access->actor);
    race->last_reads[access->at.actor] = (struct last_read){access->site, access->spot};
    if (access->in_handler && is_foreign(access, newest))
        wakeups_read(race, access);
    learn_of_read(race, access, newest->time, is_new);
    for (uint32_t at = access->spot; at < access->spot + access->size;
         at = shadow_next(shadow, LAYER_WRITES, at)) {
        const struct moment *write = shadow_at(shadow, LAYER_WRITES, at);
        if (is_foreign(access, write)) {
            note_exchange(race, at, access->at.time);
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
static bool has_fresh_write(struct shadow *shadow, const struct access *access, uint64_t last_time)
{
    for (uint32_t at = access->spot; at < access->spot + access->size;
         at = shadow_next(shadow, LAYER_WRITES, at)) {
        const struct moment *write = shadow_at(shadow, LAYER_WRITES, at);
        if (is_foreign(access, write) &&
            (write->time > last_time ||
             moment_after(write, shadow_at(shadow, actor_cpu(access->actor), at))))
            return true;
    }
    return false;
}

NEVER_INLINE void read_with_care(struct race *race, const struct trace_event *event, uint32_t spot)
{
    struct shadow *shadow = &race->shadow;
    struct access access = access_of(race, event, spot, event->size, event->value);
    const struct moment *write = shadow_newest(shadow, LAYER_WRITES, spot, access.size);
    struct moment *last = shadow_at(shadow, event->cpu, spot);
    uint64_t last_time = shadow_oldest(shadow, event->cpu, spot, access.size);
    bool is_fresh = has_fresh_write(shadow, &access, last_time);
    bool is_new = is_fresh || last_time <= race->context->progress[access.at.actor];
    if (!is_new && race_in_comm_loop(race, event))
        return;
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

void race_read_shared(struct race *race, const struct trace_event *event, uint32_t spot)
{
    if (!race_read_again(race, event, spot, event->size))
        read_with_care(race, event, spot);
}

static void learn_of_write(struct race *race, const struct access *access, uint32_t old,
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
    note_visit(race, access);
    struct channel *channel = race_channel(race, access->spot);
    if (channel && site->free > site->paced + 2 && site->steps > site->stores / 2)
        channel->streamers |= 1U << site->place.cpu;
}

static bool updates_at(struct race *race, struct site *reader, uint32_t write_pc)
{
    return sites_usage(&race->sites, reader)->updates || reader->place.pc == write_pc;
}

static bool is_update(struct race *race, const struct access *access)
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
        (is_ordered(race, access, write, &own_test) && !own_test))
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
    note_exchange(race, spot, access->at.time);
    if (order_is_firm(&race->order, access->actor, read))
        return;
    struct site *reader = race_site(race, read, false, spot), *own_test;
    if (!reader)
        return;
    if (sites_is_flag(&race->sites, reader))
        channels_outrun(race, access, reader, read, spot);
    else if (!is_ordered(race, access, read, &own_test))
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
            if (is_foreign(access, read) && moment_after(read, shadow_at(shadow, LAYER_WRITES, at)))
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
        if (is_foreign(access, restated) && !is_ordered(race, access, restated, &own_test) &&
            !takes_flag(race, access, at, restated) &&
            race->context->memory[at] !=
                (uint8_t)(access->value >> 8 * (access->spot + access->size - 1 - at)))
            conflicts_add(race, CONFLICT_WRITE, access, restated);
        *restated = (struct moment){0};
    }
}

static void commit(struct race *race, const struct access *access)
{
    shadow_cell(&race->shadow, access->spot)->users |= 1U << access->actor;
    *shadow_claim(&race->shadow, LAYER_WRITES, access->spot, access->size) = access->at;
    store_sized(race->context->memory + access->spot, access->size, access->value);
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
    if (is_traffic && (access.site = race_site(race, &access.at, true, spot)))
        learn_of_write(race, &access, old, event->flags & TRACE_LONG);
    if (is_traffic && is_update(race, &access))
        access.at.mark |= MARK_UPDATE;
    if (old != value && !(access.at.mark & MARK_BOOT)) {
        check_write(race, &access);
        if (spot >= SPOT_COMM)
            check_restated(race, &access);
    }
    if (cell->is_exchanged)
        channels_write(race, &access, old);
    if (old != value)
        commit(race, &access);
}

/* Some programs count their idle loop in a word of COMM that nobody reads. Returns whether the
 * store was of that kind, and has been taken. */
static bool count_unread(struct race *race, const struct trace_event *event, uint32_t spot,
                         bool changes)
{
    struct channel_byte *first = race_channel_byte(race, spot);
    struct moment *last = shadow_at(&race->shadow, LAYER_WRITES, spot);
    if (last->pc != event->pc || last->actor != event_actor(event)) {
        first->unread_run = 0;
    } else if (first->unread_run < UNREAD_RUN) {
        first->unread_run++;
    } else if (changes) {
        last->time = event->time;
        store_sized(race->context->memory + spot, event->size, event->value);
        return true;
    }
    return false;
}

static void begin_loop(struct race *race, const struct trace_event *event, uint32_t spot,
                       uint32_t parts)
{
    race->context->progress[event_actor(event)] = event->time;
    if (event->cpu != CPU_M68K && !event->flags && event->size < 4)
        race->comm_loops[event->cpu] =
            (struct comm_loop){event->pc, spot, parts, 0, event->time, event->time, 0};
}

bool race_write_comm(struct race *race, const struct trace_event *event, uint32_t spot,
                     bool is_looped)
{
    struct comm_loop *loop = &race->comm_loops[event->cpu];
    uint32_t value = event->value & size_mask(event->size);
    uint32_t parts = mars_comm_parts(MARS_COMM + spot - SPOT_COMM, event->size);
    bool changes = load_sized(race->context->memory + spot, event->size) != value;
    if (is_looped) {
        loop->until = event->time + 2 * (event->time - loop->time);
        loop->time = event->time;
        loop->silent_run = changes ? 0 : time_min(loop->silent_run + 1, UNREAD_RUN);
    }
    bool is_quiet =
        (is_looped && loop->silent_run == UNREAD_RUN) || count_unread(race, event, spot, changes);
    if (!is_quiet)
        race_write_shared(race, event, spot, event->size, value);
    for (enum cpu cpu = CPU_MSH2; changes && cpu < CPU_COUNT; cpu++) {
        if (cpu != event->cpu && race->comm_loops[cpu].parts & parts)
            race->comm_loops[cpu] = (struct comm_loop){0};
    }
    if (!is_looped)
        begin_loop(race, event, spot, parts);
    return is_looped && is_quiet;
}

void race_pass_over_stores(struct race *race, const struct trace_event *event)
{
    struct comm_loop *loop = &race->comm_loops[event->cpu];
    loop->time = event->time;
    store_sized(race->context->memory + loop->spot, event->size, event->value);
}
