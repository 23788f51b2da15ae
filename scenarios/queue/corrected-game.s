/* The game, with its last `queued` commands sent through the corrected queue. The others keep the
 * three-phase handshake, so the queue's counters move to the two words that it leaves free. */

        .include "game/interface.s"

DONE = COMM3
HEAD = COMM7

        .include "queue.s"

.if M68K

proc queue_command
        move.w  d1,d4
        exg     d0,d3
        move.l  a0,d1
        cmpi.b  #CMD_COPY,d0
        bne.s   1f
        move.l  a1,d2
        bra.w   enqueue
1:      exg     d1,d2                   /* the value to add stands for the source */
        bra.w   enqueue
endproc

proc end_commands
        bra.w   flush
endproc

proc await_commands
        bra.w   drain
endproc

.else

proc master_main
        call    dreq_listen
        jump    master_loop
endproc

proc slave_idle
        mov.w   @(DONE,gbr),r0
        mov     r0,r9
        li      head+THROUGH,r1
        mov.w   @r1,r0
        cmp/eq  r9,r0
        bt      1f
        jump    take_entry
1:      jump    slave_delay
endproc

proc execute
        mov.l   @(ENTRY_SOURCE,r4),r5
        mov.w   @(ENTRY_WIDTH,r4),r0
        mov     r0,r6
        mov.w   @(ENTRY_HEIGHT,r4),r0
        mov     r0,r7
        mov.w   @(ENTRY_COMMAND,r4),r0
        cmp/eq  #CMD_COPY,r0
        bf/s    1f
        mov.l   @(ENTRY_TARGET,r4),r4
        jump    copy_block
1:      jump    add_pixels
endproc

.endif

        .include "game/game.s"
