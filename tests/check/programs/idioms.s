/* Protocols that look like faults and are none, and their neighbours that are. */
        default CASE, 0
        default FAULT, 0
        default WAITS_AGAIN, 0

PETERSON = 0            /* with FAULT nobody raises a flag before giving the turn away */
PULSE = 1               /* with FAULT the sender lowers its flag after a delay, not an answer */
CLEARS_CMD = 2          /* with FAULT the handler clears after it has looked for work */
FIRST_REQUEST = 3       /* through SDRAM; with FAULT the slave never looks */
RING_DRAIN = 4          /* the master waits for two indices to agree; with FAULT they never do */
REENTERED = 5           /* a handler waits with its mask lowered; with FAULT for ever */
SAMPLED_PAIR = 6        /* the slave samples two variables; with FAULT in mid-update */
TICK_AND_PAD = 10
RUNNING_COUNT = 11      /* cleared by its reader at the start, and read until two reads agree */
TWO_WRITERS = 12        /* a word whose bytes are a doorbell and a busy flag */
IDLE_COUNT = 13         /* a skipped count in COMM, which the 68000 reads and then overwrites */
ROUNDS = 12

.if M68K
  .if CASE == REENTERED
proc m68k_vblank
        move.w  #0x2300,sr
        put_word COMM0, 1
guilty: tst.w   COMM0
        bne.s   guilty
        move.w  COMM1,d0
        and.w   #4,d0
        lea     1f(pc),a0
        jmp     0(a0,d0.w)
1:      rte
endproc
  .endif

proc m68k_main
  .if CASE == PULSE
        spend   3000
        put_word COMM4, 1
    .if FAULT
        spend   300
    .else
        await_word COMM5, 1
    .endif
guilty: put_word COMM4, 0
  .elseif CASE == CLEARS_CMD
        moveq   #1,d1
1:      spend   9000
        move.w  d1,COMM0
        put_word INT_REQUEST, INTM
2:      cmp.w   COMM1,d1
        bne.s   2b
        addq.w  #1,d1
        cmpi.w  #ROUNDS,d1
        bne.s   1b
  .elseif CASE == TICK_AND_PAD
        moveq   #0,d1
1:      bsr.w   wait_vblank
        addq.w  #1,d1
        move.w  d1,COMM4
        move.w  d1,d0
        mulu.w  #777,d0
        move.w  d0,COMM5
        bra.s   1b
  .elseif CASE == RUNNING_COUNT
        put_word COMM4, 0x77
        put_word COMM4, 0
        put_word COMM0, 1
        moveq   #4,d1
1:      spend   2000
        move.w  COMM4,d0
        cmp.w   COMM4,d0
        bne.s   1b
        cmp.w   d1,d0
        bcs.s   1b
  .elseif CASE == TWO_WRITERS
        moveq   #ROUNDS,d1
1:      tst.b   COMM7+1
        bne.s   1b
        move.b  #0x27,COMM7+1
        dbra    d1,1b
  .elseif CASE == IDLE_COUNT
        spend   9000
        move.w  COMM4,d1
        spend   9000
        put_word COMM4, 0x4000
  .endif
        rts
endproc
.endif

.if SH2
        var     flags, 8, LINE_BYTES
        var     turn, 4, LINE_BYTES
        var     head, 4, LINE_BYTES
        var     tail, 4, LINE_BYTES

.macro peterson own, pause
        li      flags+THROUGH,r2
        li      turn+THROUGH,r3
        mov     #ROUNDS,r5
1:      mov     #1,r0
  .if FAULT == 0
        mov.l   r0,@(4*\own,r2)
  .endif
        mov     #1-\own,r0
  .if \own
guilty:
  .endif
        mov.l   r0,@r3
2:      mov.l   @(4-4*\own,r2),r0
        tst     r0,r0
        bt      3f
        mov.l   @r3,r0
        cmp/eq  #1-\own,r0
        bt      2b
3:      mov.w   @(COMM4,gbr),r0
        add     #1,r0
        mov.w   r0,@(COMM4,gbr)
        mov     #0,r0
        mov.l   r0,@(4*\own,r2)
        spend   \pause
        dt      r5
        bf      1b
.endm

proc master_cmd
  .if FAULT == 0
        acknowledge CMD_CLEAR
  .endif
        mov.w   @(COMM0,gbr),r0
        tst     r0,r0
        bt      1f
        mov.w   r0,@(COMM1,gbr)
1:
  .if FAULT && CASE == CLEARS_CMD
guilty: acknowledge CMD_CLEAR
  .endif
        return
endproc

proc master_main
  .if CASE == PETERSON
        peterson 0, 68
  .elseif CASE == PULSE
1:      mov.w   @(COMM4,gbr),r0
        tst     r0,r0
        bt      1b
        put_word COMM5, 1
    .if WAITS_AGAIN
        await_word COMM4, 0
    .endif
  .elseif CASE == CLEARS_CMD
        enable_interrupts INT_CMD
  .elseif CASE == FIRST_REQUEST
        li      head+THROUGH,r4
        li      tail+THROUGH,r5
        mov     #0,r8
1:      add     #1,r8
        mov.l   r8,@r4
guilty: mov.l   @r5,r0
        cmp/eq  r0,r8
        bf      guilty
        jump    1b
  .elseif CASE == RING_DRAIN
        li      head+THROUGH,r4
        li      tail+THROUGH,r5
        spend   2000
        mov     #1,r0
        mov.l   r0,@r4
1:      mov.l   @r4,r1
guilty: mov.l   @r5,r0
        cmp/eq  r0,r1
        bf      1b
  .elseif CASE == REENTERED
1:      await_word COMM0, 1
        put_word COMM0, 0
    .if FAULT == 0
        jump    1b
    .endif
        li      head,r1
2:      mov.l   @r1,r0
        add     #2,r0
        mov.l   r0,@r1
        and     #2,r0
        braf    r0
        nop
        nop
        jump    2b
  .elseif CASE == SAMPLED_PAIR
        li      flags+THROUGH,r4
1:      add     #100,r8
        mov.l   r8,@r4
        spend   100
        mov.l   r8,@(4,r4)
        spend   700
        jump    1b
  .elseif CASE == TICK_AND_PAD
        mov     #0,r5
1:      mov.w   @(COMM4,gbr),r0
        cmp/eq  r0,r5
        bt      1b
        mov     r0,r5
        spend   200000
        mov.w   @(COMM5,gbr),r0
        add     r0,r6
        jump    1b
  .elseif CASE == IDLE_COUNT
1:      mov.w   @(COMM4,gbr),r0
        add     #1,r0
guilty: mov.w   r0,@(COMM4,gbr)
        jump    1b
  .endif
        return
endproc

proc slave_main
  .if CASE == PETERSON
        peterson 1, 28
  .elseif CASE == FIRST_REQUEST && FAULT == 0 || CASE == RING_DRAIN
        li      head+THROUGH,r4
        li      tail+THROUGH,r5
        mov     #0,r8
1:      mov.l   @r4,r0
        cmp/eq  r0,r8
        bt/s    1b
        mov     r0,r8
    .if FAULT == 0
        mov.l   r8,@r5
        jump    1b
    .endif
  .elseif CASE == SAMPLED_PAIR
        li      flags+THROUGH,r4
1:      spend   1012
guilty: mov.l   @r4,r1
    .if FAULT
        mov.l   @(4,r4),r2
    .endif
        jump    1b
  .elseif CASE == RUNNING_COUNT
        await_word COMM0, 1
        mov     #0,r8
1:      spend   1500
        add     #1,r8
        mov     r8,r0
        mov.w   r0,@(COMM4,gbr)
        cmp/eq  #5,r0
        bf      1b
  .elseif CASE == TWO_WRITERS
1:      call    serve_doorbell
        jump    1b
  .endif
        return
endproc

proc serve_doorbell
        mov.w   @(COMM7,gbr),r0
        tst     r0,r0
        bt      1f
        put_word COMM7, 0x100
        spend   2000
        mov     #0,r0
        mov.b   r0,@(COMM7,gbr)
1:      return
endproc
.endif
