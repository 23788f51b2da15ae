/* The ways in which a cached line goes stale. The read that shows it is labelled `guilty`; with
 * FAULT = 0 the line is purged first. */
        default CASE, 0
        default FAULT, 1
        default REFILLS, 100

BY_DMA = 0
BY_OWN_STORE = 1
CODE = 2
BY_FLIP = 3
BY_FILL = 4
REGISTER = 5
IN_ROM = 6
CONCURRENT = 7
OWN_DATA_OVERWRITTEN = 8
AFTER_REFILLS = 9

.if M68K
proc m68k_main
        move.b  #FM,ACCESS
        put_word COMM0, 1
        rts
endproc
.endif

.if SH2
        .data
        .balign LINE_BYTES
source: .long   1, 2, 3, 4
        .section .rodata
        .balign LINE_BYTES
constant:
        .long   5
        .text
        var     target, LINE_BYTES, LINE_BYTES

.macro await_frame_control bits, again
.Lawait\@:
        mov.w   @(FB_CONTROL,gbr),r0
        tst     #\bits,r0
        b\again .Lawait\@
.endm

proc master_main
        push    pr
        await_word COMM0, 1
  .if CASE == BY_FLIP || CASE == BY_FILL
        li      FRAME_BUFFER-THROUGH+0x400,r8
  .elseif CASE == REGISTER
        li      SYSTEM_BASE+COMM0-FAULT*THROUGH,r8
        jump    guilty
  .elseif CASE == IN_ROM
        li      constant,r8
  .elseif CASE == CODE
        li      overlay,r8
  .else
        li      target,r8
  .endif
        li      THROUGH,r9
        add     r8,r9
        mov.l   @r8,r0
        mov     #7,r2

  .if CASE == BY_DMA
        li      DMAC0,r1
        li      source,r0
        mov.l   r0,@(SAR,r1)
        mov.l   r8,@(DAR,r1)
        mov     #4,r0
        mov.l   r0,@(TCR,r1)
        li      CHCR_COPY+CHCR_DE,r0
        mov.l   r0,@(CHCR,r1)
        li      DMAOR,r3
        mov     #DMAOR_DME,r0
        mov.l   r0,@r3
1:      mov.l   @(CHCR,r1),r0
        tst     #CHCR_TE,r0
        bt      1b
  .elseif CASE == BY_OWN_STORE
        mov.l   r2,@r9
  .elseif CASE == AFTER_REFILLS
        mov.l   r8,@r9
        li      REFILLS,r10
1:      purge_line r8
        mov.l   @r8,r0
        dt      r10
        bf      1b
        mov     #7,r2
        mov.l   r2,@r9
  .elseif CASE == CODE
        li      0xE001,r0               /* mov #1,r0 */
        mov.w   r0,@r9
  .elseif CASE == BY_FLIP
        mov.l   r2,@r8
        put_word FB_CONTROL, FS
        await_frame_control FS, t
  .elseif CASE == BY_FILL
        put_word FILL_LENGTH, 7
        put_word FILL_ADDRESS, 0x200
        put_word FILL_DATA, 0x1111
        await_frame_control FEN, f
  .elseif CASE == IN_ROM
        mov.l   r2,@r8
  .elseif CASE == OWN_DATA_OVERWRITTEN
        mov.l   r2,@r8
        spend   4000
  .else
        spend   4000
  .endif

  .ifeq FAULT
        purge_line r8
  .endif
  .if CASE == CODE
        call    overlay
  .else
guilty: mov.l   @r8,r0
  .endif
        pop     pr
        return
endproc

  .if CASE == CODE
        .balign LINE_BYTES
overlay:
guilty: mov     #0,r0
        return
  .endif

proc slave_main
  .if CASE == CONCURRENT || CASE == OWN_DATA_OVERWRITTEN
        await_word COMM0, 1
        spend   2000
        li      target,r1
        mov     #9,r0
        mov.l   r0,@r1
  .endif
        return
endproc
.endif
