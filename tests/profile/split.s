/* Programs whose split is known by construction. Each CPU starts its part in frame 3 or 4, and is
 * done well before frame 12. */

GO = COMM0

.if M68K
        var     ticks, 2
        var     spins, 4

proc m68k_main
        bsr.w   m68k_work
        bsr.w   m68k_await_tick
        bsr.w   m68k_await_tick
        put_word GO, 1
        bsr.w   m68k_await_tick
        bsr.w   m68k_read_video
        bsr.w   m68k_await_tick
        put_word GO, 2
        bsr.w   m68k_await_tick
        put_word GO, 3
        put_word INT_REQUEST, INTM
        bsr.w   m68k_await_tick
        put_word GO, 4
        rts
endproc

/* 8 + 9,999 * 10 + 14 + 16 cycles of its own. */
proc m68k_work
        move.w  #9999,d0
1:      dbra    d0,1b
        rts
endproc

/* Two wait states for each of 100 reads. */
proc m68k_read_video
        moveq   #99,d0
1:      move.w  VDP_MODE,d1
        dbra    d0,1b
        rts
endproc

/* Nothing of this loop reaches a bus that the trace shows, and it counts twice while it waits. */
proc m68k_await_tick
        move.w  ticks,d0
1:      addq.l  #1,d2
        addq.l  #1,spins
        cmp.w   ticks,d0
        beq.s   1b
        rts
endproc

proc m68k_vblank
        addq.w  #1,ticks
        rte
endproc
.endif

.if SH2
LINES = 100
        var     table, LINES*16, 16
        var     heartbeat, 4

proc master_main
        push    pr
        enable_interrupts INT_CMD
        call    work
        call    outer
        call    miss
        call    read_through
        call    await_counting
        call    await_calling
        call    await_in_time
        call    await_delaying
        pop     pr
        return
endproc

/* Four cycles a pass. */
proc work
        spend   40000
        return
endproc

proc outer
        push    pr
        call    work
        call    work
        pop     pr
        return
endproc

/* Searches memory, which is work although it only reads and tests. */
proc miss
        li      table,r1
        mov     #LINES,r2
1:      mov.l   @r1,r0
        tst     r0,r0
        bf      2f
        dt      r2
        bf/s    1b
        add     #16,r1
2:      return
endproc

proc read_through
        li      table+THROUGH,r1
        mov     #LINES,r2
1:      mov.l   @r1,r0
        dt      r2
        bf      1b
        return
endproc

/* Counts in a register, in COMM and in memory. */
proc await_counting
        li      heartbeat,r2
1:      add     #1,r3
        mov     r3,r0
        mov.w   r0,@(COMM7,gbr)
        mov.l   @r2,r0
        add     #1,r0
        mov.l   r0,@r2
        mov.w   @(GO,gbr),r0
        cmp/eq  #1,r0
        bf      1b
        return
endproc

proc await_calling
        push    pr
1:      call    get_order
        cmp/eq  #2,r0
        bf      1b
        pop     pr
        return
endproc

proc get_order
        push    r8
        mov.w   @(GO,gbr),r0
        pop     r8
        return
endproc

proc await_in_time
        li      1000000,r1
1:      mov.w   @(GO,gbr),r0
        cmp/eq  #3,r0
        bt      2f
        dt      r1
        bf      1b
2:      return
endproc

proc await_delaying
1:      spend   400
        mov.w   @(GO,gbr),r0
        cmp/eq  #4,r0
        bf      1b
        return
endproc

proc master_cmd
        acknowledge CMD_CLEAR
        spend   8000
        return
endproc

/* Counts in COMM alone, which is skipped in one step; then sleeps. */
proc slave_main
        mov     #0,r1
1:      add     #1,r1
        mov     r1,r0
        mov.w   r0,@(COMM6,gbr)
        mov.w   @(GO,gbr),r0
        cmp/eq  #2,r0
        bf      1b
2:      sleep
        jump    2b
endproc
.endif
