/* A machine whose actors are a model's. */
#include "cosim/machine/state.h"

#include <xxhash.h>

enum {
    /* With pace's units so scaled, its least lead is about the window. */
    WINDOW_IN_PACE_BITS = 13,
    FREE_TURN_NS = 20000,
};

void models_plan(const struct machine_config *config, struct bus_plan *plan)
{
    /* Of the windows from an eighth of a frame to four frames, this is the quickest. */
    uint32_t window =
        config->tuning.window_cycles ? config->tuning.window_cycles : config->system->info.frame_ns;
    plan->window = window;
    plan->pace_shift = 0;
    while (window >> plan->pace_shift >> WINDOW_IN_PACE_BITS)
        plan->pace_shift++;
    plan->system_bytes = sizeof(struct model_segment);
    plan->turn_time = plan->skew = FREE_TURN_NS;
}

void models_set_up(struct machine *machine)
{
    struct model_segment *models = machine->models = bus_system(&machine->bus);
    memcpy(models->parameters, machine->system->parameters, sizeof models->parameters);
    models->picture.height = MODEL_PICTURE_HEIGHT;
    machine->view = (struct machine_view){
        .state = models->boards,
        .state_bytes = machine->system->actor_count * sizeof *models->boards,
        .draw_frame = &models->draw_frame,
        .picture = &models->picture,
        .faults = &models->faults,
    };
}

uint64_t models_hash(const struct machine *machine)
{
    uint64_t hash = 0;
    for (unsigned actor = 0; actor < machine->system->actor_count; actor++) {
        const struct model_board *board = &machine->models->boards[actor];
        hash = XXH3_64bits_withSeed(board->values, sizeof board->values, hash);
        hash = XXH3_64bits_withSeed(board->rest,
                                    time_min(board->state_bytes, MODEL_MAX_STATE_BYTES), hash);
    }
    return hash;
}

const struct model_breach *machine_breach(const struct machine *machine, unsigned actor,
                                          unsigned rule)
{
    return &machine->models->boards[actor].breaches[rule];
}
