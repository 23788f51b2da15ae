/* A run under way, as this folder's files see it. */
#ifndef COSIM_RUN_STATE_H
#define COSIM_RUN_STATE_H

#include "cosim/output/wav.h"
#include "cosim/run/debug_port.h"
#include "cosim/run/judge.h"
#include "cosim/run/player.h"
#include "cosim/run/run.h"

struct run {
    const struct run_options *options;
    bool has_outputs; /* else it writes no file, and draws only what an expectation looks at */
    bool measures;    /* it makes a profiler of its own, if it needs one and is given none */
    struct moment now;
    uint32_t next_frame;     /* at which anything is due */
    struct checker *checker; /* NULL if the checks are off */
    struct player player;
    struct judge judge;
    struct wav sound;
    struct debug_port debug_port;
    struct scenario shortened; /* what `now` points to in a run that ends early; it owns nothing */
    const struct scenario *whole; /* and what it pointed to before */
};

/* Starts the machine, unless it is given one at power-on, and does what is due before the first
 * frame. Set `options`, `has_outputs`, the scenario and the report first, and call run_end()
 * whatever the result. */
bool run_begin(struct run *run, struct error *err);

/* Gives the machine the scenario's faults and these. */
bool run_set_faults(struct run *run, const struct fault *faults, size_t count, struct error *err);

/* As if --frames had given so few. */
void run_shorten(struct run *run, uint32_t frames);

/* Whether the frame before `frame` has to be drawn. */
bool run_draws(const struct run *run, uint32_t frame);

/* A look at the stopped machine, for the checks. */
struct check_probe run_probe(const struct run *run);

/* Runs to `frame` and does what is due there. */
bool run_until(struct run *run, uint32_t frame, struct error *err);

/* Runs to the end and completes the report. */
bool run_finish(struct run *run, struct error *err);

void run_end(struct run *run);

#endif
