/* The chip: its beam, its latch and its parallel port. It does nothing between two inputs, and then
 * catches up with the edges that have passed. */
#include "cosim/systems/raybox/monitor.h"
#include "cosim/systems/raybox/tracer.h"

enum timer { LATCH, TOP, SPLIT, CUT };

/* Flip-flops beside the banks. */
enum { COUNTER_BITS = 8, FLAG_BITS = 2, BANKS = 3 };

struct chip {
    struct receiver receiver;
    struct monitor monitor;
    struct tracer tracer;
    uint64_t next_latch; /* an edge */
    uint64_t next_line;  /* to begin, counted from a frame before power-on */
    struct view live, traced;
    uint32_t views; /* in the picture under way */
    uint32_t port_index, completed_by_latch, was_reset;
};

static bool is_buffered(const struct model *model)
{
    return variant_of(model) < ADDRESSED ||
           (variant_of(model) != UNBUFFERED && model_parameter(model, BANK));
}

static void trace_line(struct model *model, struct chip *chip, unsigned line)
{
    bool has_changed = !view_equals(&chip->live, &chip->traced);
    chip->views = line == 0 ? 1 : chip->views + has_changed;
    chip->traced = chip->live;
    if (variant_of(model) == UNBUFFERED && model_parameter(model, RELOAD))
        tracer_load(&chip->tracer, &chip->live, line);
    if (!is_buffered(model))
        model_check(model, R2_TRACED,
                    tracer_is_loaded(&chip->tracer, &chip->live, line) &&
                        (!has_changed || monitor_knows(model, &chip->monitor, &chip->live)),
                    "line %u is traced from a blend of views", line);
    tracer_trace(&chip->tracer, &chip->live, line);
    if (line < VISIBLE_LINES - 1)
        return;
    model_set_value(model, PICTURE_VIEWS, (int32_t)chip->views);
    model_check(model, R1, chip->views == 1 || !is_buffered(model) || chip->was_reset,
                "a picture is drawn from %u views", chip->views);
    chip->was_reset = false;
}

/* Each line's ray is traced as the line before it begins. */
static void trace_until(struct model *model, struct chip *chip, uint64_t edge)
{
    for (; chip->next_line * LINE_CLOCKS <= edge + FRAME_CLOCKS; chip->next_line++) {
        unsigned line = (unsigned)((chip->next_line + 1) % FRAME_LINES);
        if (line == VSYNC_LINE + 1)
            tracer_load(&chip->tracer, &chip->live, 0);
        if (line == 1 && chip->next_latch > FRAME_CLOCKS)
            model_set_value(model, TO_PICTURE_CLOCKS,
                            (int32_t)(chip->next_line * LINE_CLOCKS - chip->next_latch - 1));
        if (line < VISIBLE_LINES)
            trace_line(model, chip, line);
    }
}

static void set_live(struct model *model, struct chip *chip, struct view view)
{
    uint64_t edge = chip->receiver.edge;
    trace_until(model, chip, edge);
    model_check(model, R1,
                !is_buffered(model) || edge == chip->next_latch || view_equals(&view, &chip->live),
                "the live view changes at frame clock %u", (unsigned)(edge % FRAME_CLOCKS));
    chip->live = view;
}

static void count_payloads(struct model *model, struct chip *chip)
{
    const struct receiver *receiver = &chip->receiver;
    uint32_t shown = (uint32_t)model_value(model, SHOWN);
    uint32_t pending = receiver->is_fresh && receiver->is_ready;
    model_set_value(model, COMPLETED, (int32_t)receiver->completed);
    model_set_value(model, SUPERSEDED, (int32_t)receiver->superseded);
    model_set_value(model, PENDING, (int32_t)pending);
    model_set_value(model, FRAME_PAYLOADS,
                    (int32_t)(receiver->completed - chip->completed_by_latch));
    chip->completed_by_latch = receiver->completed;
    model_check(model, R5, receiver->completed == shown + receiver->superseded + pending,
                "of %u payloads, %u were shown, %u superseded and %u is pending",
                receiver->completed, shown, receiver->superseded, pending);
}

static void latch(struct model *model, struct chip *chip)
{
    struct receiver *receiver = &chip->receiver;
    enum mutant mutant = (enum mutant)model_parameter(model, MUTANT);
    trace_until(model, chip, chip->next_latch);
    if (receiver->is_ready) {
        set_live(model, chip,
                 mutant == LATCH_FROM_SHIFT
                     ? receiver_shifted(model, receiver, payload_bits(variant_of(model)))
                     : receiver->holding);
        if (receiver->is_fresh)
            model_count(model, SHOWN);
        receiver->is_fresh = false;
    }
    if (is_buffered(model))
        monitor_latch(model, &chip->monitor, &chip->live, chip->next_latch);
    receiver_run(model, receiver, chip->next_latch + 1);
    receiver->is_ready &= mutant != LATCH_CLEARS_READY;
    count_payloads(model, chip);
    chip->next_latch += FRAME_CLOCKS;
}

/* Takes the edges before `edge`. */
static void advance(struct model *model, struct chip *chip, uint64_t edge)
{
    struct receiver *receiver = &chip->receiver;
    while (receiver->edge < edge) {
        uint64_t cut = chip->monitor.cut_ends_at;
        uint64_t until = edge < chip->next_latch ? edge : chip->next_latch;
        receiver_run(model, receiver, cut && cut < until ? cut : until);
        if (cut && receiver->edge >= cut)
            monitor_cut(model, &chip->monitor, receiver);
        if (receiver->edge == chip->next_latch && receiver->edge < edge)
            latch(model, chip);
    }
    if (model_parameter(model, MUTANT) == LATCH_AT_ONCE && receiver->is_ready)
        set_live(model, chip, receiver->holding);
}

/* Of the receiver and the live bank; the beam goes on. */
static void reset(struct model *model, struct chip *chip)
{
    struct receiver *receiver = &chip->receiver;
    trace_until(model, chip, receiver->edge);
    chip->live = view_at_reset;
    chip->was_reset = true;
    receiver->superseded += receiver->is_fresh;
    receiver->count = receiver->is_done = receiver->is_ready = receiver->is_fresh = 0;
    chip->monitor = (struct monitor){.newest_serial = chip->monitor.newest_serial,
                                     .lost_serial = chip->monitor.newest_serial};
}

static void take_wires(struct model *model, struct chip *chip, const struct wires *wires)
{
    struct receiver *receiver = &chip->receiver;
    /* In a free run a stretch may come late, and the next on time. */
    uint64_t time = receiver_step_time(receiver, receiver->step_count);
    time = time > model_now(model) ? time : model_now(model);
    advance(model, chip, model_clock_edge(receiver->clock, time));
    receiver_load(receiver, wires, time);
    monitor_wires(model, &chip->monitor, receiver);
    if (chip->monitor.cut_ends_at)
        model_set_timer(model, CUT, model_clock_time(receiver->clock, chip->monitor.cut_ends_at));

    struct model_strike strike = model_pass(model, AT_RESET);
    if (strike.fault && wires->pulses > 1) {
        unsigned pulses = 1 + strike.place % (wires->pulses - 1u);
        advance(model, chip, receiver_step_edge(receiver, 2 * pulses + 2));
        reset(model, chip);
    }
}

/* Addresses past the last register are ignored, as are strobes past the last byte. */
static void take_write(struct model *model, struct chip *chip, const struct port_write *write)
{
    struct receiver *receiver = &chip->receiver;
    uint64_t edge = model_clock_edge(receiver->clock, model_now(model));
    advance(model, chip, edge + 1);
    chip->port_index = write->rewinds ? 0 : chip->port_index + 1;
    chip->monitor.newest_serial = write->serial;
    unsigned index = variant_of(model) == ADDRESSED ? write->address : chip->port_index;
    if (index >= PAYLOAD_BYTES)
        return;
    if (is_buffered(model)) {
        view_set_byte(&receiver->holding, index, write->data);
        receiver->is_ready = true;
    } else {
        trace_until(model, chip, edge);
        monitor_direct_write(model, &chip->monitor, write, edge);
        view_set_byte(&chip->live, index, write->data);
    }
}

static void chip_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    if (channel == WIRES)
        take_wires(model, state, message);
    else
        take_write(model, state, message);
}

/* Sets a timer for the next time that this clock of a frame ends. */
static void await_clock(struct model *model, const struct chip *chip, enum timer timer,
                        uint64_t clock)
{
    uint64_t now = model_clock_edge(chip->receiver.clock, model_now(model) + 1);
    uint64_t edge = now + (clock + FRAME_CLOCKS - now % FRAME_CLOCKS) % FRAME_CLOCKS;
    model_set_timer(model, timer, model_clock_time(chip->receiver.clock, edge));
}

/* The H blank after which the split line's ray is traced. */
static uint64_t split_clock(const struct model *model)
{
    return (uint64_t)(model_parameter(model, SPLIT_LINE) - 2) * LINE_CLOCKS + VISIBLE_CLOCKS - 1;
}

static void chip_wake(struct model *model, void *state, unsigned timer)
{
    struct chip *chip = state;
    advance(model, chip, model_clock_edge(chip->receiver.clock, model_now(model)) + 1);
    if (timer == CUT)
        return;
    if (timer != SPLIT)
        model_set_value(model, BEAM_LANE, timer == TOP);
    if (timer != TOP && uses_interrupts(model))
        model_send_at(model, AT_BLANK, BLANK_INTERRUPT, NULL, 0);
    await_clock(model, chip, timer,
                timer == LATCH ? LATCH_CLOCK
                : timer == TOP ? 0
                               : split_clock(model));
}

static void count_flip_flops(struct model *model)
{
    enum variant variant = variant_of(model);
    bool is_short = variant == SPI_SHORT && model_parameter(model, EXTEND) == NEVER_EXTEND;
    int32_t bits = is_short ? SHORT_BITS : (int32_t)payload_bits(variant);
    int32_t banks = variant < ADDRESSED ? BANKS : 1 + is_buffered(model);
    model_set_value(model, BANK_FLIP_FLOPS, banks * bits);
    if (variant < ADDRESSED)
        model_set_value(model, FLIP_FLOPS,
                        banks * bits + COUNTER_BITS + FLAG_BITS + SCLK_STAGES + 2 * OTHER_STAGES);
}

static void chip_start(struct model *model, void *state)
{
    struct chip *chip = state;
    chip->receiver.clock.hz = (uint32_t)model_parameter(model, PIXEL_KHZ) * HZ_PER_KHZ;
    chip->live = chip->traced = chip->receiver.holding = view_at_reset;
    chip->next_latch = LATCH_CLOCK;
    chip->next_line = VSYNC_LINE;
    count_flip_flops(model);
    model_set_timer(model, TOP, 0);
    await_clock(model, chip, LATCH, LATCH_CLOCK);
    if (variant_of(model) == UNBUFFERED)
        await_clock(model, chip, SPLIT, split_clock(model));
}

static void chip_draw(const void *state, struct model_picture *picture)
{
    tracer_draw(&((const struct chip *)state)->tracer, picture);
}

const struct model_actor chip_actor = {sizeof(struct chip), chip_start, chip_receive, chip_wake,
                                       chip_draw};
