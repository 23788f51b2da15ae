/* The three-phase handshake. DATA carries a longword at a time, and READY says that it is there. */

.if M68K

.macro first_phase command, value
        move.l  \value,COMM0 + DATA
        put_word COMM0+READY, DATA_READY
        move.b  #\command,COMM0 + INDEX
        move.b  #1,COMM0 + BUSY
.endm

.macro size_phase
        await_zero b, COMM0+READY
        move.w  d0,COMM0 + DATA
        move.w  d1,COMM0 + DATA + 2
        put_word COMM0+READY, DATA_READY
.endm

.macro last_phase size, value
        await_zero b, COMM0+READY
        move.\size \value,COMM0 + DATA
        put_word COMM0+READY, DATA_READY
.endm

proc handshake_copy
        await_zero b, COMM0+BUSY
        first_phase CMD_COPY, a1
        size_phase
        last_phase l, a0
        rts
endproc

/* It leaves the wait for the last command to its callers. */
proc handshake_pixels
        first_phase CMD_PIXELS, a0
        size_phase
        last_phase w, d2
        rts
endproc

proc send_transform
        await_zero b, COMM0+BUSY
        move.b  #CMD_TRANSFORM,COMM0 + INDEX
        move.b  #1,COMM0 + BUSY
        rts
endproc

.else

.macro take_phase register
.Lphase\@:
        mov.w   @(READY,r14),r0
        tst     r0,r0
        bt      .Lphase\@
        mov.l   @(DATA,r14),\register
        mov     #0,r0
        mov.w   r0,@(READY,r14)
.endm

/* Takes a command's phases from the channel at r14, into the registers that draw.s wants. */
proc take_phases
        take_phase r4
        take_phase r7
        take_phase r5
        swap.w  r7,r6
        extu.w  r6,r6
        rts
        extu.w  r7,r7
endproc

proc serve_handshake_copy
        push    pr
        call    take_phases
        call    copy_block
        pop     pr
        jump    complete_command
endproc

proc serve_handshake_pixels
        push    pr
        call    take_phases
        bsr     add_pixels
        shlr16  r5
        pop     pr
        jump    complete_command
endproc

.endif
