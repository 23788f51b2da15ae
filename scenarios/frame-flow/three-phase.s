/* The original protocol: the master serves every command, by the three-phase handshake. */

        .include "game/interface.s"
        .include "game/game.s"
