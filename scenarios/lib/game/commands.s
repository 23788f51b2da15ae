/* The 14 block copies and 21 pixel commands that make a picture. The copies repaint the whole
 * screen and the pixel commands add to it, so a command that is lost, doubled or early shows. */

.if M68K

COPY_COMMANDS   = 14
PIXEL_COMMANDS  = 21
RECORD_BYTES    = 6 * 4                 /* d0-d3, a0 and a1 */

BANDS           = 3
BAND_ROWS       = 3
DASHES          = 5
CELLS           = 8
CELL_WIDTH      = 12

        var     copy_list, COPY_COMMANDS*RECORD_BYTES
        var     pixel_list, PIXEL_COMMANDS*RECORD_BYTES
        var     coats_left, 2
        var     copies_sent, 4
        var     pixels_sent, 4

SH2_PIXELS = 0x24000000 + PIXELS

.macro place x, y, register
        lea     (SH2_PIXELS + (\y) * ROW_BYTES + \x).l,\register
.endm

.macro size width, height
        move.l  #\width,d0
        moveq   #\height,d1
.endm

.macro copy source, x, y, width, height
        lea     (\source).l,a0
        place   \x, \y, a1
        size    \width, \height
        bsr.w   add_record
.endm

proc add_record
        movem.l d0-d3/a0-a1,(a2)
        lea     RECORD_BYTES(a2),a2
        rts
endproc

/* Keeps the time in d7, and the player's distance from the right lane in d6. */
proc prepare_commands
        move.w  frames_to_go,d7
        neg.w   d7
        moveq   #0,d6
        tst.w   in_left_lane
        beq.s   1f
        moveq   #-LANE_WIDTH,d6
1:      bsr.s   prepare_copies
        bra.w   prepare_pixels
endproc

proc prepare_copies
        lea     copy_list,a2
        moveq   #CMD_COPY,d3
        copy    sh2_panel, 0, PANEL_TOP, SCREEN_WIDTH, PANEL_ROWS

        move.w  scene,d0
        mulu.w  #BANNER_WIDTH * BANNER_ROWS,d0
        lea     (sh2_banners - BANNER_WIDTH * BANNER_ROWS).l,a0
        adda.l  d0,a0
        place   24, PANEL_TOP+3, a1
        size    BANNER_WIDTH, BANNER_ROWS
        bsr.w   add_record

        copy    sh2_sky, 0, 0, SCREEN_WIDTH, HORIZON
        .irp    strip, 0, 1, 2, 3, 4, 5, 6, 7
        copy    sh2_road+\strip*STRIP_ROWS*SCREEN_WIDTH, 0, HORIZON+\strip*STRIP_ROWS, SCREEN_WIDTH, STRIP_ROWS
        .endr

        /* The overwrite image leaves out colour 0. */
        copy    sh2_far_car, CLEAR+166, HORIZON+12, CAR_COLUMNS*1, CAR_ROWS/2
        copy    sh2_near_car, CLEAR+118, HORIZON+24, CAR_COLUMNS*2, CAR_ROWS
        lea     sh2_own_car,a0
        place   CLEAR+CAR_X, CAR_Y, a1
        adda.w  d6,a1
        size    CAR_COLUMNS*4, CAR_ROWS*2
        bra.w   add_record
endproc

/* The first ones draw on the last copy, and the last ones on the first. */
proc prepare_pixels
        lea     pixel_list,a2
        moveq   #CMD_PIXELS,d3

        moveq   #LIT,d2
        size    8, 2
        .irp    column, 4, 10
        place   CAR_X+\column*4, CAR_Y+8, a0
        adda.w  d6,a0
        bsr.w   add_record
        .endr

        moveq   #0,d5
1:      moveq   #ROAD_ROWS / DASHES,d4
        bsr.w   nearing_row
        lea     SCREEN_WIDTH / 2 - 2(a0),a0
        size    4, 4
        bsr.w   add_record
        addq.w  #1,d5
        cmpi.w  #DASHES,d5
        bne.s   1b

        /* Shadows cross the whole screen, each in two parts. */
        move.w  #SHADED,d2
        moveq   #0,d5
2:      moveq   #ROAD_ROWS / BANDS,d4
        bsr.w   nearing_row
        move.l  band_split,d0
        moveq   #BAND_ROWS,d1
        bsr.w   add_record
        adda.w  d0,a0
        neg.w   d0
        addi.w  #SCREEN_WIDTH,d0
        bsr.w   add_record
        addq.w  #1,d5
        cmpi.w  #BANDS,d5
        bne.s   2b

        /* The gauge shows how near the goal is, or the letters taken. */
        moveq   #CELLS,d4
        add.w   d7,d4
        cmpi.w  #SCENE_NAME,scene
        bne.s   3f
        move.w  letters_taken,d4
3:      place   176, PANEL_TOP+3, a0
        size    CELL_WIDTH, 6
        moveq   #0,d5
4:      moveq   #LIT,d2
        cmp.w   d4,d5
        bge.s   5f
        moveq   #2 * LIT,d2
5:      bsr.w   add_record
        lea     CELL_WIDTH + 4(a0),a0
        addq.w  #1,d5
        cmpi.w  #CELLS,d5
        bne.s   4b
        rts
endproc

/* Sets a0 to the road's row for thing number d5, where things are d4 rows apart. Changes d0. */
proc nearing_row
        moveq   #7,d0
        and.w   d7,d0
        mulu.w  d5,d4
        add.w   d4,d0
        mulu.w  #ROW_BYTES,d0
        place   0, HORIZON+1, a0
        adda.l  d0,a0
        rts
endproc

/* Counts the frame's commands down in d6; the last `queued` of them go to queue_command. */
proc submit_commands
        bsr.w   send_transform
        tst.l   second_flag
        beq.s   2f
        bchg    #DONE_BIT + 1,COMM0 + FLAGS
2:      move.l  coats,d0
        move.w  d0,coats_left
        move.l  copies,d6
        add.l   pixels,d6
        mulu.w  d0,d6
1:      bsr.s   submit_coat
        subq.w  #1,coats_left
        bne.s   1b
        rts
endproc

/* Copies, then pixel commands; but the last `early_pixels` of those follow the first copy. */
proc submit_coat
        move.l  pixels,d7
        add.l   d7,pixels_sent
        sub.l   early_pixels,d7
        move.w  d7,-(sp)
        mulu.w  #RECORD_BYTES,d7
        lea     pixel_list,a3
        adda.w  d7,a3

        lea     copy_list,a2
        move.l  copies,d7
        add.l   d7,copies_sent
        beq.s   1f
        moveq   #1,d7
1:      movea.w d7,a4
        bsr.s   submit_records
        exg     a2,a3
        move.l  early_pixels,d7
        bsr.s   submit_records
        movea.l a3,a2
        move.l  copies,d7
        sub.w   a4,d7
        bsr.s   submit_records
        lea     pixel_list,a2
        move.w  (sp)+,d7
        bra.w   submit_records
endproc

/* Submits d7 records from (a2)+. A caller waits for the master before a pixel command, which is all
 * that keeps that command behind the copies; of queued commands, only the first needs that. */
proc submit_records
        bra.s   4f
1:      movem.l (a2)+,d0-d3/a0-a1
  .ifdef queue_command
        subq.w  #1,d6
        cmp.w   queued + 2,d6
        bcc.s   2f
        cmpi.b  #CMD_COPY,d3
        beq.s   5f
        move.w  queued + 2,d4
        subq.w  #1,d4
        cmp.w   d4,d6
        bne.s   5f
        bsr.s   caller_poll
5:      bsr.w   queue_command
        bra.s   4f
  .endif
2:      cmpi.b  #CMD_COPY,d3
        bne.s   3f
        jsr     send_copy
        bra.s   4f
3:      bsr.s   caller_poll
        jsr     send_pixels
4:      dbra    d7,1b
        rts
endproc

proc caller_poll
        tst.l   caller_polls
        beq.s   1f
        await_zero b, COMM0+BUSY
1:      rts
endproc

.endif
