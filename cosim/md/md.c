#include "cosim/md/md.h"

#include "cosim/md/beam.h"
#include "cosim/md/board.h"
#include "cosim/md/render.h"
#include "shm/alloc.h"

struct md *md_new(struct md_state *state, struct md_memory *memory, const struct md_port *port,
                  struct md_options options)
{
    struct md *md = alloc_zeroed(1, sizeof *md);
    md->state = state;
    md->memory = memory;
    md->port = *port;
    md->options = options;
    md->vdp = (struct vdp){&state->vdp, memory->vram, options.journal};
    bus_connect(md);
    arbiter_connect(md);
    return md;
}

void md_free(struct md *md)
{
    free(md);
}

void md_power_on(struct md *md, bool pal, const enum pad_kind pads[PAD_PORTS])
{
    memset(md->state, 0, sizeof *md->state);
    vdp_power_on(&md->state->vdp, pal);
    io_power_on(&md->state->io, pal, pads);
    md_press_reset(md);
}

/* The button leaves the VDP and the I/O chip alone, which is how a program tells a warm start. */
void md_press_reset(struct md *md)
{
    arbiter_catch_up(md);
    arbiter_release(md, false);
    arbiter_request(md, false);
    if (vdp_holds_bus(&md->state->vdp))
        md->state->vdp.dma = VDP_DMA_IDLE;
    m68k_reset(&md->m68k);
    bus_update_vdp(md);
}

void md_map(struct md *md, uint32_t address, const uint8_t *bytes)
{
    md->m68k.read_pages[address / MD_PAGE_BYTES] = bytes;
}

void md_map_vectors(struct md *md, const uint8_t *bytes, unsigned count)
{
    md->m68k.vectors = bytes;
    md->m68k.vector_count = count;
}

void md_set_pad(struct md *md, unsigned port, uint16_t buttons)
{
    md->state->io.pads[port].buttons = buttons;
}

void md_set_drawing(struct md *md, bool drawing)
{
    if (drawing && !md->drawing)
        md->first_line = map_mck(md->state) / LINE_MCK;
    md->drawing = drawing;
}

/* Draws the lines that have begun, and returns when the next one does. */
static uint64_t draw_lines(struct md *md)
{
    struct md_state *state = md->state;
    uint64_t *next = &state->notes.next_line;
    unsigned height = vdp_height(&state->vdp);
    for (*next = time_max(*next, md->first_line); *next * LINE_MCK <= map_mck(state); ++*next) {
        unsigned line = *next % console_lines(state->vdp.pal);
        if (line < height) {
            struct md_pixel pixels[SCREEN_WIDTH];
            render_line(&state->vdp, md->memory->vram, line, pixels);
            md->port.line(md->port.context, md_time(state), line, height, pixels);
        }
    }
    return *next * LINE_MCK;
}

/* Does what is due, and returns the 68000's cycle at which something next is. */
static uint64_t serve_events(struct md *md)
{
    struct md_state *state = md->state;
    if (state->m68k.cycles >= state->arbiter.catch_up_cycles)
        arbiter_catch_up(md);
    bus_update_vdp(md);
    uint64_t mck = beam_next_interrupt(&state->vdp);
    if (md->drawing)
        mck = time_min(mck, draw_lines(md));
    return time_min(cycles_from_mck(mck), state->arbiter.catch_up_cycles);
}

static void run_m68k(struct md *md, uint64_t next_event)
{
    m68k_run(&md->m68k, md->stretch_end_cycles, time_min(next_event, md->limit_cycles));
    md->until_cycles = time_min(md->until_cycles + md->m68k.skipped_cycles, md->limit_cycles);
}

static uint64_t cycles_from_time(uint64_t time)
{
    return time / SCLK_PER_M68K + (time % SCLK_PER_M68K != 0);
}

/* Events wait for the top of the loop, even when they are due as a call ends, so that each is
 * served at the first boundary at or after its time wherever the calls end. */
static void pass_time(struct md *md, uint64_t until, uint64_t limit, bool is_held)
{
    md->until_cycles = cycles_from_time(until);
    md->limit_cycles = cycles_from_time(limit);
    while (md->state->m68k.cycles < md->until_cycles) {
        uint64_t next = serve_events(md);
        md->stretch_end_cycles = time_min(next, md->until_cycles);
        uint64_t start = md->state->m68k.cycles;
        bool is_frozen = is_held || vdp_holds_bus(&md->state->vdp);
        if (vdp_holds_bus(&md->state->vdp))
            bus_run_dma(md, &md->stretch_end_cycles);
        else if (is_held)
            md->state->m68k.cycles = time_max(md->state->m68k.cycles, md->stretch_end_cycles);
        else if (md->spying.spy)
            md_spy_run(md);
        else
            run_m68k(md, next);
        bus_note_wait(md, is_frozen ? md->state->m68k.cycles - start : 0);
    }
    bus_update_vdp(md);
}

void md_run(struct md *md, uint64_t until, uint64_t limit)
{
    pass_time(md, until, limit, false);
}

void md_hold(struct md *md, uint64_t until)
{
    pass_time(md, until, until, true);
}

void md_stop(struct md *md, uint64_t until)
{
    uint64_t cycles = cycles_from_time(until);
    md->limit_cycles = time_min(md->limit_cycles, cycles);
    md->until_cycles = time_min(md->until_cycles, cycles);
    md->stretch_end_cycles = time_min(md->stretch_end_cycles, cycles);
    m68k_stop(&md->m68k, cycles);
}
