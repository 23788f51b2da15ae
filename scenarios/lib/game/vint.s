/* The 68000's V-INT handler. The main loop stores a state, which is an offset into a table, and the
 * handler clears it. */

VINT_COMMON     = 4
VINT_TRANSITION = 44
VINT_FLIP       = 84

.if M68K

SR_IN_GAME      = 0x2300
MD_STEP_2       = MD_SET + 0xF02        /* the address step, which nothing else changes */

        var     vint_state, 2
        var     frame_counter, 4        /* V-INTs that found a state */

/* Asks for state d0, and waits until V-INT has taken it. */
proc await_vint
        move.w  d0,vint_state
        await_zero w, vint_state
        rts
endproc

proc m68k_vblank
        tst.w   vint_state
        beq.s   1f
        move.w  #SR_MASKED,sr
        movem.l d0-d7/a0-a6,-(sp)
        move.w  vint_state,d0
        clr.w   vint_state
        movea.l vint_handlers(pc,d0.w),a1
        jsr     (a1)
        addq.l  #1,frame_counter
        movem.l (sp)+,d0-d7/a0-a6
        move.w  #SR_IN_GAME,sr
        hook    vint_epilogue
1:      rte
endproc

/* The picture is all the 32X's, so states that differ only in their work on the Mega Drive's VDP
 * share a handler. */
VINT_INVALID = 1                        /* an odd address */
vint_handlers:
        .long   vint_common, vint_common, vint_common, VINT_INVALID             /* 0 */
        .long   vint_status, vint_common, vint_flip, vint_common                /* 16 */
        .long   vint_common, vint_status, vint_common, vint_transition          /* 32 */
        .long   vint_common, vint_status, vint_status, vint_clear_flags         /* 48 */
        .long   VINT_INVALID, vint_flip, VINT_INVALID, VINT_INVALID             /* 64 */
        .long   VINT_INVALID, vint_flip                                         /* 80 */

proc vint_common
        move.w  #MD_STEP_2,MD_CONTROL
vint_status:
        tst.w   MD_CONTROL
        rts
endproc

/* The game's code, unlike its account, stores this state again. With `rearms_44` it therefore stays
 * armed until the main loop asks for another. */
proc vint_transition
        tst.l   rearms_44
        beq.s   vint_common
        move.w  #VINT_TRANSITION,vint_state
        bra.s   vint_common
endproc

proc vint_clear_flags
        move.b  #0,COMM0 + FLAGS
        rts
endproc

proc vint_flip
        btst    #DONE_BIT,COMM0 + FLAGS
        beq.s   1f
        bclr    #DONE_BIT,COMM0 + FLAGS
        move.b  #0,ACCESS
        bsr.w   swap_buffers
        move.b  #FM,ACCESS
        clr.w   is_unshown
        addq.l  #1,pictures_shown
1:      rts
endproc

.endif
