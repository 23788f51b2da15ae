/* One game frame, the same under every protocol; interface.s lists what a protocol may replace. */

ROW_REPEAT = 2

/* Calls a routine on the 68000, if the protocol has defined it. */
.macro hook routine
  .ifdef \routine
        bsr.w   \routine
  .endif
.endm

        .include "screen.s"
        .include "game/art.s"
        .include "game/draw.s"
        .include "game/handshake.s"
        .include "game/dispatch.s"
        .include "game/vint.s"
        .include "game/scenes.s"
        .include "game/commands.s"

.if M68K

default send_copy, handshake_copy
default send_pixels, handshake_pixels

SWING_STEPS     = 64
SWING_STRIDE    = 39                    /* near the golden section, which spreads any few frames */
SPEND_PASS_CYCLES = 10

        var     pictures_begun, 4
        var     pictures_shown, 4
        var     is_unshown, 2           /* a picture has been submitted, and not yet flipped to */

proc m68k_main
        hook    open_protocol
1:      bsr.w   read_pads
        bsr.w   step_scene
        tst.w   needs_picture
        beq.s   2f
        bsr.s   game_frame
        bra.s   1b
2:      bsr.w   show_picture
        move.l  idle_state,d0
        bsr.w   await_vint
        bra.s   1b
endproc

proc game_frame
        clr.w   needs_picture
        move.b  #SLAVE_RENDER,SLAVE_COMMAND
        bsr.s   game_logic
        bsr.w   prepare_commands
        bsr.w   await_slave
        bsr.w   show_picture            /* the last one, if the barrier is late */
        bsr.w   submit_commands
        hook    end_commands
        addq.l  #1,pictures_begun
        st      is_unshown
        tst.l   late_barrier
        beq.w   show_picture
        rts
endproc

/* The swing is one video frame by default. Pictures then take two video frames or three, and the
 * mean frame rate follows every cycle that a protocol saves. */
proc game_logic
        move.l  pictures_begun,d1
        mulu.w  #SWING_STRIDE,d1
        andi.w  #SWING_STEPS - 1,d1
        move.l  logic_swing,d0
        divu.w  #SWING_STEPS,d0
        mulu.w  d1,d0
        add.l   logic_cycles,d0
        divu.w  #SPEND_PASS_CYCLES,d0
1:      dbra    d0,1b
        rts
endproc

proc show_picture
        tst.w   is_unshown
        beq.s   2f
        bsr.s   frame_barrier
1:      moveq   #VINT_FLIP,d0
        bsr.w   await_vint
        tst.w   is_unshown
        bne.s   1b
2:      rts
endproc

/* The slave takes SLAVE_SYNC only after what it has begun, so its answer means that it has drawn
 * everything. */
proc frame_barrier
        await_zero b, COMM0+BUSY
  .ifdef await_commands
        tst.l   barrier
        beq.s   1f
        bsr.w   await_commands
  .endif
1:      move.b  #SLAVE_SYNC,SLAVE_COMMAND
        bra.w   await_slave
endproc

proc await_slave
        await_zero b, SLAVE_COMMAND
        rts
endproc

.endif
