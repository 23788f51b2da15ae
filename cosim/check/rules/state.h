/* What the rule checks remember, by subject. */
#ifndef COSIM_CHECK_RULES_STATE_H
#define COSIM_CHECK_RULES_STATE_H

#include "cosim/check/claims.h"
#include "cosim/md/vdp.h"
#include "cosim/sh2/cache.h"

enum {
    RULES_SH2S = 2,
    RULES_NESTING = 8,       /* of handlers; deeper ones share records with outer ones */
    RULES_EXTERNALS = 5,     /* PWM, CMD, H, V and VRES */
    RULES_ZERO_WRITERS = 64, /* instructions whose dropped bytes are followed */
    RULES_HANDLER_CALLS = 8,
};

struct rules_video {
    struct moment drawn[CPU_COUNT]; /* of time 0 once its side has signalled */
    struct moment fm_changed, filled, flipped, shifted, mode_set;
    bool fm_by_word, flip_reported;
    unsigned zero_writer_count;
    struct moment zero_writers[RULES_ZERO_WRITERS];
    struct rules_zero_store {
        struct finding_group *group;
        uint32_t pc;
        uint8_t writer;       /* as in `dropped` */
    } zero_stores[CPU_COUNT]; /* each CPU's last */
    /* For each byte of both buffers: one more than the writer whose zero it dropped, or 0. */
    uint8_t dropped[2 * MARS_BUFFER_BYTES];
};

struct rules_cartridge {
    struct moment rv_set, reset_with_rv;
    struct moment exposed; /* since when an interrupt could come with RV set */
    const char *exposed_to;
    bool astray[CPU_COUNT]; /* runs where there is nothing */
    bool mapper_written;
};

struct rules_boot {
    struct moment released, master_ok;
    struct moment comm_writers[MARS_COMM_BYTES / 2]; /* the program's, during start-up */
    bool has_block, slave_ok_seen[CPU_COUNT], running[CPU_COUNT];
};

struct rules_dreq {
    struct mars_fifo fifo; /* unlike the context's, it is drained */
    struct moment length_set, unarmed_push;
    uint16_t length; /* as written */
    unsigned pushed, untested;
    bool length_is_new, compared, warned;
};

struct rules_mega_drive {
    struct vdp_state vdp; /* only its registers and commands */
    /* By nesting of interrupts: the last command, and a handler's that has replaced it. */
    struct moment commands[RULES_NESTING], intruders[RULES_NESTING];
    struct moment bus_released;
    uint32_t z80_bank;
    bool bus_requested, z80_released, h_vector_in_window;
};

struct rules_pwm {
    struct moment lone_low_byte;
    bool high_byte_waits;
};

/* One context's use of the divider: the main code's, or a handler's. */
struct rules_division {
    struct moment last_write, intruder;
    uint8_t written, spoiled; /* sets of enum divider_part */
    bool saves;               /* it read the divider before it wrote it */
};

struct rules_handler {
    struct moment entry; /* its pc is the handler's */
    struct rules_division division;
    uint32_t calls[RULES_HANDLER_CALLS];
    uint8_t call_count;
    uint8_t external; /* an enum mars_irq_source, or 0 */
    bool flipped_tocr;
};

struct rules_clear {
    struct moment written;
    uint32_t read_back_pc;
};

/* A stretch of SDRAM that a stack has grown through without a leap. */
struct rules_stack {
    uint32_t low, top;
    bool on_used_memory; /* it began there, so what it meets is no sign of overflow */
};

struct rules_sh2 {
    struct sh2_units units; /* as written; only the DMAC's count runs */
    uint32_t vbr;
    uint8_t enables, ever_enabled;

    uint32_t lines[SH2_CACHE_SLOTS]; /* address + 1 if valid */

    struct rules_handler handlers[RULES_NESTING]; /* the first stands for the main code */
    struct rules_clear clears[RULES_EXTERNALS];
    struct moment resumed;
    struct moment merged; /* a CMD request on top of the last, not yet reported */
    uint32_t merged_address;
    uint64_t vectors_checked;
    bool frt_reported;

    unsigned retakes;        /* on-chip interrupts in a row with no new request */
    uint16_t fresh_requests; /* on-chip sources that began to request and were not yet taken */
    struct moment stuck[SH2_SOURCE_COUNT], touched[SH2_SOURCE_COUNT], levels_set[2];

    struct moment armed[SH2_DMA_CHANNELS];
    uint32_t fifo_taken, fifo_taken_when_armed;

    uint32_t division_pc; /* of the last access, if it started a division */
    uint8_t frt_latched;  /* the register whose high byte is in the latch, plus 1 if read */

    struct rules_stack stack;
    uint32_t scanned_pc;  /* the last store whose function was searched */
    uint8_t scanned_uses; /* a set of enum frame_use */
};

struct rules_clobber {
    uint32_t changed;    /* a bit for each register */
    uint32_t old, value; /* of the first */
    /* The last verdict, which is costly. */
    uint32_t judged_pc, judged_changed, guilty_pc;
};

enum word_use {
    WORD_UNUSED,
    WORD_MASTER_STACK = CPU_MSH2,
    WORD_SLAVE_STACK,
    WORD_DATA,
    WORD_LOCAL
};

/* All zeroes, then rules_init(). */
struct rules {
    struct rules_sh2 sh2[RULES_SH2S];
    struct rules_cartridge cartridge;
    struct rules_boot boot;
    struct rules_dreq dreq;
    struct rules_mega_drive md;
    struct rules_pwm pwm;
    struct rules_clobber clobbers[CPU_COUNT];
    uint32_t absent_noted;
    struct rules_video video;
    uint8_t word_uses[MARS_SDRAM_BYTES / 4]; /* enum word_use */
};

#endif
