/* The ray caster. It traces one ray for each scan line, so its picture lies on its side. */
#ifndef COSIM_SYSTEMS_RAYBOX_TRACER_H
#define COSIM_SYSTEMS_RAYBOX_TRACER_H

#include "cosim/systems/raybox/raybox.h"

struct wall {
    uint16_t half_width; /* in pixels */
    uint8_t colour, shade;
    uint8_t sky[2]; /* goes by the facing, so that each view's part of a picture stands out */
};

struct tracer {
    int32_t addend[2];                   /* the ray accumulator */
    struct wall lines[2][VISIBLE_LINES]; /* the picture under way, and the last */
    uint32_t pictures, unused;
};

/* Sets the accumulator for this line from the view plane. */
void tracer_load(struct tracer *tracer, const struct view *view, unsigned line);

/* Whether it is what tracer_load() would make it. */
bool tracer_is_loaded(const struct tracer *tracer, const struct view *view, unsigned line);

void tracer_trace(struct tracer *tracer, const struct view *view, unsigned line);

/* The last whole picture, at half its size. */
void tracer_draw(const struct tracer *tracer, struct model_picture *picture);

#endif
