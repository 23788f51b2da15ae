/* The debugger's part of the segment, which exists only in a run that has one.
 *
 * The machine never stops inside a frame. Each CPU's tap notes the hits that it passes, and takes a
 * copy of the state at a given stamp; a rerun takes both back. The command line writes the orders,
 * and reads the results, while the machine stands at a stop. */
#ifndef COSIM_TAP_AREA_H
#define COSIM_TAP_AREA_H

#include "cosim/adapter/segment.h"
#include "cosim/base/spy.h"
#include "cosim/tap/point.h"
#include "shm/segment.h"

enum {
    TAP_MAX_POINTS = 768,
    TAP_MAX_EDITS = 70000, /* of one CPU: enough to store all of SDRAM */
    TAP_HITS_KEPT = 16,
};

/* Each CPU stands at its first boundary from `stamp` on. The stamp's actor is the focus: shared
 * state is as that CPU finds it, and it alone may stand in a delay slot. */
struct tap_moment {
    uint64_t stamp;
    bool in_slot;
};

enum tap_edit_kind {
    TAP_SET_REGISTER, /* number `address` */
    TAP_STORE,
    TAP_HOLD, /* for `value` cycles; 0 is until a release */
    TAP_RELEASE,
};

/* A change by the debugger, which every run through its moment meets again. */
struct tap_edit {
    uint64_t stamp;
    uint32_t address, value;
    uint8_t cpu, kind, size;
    bool in_slot;
};

/* In order of stamp. */
struct tap_edits {
    uint64_t count;
    struct tap_edit items[TAP_MAX_EDITS];
};

struct tap_span {
    uint64_t from, to; /* stamps */
};

static inline bool tap_span_has(struct tap_span span, uint64_t stamp)
{
    return stamp >= span.from && stamp < span.to;
}

struct tap_orders {
    uint64_t spy_from; /* a time; TIME_NEVER to look for nothing */
    struct tap_span code, accesses;
    /* Each instruction in this span is a hit, but for those in the range and in the handlers that
     * interrupt it. A range of no bytes stands for one execution of the instruction there. */
    struct tap_span steps;
    uint32_t range_start, range_bytes;
    bool keeps_last;      /* else only the first hit counts */
    uint32_t point_count; /* of those that this CPU can meet */
    uint8_t code_filter[SPY_FILTER_BYTES];
    struct tap_point points[TAP_MAX_POINTS];
};

struct tap_hit {
    uint64_t stamp, place;
    struct spy_event event;
    uint32_t kinds; /* enum tap_kind; of an instruction, 0 unless it is at a breakpoint */
    uint16_t is_step, is_fill;
};

/* How far a step has got. All zeroes is its start. */
struct tap_stepping {
    uint64_t has_stepped_off;
    uint64_t resumes_at; /* 1 + the PC to which an interrupt's handler has yet to return, or 0 */
};

/* In whole words, for the journal. */
struct tap_results {
    uint64_t next_edit;
    uint64_t has_copied;
    struct tap_stepping stepping;
    uint64_t hit_count;
    struct tap_hit hits[TAP_HITS_KEPT]; /* a ring */
};

/* The guest state of all three CPUs lies between these offsets in struct adapter_segment. */
enum {
    TAP_BOARDS_START = offsetof(struct adapter_segment, sh2),
    TAP_BOARDS_BYTES = offsetof(struct adapter_segment, picture) - TAP_BOARDS_START,
};

struct tap_copy {
    struct adapter_shared shared;
    uint8_t boards[TAP_BOARDS_BYTES];
    uint8_t sdram[MARS_SDRAM_BYTES], frame[2 * MARS_BUFFER_BYTES];
};

/* Where each CPU's process listens, and its descriptor of a socket to the command line. */
struct tap_servers {
    uint16_t first_port;
    int links[CPU_COUNT];
};

struct tap_area {
    struct tap_servers servers;
    struct tap_moment copy_at; /* STAMP_NEVER for no copy */
    struct tap_orders orders[CPU_COUNT];
    struct tap_results results[CPU_COUNT];
    /* Each by its CPU: no hit of this run is earlier, not even one that a rerun took back. */
    struct shared_count earliest_hits[CPU_COUNT];
    struct tap_copy copy;
    struct tap_edits edits[CPU_COUNT];
};

/* NULL in a run without a debugger. */
static inline struct tap_area *tap_area(struct adapter_segment *segment)
{
    uint8_t *end = segment->rom + segment->rom_bytes + debug_port_bytes(segment->wiring);
    return segment->has_tap ? (struct tap_area *)end : NULL;
}

#endif
