/* B-006: the slave transforms the vertices while the master draws. COMM7 tells it what to do, and
 * it clears that word when it has finished.
 *
 * With COLLIDES, a hook copies the index of every game command into COMM7. The game's $27 then
 * reads as the signal to drain a queue that nobody has filled. Without, only the transform signals. */

        .include "game/interface.s"

default COLLIDES, 0

SIGNAL           = COMM7
SIGNAL_SYNC      = 0x01
SIGNAL_TRANSFORM = 0x16
SIGNAL_DRAIN     = 0x27

.if M68K

proc await_commands
        await_zero w, SIGNAL
        rts
endproc

.else

        var     next_queued_job, 4      /* a routine; nothing ever queues one */

  .if COLLIDES
proc announce_command
        rts
        mov.w   r0,@(SIGNAL,gbr)
endproc
  .endif

proc serve_transform
  .ifeq COLLIDES
        put_word SIGNAL, SIGNAL_TRANSFORM
  .endif
        jump    complete_command
endproc

proc slave_idle
        mov.w   @(SIGNAL,gbr),r0
        tst     r0,r0
        bf      serve_signal
        return
endproc

.macro on_signal value, routine
        li      \routine,r1
        cmp/eq  #\value,r0
        bt      1f
.endm

proc serve_signal
        on_signal SIGNAL_SYNC, settle_drawing
        on_signal SIGNAL_TRANSFORM, transform
        on_signal SIGNAL_DRAIN, drain_jobs
        jump    2f
1:      push    pr
        jsr     @r1
        nop
        pop     pr
2:      put_word SIGNAL, 0
        return
endproc

proc drain_jobs
        read_long next_queued_job+THROUGH,r1
        jmp     @r1
        nop
endproc

.endif

        .include "game/game.s"
