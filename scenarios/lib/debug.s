/* The debug port's macros, for a source that is assembled for both kinds of CPU. */

.if M68K
        .include "cosim-debug-m68k.s"
.else
        .include "cosim-debug-sh2.s"
.endif
