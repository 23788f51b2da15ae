/* XBAND's SyncOTron: what the two consoles and the line share. See docs/xband.md. */
#ifndef COSIM_SYSTEMS_XBAND_XBAND_H
#define COSIM_SYSTEMS_XBAND_XBAND_H

#include "cosim/model/model.h"

enum actor { MASTER, SLAVE, LINE, CONSOLES = 1 << MASTER | 1 << SLAVE };

enum parameter {
    VARIANT,
    MUTANT,
    REGION,
    MASTER_PPM,
    SLAVE_PPM,
    SLAVE_PHASE_US,
    HALF_LINE_CLOCKS,
    DELAY_US,
    IMBALANCE_US,
    STEP_FRAME,
    STEP_US,
    BYTE_BITS,
    MARGIN,
    RETRY_US,
    UART_BYTES,
    HELLO_FRAMES,
    RECOVERY_FRAMES,
    KEEP_LATENCY,
    CHECK_ARGUMENT,
    GAME_US,
    PAD_SEED,
    CARRIER_LOSS_MS,
    STUCK_FRAMES,
};

enum variant { NOTE, CODE };
enum mutant { NO_MUTANT, REVERSED_SLEW, NO_SLEW, NO_DEFERRAL, NO_STEERING };

/* Each is the master's, and the next the slave's. */
enum channel { TRANSMIT = 0, RECEIVE = 2, REPORT = 4 };

/* The first are also the sorts of packet. */
enum point {
    AT_HELLO,
    AT_PROBE,
    AT_REPLY,
    AT_SLEW,
    AT_READY,
    AT_LOCK,
    AT_INPUT,
    AT_BOTH_COPIES,
    AT_CARRIER,
    AT_PAD,
    AT_GAME,
    AT_INTERLACE_OFF,
};

enum rule { X1, X2_LOCK, X2_START, X3, X4, X5, X6_BALANCE, X6_DISTANCE, GAVE_UP };

enum value {
    STAGE_LANE,
    VIDEO_LANE,
    LATENCY,
    REFERENCE,
    DISTANCE,
    SLEW_FRAMES,
    GAME_FRAMES,
    SKIPPED,
    RUN_FRAMES,
    STEERED_FRAMES,
    RECOVERIES,
    SYNC_MS,
    INPUT_LAG_US,
    PHASE_ERROR_US,
    LOCK_ERROR_US,
    PEAK_ERROR_US,
};

enum {
    NS_PER_US = 1000,
    NS_PER_MS = 1000000,
    VIDEO_HZ = 53693175,
    LINE_CLOCKS = 3420,
    FRAME_CLOCKS = 262 * LINE_CLOCKS,
    FRAME_NS = (uint64_t)FRAME_CLOCKS * 1000000000 / VIDEO_HZ,
    COUNT_NS = 170667, /* of VCnt: 4,096 ticks of 24 MHz */
    BAUD = 2400,
    PACKET_BYTES = 3,
    FIELD_BITS = 12, /* a packet is two copies of one */
    SYNC_JITTER = 3, /* counts */
    /* Of a byte's time on the wire, so much is spent in each of its two channels. */
    HOP_NS = 2000000,
};

struct packet {
    uint32_t bits;
    enum point sort;
};

struct received_byte {
    uint8_t data, has_lost_carrier;
};

/* What a console tells the monitor. */
struct report {
    uint64_t vbl_time; /* of its last */
    enum report_kind { VBL, PROBING, SLEWING, LOCKING, STARTING, PLAYING, RECOVERING } kind;
    uint32_t latency, reference;
    uint32_t interlaces;        /* for the slew */
    uint32_t frames, game_hash; /* once it has run so many */
};

/* How far past its reference a packet may come before the console steers, in counts. */
static inline uint32_t steering_margin(const struct model *model)
{
    int32_t given = model_parameter(model, MARGIN);
    if (given)
        return (uint32_t)given;
    return model_parameter(model, VARIANT) == CODE ? 2 * SYNC_JITTER + 2 : SYNC_JITTER;
}

extern const struct model_actor console_actor, line_actor;

#endif
