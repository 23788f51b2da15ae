/* What was pressed in each frame of a session, and the scenario that plays it again. */
#ifndef COSIM_PLAY_PRESSES_H
#define COSIM_PLAY_PRESSES_H

#include "cosim/scenario/scenario.h"

#include <stdio.h>

struct presses {
    uint32_t frames, resets;
    uint16_t buttons[PAD_PORTS];
    FILE *rows; /* of a CSV file */
    char *text;
    size_t bytes;
};

/* It must not move until it is freed. */
void presses_init(struct presses *presses);
void presses_free(struct presses *presses);

/* Call before each frame. `resets` counts the presses of the reset button so far. */
void presses_note(struct presses *presses, const uint16_t buttons[PAD_PORTS], uint32_t resets);

/* Writes the input to `csv_path`, and beside it a scenario that runs `played` on that. */
bool presses_save(struct presses *presses, const struct scenario *played, const char *json_path,
                  const char *csv_path, struct error *err);

#endif
