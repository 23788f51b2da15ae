/* Pixel commands go straight to the slave: parameters in COMM2-6, then a doorbell in COMM7 (B-003).
 *
 * REPAIRED adds three things. The sender also waits for the master, whose copies use the same words.
 * The width goes in COMM2's low byte alone, because the high byte is the slave's command. And the
 * slave keeps COMM7's high byte set until it has drawn, so that a copy can wait for that. */

default REPAIRED, 0

DOORBELL = COMM7

.if M68K

proc send_pixels
  .if REPAIRED
        await_zero b, DOORBELL+1
        await_zero b, COMM0+BUSY
        lsr.w   #1,d0
        move.b  d0,COMM2 + 1
  .else
        await_zero w, DOORBELL
        move.w  d0,COMM2
  .endif
        move.l  a0,COMM4
        move.w  d1,COMM3
        move.w  d2,COMM6
  .if REPAIRED
        move.b  #CMD_PIXELS,DOORBELL + 1
  .else
        put_word DOORBELL, CMD_PIXELS
  .endif
        rts
endproc

proc await_commands
        await_zero w, DOORBELL
        rts
endproc

.else

proc slave_idle
        mov.w   @(DOORBELL,gbr),r0
        tst     r0,r0
        bf      serve_doorbell
        return
endproc

proc serve_doorbell
        push    pr
        mov.l   @(COMM4,gbr),r0
        li      THROUGH,r4
        or      r0,r4
        mov.w   @(COMM3,gbr),r0
        mov     r0,r7
        mov.w   @(COMM6,gbr),r0
        mov     r0,r5
  .if REPAIRED
        mov.b   @(COMM2 + 1,gbr),r0
        extu.b  r0,r6
        shll    r6
        put_word DOORBELL, 0x100
        call    add_pixels
        call    settle_drawing
        mov     #0,r0
        mov.b   r0,@(DOORBELL,gbr)
  .else
        mov.w   @(COMM2,gbr),r0
        mov     r0,r6
        put_word DOORBELL, 0
        call    add_pixels
  .endif
        pop     pr
        return
endproc

.endif
