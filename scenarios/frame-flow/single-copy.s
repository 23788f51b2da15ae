/* A block copy whose parameters all go at once, in COMM2-6 (B-004).
 *
 * FORGETFUL frees COMM0 as soon as they are read, so that the sender never waits for the copy before
 * (B-005). REPAIRED makes the sender wait for the slave too; the master then leaves the other flags
 * alone, and does not look for a command before its trigger. */

default FORGETFUL, 0
default REPAIRED, 0

.if M68K

proc send_copy
        await_zero b, COMM0+BUSY
  .if REPAIRED
        await_zero w, DOORBELL
  .endif
        move.l  a0,COMM3
        move.b  d1,COMM3
        move.l  a1,COMM5
        lsr.w   #1,d0
        move.b  d0,COMM2 + 1
        move.b  #CMD_COPY,COMM0 + INDEX
copy_trigger:
        move.b  #1,COMM0 + BUSY
        await_zero b, COMM0+INDEX
        rts
endproc

.else

/* Reads the 24 bits of a pointer from two words, and adds `base`. Changes r0 and r1. */
.macro take_pointer words, base, register
        mov.w   @(\words,gbr),r0
        extu.b  r0,\register
        shll16  \register
        mov.w   @(\words + 2,gbr),r0
        extu.w  r0,r0
        li      \base,r1
        or      r1,r0
        or      r0,\register
.endm

proc serve_copy
        push    pr
1:      take_pointer COMM3, SDRAM, r5
        take_pointer COMM5, FRAME_BUFFER-THROUGH, r4
        mov.b   @(COMM3,gbr),r0
        extu.b  r0,r7
        mov.b   @(COMM2 + 1,gbr),r0
        extu.b  r0,r6
        shll    r6
        mov     #0,r0
        mov.b   r0,@(COMM0 + INDEX,gbr)
  .if FORGETFUL
        call    free_channel
        call    copy_block
        pop     pr
        jump    set_done_flag
  .elseif REPAIRED
        call    copy_block
        pop     pr
        jump    complete_command
  .else
        call    copy_block
        put_word COMM1, 0
        call    set_done_flag
        call    free_channel
early_look:
        mov.b   @(COMM0 + INDEX,gbr),r0
        cmp/eq  #CMD_COPY,r0
        bt      1b
        tst     r0,r0
        bt      2f
        mov     #1,r0
        mov.b   r0,@(COMM0 + BUSY,gbr)
2:      pop     pr
        return
  .endif
endproc

.endif
