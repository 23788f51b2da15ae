/* What follows from the place of the VDP's beam: interrupts, status and the HV counter. Times are
 * in Mck. `bits` selects the bits whose next change is asked for; the answer may be early. */
#ifndef COSIM_MD_BEAM_H
#define COSIM_MD_BEAM_H

#include "cosim/md/vdp.h"

/* From a line's first dot to the step of the V counter, which is also when H interrupts come. */
enum { BEAM_STEP_MCK = 2432 };

/* From a V interrupt, or a change of the enables, to the 68000's seeing it. On a console a poll can
 * catch the pending flag, and one more instruction runs after an interrupt is enabled. */
enum { BEAM_LEVEL_DELAY_MCK = 9 * MCK_PER_M68K };

enum { BEAM_H_COUNTER = 0x00ff }; /* its bits in the HV counter */

/* Moves on to this time. */
void beam_move(struct vdp_state *state, uint64_t mck);

/* The VDP is fetching no picture, so nearly all of its memory cycles are free. */
bool beam_blanked(const struct vdp_state *state);

unsigned beam_interrupt_level(const struct vdp_state *state, unsigned last_level);
void beam_acknowledge(struct vdp_state *state);

/* The same, if this is the level that the VDP requests. Returns whether it is. */
bool beam_withdraw(struct vdp_state *state, unsigned level);

/* The level does not change before this, unless a register is written. */
uint64_t beam_next_interrupt(const struct vdp_state *state);

/* The first V interrupt after `mck`, enabled or not. */
uint64_t beam_v_interrupt_after(const struct vdp_state *state, uint64_t mck);

uint16_t beam_status(const struct vdp_state *state);
uint64_t beam_status_change(const struct vdp_state *state, uint16_t bits);

/* These two take any time, as the Z80 lags. */
uint16_t beam_hv_counter(const struct vdp_state *state, uint64_t mck);
uint64_t beam_v_counter_change(uint64_t mck);

#endif
