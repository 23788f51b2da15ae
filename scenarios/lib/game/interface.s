/* What a command protocol needs to know of the game. A variant includes this first, then defines
 * those of the hooks that it replaces, and includes "game/game.s" last.
 *
 *   68000   send_copy         a0 source, a1 target, d0 width in bytes, d1 height; may change d0-d1
 *           send_pixels       a0 target, d0 width, d1 height, d2 the value to add; the same
 *           queue_command     either of those, with the command in d3; may change d0-d5, a0 and a1
 *           end_commands      follows a picture's last command
 *           await_commands    the protocol's part of the frame barrier
 *           open_protocol     runs once, before the screen is opened
 *           vint_epilogue     runs just before the V-INT handler returns
 *   SH-2    serve_copy, serve_transform     entries of the command table
 *           announce_command  is given each command's index in r0, which it keeps
 *           slave_idle        runs whenever the slave has no command
 *           master_main, slave_main        may go on to master_loop and slave_loop
 */

/* Commands, as indices into the command table. */
CMD_TRANSFORM   = 0x16
CMD_COPY        = 0x22
CMD_PIXELS      = 0x27
COMMAND_SLOTS   = 64

/* A channel carries them. COMM is one, and these are offsets from COMM0. */
BUSY            = 0                     /* byte: trigger and busy flag */
INDEX           = 1                     /* byte */
FLAGS           = 3                     /* byte */
  DONE_BIT      = 0
DATA            = 8                     /* longword */
READY           = 12                    /* word */
  DATA_READY    = 0x0101
CHANNEL_BYTES   = 16

/* The slave's own command byte, which it clears when it has finished. */
SLAVE_COMMAND   = COMM2
  SLAVE_RENDER  = 1
  SLAVE_SYNC    = 2

/* Counts and loads. The cycles are those of the CPU that spends them. */
        parameter logic_cycles, 93000
        parameter logic_swing, 128000
        parameter transform_cycles, 160000
        parameter render_cycles, 270000
        parameter copies, 14
        parameter pixels, 21
        parameter coats, 1
        parameter queued, 0

/* The course of the game. */
        parameter starts_in_menu, 0
        parameter race_frames, 3
        parameter idle_state, 4
        parameter rearms_44, 0

/* Its habits; game.json describes them. */
        parameter caller_polls, 1
        parameter early_pixels, 0
        parameter band_split, 160
        parameter done_first, 0
        parameter second_flag, 0
        parameter burst, 0
        parameter slave_paints, 0
        parameter barrier, 1
        parameter late_barrier, 0

.if M68K

.macro await_zero size, register
.Lzero\@:
        tst.\size \register
        bne.s   .Lzero\@
.endm

.endif
