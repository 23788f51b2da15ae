/* Both SH-2s' dispatch loops. r14 points at the channel being served. */

.if SH2

SLAVE_DELAY_PASSES = 64

        var     transforms, 4
        var     renders, 4

default master_main, master_loop
default slave_main, slave_loop
default slave_idle, slave_delay
default serve_copy, serve_handshake_copy
default serve_transform, serve_own_transform

proc master_loop
        li      SYSTEM_BASE+COMM0,r14
1:      mov.b   @(COMM0 + BUSY,gbr),r0
        tst     r0,r0
        bt      1b
        call    run_command
        jump    1b
endproc

proc run_command
        mov.b   @(INDEX,r14),r0
  .ifdef announce_command
        push    pr
        call    announce_command
        pop     pr
  .endif
        and     #COMMAND_SLOTS - 1,r0
        shll2   r0
        li      command_table,r1
        mov.l   @(r0,r1),r1
        jmp     @r1
        nop
endproc

/* A command's last step. The original frees the channel, and only then sets the done flag. */
proc complete_command
        push    pr
        call    settle_drawing
        read_long done_first,r1
        tst     r1,r1
        bf      1f
        call    free_channel
        pop     pr
        jump    set_done_flag
1:      call    set_done_flag
        pop     pr
        jump    free_channel
endproc

proc free_channel
        mov     #0,r0
        rts
        mov.b   r0,@(BUSY,r14)
endproc

proc set_done_flag
        mov.b   @(FLAGS,r14),r0
        or      #1 << DONE_BIT,r0
        rts
        mov.b   r0,@(FLAGS,r14)
endproc

proc serve_own_transform
        push    pr
        call    transform
        pop     pr
        jump    complete_command
endproc

proc transform
        read_long transform_cycles,r4
        increment transforms+THROUGH
        jump    spend_cycles
endproc

proc unknown_command
        .word   0xFFFF                  /* an undefined opcode */
endproc

proc slave_loop
1:      mov.b   @(SLAVE_COMMAND,gbr),r0
        tst     r0,r0
        bf      2f
        call    slave_idle
        jump    1b
2:      and     #3,r0
        shll2   r0
        li      slave_table,r1
        mov.l   @(r0,r1),r1
        jsr     @r1
        nop
        mov     #0,r0
        mov.b   r0,@(SLAVE_COMMAND,gbr)
        jump    1b
endproc

proc slave_delay
        mov     #SLAVE_DELAY_PASSES,r0
1:      dt      r0
        bf      1b
        return
endproc

/* The slave's share of a frame, which runs beside the game logic. With `slave_paints` it changes the
 * panel's first row, which a copy will read. */
proc render
        increment renders+THROUGH
        read_long slave_paints,r1
        tst     r1,r1
        bt      2f
        li      panel,r1
        mov     #SCREEN_WIDTH / 4,r2
1:      mov.l   r0,@r1
        dt      r2
        bf/s    1b
        add     #4,r1
2:      read_long render_cycles,r4
        jump    spend_cycles
endproc

/* Stands for r4 cycles of work. */
proc spend_cycles
        shlr2   r4
        add     #1,r4
1:      dt      r4
        bf      1b
        return
endproc

        .balign 4
slave_table:
        .long   unknown_command, render, settle_drawing, unknown_command

command_table:
        .Lindex = 0
  .rept COMMAND_SLOTS
    .if .Lindex == CMD_TRANSFORM
        .long   serve_transform
    .elseif .Lindex == CMD_COPY
        .long   serve_copy
    .elseif .Lindex == CMD_PIXELS
        .long   serve_handshake_pixels
    .else
        .long   unknown_command
    .endif
        .Lindex = .Lindex + 1
  .endr

.endif
