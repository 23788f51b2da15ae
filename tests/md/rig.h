/* A Mega Drive with a mock cartridge, and a very small assembler for it. */
#ifndef TESTS_MD_RIG_H
#define TESTS_MD_RIG_H

#include "cosim/base/bytes.h"
#include "cosim/md/md.h"
#include "tests/support/suite.h"

enum {
    RIG_ENTRY = 0x1000,
    RIG_H_HANDLER = 0x0400,
    RIG_V_HANDLER = 0x0800,
    RIG_RAM = 0xff0000,
    RIG_STACK = 0xfffe00,

    /* The port's own addresses. The ROM is also at RIG_SLOW_ROM, where it is never mapped. */
    RIG_SLOW_ROM = 0x880000,
    RIG_MAILBOX = 0xa15120, /* a word of storage */
    RIG_CLOCK = 0xa15122,   /* its low byte counts every RIG_TICK, its high one RIG_FAST_TICK */
    RIG_TICK = 50000,
    RIG_FAST_TICK = 300,
    RIG_WAIT_CYCLES = 2,

    VDP_DATA = 0xc00000,
    VDP_CONTROL = 0xc00004,
    VDP_HV = 0xc00008,
    Z80_RAM = 0xa00000,
    Z80_REQUEST = 0xa11100,
    Z80_RESET = 0xa11200,
};

/* The words of a command, but for the address. */
enum {
    TO_VRAM = 0x40000000,
    TO_VSRAM = 0x40000010,
    FROM_VRAM = 0x00000000,
    FROM_VSRAM = 0x00000010,
    FROM_CRAM = 0x00000020,
    WITH_DMA = 0x00000080,
    WITH_COPY = 0x000000c0,
};
#define TO_CRAM 0xc0000000U

static inline uint32_t command(uint32_t code, uint16_t address)
{
    return code | (address & 0x3fff) << 16 | address >> 14;
}

/* What is rolled back with the Mega Drive. */
struct rig_cartridge {
    uint64_t time;     /* of the last call */
    uint64_t promised; /* no write comes before this */
    uint64_t digest;   /* of every write that counts, and its time */
    unsigned writes;
    uint16_t mailbox;
};

struct rig {
    struct md_state state;
    struct md_memory memory;
    struct md *md;
    struct trace trace;
    struct journal journal;
    struct rig_cartridge cartridge;

    uint8_t rom[MD_PAGE_BYTES];
    uint32_t here;

    uint64_t gate_time;  /* of its `begin` */
    uint16_t clock_bits; /* that matter since then */
    bool may_write;      /* the loop, since then */
    bool stop_at_reads;
    unsigned port_reads, lines;
    struct md_pixel picture[SCREEN_MAX_HEIGHT][SCREEN_WIDTH];
};

struct rig_options {
    bool pal, trace, skip_loops;
};

/* Assembles at RIG_ENTRY. Both interrupt handlers return at once. */
struct rig *rig_new(void);
void rig_power_on(struct rig *rig, struct rig_options options);
void rig_free(struct rig *rig);

static inline void rig_run(struct rig *rig, uint64_t until)
{
    md_run(rig->md, until, until);
}

/* Ends the program with a loop, powers on with a trace, and runs. */
void rig_run_program(struct rig *rig, unsigned frames);

uint32_t rig_peek(const struct rig *rig, uint32_t address, unsigned size);

/* The event that comes after `skip` others of this kind and address, or NULL. */
const struct trace_event *rig_event(const struct rig *rig, enum trace_kind kind, uint32_t address,
                                    unsigned skip);

void emit_words(struct rig *rig, const uint16_t *words, size_t count);
#define EMIT(rig, ...)                               \
    emit_words(rig, (const uint16_t[]){__VA_ARGS__}, \
               sizeof((const uint16_t[]){__VA_ARGS__}) / sizeof(uint16_t))
#define LONG(value) (uint16_t)((value) >> 16), (uint16_t)(value)

enum branch { BRA = 0x6000, BNE = 0x6600, BEQ = 0x6700, BPL = 0x6a00, BMI = 0x6b00 };

void emit_branch(struct rig *rig, enum branch branch, uint32_t target);
void emit_store(struct rig *rig, uint32_t address, unsigned size, uint32_t value);
void emit_copy(struct rig *rig, uint32_t from, uint32_t to, unsigned size);
void emit_count(struct rig *rig, uint32_t address);
void emit_delay(struct rig *rig, uint16_t tens_of_cycles);
void emit_mask(struct rig *rig, unsigned level);
void emit_register(struct rig *rig, enum vdp_register number, uint8_t value);
void emit_dma(struct rig *rig, uint32_t source, uint16_t words, uint32_t to);

/* Mode 5 with 40 cells, DMA and a step of 2. `mode_2` adds bits to that register. */
void emit_video_mode(struct rig *rig, uint8_t mode_2);

/* Loads the Z80's program and lets it run. */
void emit_z80_program(struct rig *rig, const uint8_t *code, size_t count);

/* Z80 code that points its window at `address`. */
#define Z80_BANK_BIT(address, bit) 0x3e, (address) >> (bit)&1, 0x32, 0x00, 0x60
#define Z80_BANK(address)                                                                \
    Z80_BANK_BIT(address, 15), Z80_BANK_BIT(address, 16), Z80_BANK_BIT(address, 17),     \
        Z80_BANK_BIT(address, 18), Z80_BANK_BIT(address, 19), Z80_BANK_BIT(address, 20), \
        Z80_BANK_BIT(address, 21), Z80_BANK_BIT(address, 22), Z80_BANK_BIT(address, 23)
#define Z80_WINDOW(address) (uint8_t)(address), (uint8_t)((address) >> 8 | 0x80)

/* A suite of one case. */
Suite *rig_suite(const char *name, const TTest *const *tests, size_t count);
#define RIG_SUITE(name, tests) rig_suite(name, tests, sizeof(tests) / sizeof(const TTest *))

#endif
