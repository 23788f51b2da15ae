/* Which cached lines an SH-2 traces its hits on: at least those that trace.h puts under watch.
 * None of this is guest state. In lockstep every line is watched. */
#ifndef COSIM_SH2_PROC_WATCH_H
#define COSIM_SH2_PROC_WATCH_H

#include "cosim/mars/map.h"
#include "cosim/sh2/sh2.h"
#include "shm/event.h"
#include "shm/journal.h"

/* Of a line of SDRAM. All are times. */
struct watched_line {
    uint64_t changed_at;  /* the last change past this cache that is known, perhaps in the future */
    uint64_t refilled_at; /* a fill after that; a rerun undoes it */
    uint64_t since;       /* hits before this may have gone untraced */
    bool was_filled, lingers;
};

struct watch {
    struct sh2 *cpu;
    const uint64_t *now;
    bool is_selective, may_linger;
    bool areas_changed; /* the core has yet to ask again about the lines that it holds */
    uint8_t areas;      /* the set of the cartridge's that the mapper has moved */
    bool written[MARS_CART_BYTES / SH2_LINE_BYTES]; /* and its lines that this CPU has stored to */
    uint64_t boot_stamp;   /* of the master's load, which comes before any fill */
    uint64_t common_until; /* the earliest rewind, before which all runs are one; or 0 */
    struct watched_line lines[MARS_SDRAM_BYTES / SH2_LINE_BYTES];
    bool is_quiet[MARS_SDRAM_BYTES / SH2_LINE_BYTES]; /* a fill of the line needs no note */
    struct journal journal;
    struct watch_copy *copy; /* see watch_revert() */
};

bool watch_covers(const struct watch *watch, struct mars_place place);

/* The cache has taken a line as it was at `time`. Returns watch_covers(). */
bool watch_note_fill(struct watch *watch, struct mars_place place, uint64_t time);

/* SDRAM changes past the cache. Returns whether hits since then may have gone untraced. */
bool watch_note_change(struct watch *watch, uint32_t offset, uint64_t time);

/* A store to the cartridge changes only the cache. */
void watch_note_rom_store(struct watch *watch, uint32_t address);

/* The machine has gone back to a snapshot of this time. */
void watch_rewind(struct watch *watch, uint64_t time);

/* Likewise, but each time to the very same lines. In a free run a hit may come after a write that
 * the CPU has yet to hear of, so to watch more would change the findings. */
void watch_revert(struct watch *watch, uint64_t time);

/* Takes in others' events. Returns the stamp of the first that needs a rerun with more watched, if
 * it is in the past; or STAMP_NEVER. */
uint64_t watch_preview(struct watch *watch, unsigned channel, const struct bus_event *events,
                       size_t count);

#endif
