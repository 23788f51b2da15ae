/* The console's CPUs, clocks and pads.
 *
 * A "time" is a count of SH-2 cycles (Sclk) since power-on. Every 68000 cycle begins on one.
 * Video is counted in the master clock (Mck). Time 0 is the first dot of line 0 of frame 0; a line
 * is its picture and then its H blank, and a frame is its picture and then its V blank. */
#ifndef COSIM_BASE_CONSOLE_H
#define COSIM_BASE_CONSOLE_H

#include <stdbool.h>
#include <stdint.h>

/* Of two accesses at one time, that of the lower number comes first. */
enum cpu { CPU_M68K, CPU_MSH2, CPU_SSH2, CPU_COUNT };

static inline const char *cpu_name(enum cpu cpu)
{
    return cpu == CPU_M68K ? "m68k" : cpu == CPU_MSH2 ? "msh2" : "ssh2";
}

#define TIME_NEVER UINT64_MAX

enum {
    SCLK_PER_M68K = 3,
    MCK_PER_M68K = 7,
    MCK_PER_Z80 = 15,
    LINE_MCK = 3420,
    PICTURE_MCK = 2560,
    SCREEN_WIDTH = 320,
    SCREEN_MAX_HEIGHT = 240,
};

static inline unsigned console_lines(bool pal)
{
    return pal ? 313 : 262;
}

static inline uint32_t console_mck_hz(bool pal)
{
    return pal ? 53203424 : 53693175;
}

static inline uint64_t time_to_mck(uint64_t time)
{
    return time * MCK_PER_M68K / SCLK_PER_M68K;
}

/* The first time at or after `mck`. */
static inline uint64_t time_from_mck(uint64_t mck)
{
    return (mck * SCLK_PER_M68K + MCK_PER_M68K - 1) / MCK_PER_M68K;
}

static inline uint64_t frame_start_time(uint64_t frame, bool pal)
{
    return time_from_mck(frame * console_lines(pal) * LINE_MCK);
}

static inline uint64_t frame_at_time(uint64_t time, bool pal)
{
    return time_to_mck(time) / LINE_MCK / console_lines(pal);
}

static inline uint64_t time_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t time_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t time_distance(uint64_t a, uint64_t b)
{
    return time_max(a, b) - time_min(a, b);
}

struct picture {
    unsigned height;
    uint8_t rgb[SCREEN_MAX_HEIGHT][SCREEN_WIDTH][3];
};

enum pad_kind { PAD_THREE_BUTTON, PAD_SIX_BUTTON, PAD_NONE };

enum pad_button {
    PAD_UP = 1 << 0,
    PAD_DOWN = 1 << 1,
    PAD_LEFT = 1 << 2,
    PAD_RIGHT = 1 << 3,
    PAD_B = 1 << 4,
    PAD_C = 1 << 5,
    PAD_A = 1 << 6,
    PAD_START = 1 << 7,
    PAD_Z = 1 << 8,
    PAD_Y = 1 << 9,
    PAD_X = 1 << 10,
    PAD_MODE = 1 << 11,
};

enum { PAD_PORTS = 2 };

#endif
