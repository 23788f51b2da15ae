/* A road, three cars and a panel. Each row is shown twice, so the picture has 112. */

HORIZON         = 36
STRIP_ROWS      = 8
ROAD_ROWS       = 8 * STRIP_ROWS
PANEL_TOP       = HORIZON + ROAD_ROWS
PANEL_ROWS      = 12
BANNER_WIDTH    = 80
BANNER_ROWS     = 5
CAR_COLUMNS     = 16
CAR_ROWS        = 8
CAR_X           = 176
CAR_Y           = HORIZON + 44
LANE_WIDTH      = 96
CLEAR           = OVERWRITE - FRAME_BUFFER

/* Colours. Adding LIT turns on a lamp, a cell of the gauge or a dash; adding SHADED darkens any. */
LIT             = 1
SHADED          = 0x80
ROAD            = 1
WHITE           = ROAD + LIT
LAMP            = 3
PANEL           = 5
GRASS           = 8
KERB            = 9
HILL            = 10
TYRE            = 11
BODIES          = 12                    /* three */
SKY             = 15
SKY_SHADES      = 12
GAME_COLOURS    = 2 * SHADED

.if M68K

.macro tone red, green, blue
        colour  \red*.Llight/4, \green*.Llight/4, \blue*.Llight/4
.endm

        .section .rodata
game_palette:
  .irp light, 4, 3
        .Llight = \light
1:      tone    0, 0, 0
        tone    11, 11, 13              /* road */
        tone    31, 31, 31
        tone    12, 0, 0                /* lamp */
        tone    31, 20, 0
        tone    2, 2, 6                 /* panel */
        tone    8, 8, 12
        tone    6, 31, 10
        tone    6, 22, 6                /* grass */
        tone    29, 4, 4
        tone    9, 13, 19
        tone    2, 2, 2
        tone    31, 28, 2               /* bodies */
        tone    4, 12, 31
        tone    28, 3, 6
        .Li = 0
    .rept SKY_SHADES
        tone    (5+2*.Li), (14+.Li*4/3), 31
        .Li = .Li + 1
    .endr
        .org    1b + 2 * SHADED
  .endr
        .text

.else

/* Fills the row that began at .Lrow up to column x, if it is not there yet. */
.macro run_to x, colour
        .Lend = \x
  .if .Lend > SCREEN_WIDTH
        .Lend = SCREEN_WIDTH
  .endif
  .if .Lend > .Lx
        .fill   .Lend - .Lx, 1, \colour
        .Lx = .Lend
  .endif
.endm

.macro rows count, row
        .Ly = 0
  .rept \count
        .Lx = 0
        \row
        .Ly = .Ly + 1
  .endr
.endm

.macro hill x, top, slope
  .if .Ly > \top
        run_to  \x-(.Ly-\top)*\slope, .Lsky
        run_to  \x+(.Ly-\top)*\slope, HILL
  .endif
.endm

.macro sky_row
        .Lsky = SKY + .Ly * SKY_SHADES / HORIZON
        hill    70, 20, 4
        hill    130, 27, 5
        hill    240, 16, 4
        run_to  SCREEN_WIDTH, .Lsky
.endm

.macro road_row
        .Lhalf = 8 + .Ly * 2
        .Ledge = .Lhalf + 2 + .Ly / 5
        .Lkerb = KERB + (WHITE - KERB) * (400 / (.Ly + 12) % 2)
        run_to  SCREEN_WIDTH/2-.Ledge, GRASS
        run_to  SCREEN_WIDTH/2-.Lhalf, .Lkerb
        run_to  SCREEN_WIDTH/2+.Lhalf, ROAD
        run_to  SCREEN_WIDTH/2+.Ledge, .Lkerb
        run_to  SCREEN_WIDTH, GRASS
.endm

/* A row of a drawing, with each letter `.Lwide` pixels wide. */
.macro pattern letters
  .irpc letter, \letters
        .fill   .Lwide, 1, .Link_\letter
  .endr
.endm

.Link_o = 0
.Link_T = TYRE
.Link_W = WHITE
.Link_L = LAMP
.Link__ = PANEL

/* A car of width 1 leaves out every other row. */
.macro car wide, body
        .Lwide = \wide
        .Link_B = \body
        .Ly = 0
  .irp letters, oooooooWWooooooo, ooBBBBBBBBBBBBoo, ooooBooTTooBoooo, TTTooBBBBBBooTTT, TTTBLLBBBBLLBTTT, TTTBBBBTTBBBBTTT, TTTooTTTTTTooTTT, TTTooooooooooTTT
    .rept (\wide + .Ly % 2) / 2
        pattern \letters
    .endr
        .Ly = .Ly + 1
  .endr
.endm

/* Five rows of five letters, each three dots wide. */
.macro banner rows:vararg
        .Lwide = 4
  .irp letters, \rows
        pattern \letters
        pattern _
  .endr
.endm

        .data
        .balign LINE_BYTES
panel:  .fill   SCREEN_WIDTH * PANEL_ROWS, 1, PANEL
sky:    rows    HORIZON, sky_row
road:   rows    ROAD_ROWS, road_row
far_car:  car   1, BODIES
near_car: car   2, BODIES+1
own_car:  car   4, BODIES+2
banners:
        banner  W_W_WWW_WW__W_W____, WWW_W___W_W_W_W____, WWW_WW__W_W_W_W____, W_W_W___W_W_W_W____, W_W_WWW_W_W_WWW____
        banner  WW___W___WW_WWW____, W_W_W_W_W___W______, WW__WWW_W___WW_____, W_W_W_W_W___W______, W_W_W_W__WW_WWW____
        banner  WW___W__W_W__WW_WWW, W_W_W_W_W_W_W___W__, WW__WWW_W_W__W__WW_, W___W_W_W_W___W_W__, W___W_W_WWW_WW__WWW
        banner  _WW__W___W__W______, W___W_W_W_W_W______, W_W_W_W_WWW_W______, W_W_W_W_W_W_W______, _WW__W__W_W_WWW____
        banner  WW___W__W_W_WWW____, W_W_W_W_WWW_W______, W_W_WWW_WWW_WW_____, W_W_W_W_W_W_W______, W_W_W_W_W_W_WWW____
        .text

.endif
