/* The host's views, and their forms on the wire. */
#include "cosim/systems/raybox/raybox.h"

#include <string.h>

enum {
    ONE = 1 << FRACTION_BITS,
    PLAYER_FIELDS = 2,
    NARROW_BITS = 74,
    CIRCLE = 1 << 16,
    MAP_CENTRE = 8 * ONE,
};

const struct view view_at_reset = {{3 * ONE / 2, 3 * ONE / 2, 0, ONE, -ONE / 2, 0}};

/* Bhaskara's approximation, which is the same on every host. */
static int32_t sine(uint32_t angle)
{
    int64_t half = CIRCLE / 2, x = angle % half, product = x * (half - x);
    int32_t size = (int32_t)(16 * product * ONE / (5 * half * half - 4 * product));
    return angle % CIRCLE < half ? size : -size;
}

/* The player walks round the middle of the map, and looks ahead. The lowest bits differ from each
 * view to the next, so that no blend passes for a whole one. */
struct view view_numbered(const struct model *model, uint32_t serial)
{
    uint32_t angle = serial * (uint32_t)model_parameter(model, TURN);
    int32_t x = sine(angle), y = sine(angle + CIRCLE / 4), dither = (int32_t)(serial % 61);
    return (struct view){{MAP_CENTRE - 2 * y + dither, MAP_CENTRE + 2 * x - dither, x, y,
                          -y * 3 / 4 + dither % 4, x * 3 / 4 + dither % 3}};
}

struct view view_rounded(struct view view, unsigned bits)
{
    int32_t lost = bits == NARROW_BITS ? 7 : bits == SHORT_BITS ? 3 : 0;
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        view.fields[i] &= ~lost;
    return view;
}

bool view_equals(const struct view *a, const struct view *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

unsigned payload_bits(enum variant variant)
{
    return variant == SPI_74 ? NARROW_BITS : FULL_BITS;
}

/* Some bits of a field, sent from the top one down. */
struct slice {
    unsigned field, lowest, width;
};

/* Fills in the payload's slices in the order of the wire, and returns how many there are. */
static unsigned slices_of(enum variant variant, struct slice slices[3 * FIELD_COUNT])
{
    unsigned count = 0;
    unsigned lowest = variant == SPI_74 ? 3 : variant == SPI_SHORT ? 2 : 0;
    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        unsigned top = !lowest ? FIELD_BITS : FRACTION_BITS + (i < PLAYER_FIELDS ? 6 : 2);
        slices[count++] = (struct slice){i, lowest, top - lowest};
    }
    for (unsigned i = 0; i < FIELD_COUNT && variant == SPI_SHORT; i++) {
        unsigned top = lowest + slices[i].width;
        slices[count++] = (struct slice){i, top, FIELD_BITS - top};
        slices[count++] = (struct slice){i, 0, lowest};
    }
    return count;
}

struct bits view_pack(enum variant variant, struct view view)
{
    struct slice slices[3 * FIELD_COUNT];
    struct bits bits = {0};
    unsigned at = 0;
    for (unsigned i = 0, count = slices_of(variant, slices); i < count; i++) {
        bits_insert(&bits, at, slices[i].width,
                    (uint32_t)view.fields[slices[i].field] >> slices[i].lowest);
        at += slices[i].width;
    }
    return bits;
}

static int32_t sign_extended(uint32_t value, unsigned bits)
{
    uint32_t sign = 1u << (bits - 1);
    return (int32_t)((value & (2 * sign - 1)) ^ sign) - (int32_t)sign;
}

/* What is not sent is 0 at the bottom and in the player, and the sign at the top of the rest. */
struct view view_unpack(enum variant variant, const struct bits *bits, unsigned count)
{
    struct slice slices[3 * FIELD_COUNT];
    uint32_t fields[FIELD_COUNT] = {0};
    unsigned tops[FIELD_COUNT] = {0};
    slices_of(variant, slices);
    for (unsigned i = 0, at = 0; at < count; at += slices[i++].width) {
        struct slice slice = slices[i];
        fields[slice.field] |= bits_extract(bits, at, slice.width) << slice.lowest;
        if (slice.lowest + slice.width > tops[slice.field])
            tops[slice.field] = slice.lowest + slice.width;
    }
    struct view view;
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        view.fields[i] =
            sign_extended(fields[i], i < PLAYER_FIELDS || !tops[i] ? FIELD_BITS : tops[i]);
    return view;
}

static unsigned byte_shift(unsigned index)
{
    return FIELD_BITS - 8 * (1 + index % 3);
}

uint8_t view_byte(const struct view *view, unsigned index)
{
    return (uint8_t)((uint32_t)view->fields[index / 3] >> byte_shift(index));
}

void view_set_byte(struct view *view, unsigned index, uint8_t byte)
{
    uint32_t kept = (uint32_t)view->fields[index / 3] & ~(0xffu << byte_shift(index));
    view->fields[index / 3] = sign_extended(kept | (uint32_t)byte << byte_shift(index), FIELD_BITS);
}
