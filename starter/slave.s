/* The slave SH-2 adds up the numbers that the master leaves in SDRAM. */

        var     mailbox, 4              /* 0 while it is empty */

proc slave_main
        li      mailbox+THROUGH,r1
        mov     #0,r2                   /* the total */
1:      mov.l   @r1,r0
        tst     r0,r0
        bt      1b
        add     r0,r2
        mov     r2,r0
        mov.w   r0,@(TOTAL,gbr)
        mov     #0,r0
        mov.l   r0,@r1
        jump    1b
endproc
