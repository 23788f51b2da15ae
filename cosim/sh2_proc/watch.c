#include "cosim/sh2_proc/watch.h"

#include "cosim/adapter/segment.h"
#include "cosim/base/bytes.h"
#include "shm/alloc.h"
#include "shm/inline.h"

/* A line that comes back under watch within this time stays for as long, since each return may
 * cost a rerun. */
enum { LINGER_CYCLES = 8 * TRACE_WATCH_CYCLES };

static uint64_t stay_of(const struct watched_line *line)
{
    return line->lingers ? LINGER_CYCLES : TRACE_WATCH_CYCLES;
}

static bool line_is_watched(const struct watch *watch, const struct watched_line *line)
{
    return line->changed_at && (line->refilled_at <= line->changed_at ||
                                *watch->now <= line->changed_at + stay_of(line));
}

bool watch_covers(const struct watch *watch, struct mars_place place)
{
    if (watch->is_selective && place.target == MARS_SDRAM)
        return line_is_watched(watch, &watch->lines[place.offset / SH2_LINE_BYTES]);
    if (watch->is_selective && place.target == MARS_CARTRIDGE)
        return watch->areas >> (place.offset / MARS_CART_AREA_BYTES) & 1 ||
               watch->written[place.offset / SH2_LINE_BYTES];
    return true;
}

/* Whether it is out of watch, and no rerun from this time can go back to when it was not. */
static bool is_settled(const struct watched_line *line, uint64_t time)
{
    static_assert(TRACE_WATCH_CYCLES > 4 * ADAPTER_MAX_WINDOW_CYCLES, "no checkpoint is that old");
    uint64_t left_at = time_max(line->refilled_at, line->changed_at + stay_of(line));
    return !line->changed_at ||
           (line->refilled_at > line->changed_at && time > left_at + TRACE_WATCH_CYCLES);
}

bool watch_note_fill(struct watch *watch, struct mars_place place, uint64_t time)
{
    if (!watch->is_selective || place.target != MARS_SDRAM)
        return watch_covers(watch, place);
    struct watched_line *line = &watch->lines[place.offset / SH2_LINE_BYTES];
    line->was_filled = true;
    watch->is_quiet[place.offset / SH2_LINE_BYTES] = is_settled(line, time);
    if (line->changed_at && line->refilled_at <= line->changed_at && time > line->changed_at) {
        journal_save(&watch->journal, &line->refilled_at);
        line->refilled_at = time;
    }
    return line_is_watched(watch, line);
}

NEVER_INLINE bool change_filled_line(struct watch *watch, uint32_t offset, uint64_t time)
{
    struct watched_line *line = &watch->lines[offset / SH2_LINE_BYTES];
    watch->is_quiet[offset / SH2_LINE_BYTES] = false;
    bool was_watched = line_is_watched(watch, line);
    if (!was_watched)
        line->lingers =
            watch->may_linger && line->changed_at && time < line->changed_at + LINGER_CYCLES;
    line->changed_at = time_max(line->changed_at, time);
    if (!was_watched) {
        line->since = *watch->now;
        sh2_watch_line(watch->cpu, MARS_SH2_SDRAM + offset - offset % SH2_LINE_BYTES);
    }
    bool missed = time < line->since;
    if (missed)
        line->since = time;
    return missed;
}

bool watch_note_change(struct watch *watch, uint32_t offset, uint64_t time)
{
    struct watched_line *line = &watch->lines[offset / SH2_LINE_BYTES];
    if (line->was_filled)
        return change_filled_line(watch, offset, time);
    line->changed_at = time_max(line->changed_at, time);
    return false;
}

void watch_note_rom_store(struct watch *watch, uint32_t address)
{
    watch->written[mars_map_sh2(address).offset / SH2_LINE_BYTES] = true;
    sh2_watch_line(watch->cpu, address);
}

/* The changes of other runs stay, since to watch too much is harmless. Their fills must go. */
void watch_rewind(struct watch *watch, uint64_t time)
{
    watch->common_until = watch->common_until ? time_min(watch->common_until, time) : time;
    watch->boot_stamp = 0;
    memset(watch->is_quiet, 0, sizeof watch->is_quiet);
    for (size_t i = 0; watch->is_selective && i < COUNT_OF(watch->lines); i++) {
        struct watched_line *line = &watch->lines[i];
        if (line->refilled_at >= watch->common_until)
            line->refilled_at = 0;
        if (line->since > time)
            line->since = time;
    }
}

struct watch_copy {
    uint64_t time;
    uint8_t areas;
    struct watched_line lines[MARS_SDRAM_BYTES / SH2_LINE_BYTES];
};

void watch_revert(struct watch *watch, uint64_t time)
{
    if (!watch->copy)
        watch->copy = alloc_zeroed(1, sizeof *watch->copy);
    struct watch_copy *copy = watch->copy;
    if (copy->time == time) {
        watch->areas = copy->areas;
        memset(watch->is_quiet, 0, sizeof watch->is_quiet);
        memcpy(watch->lines, copy->lines, sizeof copy->lines);
        return;
    }
    watch_rewind(watch, time);
    copy->time = time;
    copy->areas = watch->areas;
    memcpy(copy->lines, watch->lines, sizeof copy->lines);
}

static bool watch_area(struct watch *watch, unsigned area)
{
    if (watch->areas >> area & 1)
        return false;
    watch->areas |= 1u << area;
    watch->areas_changed = true;
    sh2_stop(watch->cpu, 0);
    return true;
}

static bool preview_store(struct watch *watch, const struct bus_event *event)
{
    /* Only the boot fills SDRAM. */
    if (!bus_store_lanes(event))
        watch->boot_stamp = event->stamp;
    return event->stamp != watch->boot_stamp &&
           watch_note_change(watch, bus_store_offset(event), stamp_time(event->stamp));
}

static bool preview_mapper(struct watch *watch, const struct bus_event *event)
{
    unsigned area = (event_offset(event) - MARS_MAPPER) / 2;
    return event->tag == MARS_PART_CART && area > 0 && area < MARS_CART_AREAS &&
           (uint8_t)event->value != area && watch_area(watch, area);
}

uint64_t watch_preview(struct watch *watch, unsigned channel, const struct bus_event *events,
                       size_t count)
{
    uint64_t stamp = STAMP_NEVER;
    for (const struct bus_event *event = events; event < events + count; event++)
        if (channel == BUS_CONTROL ? preview_mapper(watch, event) : preview_store(watch, event))
            stamp = stamp_min(stamp, event->stamp);
    return stamp;
}
