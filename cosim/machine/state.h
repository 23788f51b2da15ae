/* The machine as its own files see it. */
#ifndef COSIM_MACHINE_STATE_H
#define COSIM_MACHINE_STATE_H

#include "cosim/adapter/segment.h"
#include "cosim/machine/children.h"
#include "cosim/machine/inspect.h"
#include "cosim/machine/listener.h"
#include "cosim/model/segment.h"

/* What the segment of any system has. */
struct machine_view {
    void *state; /* all that a snapshot holds, but for the bus's memories and the faults */
    size_t state_bytes;
    uint64_t *draw_frame;
    const struct picture *picture;
    struct fault_list *faults;
};

struct machine {
    struct bus bus;
    const struct system *system;
    struct adapter_segment *console; /* of these two, one is NULL */
    struct model_segment *models;
    struct machine_view view;
    bool pal;
    struct children children;
    struct listener listener;
    uint64_t frames;     /* that have run */
    uint64_t time;       /* at which it is looked at */
    uint64_t checked_at; /* the host's time of the last look at the children, in nanoseconds */

    const char *given_turns; /* those still to come */
    char *turns;
    size_t turns_length, turns_capacity;
};

static inline uint64_t machine_frame_stamp(const struct machine *machine, uint64_t frame)
{
    return bus_stamp(system_frame_start(machine->system, frame, machine->pal), 0);
}

static inline void machine_stand_at(struct machine *machine, uint64_t frame)
{
    machine->frames = frame;
    machine->time = stamp_time(machine_frame_stamp(machine, frame));
}

/* models.c */
void models_plan(const struct machine_config *config, struct bus_plan *plan);
void models_set_up(struct machine *machine);
uint64_t models_hash(const struct machine *machine);

/* Listens and supervises until the condition holds. */
bool machine_await(struct machine *machine, bool (*is_done)(struct machine *), struct error *err);

/* turns.c. The first two are for before and after each frame of a free run. */
void turns_give(struct machine *machine);
void turns_keep(struct machine *machine);
void turns_cut(struct machine *machine, size_t length);

#endif
