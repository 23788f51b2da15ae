/* The cartridge header (32X hardware manual 5.1). */

default MAPPER, 0

.macro text_field bytes, text
.Lfield\@:
        .ascii  "\text"
        .org    .Lfield\@ + \bytes, 0x20
.endm

        .section .header, "ax"

/* The 68000 uses these vectors only until ADEN is set. */
        .long   m68k_stack_top
        .long   cold_start - ROM_WINDOW
        .rept   62
        .long   m68k_crash - ROM_WINDOW
        .endr

.if MAPPER
        text_field 16, "SEGA SSF"
.else
        text_field 16, "SEGA 32X"
.endif
        text_field 16, "cosim"
        text_field 48, "cosim scenario"
        text_field 48, "cosim scenario"
        text_field 14, "GM 00000000-00"
        .word   0                       /* no checksum */
        text_field 16, "J"
        .long   0, rom_bytes - 1
        .long   0xFF0000, 0xFFFFFF
        text_field 64, ""
        text_field 16, "JUE"

/* The adapter's own vectors lead to this table, whose entries must be six bytes each. */
.macro jump_entry routine, count=1
  .rept \count
    .ifdef \routine
        jmp     (\routine).l
    .else
        jmp     (m68k_crash).l
    .endif
  .endr
.endm

        .org    0x200
        jmp     (cold_start).l          /* defined further on, so not a jump_entry */
        jump_entry m68k_crash, 7
        jump_entry m68k_trace           /* vector 9 */
        jump_entry m68k_crash, 18
        jump_entry m68k_hblank          /* vector 28 */
        jump_entry m68k_crash
        jump_entry m68k_vblank          /* vector 30 */
        jump_entry m68k_crash, 17
H_JUMP_ENTRY = ROM_WINDOW + 0x200 + 6 * 27

/* What the SH-2s' boot ROMs load, and where they go. */
        .org    0x3C0
        text_field 16, "cosim"
        .long   0
        .long   sh2_image - ROM_WINDOW, 0, sh2_load_bytes
        .long   sh2_master_start, sh2_slave_start
        .long   sh2_master_vectors, sh2_slave_vectors

        .section .sh2_image, "a"
sh2_image:
        .incbin "sh2.bin"
