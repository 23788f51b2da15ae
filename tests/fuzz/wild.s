/* Runs whatever machine.c puts in place of the marks. Random code soon traps or loops, so every
 * exception and interrupt starts it again at another place, with its registers on the devices. */

CODE_BYTES = 0x1000
STRIDE = 0x26

.macro random_code
        .balign 4
wild:   .ascii  "random code here"
        .org    wild + CODE_BYTES
.endm

.if M68K
        var     place, 2

proc m68k_main
        move.w  #MD_SET + 0x14,MD_CONTROL       /* H interrupts, */
        move.w  #MD_SET + 0xA04,MD_CONTROL      /* on every fifth line */
endproc

proc m68k_vblank
        lea     m68k_stack_top,sp
        movem.l pointers,a0-a5
        addi.w  #STRIDE,place
        andi.w  #CODE_BYTES - 2,place
        lea     wild,a6
        adda.w  place,a6
        move.w  #SR_OPEN,sr
        jmp     (a6)
endproc

pointers:
        .long   ACCESS, COMM0, VDP_MODE, FRAME_BUFFER, MD_DATA, PWM_CONTROL
        random_code
.endif

.if SH2
        var     shared, 256, LINE_BYTES

proc master_main
slave_main:
        put_word H_COUNT, 2
        enable_interrupts INT_H + INT_V
again:  li      SYSTEM_BASE,r0
        ldc     r0,gbr
        li      all_again,r0
        ldc     r0,vbr
        acknowledge H_CLEAR
        acknowledge V_CLEAR
        li      pointers,r15
        .irp    n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        mov.l   @r15+,r\n
        .endr
        li      SDRAM + 0x40000,r15
        add     #STRIDE,r14
        li      CODE_BYTES - 2,r0
        and     r0,r14
        li      wild,r13
        add     r14,r13
        mov     #SR_OPEN,r0
        jmp     @r13
        ldc     r0,sr
endproc

        .balign 4
pointers:
        .long   shared, shared + THROUGH, shared + PURGE, wild, SYSTEM_BASE + COMM0
        .long   SYSTEM_BASE + VDP_MODE, FRAME_BUFFER, SH2_ROM, FRT, DMAC0, 0xFFFFFF00
all_again:
        .rept   128
        .long   again
        .endr
        random_code
.endif
