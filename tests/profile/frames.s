/* A game's frame in three parts. The 68000 thinks out one frame while the SH-2s draw the one before:
 * the master hands the slave its half, draws its own, and flips when both are done. Each part's
 * length is a parameter, in hundredths of a video frame. */

        .include "screen.s"

        default THINK, 20
        default DRAW, 20
        default HELP, 20
        default PAUSE, 0                /* V blanks that the master lets go by */
        default RELAY, 0                /* the 68000 passes each V blank on, and waits for no one */
        default FLIPS, 10000
        default BLANK, 0                /* no picture, so that each flip is at once */

ORDER     = COMM0
JOB       = COMM2
HUNDREDTH = 3840

.if M68K
proc m68k_main
        lea     palette,a0
        moveq   #1,d0
  .if BLANK
        move.b  #FM,ACCESS
  .else
        bsr.w   open_screen
  .endif
1:      bsr.w   think
  .if RELAY
        bsr.w   wait_vblank
        spend   1000
  .else
        await_word ORDER, 0
  .endif
        put_word ORDER, 1
        bra.s   1b
endproc

proc think
        spend   THINK*HUNDREDTH/3
        rts
endproc

palette:
        colour  0, 0, 0
.endif

.if SH2
proc master_main
        push    pr
        li      FLIPS,r8
1:
  .if RELAY
        put_word ORDER, 0
  .endif
        await_word ORDER, 1
        put_word ORDER, 0
        put_word JOB, 1
        call    draw
        await_word JOB, 0
  .rept PAUSE
        call    await_vblank
  .endr
        call    flip
        dt      r8
        bf      1b
        pop     pr
        return
endproc

proc draw
        push    pr
        call    fill_spans
        pop     pr
        return
endproc

/* Five cycles a word, which is the pace of the frame buffer. */
proc fill_spans
        li      FRAME_BUFFER+PIXELS,r1
        li      DRAW*HUNDREDTH/5,r2
1:      mov.w   r2,@r1
        dt      r2
        bf      1b
        return
endproc

/* Returns as V blank ends. */
proc await_vblank
1:      mov.w   @(FB_CONTROL,gbr),r0
        cmp/pz  r0
        bt      1b
2:      mov.w   @(FB_CONTROL,gbr),r0
        cmp/pz  r0
        bf      2b
        return
endproc

proc slave_main
1:      await_word JOB, 1
        call    help
        put_word JOB, 0
        jump    1b
endproc

proc help
        spend   HELP*HUNDREDTH
        return
endproc
.endif
