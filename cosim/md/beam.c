#include "cosim/md/beam.h"

/* In Mck after the step of the V counter. The step and the V interrupt are those of a 40-cell line;
 * a 32-cell line's come 12 and 28 Mck sooner on a console. */
enum { V_INTERRUPT = 796 };
static const struct span {
    unsigned start, end;
} h_blanks[2] = {{280, 860}, {224, 868}};

enum { STATUS_FIXED = 0x3400 };

/* The H counter shows the upper eight of nine bits. It counts dots from the step of the V counter,
 * jumps forward once, and ends its first run at the wrap to 0. */
static const struct h_counter {
    unsigned at_step, before_jump, after_jump;
} h_counters[2] = {
    {0x10a, 0x127, 0x1d2},
    {0x14a, 0x16c, 0x1c9},
};

/* A 40-cell line has dots of 8 Mck, but for 30 in H sync, which take 10. */
enum { NARROW_DOT_MCK = 10, WIDE_DOT_MCK = 8, SLOW_DOTS_START = 39 * 8, SLOW_DOTS_MCK = 30 * 10 };

static uint64_t line_start(const struct vdp_state *state)
{
    return state->line_end_mck - LINE_MCK; /* wraps in the first line, to no harm */
}

/* The H interrupt's counter runs down on the lines that are shown, and on the one after. */
static void count_lines(struct vdp_state *state, unsigned lines)
{
    unsigned interval = state->registers[VDP_H_INTERVAL];
    if (state->line > vdp_height(state)) {
        state->h_countdown = interval;
    } else if (lines <= state->h_countdown) {
        state->h_countdown -= lines;
    } else {
        state->h_countdown = interval - (lines - state->h_countdown - 1) % (interval + 1);
        state->h_pending = true;
    }
}

/* Steps the V counter once, and on towards `mck` over lines that are like the first. */
static void begin_lines(struct vdp_state *state, uint64_t mck)
{
    unsigned first = state->line + 1U == console_lines(state->pal) ? 0 : state->line + 1U;
    unsigned last = first > vdp_height(state) ? console_lines(state->pal) - 1 : vdp_height(state);
    unsigned more = time_min((mck - state->line_end_mck) / LINE_MCK, last - first);
    state->line = first + more;
    state->mck = state->line_end_mck + more * LINE_MCK;
    state->line_end_mck = state->mck + LINE_MCK;
    count_lines(state, more + 1);
}

static void pass_v_interrupt(struct vdp_state *state, uint64_t mck)
{
    uint64_t interrupt = line_start(state) + V_INTERRUPT;
    if (state->mck < interrupt && mck >= interrupt) {
        state->v_pending = true;
        state->level_mck = interrupt + BEAM_LEVEL_DELAY_MCK;
        state->odd_frame = state->registers[VDP_MODE_4] & VDP_4_INTERLACE && !state->odd_frame;
    }
}

void beam_move(struct vdp_state *state, uint64_t mck)
{
    for (;;) {
        if (state->line == vdp_height(state))
            pass_v_interrupt(state, mck);
        if (mck < state->line_end_mck)
            break;
        begin_lines(state, mck);
    }
    state->mck = mck;
}

/* The last line is spent on the first one's sprites, so it is not blank. */
bool beam_blanked(const struct vdp_state *state)
{
    return !(state->registers[VDP_MODE_2] & VDP_2_DISPLAY) ||
           (state->line >= vdp_height(state) && state->line != console_lines(state->pal) - 1);
}

static unsigned requested_level(const struct vdp_state *state)
{
    if (state->v_pending && state->registers[VDP_MODE_2] & VDP_2_V_INTERRUPT)
        return VDP_V_LEVEL;
    return state->h_pending && state->registers[VDP_MODE_1] & VDP_1_H_INTERRUPT ? VDP_H_LEVEL : 0;
}

unsigned beam_interrupt_level(const struct vdp_state *state, unsigned last_level)
{
    return state->mck < state->level_mck ? last_level : requested_level(state);
}

/* The VDP is not told the level, so a V interrupt that comes as an H one is being taken is lost. */
void beam_acknowledge(struct vdp_state *state)
{
    state->level_mck = 0;
    if (requested_level(state) == VDP_V_LEVEL)
        state->v_pending = false;
    else if (requested_level(state) == VDP_H_LEVEL)
        state->h_pending = false;
}

bool beam_withdraw(struct vdp_state *state, unsigned level)
{
    if (!level || level != requested_level(state))
        return false;
    beam_acknowledge(state);
    return true;
}

/* When the V counter next steps to `line`. */
static uint64_t next_line_start(const struct vdp_state *state, unsigned line)
{
    unsigned frame = line > state->line ? 0 : console_lines(state->pal);
    return line_start(state) + (uint64_t)(frame + line - state->line) * LINE_MCK;
}

uint64_t beam_v_interrupt_after(const struct vdp_state *state, uint64_t mck)
{
    uint64_t frame_mck = console_lines(state->pal) * LINE_MCK;
    uint64_t first = (vdp_height(state) - 1) * LINE_MCK + BEAM_STEP_MCK + V_INTERRUPT;
    return first + (mck + frame_mck - first) / frame_mck * frame_mck;
}

static uint64_t next_h_interrupt(const struct vdp_state *state)
{
    unsigned line = state->line + 1U + state->h_countdown;
    return next_line_start(state, line <= vdp_height(state) ? line : 0);
}

uint64_t beam_next_interrupt(const struct vdp_state *state)
{
    if (state->mck < state->level_mck)
        return state->level_mck;
    uint64_t next = TIME_NEVER;
    if (!state->v_pending && state->registers[VDP_MODE_2] & VDP_2_V_INTERRUPT)
        next = beam_v_interrupt_after(state, state->mck) + BEAM_LEVEL_DELAY_MCK;
    if (!state->h_pending && state->registers[VDP_MODE_1] & VDP_1_H_INTERRUPT)
        next = time_min(next, next_h_interrupt(state));
    return next;
}

uint16_t beam_status(const struct vdp_state *state)
{
    uint64_t offset = state->mck - line_start(state);
    struct span blank = h_blanks[vdp_wide(state)];
    return STATUS_FIXED | (state->pal ? VDP_STATUS_PAL : 0) |
           (state->dma != VDP_DMA_IDLE ? VDP_STATUS_DMA : 0) |
           (offset >= blank.start && offset < blank.end ? VDP_STATUS_H_BLANK : 0) |
           (beam_blanked(state) ? VDP_STATUS_V_BLANK : 0) |
           (state->odd_frame ? VDP_STATUS_ODD_FRAME : 0) |
           (state->v_pending ? VDP_STATUS_V_PENDING : 0) |
           (state->fifo_mck[0] > state->mck ? VDP_STATUS_FIFO_FULL : 0) |
           (state->fifo_mck[VDP_FIFO_WORDS - 1] <= state->mck ? VDP_STATUS_FIFO_EMPTY : 0);
}

static uint64_t next_h_blank_edge(const struct vdp_state *state)
{
    uint64_t start = line_start(state);
    uint64_t offset = state->mck - start;
    struct span blank = h_blanks[vdp_wide(state)];
    if (offset < blank.start)
        return start + blank.start;
    return offset < blank.end ? start + blank.end : state->line_end_mck + blank.start;
}

/* As if every byte that is left went at the fastest rate. */
static uint64_t earliest_dma_end(const struct vdp_state *state)
{
    const uint8_t *length = &state->registers[VDP_DMA_LENGTH];
    uint16_t after_next = (length[0] | length[1] << 8) - 1;
    return state->dma_mck + (uint64_t)after_next * VDP_FASTEST_SLOT_MCK;
}

uint64_t beam_status_change(const struct vdp_state *state, uint16_t bits)
{
    uint64_t next = TIME_NEVER;
    if (bits & VDP_STATUS_H_BLANK)
        next = next_h_blank_edge(state);
    if (bits & VDP_STATUS_V_BLANK) {
        next = time_min(next, next_line_start(state, vdp_height(state)));
        next = time_min(next, next_line_start(state, console_lines(state->pal) - 1));
    }
    if (bits & (VDP_STATUS_V_PENDING | VDP_STATUS_ODD_FRAME))
        next = time_min(next, beam_v_interrupt_after(state, state->mck));
    if (bits & VDP_STATUS_DMA && state->dma > VDP_DMA_FILL_ARMED)
        next = time_min(next, vdp_holds_bus(state) ? state->mck : earliest_dma_end(state));
    if (bits & VDP_STATUS_FIFO_FULL && state->fifo_mck[0] > state->mck)
        next = time_min(next, state->fifo_mck[0]);
    if (bits & VDP_STATUS_FIFO_EMPTY && state->fifo_mck[VDP_FIFO_WORDS - 1] > state->mck)
        next = time_min(next, state->fifo_mck[VDP_FIFO_WORDS - 1]);
    return next;
}

static unsigned h_counter(bool wide, unsigned offset)
{
    unsigned dot = offset / NARROW_DOT_MCK;
    if (wide) {
        unsigned slow = offset < SLOW_DOTS_START ? 0 : offset - SLOW_DOTS_START;
        slow = slow < SLOW_DOTS_MCK ? slow : SLOW_DOTS_MCK;
        dot = (offset - slow) / WIDE_DOT_MCK + slow / NARROW_DOT_MCK;
    }
    const struct h_counter *counter = &h_counters[wide];
    unsigned count = counter->at_step + dot;
    if (count > counter->before_jump)
        count += counter->after_jump - counter->before_jump - 1;
    return count >> 1 & 0xff;
}

/* It jumps back so as to end each frame on $FF. */
static unsigned v_counter(const struct vdp_state *state, unsigned line)
{
    bool tall = vdp_height(state) != 224;
    unsigned before_jump = state->pal ? (tall ? 0x10a : 0x102) : (tall ? 0x1ff : 0xea);
    return (line > before_jump ? line - console_lines(state->pal) : line) & 0xff;
}

uint16_t beam_hv_counter(const struct vdp_state *state, uint64_t mck)
{
    if (state->registers[VDP_MODE_1] & VDP_1_LATCH_HV)
        return state->latched_hv;
    uint64_t since_step = mck + LINE_MCK - BEAM_STEP_MCK;
    return v_counter(state, since_step / LINE_MCK % console_lines(state->pal)) << 8 |
           h_counter(vdp_wide(state), since_step % LINE_MCK);
}

uint64_t beam_v_counter_change(uint64_t mck)
{
    return mck + LINE_MCK - (mck + LINE_MCK - BEAM_STEP_MCK) % LINE_MCK;
}
