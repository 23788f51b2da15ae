/* The 68000's board as the debugger's tap reaches it. */
#include "cosim/tap/tap.h"
#include "cosim/adapter/m68k_map.h"
#include "cosim/m68k_proc/board.h"
#include "cosim/md/spy.h"

enum { QUEUE_BYTES = 4 };

static uint16_t peek_word(const struct adapter_segment *segment, uint32_t address)
{
    uint32_t own = 0;
    uint16_t word = 0;
    if (md_peek(&segment->m68k.md, &segment->md_memory, address, 2, &own))
        return (uint16_t)own;
    m68k_map_read(segment, address, 2, &word);
    return word;
}

static void refill(struct m68k_board *board)
{
    struct m68k_state *cpu = &board->state->md.m68k;
    const struct adapter_segment *segment = board->adapter.segment;
    m68k_refill(cpu, peek_word(segment, cpu->pc), peek_word(segment, cpu->pc + 2));
}

static void set_register(void *context, unsigned number, uint32_t value)
{
    struct m68k_board *board = context;
    struct m68k_state *cpu = &board->state->md.m68k;
    m68k_set_register(cpu, number, value);
    if (number == M68K_PC) {
        cpu->activity = M68K_RUNNING;
        refill(board);
    }
}

static void store(void *context, uint32_t address, unsigned size, uint32_t value)
{
    struct m68k_board *board = context;
    md_store_at_once(board->md, address, size, (uint16_t)value);
    struct wiring wiring = board->adapter.segment->wiring;
    if (tap_place(wiring, CPU_M68K, address) -
            tap_place(wiring, CPU_M68K, board->state->md.m68k.pc) <
        QUEUE_BYTES)
        refill(board);
}

static void set_spy(void *context, const struct spy *spy)
{
    struct m68k_board *board = context;
    md_set_spy(board->md, spy);
}

void m68k_board_tap(struct m68k_board *board)
{
    size_t bytes = TAP_BOARDS_START + TAP_BOARDS_BYTES - offsetof(struct adapter_segment, m68k);
    board->tap = tap_new(&board->adapter,
                         &(struct tap_board){board->state, bytes, set_register, store, set_spy});
}
