/* An SH-2 on a small bus that records what it is asked. */
#ifndef TESTS_SH2_RIG_H
#define TESTS_SH2_RIG_H

#include "cosim/sh2/core.h"

#include <check.h>

/* Memory repeats through the whole bus, but for one longword at RIG_CLOCK that counts time. */
enum {
    RIG_MEMORY_BYTES = 1 << 16,
    RIG_CLOCK = 0x01000000,
    RIG_CLOCK_SHIFT = 8,
    RIG_ACKNOWLEDGE = 0x01000004, /* a write here withdraws the external interrupt */
    RIG_READ_CYCLES = 10,
    RIG_WRITE_CYCLES = 2,
    RIG_VECTORS = 0x0000,
    RIG_HANDLERS = 0x0200, /* vector n leads to a `bra` to itself at this + 4n */
    RIG_CODE = 0x1000,
    RIG_DATA = 0x8000,
    RIG_COUNTER = 0xe000, /* may count in a skipped loop */
    RIG_STACK = 0xf000,
    /* Two repeats of memory that are written as the 32X's frame buffer is. */
    RIG_FRAME = RIG_MEMORY_BYTES,
    RIG_OVERWRITE = 2 * RIG_MEMORY_BYTES,
    /* In place of another repeat. Generated code may read only the first part for itself. */
    RIG_ROM = 0x02000000,
    RIG_ROM_REACH = RIG_DATA + 0x1800,
    RIG_LINES = RIG_MEMORY_BYTES / SH2_LINE_BYTES,
};

#define THROUGH 0x20000000U

struct rig {
    struct sh2_state state;
    uint8_t memory[RIG_MEMORY_BYTES], rom[RIG_MEMORY_BYTES];
    struct sh2 *cpu;
    struct trace trace;
    /* Of every call that no shortcut could stand for, and of those that change something. */
    uint64_t call_digest, write_digest;
    uint64_t last_call, promised;
    uint64_t gate_opened; /* when `begin` was called */
    uint32_t clock_bits;  /* that have mattered since then */
    uint64_t skip_bound;  /* the gate lets no loop go past this */
    unsigned reads, fills, writes, dma_changes, acknowledged, serial_bytes;
    uint8_t serial_byte;
    uint64_t serial_time;
    bool watch_some_lines, writes_allowed, frame_is_open;
    uint64_t extra_cycles; /* of each access */
    uint64_t drained_at, committed;
    struct lease frame_lease, rom_lease;
    uint32_t rom_reach;
    struct queue queue;
    struct image image; /* of the first repeat of memory */
    struct image_line lines[RIG_LINES];
    bool is_quiet[RIG_LINES], is_rom_watched[RIG_LINES];
    struct bus_event posted[8];
};

enum rig_mode { RIG_RECOMPILE = 1, RIG_SKIP = 2, RIG_TRACE = 4, RIG_SHORTCUTS = 8 };

/* With the cache on, interrupts masked, and PC at RIG_CODE. A recompiler translates at once. */
struct rig *rig_new(unsigned mode);
void rig_free(struct rig *rig);

/* With RIG_SHORTCUTS, call after each run. */
void rig_drain(struct rig *rig);

/* Takes lines in the disassembler's syntax, split by `;`. A branch's or literal's address is given
 * as .+N or .-N, in bytes from the instruction. Returns the address after the code. */
uint32_t rig_assemble(struct rig *rig, uint32_t address, const char *source);

/* Runs `source` from RIG_CODE up to a SLEEP after it, or until it is caught in a handler. Returns
 * the cycles before the SLEEP. */
uint64_t rig_run(struct rig *rig, const char *source);

/* Accesses by the CPU, with all their effects. */
uint32_t rig_read(struct rig *rig, uint32_t address, unsigned size);
void rig_write(struct rig *rig, uint32_t address, unsigned size, uint32_t value);

/* The last event of a kind; fails the test if there is none. */
struct trace_event rig_last(const struct rig *rig, enum trace_kind kind);
size_t rig_count(const struct rig *rig, enum trace_kind kind);

#endif
