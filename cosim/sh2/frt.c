/* The free-running timer (section 11). Nothing drives its clock and capture pins. */
#include "cosim/sh2/units.h"

enum { TIER = FRT_START, FTCSR, FRC_HIGH, FRC_LOW, OCR_HIGH, OCR_LOW, TCR, TOCR };

enum {
    CLEAR_ON_A = 1 << 0,
    OVERFLOW = 1 << 1,
    MATCH_B = 1 << 2,
    MATCH_A = 1 << 3,
    FLAGS = OVERFLOW | MATCH_B | MATCH_A,
    TIER_STORED = 0x8e,
    TIER_ONES = 0x01,
    TCR_STORED = 0x83,
    CLOCK_MASK = 3,
    CLOCK_EXTERNAL = 3,
    TOCR_STORED = 0x13,
    TOCR_ONES = 0xe0,
    TOCR_SELECT_B = 1 << 4,
};

static bool counts(const struct sh2_frt *frt)
{
    return (frt->tcr & CLOCK_MASK) != CLOCK_EXTERNAL;
}

static unsigned clock_shift(const struct sh2_frt *frt)
{
    return 3 + 2 * (frt->tcr & CLOCK_MASK);
}

/* The last value before 0, for a count that starts at `from`. */
static unsigned top(const struct sh2_frt *frt, unsigned from)
{
    return frt->ftcsr & CLEAR_ON_A && from <= frt->ocr[0] ? frt->ocr[0] : UINT16_MAX;
}

/* A flag is set by the tick that takes the count off the matching value (11.4.6). */
static uint64_t ticks_to_set(const struct sh2_frt *frt, unsigned flag)
{
    unsigned value = flag == OVERFLOW ? UINT16_MAX : frt->ocr[flag == MATCH_B];
    if (frt->frc <= value && value <= top(frt, frt->frc))
        return value - frt->frc + 1;
    return value <= top(frt, 0) ? top(frt, frt->frc) - frt->frc + 1 + value + 1 : TIME_NEVER;
}

static uint64_t next_set(const struct sh2_frt *frt, unsigned flags)
{
    uint64_t ticks = TIME_NEVER;
    for (flags &= FLAGS & ~frt->ftcsr; flags; flags &= flags - 1)
        ticks = time_min(ticks, ticks_to_set(frt, flags & -flags));
    if (ticks == TIME_NEVER || !counts(frt))
        return TIME_NEVER;
    return sh2_tick_time(frt->time, clock_shift(frt), ticks);
}

void frt_advance(struct sh2_frt *frt, uint64_t now)
{
    uint64_t ticks = (now >> clock_shift(frt)) - (frt->time >> clock_shift(frt));
    frt->time = now;
    if (!ticks || !counts(frt))
        return;
    for (unsigned flag = OVERFLOW; flag <= MATCH_A; flag <<= 1)
        if (ticks >= ticks_to_set(frt, flag))
            frt->ftcsr |= flag;
    uint64_t to_zero = top(frt, frt->frc) - frt->frc + 1;
    frt->frc = ticks < to_zero ? frt->frc + ticks : (ticks - to_zero) % (top(frt, 0) + 1);
}

static uint16_t *selected_ocr(struct sh2_frt *frt)
{
    return &frt->ocr[!!(frt->tocr & TOCR_SELECT_B)];
}

uint8_t frt_read(struct sh2_frt *frt, unsigned offset, uint64_t now, uint64_t *steady)
{
    switch (offset) {
    case TIER:
        return frt->tier | TIER_ONES;
    case FTCSR:
        frt_advance(frt, now);
        *steady = time_min(*steady, next_set(frt, FLAGS));
        frt->seen = frt->ftcsr & FLAGS;
        return frt->ftcsr;
    case FRC_HIGH:
        frt_advance(frt, now);
        *steady = time_min(*steady, sh2_tick_time(now, clock_shift(frt), 1));
        frt->latch = (uint8_t)frt->frc;
        return frt->frc >> 8;
    case FRC_LOW:
        return frt->latch;
    case OCR_HIGH:
        return *selected_ocr(frt) >> 8;
    case OCR_LOW:
        return (uint8_t)*selected_ocr(frt);
    case TCR:
        return frt->tcr;
    case TOCR:
        return frt->tocr | TOCR_ONES;
    default:
        return 0;
    }
}

void frt_write(struct sh2_frt *frt, unsigned offset, uint8_t value, uint64_t now)
{
    if (offset == TOCR) {
        frt->tocr = value & TOCR_STORED;
        return;
    }
    frt_advance(frt, now);
    switch (offset) {
    case TIER:
        frt->tier = value & TIER_STORED;
        break;
    case FTCSR:
        frt->ftcsr = sh2_clear_flags(frt->ftcsr & FLAGS, &frt->seen, value) | (value & CLEAR_ON_A);
        break;
    case FRC_HIGH:
    case OCR_HIGH:
        frt->latch = value;
        break;
    case FRC_LOW:
        frt->frc = frt->latch << 8 | value;
        break;
    case OCR_LOW:
        *selected_ocr(frt) = frt->latch << 8 | value;
        break;
    case TCR:
        frt->tcr = value & TCR_STORED;
        break;
    default:
        break;
    }
}

unsigned frt_requests(const struct sh2_frt *frt)
{
    unsigned raised = frt->ftcsr & frt->tier;
    return !!(raised & (MATCH_A | MATCH_B)) << SH2_SOURCE_FRT_MATCH |
           !!(raised & OVERFLOW) << SH2_SOURCE_FRT_OVERFLOW;
}

void frt_clear_request(struct sh2_frt *frt, enum sh2_source source, uint64_t now)
{
    frt_advance(frt, now);
    frt->ftcsr &= ~(frt->tier & (source == SH2_SOURCE_FRT_MATCH ? MATCH_A | MATCH_B : OVERFLOW));
}

uint64_t frt_next_request(const struct sh2_frt *frt)
{
    return next_set(frt, frt->tier);
}
