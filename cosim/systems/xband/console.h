/* One console, as its files see it: video and modem, synchronisation, and run mode. */
#ifndef COSIM_SYSTEMS_XBAND_CONSOLE_H
#define COSIM_SYSTEMS_XBAND_CONSOLE_H

#include "cosim/systems/xband/xband.h"

enum {
    COUNTS = 98,     /* in a frame; the last is short */
    VBL_COUNT = 92,  /* what VCnt reads as a VBL begins */
    WORK_COUNT = 93, /* at which a console sends and reads */
    UART_LIMIT = 128,
    FIFO_ENTRIES = 32,
    HISTORY_FRAMES = 16,
    USER_BYTE_FRAMES = 64,
};

enum console_timer { VBL_TIMER, WORK_TIMER, POLL_TIMER, RETRY_TIMER };

enum stage {
    GIVEN_UP,
    FIRST_PAUSE,
    HANDSHAKE,
    SECOND_PAUSE,
    AWAIT_PROBE, /* the slave */
    AWAIT_REPLY, /* the master */
    AWAIT_SLEW,  /* the slave */
    SLEW,
    AWAIT_READY,  /* the master */
    SEND_AT_WORK, /* the slave's ready, or the master's lock */
    AWAIT_LOCK,   /* the slave */
    COUNT_IN,
    RUN,
};

struct arrival {
    uint32_t bits;
    uint32_t stamp; /* VCnt at its last byte */
};

/* An input is known by the game frame that is to use it. */
struct game {
    uint64_t busy_until; /* syncFlag is set until then */
    uint64_t read_at[HISTORY_FRAMES];
    uint32_t frames, hash;
    uint16_t pads[HISTORY_FRAMES];    /* by the frame that read each */
    uint8_t lags[2 * HISTORY_FRAMES]; /* by the frame that uses each */
    uint16_t fifo[FIFO_ENTRIES];
    uint32_t fifo_first, fifo_count;
    uint32_t next_to_send;
    uint32_t silent_vbls, is_neutral; /* before the first packet is due; what stands in for it */
    uint32_t discards;                /* inputs to come that it has already used */
    uint32_t vbls, packets, real_sent, real_received; /* since the lock */
    uint32_t awaits_packet, unused;
};

struct console {
    struct model_clock clock;
    uint64_t vbl_edge, vbl_time, vbls;
    uint64_t stuck_until;   /* a count of VBLs */
    uint32_t has_stretched; /* this frame */

    struct {
        uint8_t data, stamp;
    } uart[UART_LIMIT];
    uint32_t uart_first, uart_count;

    enum stage stage;
    uint32_t frames_left;         /* of the stage */
    uint32_t defers, peer_frames; /* the second modulo 64 */
    uint32_t unused;
    uint64_t probe_count, probe_time;

    struct game game;
};

static inline bool console_is(const struct model *model, enum mutant mutant)
{
    return model_parameter(model, MUTANT) == (int32_t)mutant;
}

/* console.c */

/* How often VCnt has changed since the last VBL began, and since power-on. */
uint32_t console_counts_in_frame(const struct model *model, const struct console *console);
uint64_t console_counts(const struct model *model, const struct console *console);

/* When it has changed so often since the last VBL began. */
uint64_t console_count_time(const struct console *console, uint32_t counts);

void console_interlace(struct model *model, struct console *console, bool on);

/* Sends two copies of a field, XORed with `mask`. */
void console_send(struct model *model, enum point sort, uint32_t field, uint32_t mask);
bool console_take(struct console *console, struct arrival *arrival);
void console_report(struct model *model, const struct console *console, enum report_kind kind);

/* sync.c */

void sync_begin(struct model *model, struct console *console);
void sync_recover(struct model *model, struct console *console);
void sync_give_up(struct model *model, struct console *console, const char *why);
/* At WORK_COUNT of each frame, after each byte, and when POLL_TIMER is due. */
void sync_work(struct model *model, struct console *console);
void sync_hear(struct model *model, struct console *console);
void sync_poll(struct model *model, struct console *console);

/* play.c. The second may be called again within a VBL, while `awaits_packet` is set. */

void play_begin(struct model *model, struct console *console);
void play_work(struct model *model, struct console *console);

#endif
