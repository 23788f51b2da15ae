/* The 68000's process as an actor on the bus. */
#include "cosim/m68k_proc/board.h"
#include "cosim/tap/tap.h"
#include "shm/process.h"

static uint64_t now(void *context)
{
    const struct m68k_board *board = context;
    return md_time(&board->state->md);
}

static void run_to(struct m68k_board *board, uint64_t until, uint64_t skip_limit)
{
    const struct fault_cursor *faults = &board->state->adapter.faults;
    do {
        if (now(board) >= faults->due)
            m68k_board_meet_faults(board);
        uint64_t limit = board->tap ? tap_attend(board->tap, now(board)) : TIME_NEVER;
        limit = time_min(time_min(limit, faults->due), skip_limit);
        if (now(board) < faults->held_until)
            md_hold(board->md, time_min(until, limit));
        else
            md_run(board->md, time_min(until, limit), limit);
    } while (now(board) < until);
}

static void run(void *context, uint64_t until, uint64_t skip_limit)
{
    struct m68k_board *board = context;
    struct adapter *adapter = &board->adapter;
    struct m68k_board_state *state = board->state;

    adapter_begin_frame(adapter, now(board), m68k_get_register(&state->md.m68k, M68K_PC),
                        m68k_get_register(&state->md.m68k, M68K_SP));
    md_set_drawing(board->md, state->adapter.frames_begun == adapter->segment->orders.draw_frame);
    if (state->reset_pressed) {
        state->reset_pressed = false;
        adapter_post(adapter, now(board), MARS_PART_RESET, EVENT_RESET_BUTTON, 0);
        md_press_reset(board->md);
    }
    run_to(board, time_min(until, state->adapter.frame_end),
           time_min(skip_limit, state->adapter.frame_end));
    adapter_close_window(adapter);
    adapter_end_run(adapter);
}

static void apply(void *context, const struct bus_event *events, size_t count, uint32_t parts)
{
    struct m68k_board *board = context;
    adapter_apply(&board->adapter, events, count, parts);
}

static void hear(void *context, uint64_t time)
{
    (void)time;
    struct m68k_board *board = context;
    adapter_close_window(&board->adapter);
}

static void restored(void *context)
{
    struct m68k_board *board = context;
    m68k_board_map_pages(board);
}

static void power_on(struct m68k_board *board)
{
    m68k_board_map_pages(board);
    md_power_on(board->md, board->adapter.segment->pal, board->adapter.segment->pads);
    adapter_end_run(&board->adapter);
}

static void rewound(void *context, uint64_t time)
{
    struct m68k_board *board = context;
    md_set_drawing(board->md, false);
    /* A snapshot holds no trace, and that of the reset is still to be heard. */
    if (time == 0)
        power_on(board);
}

static void resume(void *context)
{
    struct m68k_board *board = context;
    const struct adapter_orders *orders = &board->adapter.segment->orders;
    for (unsigned port = 0; port < PAD_PORTS; port++)
        md_set_pad(board->md, port, orders->pads[port]);
    board->state->reset_pressed = orders->press_reset;
    fault_cursor_review(&board->state->adapter.faults);
}

int main(void)
{
    static struct m68k_board board;
    struct bus bus;
    process_join(&bus, CPU_M68K);
    struct adapter_segment *segment = bus_system(&bus);
    board.state = &segment->m68k;
    adapter_init(&board.adapter, &bus, &board.state->adapter,
                 (struct actor_model){
                     .context = &board,
                     .state = board.state,
                     .state_bytes = sizeof *board.state,
                     .journal = &board.journal,
                     .now = now,
                     .run = run,
                     .apply = apply,
                     .restored = restored,
                     .rewound = rewound,
                     .resume = resume,
                     .hear = hear,
                     .talk_parts = BUS_EVERY_PART,
                 });

    board.adapter.core = m68k_board_core;
    struct md_port port = m68k_board_port(&board);
    board.md = md_new(&board.state->md, &segment->md_memory, &port,
                      (struct md_options){
                          .trace = board.adapter.tracing ? &board.adapter.trace : NULL,
                          .journal = &board.journal,
                          .skip_loops = !segment->run_loops,
                      });
    mars_cart_init(&board.state->cart);
    board.state->cart.sdram_window = segment->wiring.sdram_window;
    mars_vector_rom(segment->vector_rom);
    power_on(&board);
    m68k_board_tap(&board);
    actor_main(&board.adapter.actor);
}
