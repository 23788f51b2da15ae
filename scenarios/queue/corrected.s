/* Draws a moving picture through the queue, 35 commands a frame, with a barrier before each flip. */

        .include "screen.s"
        .include "queue.s"
        .include "draw.s"
        .include "scene.s"

PICTURES = 300
default FIRST_PICTURE, 0
default COATS, 1                        /* how often each picture is drawn */

FINISHED = COMM0                        /* pictures that the 68000 knows to be drawn */
SHOWN    = COMM1                        /* pictures that the master has flipped to */

.if M68K

proc m68k_main
        lea     scene_palette,a0
        move.w  #SCENE_COLOURS,d0
        bsr.w   open_screen
        move.w  #FIRST_PICTURE,d7
1:      .rept   COATS
        bsr.w   enqueue_scene
        .endr
        bsr.w   drain
        addq.w  #1,d7
        move.w  d7,FINISHED
2:      read_counter SHOWN, d0
        cmp.w   d7,d0
        bne.s   2b
        cmpi.w  #PICTURES,d7
        bne.s   1b
        rts
endproc

.else

        var     broken_barriers, 4

/* The SH-2s have FM, so the master flips for the 68000. */
proc master_main
        call    dreq_listen
        li      FIRST_PICTURE,r8        /* pictures shown */
        mov     #0,r9                   /* the commands in them */
1:      add     #1,r8
        li      COATS*SCENE_COMMANDS,r0
        add     r0,r9
        exts.w  r9,r9
2:      mov.w   @(FINISHED,gbr),r0
        cmp/eq  r8,r0
        bf      2b
        call    flip

        /* The slave must have drawn all of this picture, and none of the next. */
        mov.w   @(DONE,gbr),r0
        cmp/eq  r9,r0
        bt      3f
        increment broken_barriers
3:      mov     r8,r0
        mov.w   r0,@(SHOWN,gbr)
        jump    1b
endproc

proc slave_main
        li      head+THROUGH,r8
        mov     #0,r9                   /* done */
await_entry:
        mov.w   @r8,r0
        cmp/eq  r9,r0
        bf      1f
        spend   64                      /* leaves the bus to the DMA */
        jump    await_entry
1:      call    take_entry
        jump    await_entry
endproc

.endif
