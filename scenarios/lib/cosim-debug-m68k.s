/* cosim's debug port, for the 68000 and GNU as.
 *
 * Define the symbol COSIM_DEBUG first to use it. Without that, as for a console, every macro
 * assembles to nothing. None changes a register or a flag. They use 6 bytes of stack, so an
 * operand must not be relative to the stack pointer.
 *
 *   cosim_print "text"            adds to this CPU's line; a \n ends it
 *   cosim_print_hex operand       adds a longword, as 0x0000600D
 *   cosim_print_decimal operand   adds a signed longword
 *   cosim_assert eq, "message"    unless the flags meet that condition, fails the run, which goes on
 *   cosim_exit status             ends the run with this frame; any status but 0 fails it
 */

/* cosim wires the port if it finds the mark in the ROM. */
.macro cosim_store size, operand, offset
  .ifdef COSIM_DEBUG
        move.w  %sr,-(%sp)
        move.\size \operand,0xA15F00+\offset
        move.w  (%sp)+,%ccr
        bra.s   .Lcosim_stored\@
        .ascii  "cosimDBG"
.Lcosim_stored\@:
  .endif
.endm

.macro cosim_print text
  .ifdef COSIM_DEBUG
        move.w  %sr,-(%sp)
        move.l  %a0,-(%sp)
        lea     .Lcosim_text\@(%pc),%a0
.Lcosim_next\@:
        move.b  (%a0)+,0xA15F01
        bne.s   .Lcosim_next\@
        move.l  (%sp)+,%a0
        move.w  (%sp)+,%ccr
        bra.w   .Lcosim_printed\@
        .ascii  "cosimDBG"
.Lcosim_text\@:
        .asciz  "\text"
        .balign 2
.Lcosim_printed\@:
  .endif
.endm

.macro cosim_print_hex operand:vararg
        cosim_store l, "\operand", 4
.endm

.macro cosim_print_decimal operand:vararg
        cosim_store l, "\operand", 8
.endm

.macro cosim_assert condition, message
  .ifdef COSIM_DEBUG
        b\condition\().w .Lcosim_held\@
        cosim_print "\message"
        cosim_store w, "#0", 12
.Lcosim_held\@:
  .endif
.endm

.macro cosim_exit status
        cosim_store w, "#\status", 14
.endm
