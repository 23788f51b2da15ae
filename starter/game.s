/* One cartridge with three programs. This file is assembled once for the 68000 and once for the
 * SH-2s; lib/ adds the header, the start-up code, the registers' names and the macros.
 *
 * The protocol: the 68000 sends the master one command for each stripe of the picture. The master
 * paints it, and passes its number on to the slave, which adds the numbers up. */

COMMAND  = COMM0                        /* set by the 68000, cleared by the master when done */
ARGUMENT = COMM1
TOTAL    = COMM2                        /* set by the slave */

PAINT = 1
SHOW  = 2

MOST_STRIPES = 14

        .include "debug.s"
        .include "screen.s"
.if M68K
        .include "m68k.s"
.else
        .include "master.s"
        .include "slave.s"
.endif
