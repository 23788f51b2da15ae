/* The host: it takes a snapshot of its view, and sends that over SPI or the parallel port. */
#include "cosim/systems/raybox/raybox.h"

enum timer { FINISH, CONTINUE, BEGIN };

struct host {
    struct model_clock clock;
    uint64_t edge;        /* of its clock, at which the transfer's next part begins */
    uint64_t began_at;    /* a time */
    uint64_t frames;      /* in which it has sent, if it does so once in each */
    struct wires rest;    /* of a transfer that has paused */
    struct view snapshot; /* for the port */
    uint32_t written;     /* of its bytes */
    uint32_t is_busy;
};

static uint64_t steps_to_clocks(const struct model *model, uint64_t steps)
{
    return steps * (uint64_t)model_parameter(model, STEP_CLOCKS);
}

static void wake_at_edge(struct model *model, struct host *host, enum timer timer, uint64_t edge)
{
    host->edge = edge;
    model_set_timer(model, timer, model_clock_time(host->clock, edge));
}

/* A delay ends on an edge of the host's clock. */
static uint64_t edge_after(const struct host *host, uint64_t edge, uint32_t delay_ns)
{
    if (!delay_ns)
        return edge;
    return model_clock_edge(host->clock, model_clock_time(host->clock, edge) + delay_ns);
}

static void plan_transfer(struct model *model, struct host *host, uint64_t edge)
{
    host->is_busy = true;
    wake_at_edge(model, host, BEGIN, edge_after(host, edge, model_pass(model, AT_START).delay_ns));
}

static void host_start(struct model *model, void *state)
{
    struct host *host = state;
    host->clock = (struct model_clock){(uint64_t)model_parameter(model, HOST_PHASE_NS),
                                       (uint32_t)model_parameter(model, HOST_KHZ) * HZ_PER_KHZ,
                                       model_parameter(model, HOST_PPM)};
    if (!uses_interrupts(model))
        plan_transfer(model, host, (uint64_t)model_parameter(model, START_CLOCK));
}

static void host_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    (void)channel;
    (void)message;
    struct host *host = state;
    if (!host->is_busy)
        plan_transfer(model, host,
                      model_clock_edge(host->clock, model_now(model)) +
                          (uint64_t)model_parameter(model, RESPONSE_CLOCKS));
}

static void finish(struct model *model, struct host *host)
{
    uint64_t next = host->edge + (uint64_t)model_parameter(model, GAP_CLOCKS);
    host->is_busy = false;
    model_set_value(model, HOST_LANE, false);
    if (model_parameter(model, TRIGGER) == EACH_FRAME) {
        /* It counts out a frame on its own clock. */
        uint64_t due =
            (uint64_t)model_parameter(model, START_CLOCK) + ++host->frames * FRAME_CLOCKS;
        next = due > host->edge ? due : host->edge;
    }
    if (!uses_interrupts(model))
        plan_transfer(model, host, next);
}

static unsigned bits_to_send(const struct model *model, uint32_t serial)
{
    enum extend extend = (enum extend)model_parameter(model, EXTEND);
    bool is_short = extend == NEVER_EXTEND || (extend == ALTERNATE && serial % 2);
    return variant_of(model) == SPI_SHORT && is_short ? SHORT_BITS
                                                      : payload_bits(variant_of(model));
}

/* From 1 to one short of all the pulses. */
static uint16_t inner_pulse(const struct wires *wires, struct model_strike strike)
{
    return (uint16_t)(1 + strike.place % (wires->pulses - 1u));
}

static void disturb_pulse(struct wires *wires, struct model_strike strike)
{
    struct bits meant = wires->mosi;
    unsigned place = strike.place % wires->pulses;
    if (strike.fault == MODEL_DOUBLE) {
        bits_copy(&wires->mosi, place + 1, &meant, place, wires->pulses++ - place);
    } else {
        bits_copy(&wires->mosi, place, &meant, place + 1, --wires->pulses - place);
        wires->outcome = CUT_SHORT;
    }
}

static void disturb(struct model *model, struct wires *wires)
{
    struct model_strike strike = model_pass(model, AT_MOSI);
    unsigned place = strike.place % wires->pulses;
    if (strike.fault)
        bits_insert(&wires->mosi, place, 1, ~bits_extract(&wires->mosi, place, 1));
    strike = model_pass(model, AT_SCLK);
    if (strike.fault)
        disturb_pulse(wires, strike);
    strike = model_pass(model, AT_SELECT);
    if (strike.fault) {
        wires->glitch = inner_pulse(wires, strike);
        wires->outcome = CUT_SHORT;
    }
    strike = model_pass(model, AT_ABORT);
    if (strike.fault) {
        wires->pulses = inner_pulse(wires, strike);
        bool is_short_write = variant_of(model) == SPI_SHORT && wires->pulses == SHORT_BITS;
        wires->outcome = is_short_write ? WHOLE_SHORT : CUT_SHORT;
    }
}

/* Sends the first pulses now, and keeps the rest for later. */
static void pause_after(struct host *host, struct wires *wires, uint16_t pulses)
{
    host->rest = *wires;
    host->rest.pulses -= pulses;
    bits_copy(&host->rest.mosi, 0, &wires->mosi, pulses, host->rest.pulses);
    wires->pulses = pulses;
    wires->deselects = false;
    wires->outcome = UNFINISHED;
}

static void drive(struct model *model, struct host *host, const struct wires *wires,
                  enum timer then, uint32_t delay_ns)
{
    uint64_t end = host->edge + steps_to_clocks(model, wires_steps(wires));
    model_send(model, WIRES, wires, 0);
    wake_at_edge(model, host, then, edge_after(host, end, delay_ns));
}

static void send_serial(struct model *model, struct host *host, uint32_t serial)
{
    struct model_clock rate = {.hz = host->clock.hz, .ppm = host->clock.ppm};
    unsigned bits = bits_to_send(model, serial);
    struct wires wires = {
        .mosi = view_pack(variant_of(model), host->snapshot),
        .step_ns =
            (uint32_t)model_clock_time(rate, steps_to_clocks(model, 1) << STEP_FRACTION_BITS),
        .pulses = (uint16_t)bits,
        .deselects = !model_parameter(model, SELECT),
        .serial = serial,
        .outcome = bits == SHORT_BITS ? WHOLE_SHORT : WHOLE,
    };
    model_set_value(model, TRANSFER_NS,
                    (int32_t)((uint64_t)wires.step_ns * 2 * bits >> STEP_FRACTION_BITS));
    disturb(model, &wires);
    struct model_strike strike = model_pass(model, AT_PAUSE);
    bool pauses = strike.fault && wires.pulses > 1 && !wires.glitch;
    if (pauses)
        pause_after(host, &wires, inner_pulse(&wires, strike));
    drive(model, host, &wires, pauses ? CONTINUE : FINISH, strike.delay_ns);
}

/* A byte is on the port in the last clock of its step. */
static void write_byte(struct model *model, struct host *host)
{
    uint8_t index = (uint8_t)host->written++;
    struct port_write write = {view_byte(&host->snapshot, index), index, index == 0, index,
                               (uint32_t)model_value(model, SENT)};
    model_send_at(model, AT_WRITE, PORT, &write, 0);
    if (host->written < PAYLOAD_BYTES) {
        wake_at_edge(model, host, CONTINUE, host->edge + steps_to_clocks(model, 1));
        return;
    }
    wake_at_edge(model, host, FINISH, host->edge + 1);
    model_set_value(model, TRANSFER_NS,
                    (int32_t)(model_clock_time(host->clock, host->edge) - host->began_at));
}

static void begin(struct model *model, struct host *host)
{
    model_count(model, SENT);
    uint32_t serial = (uint32_t)model_value(model, SENT);
    model_set_value(model, CYCLE_NS, (int32_t)(model_now(model) - host->began_at));
    model_set_value(model, HOST_LANE, true);
    host->began_at = model_now(model);
    host->snapshot = view_numbered(model, serial);
    host->written = 0;
    if (variant_of(model) < ADDRESSED)
        send_serial(model, host, serial);
    else
        wake_at_edge(model, host, CONTINUE, host->edge + steps_to_clocks(model, 1) - 1);
}

static void host_wake(struct model *model, void *state, unsigned timer)
{
    struct host *host = state;
    uint64_t first_edge = model_clock_edge(host->clock, model_now(model));
    host->edge = first_edge > host->edge ? first_edge : host->edge; /* after a freeze */
    if (timer == BEGIN)
        begin(model, host);
    else if (timer == FINISH)
        finish(model, host);
    else if (variant_of(model) < ADDRESSED)
        drive(model, host, &host->rest, FINISH, 0);
    else
        write_byte(model, host);
}

const struct model_actor host_actor = {sizeof(struct host), host_start, host_receive,
                                       .wake = host_wake};
