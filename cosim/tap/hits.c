#include "cosim/tap/hits.h"

enum { BANK_BYTES = MARS_M68K_BANKED_END - MARS_M68K_BANKED_ROM };

static void save(struct tap *tap, void *start, size_t bytes)
{
    struct actor *actor = &tap->adapter->actor;
    for (size_t i = 0; !actor->in_lockstep && i < bytes; i += sizeof(uint64_t))
        journal_save(actor->model.journal, (uint8_t *)start + i);
}

void tap_set_result(struct tap *tap, uint64_t *result, uint64_t value)
{
    save(tap, result, sizeof *result);
    *result = value;
}

bool hits_are_wanted(const struct tap *tap, uint64_t time)
{
    const struct tap_orders *orders = tap->orders;
    uint64_t end = stamp_max(orders->steps.to, stamp_max(orders->code.to, orders->accesses.to));
    return time >= orders->spy_from && actor_stamp(&tap->adapter->actor, time) < end &&
           (orders->keeps_last || !tap->results->hit_count);
}

static void keep(struct tap *tap, const struct tap_hit *hit)
{
    struct tap_results *results = tap->results;
    struct tap_hit *slot = &results->hits[results->hit_count % TAP_HITS_KEPT];
    save(tap, slot, sizeof *slot);
    *slot = *hit;
    tap_set_result(tap, &results->hit_count, results->hit_count + 1);
    /* Published with the CPU's clock, so whoever sees this time committed sees this too. */
    struct shared_count *earliest = &tap->area->earliest_hits[tap->adapter->cpu];
    if (hit->stamp < shared_get(earliest))
        shared_set(earliest, hit->stamp);
}

/* The bytes that a write is about to replace; NULL if they are not known. To read shared state
 * would cost a free run a turn, and a TAS's write is dated from its read. */
static const uint8_t *bytes_at(struct tap *tap, uint64_t place, const struct spy_event *event)
{
    struct adapter *adapter = tap->adapter;
    uint32_t offset = (uint32_t)place;
    if (tap_space(place) == TAP_OWN + CPU_M68K && offset >= TAP_WORK_RAM)
        return &adapter->segment->md_memory.work_ram[offset - TAP_WORK_RAM];
    if (adapter->actor.is_free || event->flags & TRACE_TAS)
        return NULL;
    if (tap_space(place) == MARS_SDRAM)
        return actor_read_memory(&adapter->actor, event->time, ADAPTER_SDRAM, offset, event->size);
    if (tap_space(place) != MARS_REGISTERS || !mars_is_comm(offset))
        return NULL;
    actor_read_parts(&adapter->actor, event->time, mars_comm_parts(offset, event->size));
    return &adapter->state->shared.mars.comm[offset - MARS_COMM];
}

static bool changes(struct tap *tap, const struct tap_point *point, const struct tap_hit *hit)
{
    const struct spy_event *event = &hit->event;
    const uint8_t *old = bytes_at(tap, hit->place, event);
    uint8_t written[4] = {0};
    store_sized(written, event->size, event->value);
    for (unsigned i = 0; i < event->size; i++)
        if (tap_point_meets(point, hit->place + i, 1) && (!old || old[i] != written[i]))
            return true;
    return false;
}

static uint32_t kinds_met(struct tap *tap, const struct tap_hit *hit)
{
    const struct spy_event *event = &hit->event;
    uint32_t kinds = 0;
    uint32_t possible = !event->size ? TAP_EXECUTE : event->is_write ? TAP_ANY_WRITE : TAP_READ;
    for (uint32_t i = 0; i < tap->orders->point_count; i++) {
        const struct tap_point *point = &tap->orders->points[i];
        if (point->kinds & possible &&
            tap_point_meets(point, hit->place, event->size ? event->size : 1) &&
            (point->kinds != TAP_CHANGE || changes(tap, point, hit)))
            kinds |= point->kinds & possible;
    }
    return kinds;
}

static void find_points(struct tap *tap, struct tap_hit *hit)
{
    uint32_t address = hit->event.address;
    hit->place = tap_place(tap->adapter->segment->wiring, tap->adapter->cpu, address);
    hit->kinds = kinds_met(tap, hit);
    if (hit->kinds ||
        hit->place - tap_place_in(TAP_OWN + CPU_M68K, MARS_M68K_BANKED_ROM) >= BANK_BYTES)
        return;
    hit->place = tap_place_in(MARS_CARTRIDGE, tap->adapter->segment->m68k.cart.bank * BANK_BYTES +
                                                  address % BANK_BYTES);
    hit->kinds = kinds_met(tap, hit);
}

static bool ends_step(struct tap *tap, uint32_t pc)
{
    const struct tap_orders *orders = tap->orders;
    struct tap_stepping *stepping = &tap->results->stepping;
    if (stepping->resumes_at == (uint64_t)pc + 1)
        tap_set_result(tap, &stepping->resumes_at, 0);
    if (orders->range_bytes)
        return !stepping->resumes_at && pc - orders->range_start >= orders->range_bytes;
    if (stepping->has_stepped_off || pc != orders->range_start)
        return true;
    tap_set_result(tap, &stepping->has_stepped_off, true);
    return false;
}

void hits_note_interrupt(void *context, uint64_t time, uint32_t pc)
{
    struct tap *tap = context;
    struct tap_stepping *stepping = &tap->results->stepping;
    if (tap_span_has(tap->orders->steps, actor_stamp(&tap->adapter->actor, time)) &&
        !stepping->resumes_at)
        tap_set_result(tap, &stepping->resumes_at, (uint64_t)pc + 1);
}

bool hits_judge(struct tap *tap, const struct spy_event *event)
{
    const struct tap_orders *orders = tap->orders;
    if (!hits_are_wanted(tap, event->began))
        return false;
    struct tap_hit hit = {actor_stamp(&tap->adapter->actor, event->time), .event = *event};
    find_points(tap, &hit);
    /* Even one that is too early matters, or its loop might be skipped into the span. */
    bool matters = hit.kinds;
    if (!tap_span_has(event->size ? orders->accesses : orders->code, hit.stamp))
        hit.kinds = 0;
    if (!event->size && !event->in_slot && orders->steps.to) {
        hit.is_step = tap_span_has(orders->steps, hit.stamp) && ends_step(tap, event->pc);
        matters |= !orders->range_bytes || hit.stamp < orders->steps.from;
    }
    if (hit.kinds || hit.is_step)
        keep(tap, &hit);
    return matters;
}

static bool is_watched(const struct tap *tap, uint32_t kinds, uint64_t place, uint32_t bytes)
{
    for (uint32_t i = 0; i < tap->orders->point_count; i++) {
        const struct tap_point *point = &tap->orders->points[i];
        if (point->kinds & kinds && tap_point_meets(point, place, bytes))
            return true;
    }
    return false;
}

bool hits_cover(void *context, uint32_t address, uint32_t bytes)
{
    const struct tap *tap = context;
    uint64_t place = tap_place(tap->adapter->segment->wiring, tap->adapter->cpu, address);
    return is_watched(tap, TAP_READ, place, bytes);
}

/* One hit for each watched word. */
static void judge_filled(struct tap *tap, struct tap_hit hit, uint32_t start, uint32_t bytes)
{
    uint32_t base =
        tap->adapter->cpu == CPU_M68K ? MARS_M68K_FRAME : MARS_SH2_THROUGH + MARS_SH2_FRAME;
    if (!is_watched(tap, TAP_ANY_WRITE, tap_place_in(MARS_FRAME, start), bytes))
        return;
    for (uint32_t offset = start; offset < start + bytes && hits_are_wanted(tap, hit.event.began);
         offset += hit.event.size) {
        hit.event.address = base + offset;
        find_points(tap, &hit);
        if (hit.kinds)
            keep(tap, &hit);
    }
}

void hits_note_fill(void *context, const struct mars_fill *fill, uint16_t word)
{
    struct tap *tap = context;
    struct tap_hit hit = {actor_stamp(&tap->adapter->actor, tap->last_write.time),
                          .event = tap->last_write, .is_fill = true};
    if (!tap->spy.wants_writes || tap->is_editing ||
        !tap_span_has(tap->orders->accesses, hit.stamp))
        return;
    hit.event.size = sizeof word;
    hit.event.value = word;
    for (size_t i = 0; i < COUNT_OF(fill->runs); i++)
        judge_filled(tap, hit, fill->runs[i].start % MARS_BUFFER_BYTES,
                     fill->runs[i].words * sizeof word);
}
