/* The 68000 gives the orders. */

/* scenario.json writes its parameters over these. */
        .section .rodata
stripes:
        .word   MOST_STRIPES
hasty:  .word   0

colours:
        colour  0, 0, 0
        .irp    i, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
        colour  2*\i+3, 8+\i, 31-2*\i
        .endr
        .text

proc m68k_main
        lea     colours,a0
        moveq   #1 + MOST_STRIPES,d0
        bsr.w   open_screen

        moveq   #1,d2                   /* the stripe */
        moveq   #0,d3                   /* the total so far */
1:      move.w  d2,ARGUMENT
        put_word COMMAND, PAINT
        tst.w   hasty
        bne.s   2f
        await_word COMMAND, 0
2:      add.w   d2,d3
        addq.w  #1,d2
        cmp.w   stripes,d2
        bls.s   1b

        await_word COMMAND, 0
        put_word COMMAND, SHOW
        await_word COMMAND, 0
        bsr.w   wait_vblank
        bsr.w   wait_vblank

        moveq   #0,d0
        move.w  TOTAL,d0
        cosim_print "the slave's total is "
        cosim_print_decimal d0
        cosim_print "\n"
        cmp.w   d0,d3
        cosim_assert eq, "a stripe was lost"
        cosim_exit 0
        rts
endproc
