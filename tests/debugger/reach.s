/* Accesses that reach memory by another way than a plain load or store: through the banked window,
 * from the Z80, and by a fill from each side. */

PAINTED     = COMM0
FROM_Z80    = COMM1
WRAPPING    = 0x2FE                     /* a fill of four words from here ends at word $201 */

.if M68K
Z80_RAM     = 0xA00000
FIXED_ROM   = 0x880000

proc m68k_main
        lea     marker + BANK_WINDOW - FIXED_ROM,a0
        move.w  #1,BANK
in_bank_1:
        move.w  (a0),d0
        clr.w   BANK
in_bank_0:
        move.w  (a0),d0

        move.w  #3,FILL_LENGTH
        move.w  #WRAPPING,FILL_ADDRESS
fills:  move.w  #0x1111,FILL_DATA
        spend   200
        move.b  #FM,ACCESS
        put_word PAINTED, 1

        lea     z80_program(pc),a0
        lea     Z80_RAM,a1
        moveq   #z80_program_end - z80_program - 1,d0
1:      move.b  (a0)+,(a1)+
        dbra    d0,1b
        clr.w   Z80_RESET
        spend   200
        move.w  #0x100,Z80_RESET
        clr.w   Z80_BUS
        rts
endproc

marker: .word   0x600D

/* The Z80's bank register takes bits 15 to 23 of an address, one a write. */
.macro z80_bank address
        .irp    bit, 15, 16, 17, 18, 19, 20, 21, 22, 23
        .byte   0x3E, (\address) >> \bit & 1    /* ld a,bit */
        .byte   0x32, 0x00, 0x60                /* ld ($6000),a */
        .endr
.endm

/* Counts for ever in the low byte of FROM_Z80. */
z80_program:
        z80_bank FROM_Z80
        .byte   0x21, (FROM_Z80 + 1) & 0xFF, (FROM_Z80 >> 8) & 0x7F | 0x80      /* ld hl,address */
        .byte   0x34                            /* $30: inc (hl) */
        .byte   0x10, 0xFE                      /* djnz . */
        .byte   0x18, 0xFB                      /* jr $30 */
z80_program_end:
        .even

.else

proc master_main
        await_word PAINTED, 1
        put_word FILL_LENGTH, 3
        put_word FILL_ADDRESS, WRAPPING
        li      0x2222,r0
fills:  mov.w   r0,@(FILL_DATA,gbr)
        return
endproc
.endif
