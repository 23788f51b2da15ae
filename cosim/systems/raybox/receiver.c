#include "cosim/systems/raybox/receiver.h"

/* The counter of the short variant stops here, so that no longer transfer passes for a whole one.
 */
enum { COUNT_LIMIT = 255, SECOND_STAGE = 1 << 1, THIRD_STAGE = 1 << 2 };

uint64_t receiver_step_time(const struct receiver *receiver, unsigned step)
{
    return receiver->began_at + ((uint64_t)receiver->wires.step_ns * step >> STEP_FRACTION_BITS);
}

uint64_t receiver_step_edge(const struct receiver *receiver, unsigned step)
{
    return model_clock_edge(receiver->clock, receiver_step_time(receiver, step));
}

static void enter_step(struct receiver *receiver, unsigned step)
{
    const struct wires *wires = &receiver->wires;
    bool is_in_pulse = step >= 1 && step <= 2u * wires->pulses;
    bool is_glitch = wires->glitch && step == 1 + 2u * wires->glitch;
    receiver->sclk = is_in_pulse && step % 2 == 0;
    receiver->selected = !is_glitch && !(wires->deselects && step + 1 == receiver->step_count);
    if (is_in_pulse)
        receiver->mosi = (uint8_t)bits_extract(&wires->mosi, (step - 1) / 2, 1);
    receiver->next_step = step + 1;
}

void receiver_load(struct receiver *receiver, const struct wires *wires, uint64_t time)
{
    receiver->wires = *wires;
    receiver->began_at = time;
    receiver->next_step = 0;
    receiver->step_count = wires_steps(wires);
}

struct view receiver_shifted(const struct model *model, const struct receiver *receiver,
                             unsigned bits)
{
    struct bits last = {0};
    bits_copy(&last, 0, &receiver->shift, payload_bits(variant_of(model)) - bits, bits);
    return view_unpack(variant_of(model), &last, bits);
}

static void commit(const struct model *model, struct receiver *receiver)
{
    struct view view = receiver_shifted(model, receiver, receiver->done_bits);
    if (model_parameter(model, MUTANT) == COMMIT_AT_80 && receiver->count == SHORT_BITS)
        for (unsigned i = 0; i < FIELD_COUNT; i++)
            view.fields[i] |= receiver->holding.fields[i] & 3; /* the extension is stale */
    receiver->holding = view;
    receiver->is_done = false;
    receiver->is_ready = true;
    receiver->completed++;
    receiver->superseded += receiver->is_fresh;
    receiver->is_fresh = true;
}

static void raise_done(struct receiver *receiver, unsigned bits)
{
    receiver->is_done = true;
    receiver->done_bits = bits;
}

/* How many more bits the receiver can take, of which only the last may raise `done`. */
static unsigned bits_until_done(const struct model *model, const struct receiver *receiver)
{
    if (variant_of(model) != SPI_SHORT)
        return payload_bits(variant_of(model)) - receiver->count;
    return receiver->count < SHORT_BITS ? SHORT_BITS - receiver->count : FULL_BITS;
}

static void shift_in(const struct model *model, struct receiver *receiver, const struct bits *from,
                     unsigned at, unsigned count)
{
    unsigned width = payload_bits(variant_of(model));
    struct bits before = receiver->shift;
    bits_copy(&receiver->shift, 0, &before, count, width - count);
    bits_copy(&receiver->shift, width - count, from, at, count);
    receiver->count = receiver->count + count < COUNT_LIMIT ? receiver->count + count : COUNT_LIMIT;
    if (variant_of(model) != SPI_SHORT && receiver->count == width) {
        receiver->count = 0;
        raise_done(receiver, width);
    } else if (variant_of(model) == SPI_SHORT && receiver->count == SHORT_BITS &&
               model_parameter(model, MUTANT) == COMMIT_AT_80) {
        raise_done(receiver, SHORT_BITS);
    }
}

static void deselect(const struct model *model, struct receiver *receiver)
{
    bool is_whole = receiver->count == SHORT_BITS || receiver->count == FULL_BITS;
    if (variant_of(model) == SPI_SHORT && is_whole)
        raise_done(receiver, receiver->count);
    else if (receiver->count && model_parameter(model, MUTANT) == COMMIT_ON_DESELECT)
        raise_done(receiver, payload_bits(variant_of(model)));
    receiver->count = 0;
}

static uint8_t shifted(uint8_t stages, bool pin, unsigned count)
{
    return (uint8_t)((stages << 1 | pin) & ((1u << count) - 1));
}

/* Every rule reads the values from before the edge. */
static void take_edge(const struct model *model, struct receiver *receiver)
{
    if (receiver->is_done)
        commit(model, receiver);
    if (!(receiver->selected_stages & SECOND_STAGE))
        deselect(model, receiver);
    else if ((receiver->sclk_stages & (SECOND_STAGE | THIRD_STAGE)) == SECOND_STAGE)
        shift_in(model, receiver, &(struct bits){{receiver->mosi_stages & SECOND_STAGE ? ~0u : 0}},
                 0, 1);
    receiver->sclk_stages = shifted(receiver->sclk_stages, receiver->sclk, SCLK_STAGES);
    receiver->mosi_stages = shifted(receiver->mosi_stages, receiver->mosi, OTHER_STAGES);
    receiver->selected_stages =
        shifted(receiver->selected_stages, receiver->selected, OTHER_STAGES);
}

/* If every step lasts until all has settled, each pulse simply shifts in its bit. That takes all
 * the pulses at once, provided that they end before `limit`. */
static bool take_pulses(const struct model *model, struct receiver *receiver, uint64_t limit)
{
    const struct wires *wires = &receiver->wires;
    struct model_clock rate = {.hz = receiver->clock.hz};
    unsigned last_step = 2u * wires->pulses;
    if (receiver->next_step != 1 || wires->glitch || model_parameter(model, EVERY_CLOCK) ||
        wires->step_ns >> STEP_FRACTION_BITS <= model_clock_time(rate, SETTLING_EDGES) + 1 ||
        receiver_step_edge(receiver, last_step + 1) > limit)
        return false;
    for (unsigned at = 0, count; at < wires->pulses; at += count) {
        count = bits_until_done(model, receiver);
        count = count < wires->pulses - at ? count : wires->pulses - at;
        shift_in(model, receiver, &wires->mosi, at, count);
        if (receiver->is_done)
            commit(model, receiver);
    }
    enter_step(receiver, last_step);
    receiver->sclk_stages = (1 << SCLK_STAGES) - 1;
    receiver->mosi_stages = receiver->mosi ? (1 << OTHER_STAGES) - 1 : 0;
    receiver->edge = receiver_step_edge(receiver, last_step + 1);
    return true;
}

void receiver_run(const struct model *model, struct receiver *receiver, uint64_t edge)
{
    while (receiver->edge < edge) {
        uint64_t change = receiver->next_step < receiver->step_count
                              ? receiver_step_edge(receiver, receiver->next_step)
                              : MODEL_NEVER;
        uint64_t until = change < edge ? change : edge;
        for (unsigned i = 0; i < SETTLING_EDGES && receiver->edge + i < until; i++)
            take_edge(model, receiver);
        receiver->edge = until > receiver->edge ? until : receiver->edge;
        if (change < edge && !take_pulses(model, receiver, edge))
            enter_step(receiver, receiver->next_step);
    }
}
