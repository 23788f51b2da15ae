#include "cosim/check/stale.h"

#include "cosim/check/types.h"

#include <inttypes.h>

/* Why a cached value is not the one in memory. */
struct cause {
    enum sharing_type type;
    enum severity severity;
    struct moment change;
    const char *role, *verb;
    uint32_t memory;
};

static unsigned bytes_of(uint32_t address, unsigned size)
{
    return ((1U << size) - 1) << address % SH2_LINE_BYTES;
}

/* Purged lines stay in the shadow, so of two with one address the later filled counts. */
static struct cached_line *find_line(struct stale *stale, enum cpu cpu, uint32_t address)
{
    struct cached_line *set = stale->caches[cpu].lines[sh2_set_of(address)];
    struct cached_line *found = NULL;
    for (struct cached_line *line = set; line < set + SH2_CACHE_WAYS; line++) {
        if (line->address == sh2_line_of(address) &&
            line->fill.time > (found ? found->fill.time : 0))
            found = line;
    }
    return found;
}

static void say_purge(const struct cache_shadow *cache, const struct cached_line *line,
                      struct finding *finding)
{
    if (!cache->purge.time)
        check_say(finding, "; it has never purged");
    else if (cache->purged_all || cache->purged_line == line->address)
        check_say(finding, "; its last purge came before the line was filled");
    else
        check_say(finding, "; its last purge was of another line, 0x%08X", cache->purged_line);
}

static void report(struct stale *stale, const struct trace_event *event,
                   const struct cached_line *line, struct cause cause)
{
    struct check_context *context = stale->race->context;
    struct cache_shadow *cache = &stale->caches[event->cpu];
    bool is_fetch = event->kind == TRACE_FETCH;
    cache->last_claim = (struct check_claim){
        .type = &sharing_types[is_fetch && cause.type != TYPE_STALE_MAPPING ? TYPE_STALE_CODE
                                                                            : cause.type],
        .severity = cause.severity,
        .role = is_fetch ? "fetched" : "read",
        .at = check_moment(context, event),
        .address = event->address,
        .variant = is_fetch ? cause.change.pc : cause.change.actor,
        .at_any_pc = is_fetch,
    };
    struct finding *finding = check_report(context, &cache->last_claim);
    if (!finding)
        return;
    int digits = 2 * event->size;
    check_say(finding, "%s %s 0x%0*X at 0x%08X from its cache", actor_name(event->cpu),
              is_fetch ? "fetches" : "reads", digits, event->value, event->address);
    check_say(finding, ", but memory holds 0x%0*X: %s %s %" PRIu64 " cycles earlier", digits,
              cause.memory, actor_name(cause.change.actor), cause.verb,
              event->time - cause.change.time);
    say_purge(cache, line, finding);
    if (is_fetch)
        store_sized(finding->sites[0].code, event->size, event->value);
    check_add_site(context, finding, cause.role, cause.change);
    check_add_site(context, finding, "line filled", line->fill);
    if (cache->purge.time)
        check_add_site(context, finding, "last purge", cache->purge);
}

static struct cause own_store(const struct cached_line *line, uint32_t memory)
{
    return (struct cause){TYPE_CACHE_ONLY_DATA,
                          SEVERITY_WARNING,
                          line->store,
                          "stored",
                          "stored to it, in the cache alone,",
                          memory};
}

static enum severity severity_of(struct stale *stale, const struct trace_event *event,
                                 uint32_t spot, const struct moment *change)
{
    return race_is_ordered(stale->race, event, spot, change) ? SEVERITY_ERROR : SEVERITY_NOTE;
}

/* The spot of the last written of the bytes that differ. */
static uint32_t changed_spot(struct race *race, const struct trace_event *event, uint32_t spot)
{
    uint32_t found = spot;
    uint64_t latest = 0;
    for (unsigned i = 0; i < event->size; i++) {
        uint8_t cached = event->value >> 8 * (event->size - 1 - i);
        uint64_t time = shadow_at(&race->shadow, LAYER_WRITES, spot + i)->time;
        if (cached != race->context->memory[spot + i] && time >= latest) {
            found = spot + i;
            latest = time;
        }
    }
    return found;
}

static struct cause written(struct stale *stale, const struct trace_event *event, uint32_t spot,
                            enum sharing_type type)
{
    struct race *race = stale->race;
    struct moment write = *shadow_at(&race->shadow, LAYER_WRITES, changed_spot(race, event, spot));
    return (struct cause){type,       severity_of(stale, event, spot, &write),
                          write,      "written",
                          "wrote it", load_sized(race->context->memory + spot, event->size)};
}

static void stale_sdram(struct stale *stale, const struct trace_event *event,
                        const struct cached_line *line, uint32_t spot)
{
    struct cause cause = written(stale, event, spot, TYPE_STALE_READ);
    if (!cause.change.time)
        return;
    if (cause.change.actor == event->cpu) {
        cause.type = TYPE_STALE_OWN_WRITE;
        cause.verb = "wrote it cache-through";
    } else if (cause.severity == SEVERITY_NOTE &&
               line->own_bytes & bytes_of(event->address, event->size)) {
        cause.type = TYPE_CACHE_ONLY_DATA;
        cause.severity = SEVERITY_WARNING;
    }
    report(stale, event, line, cause);
}

static void hit_frame(struct stale *stale, const struct trace_event *event,
                      const struct cached_line *line, uint32_t offset)
{
    struct race *race = stale->race;
    const struct mars *mars = &race->context->mars;
    uint32_t spot = SPOT_FRAMES + mars_vdp_draw_base(&mars->vdp, event->time) + offset;
    uint32_t memory = load_sized(race->context->memory + spot, event->size);
    if (memory == event->value || !mars_owns_vdp(mars, event->cpu))
        return;
    struct cause cause = written(stale, event, spot, TYPE_STALE_MAPPING);
    struct moment flip = race->devices.flip;
    uint64_t flipped = event->time >= mars->vdp.flip_at ? mars->vdp.flip_at : 0;
    if (flipped > time_max(line->fill.time, cause.change.time))
        cause = (struct cause){TYPE_STALE_MAPPING,
                               severity_of(stale, event, spot, &flip),
                               flip,
                               "flipped",
                               "asked for a flip",
                               memory};
    else if (line->store.time > time_max(line->fill.time, cause.change.time))
        cause = own_store(line, memory);
    if (cause.change.time)
        report(stale, event, line, cause);
}

static void hit_rom(struct stale *stale, const struct trace_event *event,
                    const struct cached_line *line, uint32_t offset)
{
    struct moment change = stale->race->devices.mapper;
    uint32_t memory = check_rom(stale->race->context, offset, event->size);
    if (memory == event->value)
        return;
    if (line->store.time > line->fill.time)
        report(stale, event, line, own_store(line, memory));
    else if (change.time >= line->fill.time)
        report(stale, event, line,
               (struct cause){TYPE_STALE_MAPPING, severity_of(stale, event, SPOT_END, &change),
                              change, "bank switched", "switched banks", memory});
}

/* Where there is no memory, the cache is all there is. */
static void hit_nothing(struct stale *stale, const struct trace_event *event,
                        const struct cached_line *line)
{
    if (line->own_bytes & bytes_of(event->address, event->size) && event->value)
        report(stale, event, line, own_store(line, 0));
}

static void report_register(struct stale *stale, const struct trace_event *event,
                            const struct cached_line *line)
{
    struct check_context *context = stale->race->context;
    struct finding *finding =
        check_report(context, &(struct check_claim){.type = &sharing_types[TYPE_CACHED_REGISTER],
                                                    .severity = SEVERITY_ERROR,
                                                    .role = "read",
                                                    .at = check_moment(context, event),
                                                    .address = event->address});
    if (!finding)
        return;
    const char *name = mars_reg(event->cpu, event->address - MARS_SH2_REGISTERS)->name;
    check_say(finding, "%s reads %s at 0x%08X through its cache, not at 0x%08X",
              actor_name(event->cpu), name ? name : "the registers", event->address,
              event->address | MARS_SH2_THROUGH);
    if (line->fill.time != event->time)
        check_add_site(context, finding, "line filled", line->fill);
}

void stale_sdram_hit(struct stale *stale, const struct trace_event *event, uint32_t spot)
{
    struct race *race = stale->race;
    if (load_sized(race->context->memory + spot, event->size) != event->value) {
        const struct cached_line *line = find_line(stale, event->cpu, event->address);
        if (line)
            stale_sdram(stale, event, line, spot);
    } else if (event->kind == TRACE_READ && stale_is_news(race, event, spot, event->size)) {
        race_read_shared(race, event, spot);
    }
}

void stale_hit(struct stale *stale, const struct trace_event *event, struct mars_place place)
{
    const struct cached_line *line = find_line(stale, event->cpu, event->address);
    if (!line)
        return;
    if (place.target == MARS_CARTRIDGE)
        hit_rom(stale, event, line, place.offset);
    else if (mars_is_frame(place.target))
        hit_frame(stale, event, line, place.offset);
    else if (place.target == MARS_REGISTERS)
        report_register(stale, event, line);
    else
        hit_nothing(stale, event, line);
}

void stale_register_read(struct stale *stale, const struct trace_event *event)
{
    const struct cached_line *line = find_line(stale, event->cpu, event->address);
    if (line && line->fill.time == event->time)
        report_register(stale, event, line);
}

void stale_store(struct stale *stale, const struct trace_event *event)
{
    struct cached_line *line = find_line(stale, event->cpu, event->address);
    if (line) {
        line->store = check_moment(stale->race->context, event);
        line->own_bytes |= bytes_of(event->address, event->size);
    }
}

void stale_overwrite(struct stale *stale, const struct trace_event *event, uint32_t spot)
{
    const struct moment *write = shadow_at(&stale->race->shadow, LAYER_WRITES, spot);
    if ((write->actor != CPU_MSH2 && write->actor != CPU_SSH2) ||
        write->actor == event_actor(event))
        return;
    uint32_t address = MARS_SH2_SDRAM + spot - SPOT_SDRAM;
    struct cached_line *line = find_line(stale, write->actor, address);
    if (line)
        line->own_bytes |= bytes_of(address, event->size);
}

void stale_control(struct stale *stale, const struct trace_event *event)
{
    struct cache_shadow *cache = &stale->caches[event->cpu];
    bool is_all = event->address == SH2_CCR_ADDRESS && event->value & CCR_CP;
    if (is_all || sh2_partition(event->address) == PARTITION_PURGE) {
        cache->purge = check_moment(stale->race->context, event);
        cache->purged_line = sh2_line_of(event->address);
        cache->purged_all = is_all;
    }
}

void stale_prove(struct stale *stale, enum cpu cpu, uint32_t address)
{
    struct check_claim claim = stale->caches[cpu].last_claim;
    struct finding *finding = claim.type ? check_find(stale->race->context, &claim) : NULL;
    if (finding && claim.address == address)
        finding->severity = SEVERITY_ERROR;
}
