/* The designed queue's producer: set-up, self-test, enqueue, fallback and drain. */

.macro unless_mended step, label
        cmpi.l  #\step,mends
        bcs.s   \label
.endm

/* Begins the routine that serves from `step` on, and enters it in the table. */
.macro enqueue_from step, name
        STEP = \step
        .pushsection .rodata
  .rept STEP - .Lentries
        .long   .Llast_routine
  .endr
        .long   \name
        .popsection
        .Lentries = STEP + 1
        .Llast_routine = \name
proc \name
.endm

        .pushsection .rodata
enqueue_routines:
        .popsection
        .Lentries = 0

enqueue_from 0, enqueue_as_written
        .include "design-enqueue.s"
endproc
enqueue_from MEND_68000_ADDRESS, enqueue_addressed
        .include "design-enqueue.s"
endproc
enqueue_from MEND_TRIGGER_BIT, enqueue_triggering
        .include "design-enqueue.s"
endproc
enqueue_from MEND_BYTE_ORDER, enqueue_ordered
        .include "design-enqueue.s"
endproc
enqueue_from MEND_ENTRY_SIZE, enqueue_wide
        .include "design-enqueue.s"
endproc
enqueue_from MEND_TRIGGER_WRITE, enqueue_mended
        .include "design-enqueue.s"
endproc

proc queue_command
1:      move.b  MD_HV_COUNTER,d4
        cmp.b   first_line + 3,d4
        bcs.s   1b
        move.w  mends + 2,d4
        lsl.w   #2,d4
        lea     enqueue_routines,a5
        movea.l 0(a5,d4.w),a5
        jmp     (a5)
endproc

/* A full ring sends the command directly, and as a pixel command whatever it is. */
proc bypass_ring
        bsr.w   caller_poll
        bra.w   handshake_pixels
endproc

/* Points a0 at the head and a1 at the tail. */
proc find_ring
        movea.l #AS_WRITTEN + HEAD,a0
        unless_mended MEND_68000_ADDRESS, 1f
        movea.l #SDRAM_WINDOW + HEAD,a0
1:      lea     TAIL - HEAD(a0),a1
        rts
endproc

/* Returns when every entry has been handed over. Changes d0, a0 and a1. */
proc drain
        bsr.s   find_ring
1:      move.l  (a0),d0
        cmp.l   (a1),d0
        bne.s   1b
        rts
endproc

proc await_commands
        bra.w   drain
endproc

proc open_protocol
        bsr.s   find_ring
        move.l  #0,(a0)
        move.l  #0,(a1)
        tst.l   pings_slave
        beq.s   1f
        put_word INT_REQUEST, INTS
1:      move.b  #FM,ACCESS
        bsr.s   self_test
        bsr.w   frame_barrier
        move.b  #0,ACCESS
        rts
endproc

        var     self_test_returned, 2

/* That the drain returns is taken as proof of the whole path. */
proc self_test
        movea.l #0x04000000,a0
        moveq   #0x10,d0
        moveq   #0x20,d1
        moveq   #0x30,d2
        moveq   #CMD_PIXELS,d3
        addq.l  #1,pixels_sent
        bsr.w   queue_command
        bsr.s   drain
        addq.w  #1,self_test_returned
        rts
endproc

/* The design drains once the interrupted code's registers are back. */
proc vint_epilogue
        tst.l   vint_drains
        beq.s   1f
        unless_mended MEND_68000_REGISTERS, 2f
        movem.l d0/a0-a1,-(sp)
        bsr.w   drain
        movem.l (sp)+,d0/a0-a1
1:      rts
2:      bra.w   drain
endproc

        var     ring_depth, 4           /* the entries that waited when a picture's last was queued */

/* With `repaints`, the 68000 reuses the panel as soon as its copy has been queued. */
proc end_commands
        bsr.w   find_ring
        move.l  (a0),d0
        sub.l   (a1),d0
        andi.l  #RING_ENTRIES - 1,d0
        move.l  d0,ring_depth
        tst.l   repaints
        beq.s   1f
        move.w  pictures_begun + 2,(sh2_panel + SDRAM_WINDOW - SDRAM).l
1:      rts
endproc
