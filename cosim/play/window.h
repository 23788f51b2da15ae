/* The window, loudspeaker and controls of `cosim play`. They are a module that only that command
 * loads, since loading SDL and all that it needs would slow the start of the others. */
#ifndef COSIM_PLAY_WINDOW_H
#define COSIM_PLAY_WINDOW_H

#include "cosim/machine/machine.h"

/* A button that was pressed and let go between two polls counts as down once. */
struct controls {
    uint16_t buttons[PAD_PORTS];
    bool quits, resets, hurries, is_paused;
};

/* The module's one symbol, under the name WINDOW_SYMBOL. */
struct window {
    /* Returns NULL, or why there is no window. Call close() whatever the result. */
    const char *(*open)(const char *title);
    bool (*has_sound)(void);
    void (*show)(const struct picture *picture);
    /* Samples as a WAV file has them. */
    void (*play)(const uint8_t *samples, size_t bytes);
    struct controls (*poll)(void);
    void (*close)(void);
};

#define WINDOW_SYMBOL "cosim_window"

#endif
