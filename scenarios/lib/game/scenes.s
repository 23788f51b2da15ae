/* The pads and the scene sequencer. A picture depends only on the variables here, never on time, so
 * that a slow protocol and a fast one draw the same.
 *
 *   boot > menu > race <> pause
 *           ^      v
 *         name < results
 *
 * Start leads on. In the menu, left and right choose the lane; in the name entry, up changes the
 * letter and A takes it. */

.if M68K

/* In the order of the banners. */
SCENE_BOOT      = 0
SCENE_MENU      = 1
SCENE_RACE      = 2
SCENE_PAUSE     = 3
SCENE_RESULTS   = 4
SCENE_NAME      = 5

BUTTON_UP       = 0
BUTTON_LEFT     = 2
BUTTON_RIGHT    = 3
BUTTON_A        = 6
BUTTON_START    = 7

NAME_LETTERS    = 3

        var     pads, 4                 /* for each pad, the buttons held and those newly pressed */
        var     scene, 2
        var     scenes_seen, 2          /* a bit for each */
        var     needs_picture, 2
        var     frames_to_go, 2
        var     in_left_lane, 2
        var     letters_taken, 2
        var     name, NAME_LETTERS+1

proc read_pads
        lea     pads,a1
        lea     PAD1_DATA,a0
        bsr.s   read_pad
        lea     PAD2_DATA,a0
read_pad:
        move.b  #0,(a0)
        nop
        nop
        move.b  (a0),d0
        move.b  #PAD_TH,(a0)
        lsl.b   #2,d0
        andi.b  #0xC0,d0                /* Start and A */
        moveq   #0x3F,d1
        and.b   (a0),d1
        or.b    d1,d0
        not.b   d0
        move.b  (a1),d1
        move.b  d0,(a1)+
        eor.b   d0,d1
        and.b   d0,d1
        move.b  d1,(a1)+
        rts
endproc

/* A scene's routine is given the first pad's new presses in d2. */
proc step_scene
        move.b  pads + 1,d2
        move.w  scene,d0
        lsl.w   #2,d0
        movea.l scene_routines(pc,d0.w),a0
        jmp     (a0)
endproc

scene_routines:
        .long   scene_boot, scene_menu, scene_race, scene_pause, scene_results, scene_name

.macro on_press button, label
        btst    #\button,d2
        bne.w   \label
.endm

/* Makes scene d0 the next. A V-INT state that rearms itself cannot be waited for, and is still armed
 * while the scene's first picture is submitted. */
proc scene_transition
        move.w  d0,scene
        bset    d0,scenes_seen + 1
        move.w  #VINT_TRANSITION,vint_state
        tst.l   rearms_44
        bne.s   redraw
        await_zero w, vint_state
redraw: st      needs_picture
        rts
endproc

proc scene_boot
        bset    #SCENE_BOOT,scenes_seen + 1
        lea     game_palette,a0
        move.w  #GAME_COLOURS,d0
        bsr.w   open_screen
        tst.l   starts_in_menu
        beq.s   start_race
enter_menu:
        moveq   #SCENE_MENU,d0
        bra.s   scene_transition
endproc

proc scene_menu
        on_press BUTTON_START, start_race
        andi.b  #(1 << BUTTON_LEFT) + (1 << BUTTON_RIGHT),d2
        beq.s   1f
        btst    #BUTTON_LEFT,d2
        sne     in_left_lane
        bra.s   redraw
1:      rts
endproc

proc start_race
        move.w  race_frames + 2,frames_to_go
resume_race:
        moveq   #SCENE_RACE,d0
        bra.w   scene_transition
endproc

proc scene_race
        moveq   #SCENE_PAUSE,d0
        on_press BUTTON_START, scene_transition
        subq.w  #1,frames_to_go
        bne.w   redraw
        moveq   #SCENE_RESULTS,d0
        bra.w   scene_transition
endproc

proc scene_pause
        on_press BUTTON_START, resume_race
        rts
endproc

proc scene_results
        btst    #BUTTON_START,d2
        beq.s   1f
        move.l  #0x41414100,name        /* "AAA" */
        clr.w   letters_taken
        moveq   #SCENE_NAME,d0
        bra.w   scene_transition
1:      rts
endproc

proc scene_name
        lea     name,a0
        adda.w  letters_taken,a0
        on_press BUTTON_A, 2f
        btst    #BUTTON_UP,d2
        beq.s   1f
        addq.b  #1,(a0)
        cmpi.b  #'Z',(a0)
        bls.s   1f
        move.b  #'A',(a0)
1:      rts
2:      addq.w  #1,letters_taken
        cmpi.w  #NAME_LETTERS,letters_taken
        beq.w   enter_menu
        bra.w   redraw
endproc

.endif
