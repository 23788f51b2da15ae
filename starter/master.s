/* The master SH-2 serves the 68000's commands. */

STRIPE_BYTES = SCREEN_HEIGHT / MOST_STRIPES * ROW_BYTES

proc master_main
1:      mov.w   @(COMMAND,gbr),r0
        tst     r0,r0
        bt      1b
        cmp/eq  #SHOW,r0
        bt      2f
        mov.w   @(ARGUMENT,gbr),r0
        mov     r0,r4
        call    paint_stripe
        call    tell_slave
        jump    3f
2:      call    wait_for_slave
        call    flip
3:      put_word COMMAND, 0
        jump    1b
endproc

/* Paints stripe r4, counted from 1, in colour r4. */
proc paint_stripe
        li      STRIPE_BYTES,r2
        mul.l   r4,r2
        sts     macl,r0
        li      FRAME_BUFFER+PIXELS,r1
        add     r0,r1                   /* the stripe's end */
        mov     r4,r0
        shll8   r0
        or      r4,r0                   /* two pixels */
        shlr    r2
1:      dt      r2
        bf/s    1b
        mov.w   r0,@-r1
        return
endproc

/* Leaves the mailbox's address in r1. Without THROUGH, it would poll its own cache for ever. */
proc wait_for_slave
        li      mailbox+THROUGH,r1
1:      mov.l   @r1,r0
        tst     r0,r0
        bf      1b
        return
endproc

/* Hands r4 to the slave. */
proc tell_slave
        push    pr
        call    wait_for_slave
        mov.l   r4,@r1
        pop     pr
        return
endproc
