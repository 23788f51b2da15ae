/* Calls compiled C, which the test puts into the cartridge: the 68000's at 0x10000, and then the
 * slave's at 0x11000. */

.if M68K
proc m68k_main
        jsr     0x890000
        put_word COMM2, 1
        rts
endproc
.else
proc slave_main
        await_word COMM2, 1
        li      0x02011000,r0
        jmp     @r0
        nop
endproc
.endif
