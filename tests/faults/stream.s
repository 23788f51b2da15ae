/* The 68000 sends more words through the FIFO than the simulator keeps for a DMAC that is slow. */

        .include "dreq.s"
        .include "words.s"

LONGS = 300

.if M68K
proc m68k_main
        lea     numbers,a0
        move.w  #LONGS * 2,d0
        bra.w   dreq_send
endproc

numbers:
        NUMBER = 0
        .rept   LONGS
        NUMBER = NUMBER + 1
        .long   NUMBER
        .endr
.endif

.if SH2
        var     packet, LONGS*4, LINE_BYTES

proc master_main
        jump    dreq_listen
endproc

proc master_cmd
        push    pr
        li      packet+THROUGH,r4
        call    dreq_receive
        li      packet+THROUGH,r4
        li      LONGS,r5
        call    sum_longs
        pop     pr
        return
endproc
.endif
