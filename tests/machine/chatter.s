/* The frame of the programs of chatter.c, which writes the three included files.
 * d7 and r8 gather all that their CPU reads. V blank keeps COMM7 and `tick` changing, so that a
 * wait for either one ends. */

        .include "dreq.s"

.if M68K
proc m68k_main
        put_word VDP_MODE, MODE_PACKED
1:
        .include "m68k-body.s"
        bra.w   1b
endproc

proc m68k_vblank
        addq.w  #1,COMM7
        rte
endproc

proc m68k_trace
        rte
endproc

proc post
        move.w  d7,(a0)
        rts
endproc

        .data
proc with_rv
        move.w  sr,-(sp)
        move.w  #SR_MASKED,sr
        bset    #0,DREQ_CONTROL
        spend   300
        bclr    #0,DREQ_CONTROL
        move.w  (sp)+,sr
        rts
endproc
.endif

.if SH2
        var     shared, 256, LINE_BYTES
        var     inbox, 256, LINE_BYTES
        var     tick, 4, LINE_BYTES

.macro set_up
        li      shared,r9
        li      shared+THROUGH,r10
        li      FRAME_BUFFER+0x200,r11
        li      DMAOR,r1
        mov     #DMAOR_DME,r0
        mov.l   r0,@r1
        put_word PWM_CYCLE, 700
        put_word PWM_CONTROL, 0x305
.endm

.macro handler name, clear
proc \name
        acknowledge \clear
        mov.w   @(COMM6,gbr),r0
        add     r8,r0
        li      inbox+252,r1
        mov.l   r0,@r1
        mov.w   r0,@(PWM_MONO,gbr)
        return
endproc
.endm

        handler master_h, H_CLEAR
        handler master_pwm, PWM_CLEAR
        handler master_cmd, CMD_CLEAR
        handler slave_v, V_CLEAR
        handler slave_h, H_CLEAR
        handler slave_pwm, PWM_CLEAR
        handler slave_cmd, CMD_CLEAR

proc master_v
        acknowledge V_CLEAR
        li      tick,r1
        mov.l   @r1,r0
        add     #1,r0
        mov.l   r0,@r1
        return
endproc

proc master_main
        set_up
        enable_interrupts INT_V
        jump    master_body
endproc

master_body:
        .include "master-body.s"
        jump    master_body
        pool

proc slave_main
        set_up
        jump    slave_body
endproc

slave_body:
        .include "slave-body.s"
        jump    slave_body
        pool
.endif
