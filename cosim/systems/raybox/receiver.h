/* The chip's SPI receiver, flip-flop by flip-flop. Edge n is the one that ends pixel clock n. */
#ifndef COSIM_SYSTEMS_RAYBOX_RECEIVER_H
#define COSIM_SYSTEMS_RAYBOX_RECEIVER_H

#include "cosim/systems/raybox/raybox.h"

enum {
    SCLK_STAGES = 3,
    OTHER_STAGES = 2,
    /* From the edge that first samples a change to the first at which all of its effects stand. */
    SETTLING_EDGES = 4,
};

struct receiver {
    struct model_clock clock;
    uint64_t edge; /* the next */

    /* The stretch of the wires that is being sampled. */
    uint64_t began_at;
    struct wires wires;
    uint32_t next_step, step_count;
    uint8_t sclk, mosi, selected, unused_pin;

    /* Bit 0 is each synchroniser's first stage. */
    uint8_t sclk_stages, mosi_stages, selected_stages, is_done;
    struct bits shift; /* the oldest bit first */
    uint32_t count, done_bits, is_ready;
    struct view holding;

    /* For the monitor. */
    uint32_t completed, superseded;
    uint32_t is_fresh; /* the holding bank has not been shown */
    uint32_t unused;
};

/* When a step of the stretch begins, and the first edge that samples it. */
uint64_t receiver_step_time(const struct receiver *receiver, unsigned step);
uint64_t receiver_step_edge(const struct receiver *receiver, unsigned step);

/* Begins a stretch; what is left of the last is skipped. */
void receiver_load(struct receiver *receiver, const struct wires *wires, uint64_t time);

/* Takes the edges before `edge`. */
void receiver_run(const struct model *model, struct receiver *receiver, uint64_t edge);

/* The view in the shift bank, whether or not it is whole. */
struct view receiver_shifted(const struct model *model, const struct receiver *receiver,
                             unsigned bits);

#endif
