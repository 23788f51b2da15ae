/* The two drawing commands. Each takes the target in r4, bytes a row in r6 and rows in r7, and
 * changes r0-r7. */

.if SH2

BURST_BYTES = 8

        var     copies_drawn, 4
        var     pixels_drawn, 4

/* Runs `row`, with its start in r1 and r6 in r2, for each of the rectangle's rows, and returns. */
.macro each_row row
        cmp/pl  r6
        bf      .Lrows_done\@
        cmp/pl  r7
        bf      .Lrows_done\@
.Lrow\@:
        mov     r4,r1
        mov     r6,r2
        \row
        li      ROW_BYTES,r0
        dt      r7
        bf/s    .Lrow\@
        add     r0,r4
.Lrows_done\@:
        return
.endm

.macro copy_words
1:      mov.w   @r5+,r0
        dt      r2
        mov.w   r0,@r1
        bf/s    1b
        add     #2,r1
.endm

/* The frame buffer's write FIFO holds four words. */
.macro copy_bursts
1:      .irp    register, r0, r3, r8, r9
        mov.w   @r5+,\register
        .endr
        add     #BURST_BYTES,r1
        mov     r1,r10
        .irp    register, r9, r8, r3, r0
        mov.w   \register,@-r10
        .endr
        dt      r2
        bf      1b
.endm

.macro add_bytes
1:      mov.b   @r1,r0
        dt      r2
        add     r5,r0
        mov.b   r0,@r1
        bf/s    1b
        add     #1,r1
.endm

/* Copies packed rows from r5. */
proc copy_block
        increment copies_drawn+THROUGH
        shlr    r6
        read_long burst,r0
        tst     r0,r0
        bf      copy_in_bursts
        each_row copy_words
endproc

/* Every copy's width is a multiple of BURST_BYTES. */
proc copy_in_bursts
        push    pr, r8, r9, r10
        shlr2   r6
        call    2f
        pop     r10, r9, r8, pr
        return
2:      each_row copy_bursts
endproc

/* Adds r5 to each pixel. */
proc add_pixels
        increment pixels_drawn+THROUGH
        each_row add_bytes
endproc

/* Reading a VDP register waits for the frame buffer's write FIFO. Changes r0. */
proc settle_drawing
        mov.b   @(ACCESS,gbr),r0
        tst     #FM,r0
        bt      1f
        mov.w   @(FB_CONTROL,gbr),r0
1:      return
endproc

.endif
