/* The 68000's process: the Mega Drive, with the 32X in its cartridge port. */
#ifndef COSIM_M68K_PROC_BOARD_H
#define COSIM_M68K_PROC_BOARD_H

#include "cosim/adapter/adapter.h"
#include "cosim/md/md.h"

struct m68k_board {
    struct adapter adapter;
    struct m68k_board_state *state;
    struct md *md;
    struct journal journal;
    struct mars_cart mapped; /* what the Mega Drive's pages were last set for */
    struct tap *tap;         /* NULL without a debugger */
};

/* faults.c. The call is for between instructions, from the cursor's `due` on. */
extern const struct adapter_core m68k_board_core;
void m68k_board_meet_faults(struct m68k_board *board);
unsigned m68k_board_filter_level(void *context, unsigned level);
bool m68k_board_acknowledged(void *context, unsigned level);

/* port.c */
struct md_port m68k_board_port(struct m68k_board *board);
void m68k_board_map_pages(struct m68k_board *board);

/* tap.c: sets `tap`, in a run with a debugger. */
void m68k_board_tap(struct m68k_board *board);

/* screen.c: mixes the 32X's layer into a line of the picture. */
void m68k_board_draw_line(void *context, uint64_t time, unsigned line, unsigned height,
                          const struct md_pixel pixels[SCREEN_WIDTH]);

#endif
