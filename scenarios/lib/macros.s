/* Macros. README.md lists them, with the registers that each one changes. */

/* A routine, up to `endproc`. */
.macro proc name
  .if SH2
        .subsection .Lcode_subsection
  .endif
        .balign 2
        .type   \name, @function
\name:
  .macro endproc
        .size   \name, . - \name
    .if SH2
        pool
    .endif
        .purgem endproc
  .endm
.endm

/* A variable that starts as zero: in work RAM on the 68000, in SDRAM on the SH-2s. */
.macro var name, bytes, alignment=4
        .pushsection .bss
        .balign \alignment
        .type   \name, @object
        .size   \name, \bytes
\name:  .space  \bytes
        .popsection
.endm

/* Gives a parameter its value unless the build has set it. */
.macro default name, value
  .ifndef \name
    \name = \value
  .endif
.endm

/* A longword that all three CPUs can read, and that a scenario can poke at the SH-2's symbol. The
 * 68000 reads it where the SH-2s' data lies in the cartridge. */
.macro parameter name, value
  .if SH2
        .pushsection .data
        .balign 4
        .type   \name, @object
        .size   \name, 4
\name:  .long   \value
        .popsection
  .else
        \name = sh2_\name + (ROM_WINDOW + SH2_IMAGE_OFFSET - SDRAM)
  .endif
.endm

.if M68K

.macro put_word register, value
        move.w  #\value,\register
.endm

.macro await_word register, value
.Lawait\@:
        cmpi.w  #\value,\register
        bne.s   .Lawait\@
.endm

/* Stands for work that takes about so many of this CPU's cycles. */
.macro spend cycles
        move.w  #(\cycles) / 10,d0
.Lspend\@:
        dbra    d0,.Lspend\@
.endm

.else

/* Constants collect in the subsection after the code's own, so that they land just behind it. */
.Lcode_subsection = 0

.macro pool
        .Lcode_subsection = .Lcode_subsection + 2
        .subsection .Lcode_subsection
.endm

/* Loads any 32-bit value. It is PC-relative, so it cannot fill a delay slot. */
.macro li value, register
        .subsection .Lcode_subsection + 1
        .balign 4
.Lconstant\@:
        .long   \value
        .subsection .Lcode_subsection
        mov.l   .Lconstant\@,\register
.endm

.macro read_long variable, register
        li      \variable,\register
        mov.l   @\register,\register
.endm

.macro increment variable
        li      \variable,r1
        mov.l   @r1,r0
        add     #1,r0
        mov.l   r0,@r1
.endm

.macro push registers:vararg
  .irp register, \registers
    .ifc \register, pr
        sts.l   pr,@-r15
    .else
        mov.l   \register,@-r15
    .endif
  .endr
.endm

.macro pop registers:vararg
  .irp register, \registers
    .ifc \register, pr
        lds.l   @r15+,pr
    .else
        mov.l   @r15+,\register
    .endif
  .endr
.endm

.macro call routine
        bsr     \routine
        nop
.endm

.macro jump label
        bra     \label
        nop
.endm

.macro return
        rts
        nop
.endm

.macro put_word register, value
  .if (\value) >= -128 && (\value) < 128
        mov     #\value,r0
  .else
        li      \value,r0
  .endif
        mov.w   r0,@(\register,gbr)
.endm

/* The value is from -128 to 127. */
.macro await_word register, value
.Lawait\@:
        mov.w   @(\register,gbr),r0
        cmp/eq  #\value,r0
        bf      .Lawait\@
.endm

.macro spend cycles
        li      (\cycles)/4,r0
.Lspend\@:
        dt      r0
        bf      .Lspend\@
.endm

.macro enable_interrupts sources
        mov     #\sources,r0
        mov.b   r0,@(INT_ENABLE,gbr)
.endm

/* Clears an interrupt request. The read makes sure that the write has left the write buffer. */
.macro acknowledge register
        mov.w   r0,@(\register,gbr)
        mov.w   @(\register,gbr),r0
.endm

/* Drops the cache line that holds the cached address in `register`, which is not r0. */
.macro purge_line register
        li      PURGE,r0
        mov.l   r0,@(r0,\register)
.endm

.endif

        .text
