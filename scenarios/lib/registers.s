/* The console's addresses and bits. A register that both sides have keeps one name: on the 68000
 * it is an address, and on an SH-2 an offset from GBR, as in `mov.w @(COMM0,gbr),r0`. */

.if M68K
SYSTEM          = 0xA15100
VDP             = 0xA15180
PALETTE         = 0xA15200
FRAME_BUFFER    = 0x840000
OVERWRITE       = 0x860000
.else
SYSTEM_BASE     = 0x20004000            /* what GBR holds */
SYSTEM          = 0
VDP             = 0x100
PALETTE         = 0x20004200
FRAME_BUFFER    = 0x24000000
OVERWRITE       = 0x24020000
.endif

/* System registers. */
ACCESS          = SYSTEM + 0x00         /* byte */
  FM            = 0x80
DREQ_CONTROL    = SYSTEM + 0x07         /* byte */
  DREQ_FULL_BIT = 7
  DREQ_68S      = 0x04
  RV            = 0x01
DREQ_SOURCE     = SYSTEM + 0x08
DREQ_TARGET     = SYSTEM + 0x0C
DREQ_LENGTH     = SYSTEM + 0x10
FIFO            = SYSTEM + 0x12
  FIFO_BLOCK_WORDS = 4
COMM0           = SYSTEM + 0x20
COMM1           = SYSTEM + 0x22
COMM2           = SYSTEM + 0x24
COMM3           = SYSTEM + 0x26
COMM4           = SYSTEM + 0x28
COMM5           = SYSTEM + 0x2A
COMM6           = SYSTEM + 0x2C
COMM7           = SYSTEM + 0x2E
  M_OK          = 0x4D5F4F4B            /* the boot ROMs' greetings, in COMM0:1 and COMM2:3 */
  S_OK          = 0x535F4F4B
PWM_CONTROL     = SYSTEM + 0x30
PWM_CYCLE       = SYSTEM + 0x32
PWM_LEFT        = SYSTEM + 0x34
PWM_RIGHT       = SYSTEM + 0x36
PWM_MONO        = SYSTEM + 0x38

/* The 32X VDP, by words. */
VDP_MODE        = VDP + 0x0
  MODE_PACKED   = 1
  MODE_DIRECT   = 2
  MODE_RUNS     = 3
  MODE_PRI      = 0x80
VDP_SHIFT       = VDP + 0x2
FILL_LENGTH     = VDP + 0x4
FILL_ADDRESS    = VDP + 0x6
FILL_DATA       = VDP + 0x8
FB_CONTROL      = VDP + 0xA
  VBLK          = 0x8000
  FEN           = 0x02
  FS            = 0x01

SCREEN_WIDTH    = 320
SCREEN_HEIGHT   = 224
LINE_TABLE_BYTES = 0x200

/* Where an SH-2 sees things. Add THROUGH or PURGE to a cached address. */
SH2_ROM         = 0x02000000
SDRAM           = 0x06000000
THROUGH         = 0x20000000
PURGE           = 0x40000000
LINE_BYTES      = 16

.if M68K

ADAPTER         = SYSTEM + 0x01         /* byte */
  REN_BIT       = 7
  RES           = 0x02
  ADEN          = 0x01
INT_REQUEST     = SYSTEM + 0x02
  INTM          = 0x01
  INTS          = 0x02
BANK            = SYSTEM + 0x04

H_VECTOR        = 0x000070
ROM_WINDOW      = 0x880000
SH2_IMAGE_OFFSET = 0x8000               /* in the cartridge; the linker scripts have the same */
BANK_WINDOW     = 0x900000
VERSION         = 0xA10001
PAD1_DATA       = 0xA10003
PAD2_DATA       = 0xA10005
PAD1_CONTROL    = 0xA10009
PAD2_CONTROL    = 0xA1000B
  PAD_TH        = 0x40
Z80_BUS         = 0xA11100
Z80_RESET       = 0xA11200
MARS_ID         = 0xA130EC
MAPPER_CONTROL  = 0xA130F1              /* area n's page is the byte at MAPPER_CONTROL + 2n */
TMSS            = 0xA14000
MD_DATA         = 0xC00000
MD_CONTROL      = 0xC00004
  MD_VBLANK     = 0x08                  /* in the status */
  MD_SET        = 0x8000                /* + register << 8 + value */
  MD_VRAM_WRITE = 0x40000000
  MD_CRAM_WRITE = 0xC0000000
MD_HV_COUNTER   = 0xC00008
PSG             = 0xC00011

SR_MASKED       = 0x2700
SR_OPEN         = 0x2000

.else

INT_ENABLE      = SYSTEM + 0x01         /* byte; a word write would also write FM */
  INT_V         = 0x08
  INT_H         = 0x04
  INT_CMD       = 0x02
  INT_PWM       = 0x01
H_COUNT         = SYSTEM + 0x04
VRES_CLEAR      = SYSTEM + 0x14
V_CLEAR         = SYSTEM + 0x16
H_CLEAR         = SYSTEM + 0x18
CMD_CLEAR       = SYSTEM + 0x1A
PWM_CLEAR       = SYSTEM + 0x1C

SR_MASKED       = 0xF0
SR_OPEN         = 0x20                  /* Sega forbids level 0, and level 1 is noise */
ON_CHIP_LEVEL   = 4                     /* for IPRA and IPRB */
ON_CHIP_VECTOR  = 72                    /* for the VCR registers */

/* On-chip units (SH7604 manual). An indented name is an offset from the unit, or a value. */
FRT             = 0xFFFFFE10
  TIER          = 0
  FTCSR         = 1
  FRC           = 2
  OCR           = 4
  FRT_TCR       = 6
  TOCR          = 7
  TOCR_OLVLA    = 0x02
  TOCR_OLVLB    = 0x01
IPRB            = 0xFFFFFE60
DRCR0           = 0xFFFFFE71
WDT             = 0xFFFFFE80
  WTCNT_KEY     = 0x5A00
  WTCSR_KEY     = 0xA500
  WTCSR_STOP    = 0x18
  WTCSR_ENABLE  = 0x38                  /* interval mode; add the divider's code */
CCR             = 0xFFFFFE92
  CCR_CP        = 0x10
  CCR_CE        = 0x01
IPRA            = 0xFFFFFEE2
VCRWDT          = 0xFFFFFEE4
DMAC0           = 0xFFFFFF80
DMAC1           = 0xFFFFFF90
  SAR           = 0
  DAR           = 4
  TCR           = 8
  CHCR          = 12
  CHCR_FIFO     = 0x44E0                /* words from the DREQ FIFO to rising addresses */
  CHCR_COPY     = 0x5AE0                /* longwords from memory to memory */
  CHCR_IE       = 0x04
  CHCR_TE       = 0x02
  CHCR_DE       = 0x01
VCRDMA0         = 0xFFFFFFA0
VCRDMA1         = 0xFFFFFFA8
DMAOR           = 0xFFFFFFB0
  DMAOR_DME     = 0x01

.endif
