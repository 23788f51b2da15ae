/* B-003 and B-004 together. FORGETFUL=1 makes it B-005, and REPAIRED=1 the smallest repair. */

        .include "game/interface.s"
        .include "pixel-doorbell.s"
        .include "single-copy.s"
        .include "game/game.s"
