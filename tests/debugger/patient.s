/* What the debugger's tests attach to. Each CPU counts for ever, in routines of the same names:
 * `outer` calls `inner`, which reads `count`, adds `stride` and writes it back. Each also tells its
 * count in a COMM word of its own. The SH-2s' counts lie in a line each.
 * All three take the V interrupt. */

.if M68K
        var     count, 4
        var     spare, 4

proc m68k_main
1:      bsr     outer
        spend   20000
        bra     1b
endproc

proc m68k_vblank
        addq.l  #1,spare
        rte
endproc

proc outer
        link    a6,#0
        bsr     inner
after:  unlk    a6
        rts
endproc

proc inner
        link    a6,#0
middle: moveq   #1,d1
reads:  move.l  count,d0
        add.l   d1,d0
writes: move.l  d0,count
tells:  move.w  d0,COMM2
told:   unlk    a6
        rts
endproc

.else
        var     master_count, LINE_BYTES, LINE_BYTES
        var     slave_count, LINE_BYTES, LINE_BYTES
        var     spare, LINE_BYTES, LINE_BYTES

.macro count_for_ever count, word, cycles
        li      \count,r4
        stc     gbr,r5
        add     #\word,r5
1:      call    outer
        spend   \cycles
        jump    1b
.endm

proc master_main
        enable_interrupts INT_V
        count_for_ever master_count, COMM4, 50000
endproc

proc slave_main
        enable_interrupts INT_V
        count_for_ever slave_count, COMM6, 70000
endproc

proc master_v
slave_v:
        acknowledge V_CLEAR
        return
endproc

proc outer
        push    pr
        call    inner
after:  pop     pr
        return
endproc

proc inner
        nop
middle: mov     #1,r1
reads:  mov.l   @r4,r0
        add     r1,r0
writes: mov.l   r0,@r4
branch: bra     told
tells:  mov.w   r0,@r5                  /* in the delay slot */
        nop
told:   return
endproc
.endif
