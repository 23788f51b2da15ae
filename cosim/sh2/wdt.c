/* The watchdog timer (section 12). It never resets the chip. */
#include "cosim/sh2/units.h"

enum { WTCSR = WDT_START, WTCNT, RSTCSR_WRITE, RSTCSR };

enum {
    CLOCK_MASK = 7,
    WTCSR_ONES = 0x18,
    ENABLE = 1 << 5,
    WATCHDOG = 1 << 6,
    OVERFLOW = 1 << 7, /* in both WTCSR and RSTCSR */
    RSTCSR_ONES = 0x1f,
    RESET_ENABLE = 1 << 6,
    RSTCSR_STORED = 0x60,
    KEY_DATA = 0x5a,
    KEY_STATUS = 0xa5,
    COUNT_RANGE = 256,
};

static unsigned clock_shift(const struct sh2_wdt *wdt)
{
    static const uint8_t shifts[] = {1, 6, 7, 8, 9, 10, 12, 13};
    return shifts[wdt->wtcsr & CLOCK_MASK];
}

static uint64_t after_ticks(const struct sh2_wdt *wdt, unsigned ticks)
{
    return wdt->wtcsr & ENABLE ? sh2_tick_time(wdt->time, clock_shift(wdt), ticks) : TIME_NEVER;
}

void wdt_advance(struct sh2_wdt *wdt, uint64_t now)
{
    uint64_t count = wdt->wtcnt + (now >> clock_shift(wdt)) - (wdt->time >> clock_shift(wdt));
    wdt->time = now;
    if (!(wdt->wtcsr & ENABLE))
        return;
    wdt->wtcnt = (uint8_t)count;
    if (count < COUNT_RANGE)
        return;
    if (wdt->wtcsr & WATCHDOG) {
        /* With no reset of the chip, the timer resets itself (12.4.5). */
        wdt->rstcsr |= OVERFLOW;
        wdt->wtcsr = wdt->wtcnt = 0;
    } else {
        wdt->wtcsr |= OVERFLOW;
    }
}

uint8_t wdt_read(struct sh2_wdt *wdt, unsigned offset, uint64_t now, uint64_t *steady)
{
    wdt_advance(wdt, now);
    *steady = time_min(*steady, after_ticks(wdt, offset == WTCNT ? 1 : COUNT_RANGE - wdt->wtcnt));
    switch (offset) {
    case WTCSR:
        wdt->seen = wdt->wtcsr & OVERFLOW;
        return wdt->wtcsr | WTCSR_ONES;
    case WTCNT:
        return wdt->wtcnt;
    case RSTCSR:
        return wdt->rstcsr | RSTCSR_ONES;
    default:
        return UINT8_MAX;
    }
}

void wdt_write(struct sh2_wdt *wdt, unsigned offset, uint16_t value, uint64_t now)
{
    unsigned key = value >> 8;
    wdt_advance(wdt, now);
    if (offset == WTCSR && key == KEY_DATA) {
        wdt->wtcnt = (uint8_t)value;
    } else if (offset == WTCSR && key == KEY_STATUS) {
        wdt->wtcsr = sh2_clear_flags(wdt->wtcsr & OVERFLOW, &wdt->seen, value) |
                     (value & (WATCHDOG | ENABLE | CLOCK_MASK));
        /* A stop clears OVF with no read. The manual omits this, but MiSTer and Mednafen agree, and
         * handlers that run on consoles rely on it. */
        if (!(value & ENABLE)) {
            wdt->wtcnt = 0;
            wdt->wtcsr &= ~OVERFLOW;
        }
    } else if (offset == RSTCSR_WRITE && key == KEY_DATA) {
        wdt->rstcsr = (wdt->rstcsr & OVERFLOW) | (value & RSTCSR_STORED);
    } else if (offset == RSTCSR_WRITE && key == KEY_STATUS && !(value & OVERFLOW)) {
        wdt->rstcsr &= ~OVERFLOW;
    }
}

unsigned wdt_requests(const struct sh2_wdt *wdt)
{
    return !!(wdt->wtcsr & OVERFLOW) << SH2_SOURCE_WDT;
}

void wdt_clear_request(struct sh2_wdt *wdt, uint64_t now)
{
    wdt_advance(wdt, now);
    wdt->wtcsr &= ~OVERFLOW;
}

uint64_t wdt_next_request(const struct sh2_wdt *wdt)
{
    return wdt->wtcsr & OVERFLOW ? TIME_NEVER : after_ticks(wdt, COUNT_RANGE - wdt->wtcnt);
}

bool wdt_would_reset(const struct sh2_wdt *wdt)
{
    return wdt->wtcsr & ENABLE && wdt->wtcsr & WATCHDOG && wdt->rstcsr & RESET_ENABLE;
}
