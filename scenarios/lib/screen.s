/* A screen of one byte a pixel, for programs that `.include "screen.s"`. A row is as long as a page
 * of the VDP's fill, so that no fill wraps. */

ROW_BYTES = 0x200
PIXELS    = LINE_TABLE_BYTES            /* the top left pixel's offset in a frame buffer */
default ROW_REPEAT, 1                   /* how many lines show each row */

.macro colour red, green, blue
        .word   (\red) + (\green) * 32 + (\blue) * 1024
.endm

.if M68K

/* Loads d0 colours from (a0), writes both line tables, turns the picture on and gives FM to the
 * SH-2s. Returns in V blank. Changes d0-d2, a0 and a1. */
proc open_screen
        lea     PALETTE,a1
1:      move.w  (a0)+,(a1)+
        subq.w  #1,d0
        bne.s   1b
        bsr.s   write_line_table
        bsr.s   write_line_table
        bsr.w   wait_vblank
        put_word VDP_MODE, MODE_PRI+MODE_PACKED
        move.b  #FM,ACCESS
        rts
endproc

/* Writes the table of the buffer being drawn, then swaps the buffers. */
proc write_line_table
        lea     FRAME_BUFFER,a0
        move.w  #PIXELS / 2,d0
        move.w  #SCREEN_HEIGHT / ROW_REPEAT - 1,d1
1:      .rept   ROW_REPEAT
        move.w  d0,(a0)+
        .endr
        addi.w  #ROW_BYTES / 2,d0
        dbra    d1,1b
swap_buffers:                           /* returns once they are swapped; changes d0 and d1 */
        move.w  FB_CONTROL,d0
        not.w   d0
        andi.w  #FS,d0
        move.w  d0,FB_CONTROL
2:      moveq   #FS,d1
        and.w   FB_CONTROL,d1
        cmp.w   d0,d1
        bne.s   2b
        rts
endproc

.else

/* Swaps the buffers, and returns once V blank has made it so. Changes r0 and r1. */
proc flip
        mov.w   @(FB_CONTROL,gbr),r0
        not     r0,r0
        and     #FS,r0
        mov.w   r0,@(FB_CONTROL,gbr)
        mov     r0,r1
1:      mov.w   @(FB_CONTROL,gbr),r0
        and     #FS,r0
        cmp/eq  r1,r0
        bf      1b
        return
endproc

.endif
