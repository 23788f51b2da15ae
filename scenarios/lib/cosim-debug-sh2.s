/* cosim's debug port, for the SH-2 and GNU as.
 *
 * Define the symbol COSIM_DEBUG first to use it. Without that, as for a console, every macro
 * assembles to nothing. None changes a register or T. They use 16 bytes of stack, and cannot fill a
 * delay slot.
 *
 *   cosim_print "text"            adds to this CPU's line; a \n ends it
 *   cosim_print_hex register      adds it as 0x0000600D
 *   cosim_print_decimal register  adds it as a signed number
 *   cosim_assert t, "message"     unless T is set (f: clear), fails the run, which goes on
 *   cosim_exit status             ends the run with this frame; any status but 0 fails it
 */

/* Leaves the register's value in r2, and the port's address, 0x20005F00, in r1. */
.macro cosim_enter register=r2
        mov.l   r2,@-r15
        mov     \register,r2
        mov.l   r1,@-r15
        mov.l   r0,@-r15
        movt    r0
        mov.l   r0,@-r15
        mov     #0x20,r1
        shll16  r1
        add     #0x5F,r1
        shll8   r1
.endm

/* cosim wires the port if it finds the mark in the ROM. */
.macro cosim_leave label, text
        mov.l   @r15+,r0
        shlr    r0
        mov.l   @r15+,r0
        mov.l   @r15+,r1
        bra     .Lcosim_left\@
        mov.l   @r15+,r2
        .ascii  "cosimDBG"
  .ifnb \label
        .balign 4
\label: .asciz  "\text"
        .balign 2
  .endif
.Lcosim_left\@:
.endm

.macro cosim_store_long register, offset
  .ifdef COSIM_DEBUG
        cosim_enter \register
        mov.l   r2,@(\offset,r1)
        cosim_leave
  .endif
.endm

.macro cosim_store_word value, offset
  .ifdef COSIM_DEBUG
        cosim_enter
        mov     #\value,r0
        extu.b  r0,r0
        mov.w   r0,@(\offset,r1)
        cosim_leave
  .endif
.endm

.macro cosim_print text
  .ifdef COSIM_DEBUG
        cosim_enter
        mova    .Lcosim_text\@,r0
.Lcosim_next\@:
        mov.b   @r0+,r2
        tst     r2,r2
        bf/s    .Lcosim_next\@
        mov.w   r2,@r1
        cosim_leave .Lcosim_text\@, "\text"
  .endif
.endm

.macro cosim_print_hex register
        cosim_store_long \register, 4
.endm

.macro cosim_print_decimal register
        cosim_store_long \register, 8
.endm

.macro cosim_assert condition, message
  .ifdef COSIM_DEBUG
        b\condition .Lcosim_held\@
        cosim_print "\message"
        cosim_store_word 0, 12
.Lcosim_held\@:
  .endif
.endm

.macro cosim_exit status
        cosim_store_word \status, 14
.endm
