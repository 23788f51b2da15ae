/* Cache hits that return something other than memory holds. */
#ifndef COSIM_CHECK_STALE_H
#define COSIM_CHECK_STALE_H

#include "cosim/check/race/race.h"
#include "cosim/sh2/cache.h"

struct cached_line {
    struct moment fill;
    uint32_t address;
    uint16_t own_bytes; /* a bit for each byte that this CPU had stored when another overwrote it */
    struct moment store; /* its last, outside SDRAM */
};

struct cache_shadow {
    struct cached_line lines[SH2_CACHE_SETS][SH2_CACHE_WAYS];
    struct moment purge;
    uint32_t purged_line; /* by `purge`, unless that was of the whole cache */
    bool purged_all;
    struct check_claim last_claim;
};

/* All zeroes but `race` is empty. */
struct stale {
    struct race *race;
    struct cache_shadow caches[CPU_COUNT];
};

ALWAYS_INLINE void stale_fill(struct stale *stale, const struct check_context *context,
                              const struct trace_event *event)
{
    struct cached_line *line =
        &stale->caches[event->cpu].lines[sh2_set_of(event->address)][event->value % SH2_CACHE_WAYS];
    check_note_moment(&line->fill, context, event);
    line->address = event->address;
    line->own_bytes = 0;
}

/* A read or fetch with TRACE_HIT, outside SDRAM. */
void stale_hit(struct stale *stale, const struct trace_event *event, struct mars_place place);

/* Likewise, in SDRAM. */
void stale_sdram_hit(struct stale *stale, const struct trace_event *event, uint32_t spot);

/* A hit that is not stale counts as a read only if every schedule traces it. */
ALWAYS_INLINE bool stale_is_news(struct race *race, const struct trace_event *event, uint32_t spot,
                                 unsigned size)
{
    if (race_is_private(race, event->cpu, spot))
        return false;
    const struct moment *write = shadow_newest(&race->shadow, LAYER_WRITES, spot, size);
    return write->time && write->actor != event->cpu &&
           event->time - write->time < TRACE_WATCH_CYCLES;
}

/* Whether a hit at this offset in the cartridge gave what the ROM has. */
ALWAYS_INLINE bool stale_rom_agrees(const struct check_context *context, uint32_t offset,
                                    unsigned size, uint32_t value)
{
    offset = mars_cart_rom_offset(&context->mars.cart, offset);
    return offset + size <= context->rom.size &&
           load_sized(context->rom.bytes + offset, size) == value;
}

/* Any other read of a register by an SH-2. */
void stale_register_read(struct stale *stale, const struct trace_event *event);

/* A store with TRACE_HIT, outside SDRAM. */
void stale_store(struct stale *stale, const struct trace_event *event);

/* A store to SDRAM that another actor has used, before the shadow takes it in. */
void stale_overwrite(struct stale *stale, const struct trace_event *event, uint32_t spot);

/* An SH-2's write outside the external bus. */
void stale_control(struct stale *stale, const struct trace_event *event);

/* The CPU turns out to spin for ever on the stale read that it made last, if that was here. */
void stale_prove(struct stale *stale, enum cpu cpu, uint32_t address);

#endif
