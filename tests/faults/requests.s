/* Counts interrupts: the 68000's V blanks, the master's watchdog, and the slave's first vector. */

.if M68K
        var     ticks, 2

proc m68k_main
        put_word INT_REQUEST, INTS
        rts
endproc

proc m68k_vblank
        addq.w  #1,ticks
        rte
endproc
.endif

.if SH2
EVERY_16384 = WTCSR_KEY + WTCSR_ENABLE + 1

        var     overflows, 4
        var     first_vector, 4

.macro put_at address, value
        li      \address,r1
        li      \value,r0
        mov.w   r0,@r1
.endm

proc master_main
        put_at  VCRWDT, ON_CHIP_VECTOR<<8
        put_at  IPRA, ON_CHIP_LEVEL<<4
        put_at  WDT, EVERY_16384
        spend   70000
        put_at  WDT, WTCSR_KEY+WTCSR_STOP
        return
endproc

proc master_on_chip
        li      WDT,r1
        mov.b   @r1,r0
        put_at  WDT, EVERY_16384
        li      overflows+THROUGH,r1
        mov.l   @r1,r0
        add     #1,r0
        mov.l   r0,@r1
        return
endproc

/* It opens its mask with both CMD and V waiting, and has a vector for each. */
proc slave_main
        li      SR_MASKED,r0
        ldc     r0,sr
        li      own_vectors,r0
        ldc     r0,vbr
        enable_interrupts INT_CMD+INT_V
        spend   20000
1:      mov.w   @(FB_CONTROL,gbr),r0
        cmp/pz  r0
        bt      1b
        spend   200
        mov     #SR_OPEN,r0
        ldc     r0,sr
2:      jump    2b
endproc

.macro own_handler name, vector
proc \name
        li      first_vector+THROUGH,r1
        mov     #\vector,r0
        mov.l   r0,@r1
1:      jump    1b
endproc
.endm

        own_handler own_cmd, 68
        own_handler own_v, 70

        .balign 4
own_vectors:
        .space  68*4
        .long   own_cmd, 0, own_v
.endif
