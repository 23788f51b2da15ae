/* The console's part of the segment: its set-up, the observer's orders and all guest state but the
 * two shared memories. Each board is written by its process alone, and the orders by the observer
 * while the machine stands at a stop. */
#ifndef COSIM_ADAPTER_SEGMENT_H
#define COSIM_ADAPTER_SEGMENT_H

#include "cosim/adapter/events.h"
#include "cosim/base/wiring.h"
#include "cosim/fault/cursor.h"
#include "cosim/mars/boot.h"
#include "cosim/mars/irq.h"
#include "cosim/md/state.h"
#include "cosim/sh2/state.h"
#include "shm/status.h"

/* A CPU runs at most this far past committed time. It is less than the age of the bus load that an
 * SH-2 uses, which is therefore always final. */
enum { ADAPTER_MAX_WINDOW_CYCLES = 320000 };

/* The ROM is padded to a multiple of this. */
enum { ADAPTER_ROM_PAGE_BYTES = 0x10000 };

struct adapter_state {
    struct adapter_shared shared;
    uint64_t frames_begun, frame_end;
    uint64_t debug_writes; /* in this frame */
    struct fault_cursor faults;
};

struct m68k_board_state {
    struct md_state md;
    struct adapter_state adapter;
    struct mars_cart cart; /* its own writes, with no wait for the fold */
    uint8_t h_vector[4];
    bool reset_pressed;
};

enum sh2_phase { SH2_IN_RESET, SH2_TESTING, SH2_LOADING, SH2_RUNNING, SH2_HELD_BY_RV };

/* What lies outside the chip and is this SH-2's alone. */
struct sh2_side {
    struct mars_irq irq;
    uint64_t sampled_stamp; /* of the last look at its inputs */
    uint64_t sample_at;     /* when its inputs are next looked at */
    uint64_t boot_at;       /* the end of the present phase of the boot */
    uint64_t drained_at;    /* when the frame buffer's write FIFO will be empty */
    uint64_t stretch_end, stretch_bus_cycles;
    uint64_t contention_cycles;
    uint32_t inputs; /* the parts whose change calls for a sample */
    uint32_t tray_taken, tray_requested;
    uint8_t phase;
    uint8_t stretch;
    uint8_t resets_seen, serial_seen;
    uint8_t fault_cycles; /* of `contention_cycles`, those that a fault adds */
    uint8_t has_loaded;   /* the master, in this boot */
    uint8_t unused[4];
    uint16_t true_levels; /* a bit for each that is requested, before any fault */
};

/* Of such a set; 0 if it is empty. */
static inline unsigned highest_level(unsigned levels)
{
    return 31 - (unsigned)__builtin_clz(levels | 1);
}

struct sh2_board_state {
    alignas(HOST_LINE_BYTES) struct sh2_state chip;
    struct adapter_state adapter;
    struct sh2_side side;
};

struct adapter_orders {
    uint16_t pads[PAD_PORTS];
    bool press_reset;
    uint64_t draw_frame; /* counted from 1; 0 for none */
};

struct adapter_segment {
    bool pal, interpret, run_loops;
    bool has_tap; /* a struct tap_area follows the ROM */
    enum pad_kind pads[PAD_PORTS];
    struct wiring wiring;
    uint32_t rom_bytes;
    struct profiling profiling[CPU_COUNT];

    /* A snapshot holds all from here up to the picture. */
    struct adapter_orders orders;

    struct sh2_board_state sh2[2];
    alignas(HOST_LINE_BYTES) struct m68k_board_state m68k;
    struct md_memory md_memory;
    uint8_t vector_rom[MARS_VECTOR_ROM_BYTES];
    alignas(8) uint8_t save_ram[MARS_SAVE_BYTES];
    struct picture picture;
    struct fault_list faults; /* an order */
    alignas(HOST_LINE_BYTES) uint8_t rom[];
};

static inline struct mars_rom adapter_rom(const struct adapter_segment *segment)
{
    return (struct mars_rom){segment->rom, segment->rom_bytes};
}

#endif
