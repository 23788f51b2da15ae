/* All three CPUs use the debug port. The 68000 counts in COMM at odd moments and each SH-2 prints
 * what it samples there, without waiting, so that running ahead goes wrong and is done again. Then
 * the slave asserts that `broken` is 0, and the 68000 exits, with 3 if `failing`. */

        .include "debug.s"

COUNT = 40

.if M68K
        .section .rodata
failing:
        .word   0
        .text

proc m68k_main
        moveq   #-5,d2
        move.l  #0x600D,a0
        cmp.w   d2,d2
        cosim_print "68000: "
        cosim_print_decimal d2
        cosim_print ", "
        cosim_print_hex a0
        cosim_print " "
        cosim_print_hex #0xFEEDBEEF
        cosim_print "\n"
        cosim_assert eq, "the macros changed the flags"
1:      addq.w  #1,COMM2
        spend   7000
        cmpi.w  #COUNT,COMM2
        bne.s   1b
        await_word COMM3, 1
        await_word COMM4, 1
        tst.w   failing
        beq.w   2f
        cosim_exit 3
2:      cosim_exit 0
        cosim_print "too late\n"
        rts
endproc
.endif

.if SH2
        .balign 4
broken: .long   0

proc sample
        mov     #COUNT,r3
1:      spend   20000
        mov.w   @(COMM2,gbr),r0
        mov     r0,r4
        sett
        cosim_print "saw "
        cosim_print_decimal r0
        cosim_print "\n"
        cosim_assert t, "the macros changed T"
        cmp/eq  r0,r4
        cosim_assert t, "the macros changed r0"
        dt      r3
        bt      2f
        jump    1b
2:      return
endproc

proc master_main
        push    pr
        call    sample
        put_word COMM3, 1
        pop     pr
        return
endproc

proc slave_main
        push    pr
        call    sample
        li      broken,r1
        mov.l   @r1,r1
        tst     r1,r1
        cosim_assert t, "it is broken"
        put_word COMM4, 1
        pop     pr
        return
endproc
.endif
