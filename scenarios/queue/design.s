/* The game with the queue as it was designed: the 68000 appends to a ring in SDRAM and interrupts
 * the master, which makes the three-phase handshake with the slave on its behalf.
 *
 * Its defects hide one another. `mends` says how many are mended, in the order below; the numbers
 * are those of docs/virtua-racing.md. Three more have a parameter each. */

        .include "game/interface.s"

MEND_68000_ADDRESS  = 1                 /* Q1; this needs a console with a window onto SDRAM */
MEND_TRIGGER_BIT    = 2                 /* Q5 */
MEND_VECTOR         = 3                 /* Q6 */
MEND_TOCR           = 4                 /* Q7 */
MEND_SH2_ADDRESS    = 5                 /* Q2 */
MEND_RECEIVER       = 6                 /* Q10: the slave serves COMM0, as the design supposes */
MEND_BYTE_ORDER     = 7                 /* Q8 */
MEND_ENTRY_SIZE     = 8                 /* Q9 */
MEND_OWN_CHANNEL    = 9                 /* Q11 */
MEND_SH2_REGISTERS  = 10                /* Q15 */
MEND_68000_REGISTERS = 11               /* Q14 */
MEND_ENABLE_BIT     = 12                /* Q4 */
MEND_TRIGGER_WRITE  = 13                /* Q18 */

        parameter mends, 0
        parameter clear_first, 0        /* Q12 */
        parameter vint_drains, 1        /* Q13 */
        parameter waits_for_room, 0     /* Q17 */
        parameter first_line, 0
        parameter pings_slave, 0
        parameter repaints, 0

/* Where the design believes SDRAM to be, for both sides, and where it is. */
AS_WRITTEN      = 0x22000000
SDRAM_WINDOW    = 0x400000
SDRAM_THROUGH   = SDRAM + THROUGH

/* Offsets in SDRAM. An entry is the command and d0-d2, as words; a wide one adds a0 and a1. */
RING            = 0x3F000
WIDE_RING       = 0x3EC00
HEAD            = 0x3F200               /* a longword from 0 to 63, which the 68000 writes */
TAIL            = 0x3F204               /* the same, which the master writes */
RING_ENTRIES    = 64

.if M68K
        .include "design-68000.s"
.else
        .include "design-sh2.s"

/* The game's cartridge is all $FF at HEAD and TAIL. An emulator that leaves the cartridge mapped
 * there therefore shows a ring that is always empty. */
        .section .rodata
        .fill   0x38000, 1, 0xFF
        .text
.endif

        .include "game/game.s"
