/* B-003: pixel commands go to the slave by doorbell, and copies keep the three-phase handshake. */

        .include "game/interface.s"
        .include "pixel-doorbell.s"
        .include "game/game.s"
