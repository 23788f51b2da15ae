/* For a console whose 68000 has a window onto SDRAM. The 68000 hands the master numbers through
 * SDRAM alone, and the slave sums a word that the 68000 keeps changing, so that the state depends
 * on the exact order. `flaw` is poked into both programs. */

WINDOW = 0x400000 - SDRAM
COUNT = 50
CACHED = 1                              /* the master reads the number through its cache */
HASTY = 2                               /* the 68000 signals before it has written the number */
SILENT = 3                              /* the master gives no answer */

.if M68K
        .section .rodata
flaw:   .word   0
        .text

proc m68k_main
        spend   2000
        moveq   #1,d2
1:      cmpi.w  #HASTY,flaw
        bne.s   2f
        move.w  d2,WINDOW + sh2_sent
        spend   100
2:      move.w  d2,WINDOW + sh2_number
        move.w  d2,WINDOW + sh2_sent
3:      cmp.w   WINDOW + sh2_taken,d2
        bne.s   3b
        spend   3000
        addq.w  #1,d2
        cmpi.w  #COUNT,d2
        bls.s   1b
        rts
endproc
.endif

.if SH2
        .balign 4
flaw:   .long   0
        var     sent, LINE_BYTES, LINE_BYTES
        var     taken, LINE_BYTES, LINE_BYTES
        var     number, LINE_BYTES, LINE_BYTES
        var     sum, LINE_BYTES, LINE_BYTES
        var     samples, LINE_BYTES, LINE_BYTES

proc master_main
        li      flaw,r0
        mov.l   @r0,r0
        li      number+THROUGH,r3
        cmp/eq  #CACHED,r0
        bf      1f
        li      number,r3
1:      li      taken+THROUGH,r2
        cmp/eq  #SILENT,r0
        bf      2f
        add     #2,r2
2:      li      sent+THROUGH,r1
        li      sum+THROUGH,r7
        mov     #0,r4
        mov     #0,r6
3:      mov.w   @r1,r0
        cmp/eq  r0,r4
        bt      3b
        mov     r0,r4
        mov.w   @r3,r5
        add     r5,r6
        mov.l   r6,@r7
        mov.w   r4,@r2
        jump    3b
endproc

proc slave_main
        li      sent+THROUGH,r1
        li      samples+THROUGH,r2
        li      3000,r3
        mov     #0,r4
1:      mov.w   @r1,r0
        add     r0,r4
        spend   100
        dt      r3
        bf      1b
        mov.l   r4,@r2
        return
endproc
.endif
