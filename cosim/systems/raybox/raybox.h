/* raybox-zero's view latch: what the host and the chip share. See docs/raybox.md. */
#ifndef COSIM_SYSTEMS_RAYBOX_RAYBOX_H
#define COSIM_SYSTEMS_RAYBOX_RAYBOX_H

#include "cosim/model/model.h"
#include "cosim/systems/raybox/bits.h"

enum actor { HOST, CHIP };

enum parameter {
    VARIANT,
    MUTANT,
    TRIGGER,
    SELECT,
    EXTEND,
    BANK,
    PIXEL_KHZ,
    HOST_KHZ,
    HOST_PPM,
    HOST_PHASE_NS,
    STEP_CLOCKS,
    START_CLOCK,
    GAP_CLOCKS,
    RESPONSE_CLOCKS,
    SPLIT_LINE,
    RELOAD,
    TURN,
    EVERY_CLOCK,
};

/* The first three are serial. */
enum variant { SPI_144, SPI_SHORT, SPI_74, ADDRESSED, BURST, UNBUFFERED };

enum mutant {
    NO_MUTANT,
    LATCH_AT_ONCE,
    LATCH_FROM_SHIFT,
    LATCH_CLEARS_READY,
    COMMIT_ON_DESELECT,
    COMMIT_AT_80,
};

enum trigger { CONTINUOUS, EACH_FRAME, ON_VBLANK };
enum extend { NEVER_EXTEND, ALWAYS_EXTEND, ALTERNATE };

enum channel { WIRES, PORT, BLANK_INTERRUPT };

enum point {
    AT_START,
    AT_PAUSE,
    AT_ABORT,
    AT_MOSI,
    AT_SCLK,
    AT_SELECT,
    AT_WRITE,
    AT_BLANK,
    AT_RESET,
};

enum rule { R1, R2_LATCHED, R2_TRACED, R3, R4, R5, R6 };

enum value {
    HOST_LANE,
    BEAM_LANE,
    SENT,
    TRANSFER_NS,
    CYCLE_NS,
    COMPLETED,
    SHOWN,
    SUPERSEDED,
    PENDING,
    FRAME_PAYLOADS,
    FINAL_EDGE,
    TO_LIVE_CLOCKS,
    TO_PICTURE_CLOCKS,
    PICTURE_VIEWS,
    BANK_FLIP_FLOPS,
    FLIP_FLOPS,
};

enum {
    VISIBLE_CLOCKS = 640,
    LINE_CLOCKS = 800,
    VISIBLE_LINES = 480,
    VSYNC_LINE = 490,
    FRAME_LINES = 525,
    FRAME_CLOCKS = FRAME_LINES * LINE_CLOCKS,
    LATCH_CLOCK = VISIBLE_LINES * LINE_CLOCKS - 1,
    HZ_PER_KHZ = 1000,
    WIRE_NS = 1,
};

enum {
    FIELD_COUNT = 6,
    FIELD_BITS = 24,
    FRACTION_BITS = 12,
    FULL_BITS = FIELD_COUNT * FIELD_BITS,
    SHORT_BITS = 80,
    PAYLOAD_BYTES = FULL_BITS / 8,
    STEP_FRACTION_BITS = 12,
};

/* The player, the facing vector and the view plane, each x and then y, in signed Q12.12. */
struct view {
    int32_t fields[FIELD_COUNT];
};

/* A stretch of the three wires, from the message's arrival on, in steps of the host: one that
 * selects, two for each pulse of SCLK, one with SCLK low, and one that may deselect. */
struct wires {
    struct bits mosi;
    uint32_t step_ns; /* with STEP_FRACTION_BITS */
    uint16_t pulses;
    uint16_t glitch; /* /SS is high for the first step of this pulse; 0 is none */
    uint32_t deselects;

    /* What the host meant, which only the monitor reads. */
    uint32_t serial;
    enum { UNFINISHED, WHOLE, WHOLE_SHORT, CUT_SHORT } outcome;
};

/* One write to the parallel port. */
struct port_write {
    uint8_t data, address;
    uint8_t rewinds;
    uint8_t ordinal; /* this and the serial are for the monitor */
    uint32_t serial;
};

static inline unsigned wires_steps(const struct wires *wires)
{
    return 2 * wires->pulses + 3u;
}

static inline enum variant variant_of(const struct model *model)
{
    return (enum variant)model_parameter(model, VARIANT);
}

static inline bool uses_interrupts(const struct model *model)
{
    return variant_of(model) == UNBUFFERED || model_parameter(model, TRIGGER) == ON_VBLANK;
}

/* view.c */

extern const struct view view_at_reset;

/* The host's view number `serial`, from 1. */
struct view view_numbered(const struct model *model, uint32_t serial);

/* What a transfer of so many bits keeps of a view. */
struct view view_rounded(struct view view, unsigned bits);

bool view_equals(const struct view *a, const struct view *b);

/* The width of the variant's shift bank. */
unsigned payload_bits(enum variant variant);

struct bits view_pack(enum variant variant, struct view view);

/* Of the first `count` bits. */
struct view view_unpack(enum variant variant, const struct bits *bits, unsigned count);

/* The 18 bytes go in the order of the bits of the 144-bit payload. */
uint8_t view_byte(const struct view *view, unsigned index);
void view_set_byte(struct view *view, unsigned index, uint8_t byte);

extern const struct model_actor host_actor, chip_actor;

#endif
