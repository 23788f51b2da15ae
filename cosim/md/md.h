/* The Mega Drive: 68000, work RAM, VDP, Z80 and pads. It knows only its cartridge port. */
#ifndef COSIM_MD_MD_H
#define COSIM_MD_MD_H

#include "cosim/base/console.h"
#include "cosim/base/loop_gate.h"
#include "cosim/base/trace.h"
#include "cosim/md/state.h"
#include "shm/journal.h"

enum { MD_PAGE_BYTES = 0x10000 };

struct md_read {
    uint16_t value;
    uint32_t wait_cycles; /* of the 68000 */
};

struct md_pixel {
    uint8_t red, green, blue;
    bool backdrop;
};

/* What is plugged in. It answers $000000-$9FFFFF, $A13000-$A130FF and $A15000-$A15FFF, to the
 * 68000, the Z80 and the VDP's DMA alike. `time` never goes back from one call to the next, and is
 * the time that the trace gives the access. `size` is 1 or 2. Any of these may call md_stop() and
 * md_map(). */
struct md_port {
    void *context;
    struct md_read (*read)(void *context, uint64_t time, uint32_t address, unsigned size);
    /* Returns the 68000's wait cycles. */
    uint32_t (*write)(void *context, uint64_t time, uint32_t address, unsigned size,
                      uint16_t value);
    /* While md_set_drawing() is on: a line of the picture, as its first dot is shown. A 32-cell
     * line is stretched to the full width. */
    void (*line)(void *context, uint64_t time, unsigned line, unsigned height,
                 const struct md_pixel pixels[SCREEN_WIDTH]);
    struct loop_gate gate;
    /* Up to 32 bytes of plain storage. A write of what is there changes nothing and costs what a
     * read does, so it may come as a read. */
    uint32_t storage_address, storage_bytes;
    /* Optional, after the gate's `begin`. Whether the loop may break the gate's promise, and write
     * to storage in each pass that it skips. */
    bool (*allow_writes)(void *context);
    /* Optional, for injected faults. The level that the 68000 sees when the VDP requests this one;
     * the call may be repeated at will. */
    unsigned (*filter_level)(void *context, unsigned level);
    /* With it: this level is being taken. Returns whether the VDP is to hear of that. */
    bool (*acknowledged)(void *context, unsigned level);
};

struct md_options {
    struct trace *trace;     /* NULL for none */
    struct journal *journal; /* gets every write to struct md_memory */
    bool skip_loops;         /* results are the same */
};

struct md;

/* The state and the memory may be replaced at will between two runs, as a rollback does. */
struct md *md_new(struct md_state *state, struct md_memory *memory, const struct md_port *port,
                  struct md_options options);
void md_free(struct md *md);

/* Both read the reset vectors through the port. */
void md_power_on(struct md *md, bool pal, const enum pad_kind pads[PAD_PORTS]);
void md_press_reset(struct md *md);

/* Serves reads of one page from `bytes`, with no wait, no trace and no call to the port. NULL
 * gives the page back to the port. */
void md_map(struct md *md, uint32_t address, const uint8_t *bytes);

/* The same for the 68000's first `count` vectors, when it takes an exception. */
void md_map_vectors(struct md *md, const uint8_t *bytes, unsigned count);

/* Runs until md_time() is at or past `until`, at the first boundary between 68000 instructions; a
 * stopped or frozen 68000 is always at one. Time that the 68000 skips puts `until` off by as much,
 * as far as `limit`. How a stretch of time is cut into calls changes no result. Calls to the port
 * that come later have a time of at least md_time(). */
void md_run(struct md *md, uint64_t until, uint64_t limit);

/* The same with the 68000 held. The VDP and the Z80 go on. */
void md_hold(struct md *md, uint64_t until);

/* Lowers the running md_run()'s `until` and `limit`; 0 ends it at the next boundary. */
void md_stop(struct md *md, uint64_t until);

/* `buttons` is a set of enum pad_button. */
void md_set_pad(struct md *md, unsigned port, uint16_t buttons);

/* Changes no result. */
void md_set_drawing(struct md *md, bool drawing);

#endif
