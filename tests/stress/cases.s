/* Programs that pass a plain run, and leave `result` at 1 unless one sort of fault hits them. CASE
 * chooses one. */

IN_SLOT = 1             /* the store that races is in a delay slot */
BEFORE_INTERRUPT = 2    /* an interrupt must come earlier, between two stores */
AFTER_INTERRUPT = 3     /* likewise, later */
TWO_HOLDS = 4           /* one hold is not long enough */
ROOMY = 5               /* all the holds of a run are not long enough */
FILL = 6                /* a wait for a fill counts cycles */
BEAM = 7                /* a palette store is on time only just */
BEFORE_SLEEP = 8        /* a wake-up must come between the look at its flag and SLEEP */
TORN_LONG = 9           /* a read must come between the halves of the 68000's longword */

GO = COMM2
DATA = COMM3

.if M68K
proc m68k_main
  .if CASE == FILL || CASE == BEAM
        move.b  #FM,ACCESS
  .endif
  .if CASE == BEAM
        put_word GO, 1
        rts
  .endif
        spend   2000
        put_word GO, 1
  .if CASE == BEFORE_INTERRUPT
        spend   900
        put_word INT_REQUEST, INTM
  .elseif CASE == BEFORE_SLEEP
        spend   500
        put_word DATA, 1
        put_word INT_REQUEST, INTM
  .elseif CASE == TORN_LONG
        move.l  #0x10001,COMM4
  .elseif CASE == AFTER_INTERRUPT
        put_word INT_REQUEST, INTM
  .endif
        rts
endproc
.endif

.if SH2
        var     result, 4
        var     pair, 8

.macro set_result
        li      result,r1
        mov.l   r0,@r1
.endm

.if CASE == IN_SLOT || CASE == TWO_HOLDS || CASE == ROOMY
proc master_main
        await_word GO, 1
  .if CASE == IN_SLOT
        spend   1500
  .elseif CASE == TWO_HOLDS
        spend   6500
  .else
        spend   24000
  .endif
        mov.w   @(DATA,gbr),r0
        set_result
        return
endproc

proc slave_main
        await_word GO, 1
        put_word COMM4, 1
        mov     #1,r0
        rts
late:   mov.w   r0,@(DATA,gbr)
endproc
.endif

.if CASE == BEFORE_INTERRUPT || CASE == AFTER_INTERRUPT
proc master_main
        enable_interrupts INT_CMD
        await_word GO, 1
        spend   1200
        li      pair,r1
        mov     #7,r0
        mov.l   r0,@r1
late:   mov.l   r0,@(4,r1)
        return
endproc

proc master_cmd
        acknowledge CMD_CLEAR
        li      pair,r1
        mov.l   @r1,r2
        mov.l   @(4,r1),r3
        cmp/eq  r2,r3
        movt    r0
        set_result
        return
endproc
.endif

.if CASE == FILL
proc master_main
        await_word GO, 1
        put_word FILL_LENGTH, 100
        put_word FILL_ADDRESS, 0x100
        put_word FILL_DATA, 1
        spend   800
        li      FRAME_BUFFER+0x200,r1
        mov.w   @r1,r0
        set_result
        return
endproc
.endif

.if CASE == BEFORE_SLEEP
proc master_main
        enable_interrupts INT_CMD
        await_word GO, 1
1:      mov.w   @(DATA,gbr),r0
        tst     r0,r0
        bf      2f
nap:    sleep
        jump    1b
2:      set_result
        return
endproc

proc master_cmd
        acknowledge CMD_CLEAR
        return
endproc
.endif

.if CASE == TORN_LONG
proc master_main
        await_word GO, 1
        spend   2000
        mov.l   @(COMM4,gbr),r0
        swap.w  r0,r1
        cmp/eq  r0,r1
        movt    r0
        set_result
        return
endproc
.endif

.if CASE == BEAM
proc master_main
        await_word GO, 1
        put_word VDP_MODE, MODE_PACKED
        enable_interrupts INT_H
        return
endproc

proc master_h
        acknowledge H_CLEAR
        mov     #1,r0
        li      PALETTE,r1
        mov.w   r0,@r1
        set_result
        return
endproc
.endif
.endif
