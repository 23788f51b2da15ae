#include "cosim/mars/vdp.h"

#include "shm/inline.h"

/* From the hardware manual's VDP timing, in Mck from the start of a line's picture. */
enum {
    HBLANK_MCK = PICTURE_MCK,
    PEN_MCK = HBLANK_MCK + 24,
    REFRESH_END_MCK = HBLANK_MCK + 93, /* 40 Sclk */
    VBLANK_LEAD_MCK = LINE_MCK - HBLANK_MCK - 224,
};

enum { FILL_START_CYCLES = 7, FILL_WORD_CYCLES = 3 };

/* A signal that is on from `from` to `to` in every `period`, all in Mck, `lead` ahead of time 0. */
static inline struct mars_span periodic(uint64_t time, uint64_t lead, uint64_t period,
                                        uint64_t from, uint64_t to)
{
    uint64_t mck = time_to_mck(time);
    uint64_t phase = (mck + lead) % period;
    uint64_t edge = phase < from ? from : phase < to ? to : period + from;
    return (struct mars_span){phase >= from && phase < to, time_from_mck(mck + edge - phase)};
}

/* Two calls, so that each divides by a constant. */
ALWAYS_INLINE struct mars_span vertical_blank(const struct mars_vdp *vdp, uint64_t time)
{
    uint64_t from = mars_vdp_height(vdp) * LINE_MCK;
    uint64_t pal = console_lines(true) * LINE_MCK;
    uint64_t ntsc = console_lines(false) * LINE_MCK;
    return vdp->pal ? periodic(time, VBLANK_LEAD_MCK, pal, from, pal)
                    : periodic(time, VBLANK_LEAD_MCK, ntsc, from, ntsc);
}

struct mars_span mars_vdp_vblank(const struct mars_vdp *vdp, uint64_t time)
{
    return vertical_blank(vdp, time);
}

ALWAYS_INLINE struct mars_span palette_open(const struct mars_vdp *vdp, uint64_t time,
                                            struct mars_span vblank)
{
    if (mars_vdp_mode(vdp) == MARS_BLANK || mars_vdp_mode(vdp) == MARS_DIRECT)
        return (struct mars_span){true, TIME_NEVER};
    /* V blank ends inside an H blank, which keeps the palette open to the end of that line. */
    if (vblank.on)
        return (struct mars_span){true, periodic(vblank.until, 0, LINE_MCK, 0, LINE_MCK).until};
    return periodic(time, 0, LINE_MCK, PEN_MCK, LINE_MCK);
}

struct mars_span mars_vdp_palette_open(const struct mars_vdp *vdp, uint64_t time)
{
    return palette_open(vdp, time, mars_vdp_vblank(vdp, time));
}

static inline void add_bit(struct mars_value *value, uint16_t bit, struct mars_span span)
{
    value->word |= span.on ? bit : 0;
    value->steady_until = time_min(value->steady_until, span.until);
}

ALWAYS_INLINE struct mars_value frame_control(const struct mars_vdp *vdp, uint64_t time,
                                              uint16_t bits)
{
    struct mars_value value = {0, TIME_NEVER};
    if (bits & (MARS_VBLK | MARS_PEN)) {
        struct mars_span vblank = vertical_blank(vdp, time);
        if (bits & MARS_VBLK)
            add_bit(&value, MARS_VBLK, vblank);
        if (bits & MARS_PEN)
            add_bit(&value, MARS_PEN, palette_open(vdp, time, vblank));
    }
    if (bits & MARS_HBLK)
        add_bit(&value, MARS_HBLK, periodic(time, 0, LINE_MCK, HBLANK_MCK, LINE_MCK));
    if (bits & MARS_FEN)
        add_bit(&value, MARS_FEN,
                time < vdp->fill_end ? (struct mars_span){true, vdp->fill_end}
                                     : periodic(time, 0, LINE_MCK, HBLANK_MCK, REFRESH_END_MCK));
    if (bits & MARS_FS)
        add_bit(&value, MARS_FS,
                (struct mars_span){mars_vdp_shown(vdp, time),
                                   time < vdp->flip_at ? vdp->flip_at : TIME_NEVER});
    return value;
}

uint16_t mars_vdp_frame_control(const struct mars_vdp *vdp, uint64_t time, uint16_t bits)
{
    return frame_control(vdp, time, bits).word;
}

uint64_t mars_vdp_frame_control_until(const struct mars_vdp *vdp, uint64_t time, uint16_t bits)
{
    return frame_control(vdp, time, bits).steady_until;
}

struct mars_value mars_vdp_read(const struct mars_vdp *vdp, uint64_t time, unsigned offset)
{
    struct mars_value value = {0, TIME_NEVER};
    if (offset == MARS_FRAME_CONTROL)
        value = frame_control(vdp, time, 0xffff);
    else if (offset == MARS_MODE)
        value.word = vdp->mode | (vdp->pal ? 0 : MARS_NTSC);
    else if (offset == MARS_SHIFT)
        value.word = vdp->shift;
    else if (offset == MARS_FILL_LENGTH)
        value.word = vdp->fill_length;
    else if (offset == MARS_FILL_ADDRESS)
        value.word = vdp->fill_address;
    else if (offset == MARS_FILL_DATA)
        value.word = vdp->fill_data;
    else if (offset >= MARS_PALETTE)
        value.word = vdp->palette[(offset - MARS_PALETTE) / 2];
    return value;
}

static void want_buffer(struct mars_vdp *vdp, uint64_t time, uint8_t fs)
{
    struct mars_span vblank = mars_vdp_vblank(vdp, time);
    vdp->fs_before = (uint8_t)mars_vdp_shown(vdp, time);
    vdp->fs_wanted = fs;
    vdp->flip_at = vblank.on || mars_vdp_mode(vdp) == MARS_BLANK ? time : vblank.until;
}

struct mars_fill mars_vdp_fill(const struct mars_vdp *vdp, uint64_t time)
{
    uint32_t words = vdp->fill_length + 1u;
    uint32_t column = vdp->fill_address % MARS_FILL_PAGE_WORDS;
    uint32_t page = mars_vdp_draw_base(vdp, time) + 2 * (vdp->fill_address - column);
    uint32_t first = column + words > MARS_FILL_PAGE_WORDS ? MARS_FILL_PAGE_WORDS - column : words;
    return (struct mars_fill){{{page + 2 * column, first}, {page, words - first}}};
}

static void start_fill(struct mars_vdp *vdp, uint64_t time)
{
    vdp->fill_end = time + FILL_START_CYCLES + FILL_WORD_CYCLES * (vdp->fill_length + 1u);
    /* It ends one past the last word, as in ares and PicoDrive. GEMA steps on from there. */
    vdp->fill_address =
        (vdp->fill_address & 0xff00) | ((vdp->fill_address + vdp->fill_length + 1) & 0xff);
}

void mars_vdp_write(struct mars_vdp *vdp, uint64_t time, unsigned offset, struct mars_bits bits)
{
    switch (offset) {
    case MARS_MODE:
        vdp->mode = mars_merge(vdp->mode, bits);
        want_buffer(vdp, time, vdp->fs_wanted);
        break;
    case MARS_SHIFT:
        vdp->shift = mars_merge(vdp->shift, bits);
        break;
    case MARS_FILL_LENGTH:
        vdp->fill_length = mars_merge(vdp->fill_length, bits);
        break;
    case MARS_FILL_ADDRESS:
        vdp->fill_address = mars_merge(vdp->fill_address, bits);
        break;
    case MARS_FILL_DATA:
        vdp->fill_data = mars_merge(vdp->fill_data, bits);
        if (bits.mask & 0xff)
            start_fill(vdp, time);
        break;
    case MARS_FRAME_CONTROL:
        want_buffer(vdp, time, (uint8_t)bits.value);
        break;
    default: {
        uint16_t *colour = &vdp->palette[(offset - MARS_PALETTE) / 2];
        *colour = mars_merge(*colour, bits);
    }
    }
}

/* The first line whose H blank begins after `time`. */
static uint64_t line_after(uint64_t time)
{
    return (time_to_mck(time) + LINE_MCK - HBLANK_MCK) / LINE_MCK;
}

/* The H counter counts the H blank before the picture and that of each of its lines, or with HEN
 * all. It runs on from frame to frame. Measured on consoles: jsgroth/jgenesis#559 and #686. */
static uint64_t counted_per_frame(const struct mars_vdp *vdp)
{
    return vdp->hen ? console_lines(vdp->pal) : mars_vdp_height(vdp) + 1;
}

/* The number of the first counted H blank at or after that of `line`. */
static uint64_t counted_from(const struct mars_vdp *vdp, uint64_t line)
{
    uint64_t lines = console_lines(vdp->pal), counted = counted_per_frame(vdp);
    return (line + 1) / lines * counted + time_min((line + 1) % lines, counted);
}

static uint64_t line_of_counted(const struct mars_vdp *vdp, uint64_t number)
{
    uint64_t counted = counted_per_frame(vdp);
    return number / counted * console_lines(vdp->pal) + number % counted - 1;
}

/* The number of the first H blank at or after that of `line` in which the count runs out. */
static uint64_t next_expiry(const struct mars_vdp *vdp, uint64_t line)
{
    uint64_t step = vdp->h_count + 1u;
    uint64_t first = counted_from(vdp, vdp->h_line), from = counted_from(vdp, line);
    return from <= first ? first : first + (from - first + step - 1) / step * step;
}

uint64_t mars_vdp_next_h(const struct mars_vdp *vdp, uint64_t time)
{
    if (time < vdp->last_old_h_at)
        return vdp->last_old_h_at;
    uint64_t line = line_of_counted(vdp, next_expiry(vdp, line_after(time)));
    return time_from_mck(line * LINE_MCK + HBLANK_MCK);
}

/* The counter is loaded as the next counted H blank ends, so the old count may still run out in it.
 */
void mars_vdp_set_h_count(struct mars_vdp *vdp, uint64_t time, uint8_t count)
{
    uint64_t loaded_after = counted_from(vdp, time_to_mck(time) / LINE_MCK);
    uint64_t load_at = time_from_mck((line_of_counted(vdp, loaded_after) + 1) * LINE_MCK);
    uint64_t old_h_at = mars_vdp_next_h(vdp, time);
    vdp->last_old_h_at = old_h_at < load_at ? old_h_at : 0;
    vdp->h_line = line_of_counted(vdp, loaded_after + 1 + count);
    vdp->h_count = count;
}

void mars_vdp_set_hen(struct mars_vdp *vdp, uint64_t time, bool hen)
{
    if (hen == vdp->hen)
        return;
    uint64_t line = line_after(time);
    uint64_t left = next_expiry(vdp, line) - counted_from(vdp, line);
    vdp->hen = hen;
    vdp->h_line = line_of_counted(vdp, counted_from(vdp, line) + left);
}
