/* A console's video clock, its cartridge's counter and its modem. */
#include "cosim/systems/xband/console.h"

enum {
    COUNTS_TO_WRAP = COUNTS - VBL_COUNT,
    WRAP_NS = FRAME_NS - VBL_COUNT * COUNT_NS, /* after a VBL begins */
};

uint32_t console_counts_in_frame(const struct model *model, const struct console *console)
{
    uint64_t into = model_now(model) - console->vbl_time;
    return (uint32_t)(into < WRAP_NS ? into / COUNT_NS
                                     : COUNTS_TO_WRAP + (into - WRAP_NS) / COUNT_NS);
}

uint64_t console_counts(const struct model *model, const struct console *console)
{
    return console->vbls * COUNTS + console_counts_in_frame(model, console);
}

uint64_t console_count_time(const struct console *console, uint32_t counts)
{
    return console->vbl_time + (counts < COUNTS_TO_WRAP
                                    ? (uint64_t)counts * COUNT_NS
                                    : WRAP_NS + (uint64_t)(counts - COUNTS_TO_WRAP) * COUNT_NS);
}

void console_interlace(struct model *model, struct console *console, bool on)
{
    bool is_stuck = console->vbls < console->stuck_until;
    if (!on && !is_stuck && model_value(model, VIDEO_LANE) &&
        model_pass(model, AT_INTERLACE_OFF).fault)
        console->stuck_until = console->vbls + (uint64_t)model_parameter(model, STUCK_FRAMES);
    model_set_value(model, VIDEO_LANE, on || console->vbls < console->stuck_until);
}

void console_send(struct model *model, enum point sort, uint32_t field, uint32_t mask)
{
    struct packet packet = {(field << FIELD_BITS | field) ^ mask, sort};
    model_send(model, TRANSMIT + model_self(model), &packet, 0);
}

bool console_take(struct console *console, struct arrival *arrival)
{
    if (console->uart_count < PACKET_BYTES)
        return false;
    *arrival = (struct arrival){0};
    for (unsigned i = 0; i < PACKET_BYTES; i++, console->uart_count--) {
        unsigned place = console->uart_first++ % UART_LIMIT;
        arrival->bits = arrival->bits << 8 | console->uart[place].data;
        arrival->stamp = console->uart[place].stamp;
    }
    return true;
}

void console_report(struct model *model, const struct console *console, enum report_kind kind)
{
    struct report report = {
        .vbl_time = console->vbl_time,
        .kind = kind,
        .latency = (uint32_t)model_value(model, LATENCY),
        .reference = (uint32_t)model_value(model, REFERENCE),
        .interlaces = (uint32_t)model_value(model, VIDEO_LANE),
        .frames = console->game.frames,
        .game_hash = console->game.hash,
    };
    model_send(model, REPORT + model_self(model), &report, 0);
}

static void console_start(struct model *model, void *state)
{
    struct console *console = state;
    bool is_slave = model_self(model) == SLAVE;
    console->clock = (struct model_clock){
        is_slave ? (uint64_t)model_parameter(model, SLAVE_PHASE_US) * NS_PER_US : 0, VIDEO_HZ,
        model_parameter(model, is_slave ? SLAVE_PPM : MASTER_PPM)};
    model_set_timer(model, VBL_TIMER, console->clock.phase_ns);
    sync_begin(model, console);
}

/* A frame runs from one VBL to the next, and the mode at its end decides its length. */
static void end_frame(struct model *model, struct console *console)
{
    console->has_stretched = model_value(model, VIDEO_LANE) && !console->has_stretched;
    if (console->has_stretched) {
        console->vbl_edge += (uint64_t)model_parameter(model, HALF_LINE_CLOCKS);
    } else {
        console->vbls++;
        console->vbl_time = model_now(model);
        console->vbl_edge += FRAME_CLOCKS;
        model_set_timer(model, WORK_TIMER, console_count_time(console, WORK_COUNT - VBL_COUNT));
    }
    model_set_timer(model, VBL_TIMER, model_clock_time(console->clock, console->vbl_edge));
}

static void console_wake(struct model *model, void *state, unsigned timer)
{
    struct console *console = state;
    if (timer == VBL_TIMER) {
        end_frame(model, console);
    } else if (timer == POLL_TIMER) {
        sync_poll(model, console);
    } else if (timer == RETRY_TIMER) {
        sync_recover(model, console);
    } else {
        console_report(model, console, VBL);
        (console->stage == RUN ? play_work : sync_work)(model, console);
    }
}

static void console_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    (void)channel;
    struct console *console = state;
    const struct received_byte *byte = message;
    if (byte->has_lost_carrier ||
        console->uart_count == (uint32_t)model_parameter(model, UART_BYTES)) {
        if (console->stage > SECOND_PAUSE)
            sync_recover(model, console);
        return;
    }
    unsigned place = (console->uart_first + console->uart_count++) % UART_LIMIT;
    console->uart[place].data = byte->data;
    console->uart[place].stamp = (VBL_COUNT + console_counts_in_frame(model, console)) % COUNTS;
    if (console->stage != RUN)
        sync_hear(model, console);
    else if (console->game.awaits_packet && console->uart_count >= PACKET_BYTES)
        play_work(model, console);
}

const struct model_actor console_actor = {sizeof(struct console), console_start, console_receive,
                                          .wake = console_wake};
