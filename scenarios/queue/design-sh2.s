/* The designed queue's consumers: the master's set-up, CMD handler and queue processor, and the slave's
 * loop. */

CMD_VECTOR      = 68
WRITTEN_VECTOR  = 72                    /* and 73, taken for levels 8 and 9 */
WRITTEN_TOCR    = 0xFFFFFF80 + 14

        var     own_channel, CHANNEL_BYTES, LINE_BYTES
        var     v_interrupts, 4
        var     stray_interrupts, 4     /* CMD interrupts that went to the game's own handler */
        var     handler_runs, 4
        var     overtakers, 4           /* direct pixel commands that passed entries of the ring */

/* Changes r0 and r1. */
.macro unless_mended step, label
        read_long mends,r0
        mov     #\step,r1
        cmp/hs  r1,r0
        bf      \label
.endm

/* Loads one value or the other. Changes r0 and r1 too. */
.macro choose step, written, mended, register
        li      \written,\register
        unless_mended \step, .Lchosen\@
        li      \mended,\register
.Lchosen\@:
.endm

proc master_main
        li      cmd_handler,r2
        choose  MEND_VECTOR, master_vectors+WRITTEN_VECTOR*4, master_vectors+CMD_VECTOR*4, r3
        mov.l   r2,@r3
        unless_mended MEND_VECTOR, 1f
        jump    2f
1:      mov.l   r2,@(4,r3)

2:      enable_interrupts INT_CMD       /* the game does so already */
        unless_mended MEND_ENABLE_BIT, 3f
        jump    4f
3:      mov.w   @(ACCESS,gbr),r0
        or      #INT_V,r0
        mov.w   r0,@(ACCESS,gbr)

4:      unless_mended MEND_RECEIVER, 5f
        return
5:      jump    master_loop
endproc

/* The game's own handlers, which the common dispatcher calls. */
proc master_cmd
        acknowledge CMD_CLEAR
        increment stray_interrupts+THROUGH
        return
endproc

proc master_v
        acknowledge V_CLEAR
        increment v_interrupts+THROUGH
        return
endproc

proc cmd_handler
        push    pr, r0, r1, r2, r3
        increment handler_runs+THROUGH
        choose  MEND_TOCR, WRITTEN_TOCR, FRT+TOCR, r2
flip_tocr:
        mov.b   @r2,r0
        xor     #TOCR_OLVLA,r0
        mov.b   r0,@r2
        unless_mended MEND_SH2_REGISTERS, 1f
        push    r4, r5, r6, r7, r8, r9
        call    serve_interrupt
        pop     r9, r8, r7, r6, r5, r4
        jump    2f
1:      call    serve_interrupt
2:      pop     r3, r2, r1, r0, pr
        rte
        nop
endproc

/* The design takes one entry and then clears. A request in between is cleared unserved. */
proc serve_interrupt
        push    pr
        read_long clear_first,r0
        tst     r0,r0
        bf      1f
        call    process_entry
late_clear:
        acknowledge CMD_CLEAR
        jump    3f
1:      acknowledge CMD_CLEAR
2:      call    process_entry
        bf      2b
3:      pop     pr
        return
endproc

.macro offer_phase register
        mov.l   \register,@(DATA,r9)
        li      DATA_READY,r0
        mov.w   r0,@(READY,r9)
.endm

.macro await_zero offset
.Lzero\@:
        mov.b   @(\offset,r9),r0
        tst     r0,r0
        bf      .Lzero\@
.endm

/* Hands the entry at the tail to the slave; T is set if there was none. Changes r0-r9. */
proc process_entry
        choose  MEND_SH2_ADDRESS, AS_WRITTEN, SDRAM_THROUGH, r3
        li      HEAD,r8
        add     r3,r8
        mov.l   @r8,r0
        mov.l   @(TAIL - HEAD,r8),r7
        cmp/eq  r0,r7
        bf      1f
        return

1:      push    pr
        call    read_entry
        li      SYSTEM_BASE+COMM0,r9
        unless_mended MEND_OWN_CHANNEL, 2f
        li      own_channel+THROUGH,r9
        await_zero BUSY
2:      mov     r2,r0
        mov.b   r0,@(INDEX,r9)
        offer_phase r4
        mov     #1,r0
        mov.b   r0,@(BUSY,r9)
        unless_mended MEND_ENTRY_SIZE, 3f
        await_zero READY
        offer_phase r5
3:      await_zero READY
        offer_phase r6

        mov     r7,r0
        add     #1,r0
        and     #RING_ENTRIES - 1,r0
        mov.l   r0,@(TAIL - HEAD,r8)
        pop     pr
        rts
        clrt
endproc

/* Reads entry r7 of the SDRAM at r3: the command to r2 and its phases to r4, r5 and r6. A narrow entry
 * has no pointer, so its size goes first. */
proc read_entry
        mov     r7,r2
        shll2   r2
        shll    r2
        add     r2,r3
        li      RING,r4
        unless_mended MEND_ENTRY_SIZE, 1f
        li      WIDE_RING,r4
        add     r2,r4
1:      add     r4,r3

        mov.w   @r3+,r2
        mov.w   @r3+,r4
        mov.w   @r3+,r5
        mov.w   @r3+,r6
        shll16  r5
        xtrct   r4,r5
        shll16  r6
        mov     r5,r4
        unless_mended MEND_ENTRY_SIZE, 2f
        mov.l   @r3+,r4
        mov     r2,r0
        cmp/eq  #CMD_COPY,r0
        bf      2f
        mov     r4,r6
        mov.l   @r3,r4
2:      return
endproc

proc slave_main
        enable_interrupts INT_CMD
        jump    slave_loop
endproc

/* Only `pings_slave` makes a request. */
proc slave_cmd
        spend   4000
        acknowledge CMD_CLEAR
        return
endproc

proc slave_idle
        unless_mended MEND_RECEIVER, 3f
        li      SYSTEM_BASE+COMM0,r14
        mov.b   @(BUSY,r14),r0
        tst     r0,r0
        bf      serve_direct_command
        li      own_channel+THROUGH,r14
        mov.b   @(BUSY,r14),r0
        tst     r0,r0
        bt      2f
        jump    run_command
2:      return
3:      jump    slave_delay
endproc

proc serve_direct_command
        mov.b   @(INDEX,r14),r0
        cmp/eq  #CMD_PIXELS,r0
        bf      1f
        unless_mended MEND_OWN_CHANNEL, 1f
        li      SDRAM_THROUGH+HEAD,r1
        mov.l   @r1+,r0
        mov.l   @r1,r1
        cmp/eq  r0,r1
        bt      1f
        increment overtakers+THROUGH
1:      jump    run_command
endproc
