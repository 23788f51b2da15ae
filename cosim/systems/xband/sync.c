/* Synchronisation: establish, measure, slew and lock. */
#include "cosim/systems/xband/console.h"

#include <stdlib.h>

enum {
    PAUSE_FRAMES = 9,
    HANDSHAKE_FRAMES = 420, /* 7 s */
    MESSAGE_FRAMES = 18,
    LOCK_FRAMES = 16,

    ROUND_TRIP_BIAS = 6, /* from WORK_COUNT to the wrap, and one for the polls */
    MAX_LATENCY = 8,
    DEFER_EARLY = 83,
    DEFER_LATE = 5,
    LATE_LOOK_COUNT = 8,
    HALF_FRAME = 48,
    LAST_COUNT = COUNTS - 1,
    SLEW_FACTOR = 0x55f, /* frames for 256 counts */
};

/* A field is a type and an argument of six bits each. */
enum {
    ARGUMENT_BITS = 6,
    ARGUMENT_MASK = (1 << ARGUMENT_BITS) - 1,
    HELLO = 0x01,
    LOCK = 0x10, /* with the latency, and the reference's seventh bit */
    LOCK_LATENCY = 0x07,
    LOCK_SEVENTH_SHIFT = 3,
    SLEW_ORDER = 0x20, /* with these two, and the top of the count of frames */
    SLEW_DEFERS = 0x01,
    SLEW_SLAVE_INTERLACES = 0x02,
    SLEW_TOP_SHIFT = 2,
    ECHO = 0x36, /* with the argument's seventh bit */
};

struct message {
    uint32_t type, argument, stamp;
};

static void enter(struct model *model, struct console *console, enum stage stage, uint32_t frames)
{
    static const uint8_t lane_begins_at[] = {GIVEN_UP, FIRST_PAUSE, AWAIT_PROBE,
                                             SLEW,     AWAIT_READY, RUN};
    int32_t lane = sizeof lane_begins_at - 1;
    while (lane_begins_at[lane] > stage)
        lane--;
    model_set_value(model, STAGE_LANE, lane);
    console->stage = stage;
    console->frames_left = frames;
    sync_hear(model, console);
}

static void stop(struct model *model, struct console *console, enum stage stage)
{
    console_interlace(model, console, false);
    console_report(model, console, RECOVERING);
    console->game.awaits_packet = false;
    model_set_timer(model, RETRY_TIMER, MODEL_NEVER);
    model_set_timer(model, POLL_TIMER, MODEL_NEVER);
    enter(model, console, stage, PAUSE_FRAMES);
}

void sync_begin(struct model *model, struct console *console)
{
    model_set_deadline(model, GAVE_UP,
                       model_now(model) +
                           (uint64_t)model_parameter(model, RECOVERY_FRAMES) * FRAME_NS);
    stop(model, console, FIRST_PAUSE);
}

void sync_recover(struct model *model, struct console *console)
{
    model_count(model, RECOVERIES);
    if (console->stage == RUN)
        sync_begin(model, console);
    else
        stop(model, console, FIRST_PAUSE);
}

void sync_give_up(struct model *model, struct console *console, const char *why)
{
    model_check(model, GAVE_UP, false, "it gives up: %s", why);
    stop(model, console, GIVEN_UP);
}

static void send(struct model *model, enum point sort, uint32_t type, uint32_t argument)
{
    console_send(model, sort, type << ARGUMENT_BITS | (argument & ARGUMENT_MASK), 0);
}

static void send_echo(struct model *model, enum point sort, uint32_t argument)
{
    send(model, sort, ECHO | argument >> ARGUMENT_BITS, argument);
}

/* As shipped, only the copies of the type are compared. */
static bool decode(const struct model *model, struct arrival arrival, struct message *message)
{
    uint32_t field = arrival.bits >> FIELD_BITS;
    uint32_t difference = (field ^ arrival.bits) & ((1 << FIELD_BITS) - 1);
    *message = (struct message){field >> ARGUMENT_BITS, field & ARGUMENT_MASK, arrival.stamp};
    return !(model_parameter(model, CHECK_ARGUMENT) ? difference : difference >> ARGUMENT_BITS);
}

/* The handshake finds its packet wherever that begins. */
static void hear_hello(struct model *model, struct console *console)
{
    struct arrival arrival;
    struct message message;
    while (console_take(console, &arrival)) {
        if (decode(model, arrival, &message) && message.type == HELLO && !message.argument) {
            if (model_self(model) == SLAVE)
                send(model, AT_HELLO, HELLO, 0);
            console->stage = SECOND_PAUSE;
            console->frames_left = PAUSE_FRAMES;
            return;
        }
        console->uart_first -= PACKET_BYTES - 1;
        console->uart_count += PACKET_BYTES - 1;
    }
}

static bool is_note(const struct model *model)
{
    return model_parameter(model, VARIANT) == NOTE;
}

void sync_hear(struct model *model, struct console *console)
{
    enum stage stage = console->stage;
    bool polls = stage == AWAIT_PROBE || stage == AWAIT_REPLY || stage == AWAIT_SLEW ||
                 stage == AWAIT_READY || (stage == AWAIT_LOCK && is_note(model));
    if (stage == HANDSHAKE)
        hear_hello(model, console);
    else if (polls && console->uart_count >= PACKET_BYTES)
        model_set_timer(model, POLL_TIMER,
                        console_count_time(console, console_counts_in_frame(model, console) + 1));
}

static void end_slew(struct model *model, struct console *console)
{
    console_interlace(model, console, false);
    enter(model, console, model_self(model) == MASTER ? AWAIT_READY : SEND_AT_WORK, MESSAGE_FRAMES);
}

static void begin_slew(struct model *model, struct console *console, bool interlaces,
                       uint32_t frames)
{
    model_set_value(model, SLEW_FRAMES, (int32_t)frames);
    console_interlace(model, console, interlaces && frames && !console_is(model, NO_SLEW));
    console_report(model, console, SLEWING);
    if (frames)
        enter(model, console, SLEW, frames);
    else
        end_slew(model, console);
}

/* The console that is ahead waits for the other, the shorter way round. */
static void choose_slew(struct model *model, struct console *console, uint32_t reference,
                        uint32_t stamp)
{
    uint32_t distance = (uint32_t)abs((int)reference - (int)stamp);
    bool slave_interlaces = stamp >= reference;
    if (distance >= HALF_FRAME) {
        slave_interlaces = !slave_interlaces;
        distance = (uint32_t)abs(LAST_COUNT - (int)distance);
    }
    slave_interlaces ^= console_is(model, REVERSED_SLEW);
    uint32_t frames = distance * SLEW_FACTOR / 256;
    model_set_value(model, DISTANCE, (int32_t)distance);
    send(model, AT_SLEW,
         SLEW_ORDER | frames >> ARGUMENT_BITS << SLEW_TOP_SHIFT |
             (slave_interlaces ? SLEW_SLAVE_INTERLACES : 0) | (console->defers ? SLEW_DEFERS : 0),
         frames);
    begin_slew(model, console, !slave_interlaces, frames);
}

/* The range is checked before the deferral adds to the latency, as in the source. */
static bool measure(struct model *model, struct console *console, uint32_t stamp)
{
    uint32_t one_way = (uint32_t)(console_counts(model, console) - console->probe_count) / 2;
    uint32_t reference = (one_way - ROUND_TRIP_BIAS) % COUNTS;
    uint32_t latency = (one_way - ROUND_TRIP_BIAS) / COUNTS + 1;
    if (latency >= MAX_LATENCY)
        return false;
    bool may_defer = !console_is(model, NO_DEFERRAL);
    latency += may_defer && reference >= DEFER_EARLY;
    console->defers = may_defer && (reference >= DEFER_EARLY || reference <= DEFER_LATE);
    model_set_value(model, LATENCY, (int32_t)latency);
    model_set_value(model, REFERENCE, (int32_t)reference);
    choose_slew(model, console, reference, stamp);
    return true;
}

/* How many VBLs the slave lets pass once it has seen the lock. */
static uint32_t vbls_after_lock(const struct model *model, const struct console *console,
                                uint32_t reference)
{
    if (!is_note(model))
        return console->defers;
    uint32_t since_work = (console_counts_in_frame(model, console) + COUNTS - 1) % COUNTS;
    return 1 + (console->defers && reference >= DEFER_EARLY && since_work > HALF_FRAME);
}

/* A latency of 0 is what the slave has until it is locked, so it goes on looking. */
static void take_lock(struct model *model, struct console *console, struct message message)
{
    uint32_t reference =
        (message.type >> LOCK_SEVENTH_SHIFT & 1) << ARGUMENT_BITS | message.argument;
    model_set_value(model, LATENCY, (int32_t)(message.type & LOCK_LATENCY));
    model_set_value(model, REFERENCE, (int32_t)reference);
    console_report(model, console, LOCKING);
    if (message.type & LOCK_LATENCY)
        enter(model, console, COUNT_IN, 1 + vbls_after_lock(model, console, reference));
}

/* False if it is not what this stage awaits. */
static bool take_message(struct model *model, struct console *console, struct message message)
{
    bool is_echo = (message.type & ~1u) == ECHO;
    if (console->stage == AWAIT_REPLY && is_echo)
        return measure(model, console, (message.type & 1) << ARGUMENT_BITS | message.argument);
    if (console->stage == AWAIT_PROBE && is_echo) {
        console->peer_frames = message.argument;
        send_echo(model, AT_REPLY, message.stamp);
        enter(model, console, AWAIT_SLEW, MESSAGE_FRAMES);
    } else if (console->stage == AWAIT_READY && is_echo) {
        console->peer_frames = message.argument;
        enter(model, console, SEND_AT_WORK, 0);
    } else if (console->stage == AWAIT_SLEW && message.type & SLEW_ORDER && !is_echo) {
        console->defers = message.type & SLEW_DEFERS;
        begin_slew(model, console, message.type & SLEW_SLAVE_INTERLACES,
                   (message.type & ~SLEW_ORDER) >> SLEW_TOP_SHIFT << ARGUMENT_BITS |
                       message.argument);
    } else if (console->stage == AWAIT_LOCK && message.type / LOCK == 1) {
        take_lock(model, console, message);
    } else {
        return false;
    }
    return true;
}

void sync_poll(struct model *model, struct console *console)
{
    struct arrival arrival;
    struct message message;
    if (console_take(console, &arrival) &&
        !(decode(model, arrival, &message) && take_message(model, console, message)))
        sync_recover(model, console);
}

static void end_pause(struct model *model, struct console *console)
{
    console->uart_count = 0;
    if (console->stage == FIRST_PAUSE) {
        enter(model, console, HANDSHAKE, HANDSHAKE_FRAMES);
    } else if (model_self(model) == SLAVE) {
        enter(model, console, AWAIT_PROBE, MESSAGE_FRAMES);
    } else {
        console->probe_count = console_counts(model, console);
        console->probe_time = model_now(model);
        send_echo(model, AT_PROBE, console->game.frames % USER_BYTE_FRAMES);
        console_report(model, console, PROBING);
        enter(model, console, AWAIT_REPLY, MESSAGE_FRAMES);
    }
}

static void send_at_work(struct model *model, struct console *console)
{
    uint32_t latency = (uint32_t)model_value(model, LATENCY);
    uint32_t reference = (uint32_t)model_value(model, REFERENCE);
    if (model_self(model) == SLAVE) {
        send_echo(model, AT_READY, console->game.frames % USER_BYTE_FRAMES);
        enter(model, console, AWAIT_LOCK, LOCK_FRAMES);
        return;
    }
    send(model, AT_LOCK,
         LOCK | (latency & LOCK_LATENCY) | reference >> ARGUMENT_BITS << LOCK_SEVENTH_SHIFT,
         reference);
    console_report(model, console, LOCKING);
    enter(model, console, COUNT_IN, 1 + latency);
}

static void end_stage(struct model *model, struct console *console)
{
    if (console->stage == FIRST_PAUSE || console->stage == SECOND_PAUSE) {
        end_pause(model, console);
    } else if (console->stage == SLEW) {
        end_slew(model, console);
    } else if (console->stage == COUNT_IN) {
        enter(model, console, RUN, 0);
        play_begin(model, console);
    } else {
        sync_recover(model, console);
    }
}

/* The code's slave looks for the lock once in a frame: now, or just after the counter wraps. */
static void look_for_lock(struct model *model, struct console *console)
{
    if (console->defers)
        model_set_timer(model, POLL_TIMER,
                        console_count_time(console, COUNTS - VBL_COUNT + LATE_LOOK_COUNT));
    else
        sync_poll(model, console);
}

void sync_work(struct model *model, struct console *console)
{
    if (console->stage == SEND_AT_WORK)
        send_at_work(model, console);
    else if (console->stage != GIVEN_UP && --console->frames_left == 0)
        end_stage(model, console);
    else if (console->stage == AWAIT_LOCK && !is_note(model))
        look_for_lock(model, console);

    uint32_t waited = HANDSHAKE_FRAMES - console->frames_left;
    if (console->stage == HANDSHAKE && model_self(model) == MASTER &&
        waited % (uint32_t)model_parameter(model, HELLO_FRAMES) == 0)
        send(model, AT_HELLO, HELLO, 0);
}
