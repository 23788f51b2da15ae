/* What an SH-2's reads and writes share: the wait states, posting, and the way to the cartridge. */
#ifndef COSIM_SH2_PROC_ACCESS_H
#define COSIM_SH2_PROC_ACCESS_H

#include "cosim/sh2_proc/board.h"
#include "shm/inline.h"

/* Bus cycles. Those of SDRAM and the frame buffer's writes are as 32xspd measured on a console; the
 * rest are from the hardware manual, and of a range the least. */
enum {
    SDRAM_READ_CYCLES = 10, /* a burst of a whole line, whatever is wanted of it */
    SDRAM_WRITE_CYCLES = 2,
    /* Each for 16 bits. */
    SYSTEM_CYCLES = 3,
    VDP_CYCLES = 7,
    CARTRIDGE_CYCLES = 8,
    FRAME_READ_CYCLES = 7,
    FRAME_WRITE_CYCLES = 3,
    FRAME_DRAIN_CYCLES = 5,
    FRAME_FIFO_WORDS = 4,
};

static inline unsigned words_in(unsigned size)
{
    return (size + 1) / 2;
}

static inline uint64_t now(const struct sh2_board *board)
{
    return board->state->chip.now;
}

/* What the chip posts may wake a parked CPU, whose answer lockstep has not allowed for. */
static inline void posted(struct sh2_board *board)
{
    if (board->adapter.actor.in_lockstep)
        sh2_stop(board->cpu, sh2_next_sample(now(board)));
}

static inline void post(struct sh2_board *board, uint32_t parts, enum event_kind kind,
                        uint32_t rest)
{
    adapter_post(&board->adapter, now(board), parts, kind, rest);
    posted(board);
}

static inline uint32_t register_cycles(unsigned offset)
{
    return offset >= MARS_MODE ? VDP_CYCLES : SYSTEM_CYCLES;
}

/* The access that finds RV set completes, and the chip is held after it. */
ALWAYS_INLINE uint32_t reach_cartridge(struct sh2_board *board, uint32_t offset)
{
    const struct mars_cart *cart = &board->state->adapter.shared.mars.cart;
    actor_read_parts(&board->adapter.actor, now(board), MARS_PART_CART);
    if (cart->rv) {
        board->state->side.phase = SH2_HELD_BY_RV;
        actor_loop_limit(&board->adapter.actor, 0);
        sh2_board_sample_now(board);
    }
    if (cart->save_control & MARS_SAVE_MAPPED && offset - MARS_SAVE_START < MARS_SAVE_BYTES)
        adapter_trace(&board->adapter,
                      (struct trace_event){now(board), board->state->chip.pc,
                                           .value = ABSENT_SH2_SAVE_RAM, .kind = TRACE_ABSENT});
    return mars_cart_rom_offset(cart, offset);
}

#endif
