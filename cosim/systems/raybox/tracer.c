#include "cosim/systems/raybox/tracer.h"

#include <stdlib.h>

enum {
    ONE = 1 << FRACTION_BITS,
    MAP_CELLS = 16,
    FACING = 2, /* fields of a view */
    PLANE = 4,
    LINES_IN_PLANE = 256,
    WALL_PIXELS = 400, /* half a wall's width at a distance of 1 */
    PANELS = 4,
    BRIGHTEST = 8,
    MIDDLE_SKY = 140,
    SKY_SWING = 70,
};

/* clang-format off */
static const char map[MAP_CELLS][MAP_CELLS + 1] = {
    "1111222211112222",
    "3..............4",
    "3..............4",
    "3..44.....2....4",
    "4..4......22...3",
    "4..............3",
    "4..............3",
    "3............1.4",
    "3.2............4",
    "3..............4",
    "4..............3",
    "4...1......33..3",
    "4..11...4...3..3",
    "3..............4",
    "3..............4",
    "2222111122221111",
};
/* clang-format on */

static int32_t addend_for(const struct view *view, unsigned axis, unsigned line)
{
    return view->fields[PLANE + axis] * ((int32_t)line - VISIBLE_LINES / 2);
}

void tracer_load(struct tracer *tracer, const struct view *view, unsigned line)
{
    for (unsigned axis = 0; axis < 2; axis++)
        tracer->addend[axis] = addend_for(view, axis, line);
}

bool tracer_is_loaded(const struct tracer *tracer, const struct view *view, unsigned line)
{
    return tracer->addend[0] == addend_for(view, 0, line) &&
           tracer->addend[1] == addend_for(view, 1, line);
}

/* Steps from one grid line to the next. Any view gives some wall, since the map wraps round. */
static struct wall cast(const int32_t player[2], const int32_t ray[2])
{
    uint32_t cell[2];
    int64_t stride[2], reach[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        uint32_t within = (uint32_t)player[axis] % ONE;
        cell[axis] = (uint32_t)player[axis] / ONE;
        stride[axis] = ONE * ONE / (ray[axis] ? abs(ray[axis]) : 1);
        reach[axis] = stride[axis] * (ray[axis] < 0 ? within : ONE - within) / ONE;
    }
    for (;;) {
        unsigned axis = reach[1] < reach[0];
        cell[axis] += ray[axis] < 0 ? -1u : 1;
        char mark = map[cell[1] % MAP_CELLS][cell[0] % MAP_CELLS];
        if (mark != '.') {
            int64_t half_width = (int64_t)WALL_PIXELS * ONE / (reach[axis] + 1);
            uint64_t along = (uint64_t)(player[!axis] + reach[axis] * ray[!axis] / ONE) % ONE;
            return (struct wall){
                .half_width = (uint16_t)(half_width < VISIBLE_CLOCKS ? half_width : VISIBLE_CLOCKS),
                .colour = (uint8_t)(mark - '1'),
                .shade = (uint8_t)(BRIGHTEST - 2 * axis - along * PANELS / ONE % 2)};
        }
        reach[axis] += stride[axis];
    }
}

void tracer_trace(struct tracer *tracer, const struct view *view, unsigned line)
{
    int32_t ray[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        ray[axis] = view->fields[FACING + axis] + tracer->addend[axis] / LINES_IN_PLANE;
        tracer->addend[axis] =
            (int32_t)((uint32_t)tracer->addend[axis] + (uint32_t)view->fields[PLANE + axis]);
    }
    struct wall *wall = &tracer->lines[tracer->pictures % 2][line];
    *wall = cast(view->fields, ray);
    for (unsigned axis = 0; axis < 2; axis++)
        wall->sky[axis] = (uint8_t)(MIDDLE_SKY + view->fields[FACING + axis] * SKY_SWING / ONE);
    tracer->pictures += line == VISIBLE_LINES - 1;
}

void tracer_draw(const struct tracer *tracer, struct model_picture *picture)
{
    enum { SCALE = VISIBLE_LINES / MODEL_PICTURE_HEIGHT, FLOOR = 0x48, SKY_BLUE = 0xd0 };
    static const uint8_t colours[][3] = {
        {224, 64, 56}, {64, 112, 232}, {72, 192, 88}, {232, 200, 64}};
    for (unsigned y = 0; y < MODEL_PICTURE_HEIGHT; y++) {
        struct wall wall = tracer->lines[(tracer->pictures + 1) % 2][y * SCALE];
        const uint8_t sky[] = {wall.sky[0], wall.sky[1], SKY_BLUE};
        for (int x = 0; x < MODEL_PICTURE_WIDTH; x++) {
            int from_middle = x * SCALE + 1 - VISIBLE_CLOCKS / 2;
            for (unsigned i = 0; i < 3; i++)
                picture->rgb[y][x][i] = abs(from_middle) < wall.half_width
                                            ? colours[wall.colour][i] * wall.shade / BRIGHTEST
                                        : from_middle < 0 ? FLOOR
                                                          : sky[i];
        }
    }
}
