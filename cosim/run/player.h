/* Plays a scenario's input steps. */
#ifndef COSIM_RUN_PLAYER_H
#define COSIM_RUN_PLAYER_H

#include "cosim/run/observe.h"

enum { PLAYER_BUTTONS = 12 };

/* A step and the frame at which it is due. */
struct cue {
    size_t step;
    uint32_t frame;
};

struct player {
    struct cue *starts; /* the steps that follow no other, by frame */
    size_t start_count, next_start;
    struct cue *active; /* the next step of each chain that has started */
    size_t active_count;
    uint32_t released_at[PAD_PORTS][PLAYER_BUTTONS];
    uint16_t held[PAD_PORTS]; /* by a person, beside what the steps hold */
    uint16_t buttons[PAD_PORTS];
    uint32_t resets;
};

void player_init(struct player *player, const struct scenario *scenario);
void player_free(struct player *player);

/* Both are of one scenario. */
void player_copy(struct player *to, const struct player *from);

/* Does what is due now, and returns the next frame at which something is, or FRAME_END. */
uint32_t player_play(struct player *player, const struct moment *now);

void player_reset(struct player *player, const struct moment *now);

/* At the end of the run: reports the steps that were not played. */
void player_finish(struct player *player, const struct moment *now);

#endif
