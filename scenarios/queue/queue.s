/* A command queue from the 68000 to the slave.
 *
 * The 68000 cannot reach SDRAM, so it stages commands in work RAM and sends them in batches
 * through the DREQ FIFO. The master's DMA puts them in a ring, and the slave alone executes them,
 * which keeps their order. Three 16-bit counters wrap freely, and each has one writer:
 *
 *   sent   68000    work RAM
 *   head   master   SDRAM, copied to HEAD
 *   done   slave    DONE
 *
 * The program supplies the slave's loop, and its `execute`, which is given an entry in r4 and may
 * change r0-r7. */

        .include "dreq.s"

default DONE, COMM4
default HEAD, COMM5

RING_ENTRIES    = 64
STAGING_ENTRIES = 128

/* An entry is two FIFO blocks, and one cache line. */
ENTRY_COMMAND   = 0
ENTRY_SEQUENCE  = 2
ENTRY_SOURCE    = 4
ENTRY_TARGET    = 8
ENTRY_WIDTH     = 12
ENTRY_HEIGHT    = 14
ENTRY_BYTES     = 16

.if M68K

        var     staging, STAGING_ENTRIES*ENTRY_BYTES
        var     staged, 2
        var     sequence, 2
        var     sent, 2

/* A read that meets the other side's write is undefined, so two in a row must agree. */
.macro read_counter register, result
.Lread\@:
        move.w  \register,\result
        cmp.w   \register,\result
        bne.s   .Lread\@
.endm

/* Stages command d0 with source d1, target d2, width d3 and height d4. Changes d5 and a0. */
proc enqueue
        cmpi.w  #STAGING_ENTRIES,staged
        bne.s   1f
        bsr.s   flush
1:      move.w  staged,d5
        lsl.w   #4,d5
        lea     staging,a0
        adda.w  d5,a0
        move.w  d0,(a0)+
        move.w  sequence,(a0)+
        move.l  d1,(a0)+
        move.l  d2,(a0)+
        move.w  d3,(a0)+
        move.w  d4,(a0)+
.ifdef DROP                             /* for the test that loses the command of this number */
        cmpi.w  #DROP,sequence
        beq.s   2f
.endif
        addq.w  #1,staged
2:      addq.w  #1,sequence
        rts
endproc

/* Sends everything that is staged. Never call it from an interrupt. Changes a0. */
proc flush
        movem.l d0-d2/a1,-(sp)
        lea     staging,a0
        bra.s   next_batch
await_landing:
        read_counter HEAD, d0
        cmp.w   sent,d0
        bne.s   await_landing
await_room:
        read_counter DONE, d1
        sub.w   sent,d1
        addi.w  #RING_ENTRIES,d1        /* the free slots */
        beq.s   await_room

        moveq   #RING_ENTRIES - 1,d0
        and.w   sent,d0
        moveq   #RING_ENTRIES,d2
        sub.w   d0,d2                   /* the slots before the ring wraps */
        cmp.w   d1,d2
        bls.s   1f
        move.w  d1,d2
1:      cmp.w   staged,d2
        bls.s   2f
        move.w  staged,d2

2:      move.w  d2,d0
        lsl.w   #3,d0
        bsr.w   dreq_send
        add.w   d2,sent
        sub.w   d2,staged
next_batch:
        tst.w   staged
        bne.s   await_landing
        movem.l (sp)+,d0-d2/a1
        rts
endproc

/* Returns when the slave has executed every command so far. Changes d0 and a0. */
proc drain
        bsr.w   flush
1:      read_counter DONE, d0
        cmp.w   sent,d0
        bne.s   1b
        rts
endproc

.else

        .section .high, "aw", @nobits
        .balign LINE_BYTES
ring:   .space  RING_ENTRIES * ENTRY_BYTES
head:   .space  2
        .text

        var     executed, 4
        var     out_of_order, 4

/* Turns the counter in r0 into its slot's cached address, in r4. */
.macro slot_address
        and     #RING_ENTRIES - 1,r0
        shll2   r0
        shll2   r0
        li      ring,r4
        add     r0,r4
.endm

proc master_cmd
        push    pr
        li      head+THROUGH,r6
        mov.w   @r6,r7
        mov     r7,r0
        slot_address
        li      THROUGH,r0
        add     r0,r4
        call    dreq_receive
        shlr2   r0
        shlr    r0                      /* words to entries */
        add     r7,r0
        mov.w   r0,@r6
        mov.w   r0,@(HEAD,gbr)
        pop     pr
        return
endproc

/* Executes the entry at `done`, which is in r9 and is not `head`, and counts it. Changes r0-r7. */
proc take_entry
        push    pr
        mov     r9,r0
        slot_address
        purge_line r4
        mov.w   @(ENTRY_SEQUENCE,r4),r0
        cmp/eq  r9,r0
        bt      1f
        increment out_of_order
1:      call    execute
        mov.w   @(FB_CONTROL,gbr),r0    /* waits for the frame buffer's write FIFO */
        increment executed
        add     #1,r9
        exts.w  r9,r9
        mov     r9,r0
        pop     pr
        rts
        mov.w   r0,@(DONE,gbr)
endproc

.endif
