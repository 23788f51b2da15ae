/* The body of enqueue, assembled once for each STEP of `mends` that changes it, so that no test of
 * that parameter adds to its cycles. It takes the command in d3 and its parameters in d0-d2, and
 * changes d4, d5 and a1. */

  .if STEP >= MEND_68000_ADDRESS
        .Lsdram = SDRAM_WINDOW
  .else
        .Lsdram = AS_WRITTEN
  .endif
  .if STEP >= MEND_ENTRY_SIZE
        movea.l a1,a5
  .endif

1:      movea.l #.Lsdram + HEAD,a1
        move.l  (a1),d4
        move.l  d4,d5
        addq.l  #1,d5
        andi.l  #RING_ENTRIES - 1,d5
        movea.l #.Lsdram + TAIL,a1
        cmp.l   (a1),d5
        beq.w   2f

        move.l  d4,d5
  .if STEP >= MEND_ENTRY_SIZE
        lsl.l   #4,d5
        movea.l #.Lsdram + WIDE_RING,a1
  .else
        lsl.l   #3,d5
        movea.l #.Lsdram + RING,a1
  .endif
        adda.l  d5,a1
  .if STEP >= MEND_BYTE_ORDER
        move.w  d3,(a1)+
  .else
        move.b  d3,(a1)+
        move.b  #0,(a1)+
  .endif
        move.w  d0,(a1)+
        move.w  d1,(a1)+
        move.w  d2,(a1)+
  .if STEP >= MEND_ENTRY_SIZE
        move.l  a0,(a1)+
        move.l  a5,(a1)+
  .endif

        addq.l  #1,d4
        andi.l  #RING_ENTRIES - 1,d4
        movea.l #.Lsdram + HEAD,a1
        move.l  d4,(a1)

  .if STEP >= MEND_TRIGGER_WRITE
trigger:
        put_word INT_REQUEST, INTM
  .else
        move.w  INT_REQUEST,d4
    .if STEP >= MEND_TRIGGER_BIT
        ori.w   #INTM,d4
    .else
        ori.w   #0x0800,d4
    .endif
        move.w  d4,INT_REQUEST
  .endif
        rts

2:      tst.l   waits_for_room
        bne.s   1b
        bra.w   bypass_ring
