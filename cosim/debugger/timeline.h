/* A run in which the machine can be taken to any frame, and any moment be looked at or changed.
 *
 * The run is a function of its input, its faults and the debugger's edits. Those are kept here, so
 * that any stretch can be run again from a snapshot. Each call that returns false has found that
 * the simulator failed. */
#ifndef COSIM_DEBUGGER_TIMELINE_H
#define COSIM_DEBUGGER_TIMELINE_H

#include "cosim/debugger/snapshots.h"
#include "cosim/machine/inspect.h"
#include "cosim/run/state.h"

struct timeline_input {
    uint64_t frame;
    uint16_t pads[PAD_PORTS];
    bool press_reset;
};

struct timeline {
    struct run *run;
    struct machine *machine;
    struct tap_area *area;
    struct error *err;
    struct gate gate;
    struct snapshots snapshots;

    uint64_t frame;          /* at which the machine stands; TIME_NEVER if it needs a snapshot */
    struct tap_moment shown; /* what it shows, if the stamp is not STAMP_NEVER */
    bool is_finished;        /* the report is complete */
    bool is_edited;

    struct timeline_input *inputs; /* each change, in order */
    size_t input_count, input_capacity;
    char *turns; /* of a free run, as far as they are known */
    struct fault *faults;
    uint64_t *fault_stamps; /* at which each was injected */
    size_t fault_count;
};

/* For a run that has begun. Call timeline_free() whatever the result. */
bool timeline_init(struct timeline *timeline, struct run *run, struct error *err);
void timeline_free(struct timeline *timeline);

static inline uint64_t timeline_frame_of(const struct timeline *timeline, uint64_t stamp)
{
    return frame_at_time(stamp_time(stamp), timeline->run->now.scenario->pal);
}

static inline uint64_t timeline_stamp_of(const struct timeline *timeline, uint64_t frame)
{
    return bus_stamp(frame_start_time(frame, timeline->run->now.scenario->pal), 0);
}

static inline uint64_t timeline_place(const struct timeline *timeline, enum cpu cpu,
                                      uint32_t address)
{
    return tap_place(timeline->run->now.scenario->wiring, cpu, address);
}

/* Takes the machine to the start of a frame, and leaves the taps with no orders. */
bool timeline_seek(struct timeline *timeline, uint64_t frame);

/* Runs on from there, unheard. With `draw`, the last frame is left in machine_picture(). */
bool timeline_play(struct timeline *timeline, uint64_t frame, bool draw);

/* The furthest that timeline_advance() can go in one call. */
uint64_t timeline_next_due(const struct timeline *timeline);

/* Runs on from a frame that the run has heard the start of, and lets it hear up to the first hit.
 * If it has heard all, it does what is due at `frame`, which may be to finish. */
bool timeline_advance(struct timeline *timeline, uint64_t frame);

/* Has machine_peek() and the like give the state at this moment. */
bool timeline_show(struct timeline *timeline, struct tap_moment moment);

/* These two need room, and drop what was added at any later stamp. */
bool timeline_edit(struct timeline *timeline, struct tap_edit edit);
bool timeline_inject(struct timeline *timeline, uint64_t stamp, struct fault fault);

#endif
