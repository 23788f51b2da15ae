/* The on-chip units as the running CPU meets them: waits, requests and what they tell the board. */
#include "cosim/sh2/core.h"
#include "cosim/sh2/units.h"

enum {
    /* Beyond a cache hit. The first two are from Sega's Saturn bulletin 32, and the third is what
     * jgenesis found for the FRT with a test on a console. */
    WIDE_WAIT_CYCLES = 2,
    CONTROL_WAIT_CYCLES = 3,
    PERIPHERAL_WAIT_CYCLES = 7,
    TOCR = 0x17,
    BBRA = 0x48,
    BBRB = 0x68,
};

static void await_unit(struct sh2_state *state, uint32_t address)
{
    uint32_t offset = address - ON_CHIP_NARROW;
    if (address >= ON_CHIP_WIDE)
        state->now += WIDE_WAIT_CYCLES;
    else if (offset < FRT_END || (offset >= WDT_START && offset < WDT_END))
        state->now += PERIPHERAL_WAIT_CYCLES;
    else
        state->now += CONTROL_WAIT_CYCLES;
    if (sh2_is_divu(address))
        state->now = time_max(state->now, state->units.divu.ready_at);
}

uint32_t sh2_on_chip_read(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags)
{
    struct sh2_state *state = cpu->state;
    await_unit(state, address);
    uint32_t value =
        sh2_units_read(&state->units, address, size, state->now, &cpu->loops.units_steady);
    sh2_trace(cpu, TRACE_READ, address, value, size, flags);
    return value;
}

uint32_t sh2_divu_read(struct sh2 *cpu, uint32_t address, unsigned flags)
{
    await_unit(cpu->state, ON_CHIP_WIDE);
    uint32_t value = divu_read(&cpu->state->units.divu, address);
    sh2_trace(cpu, TRACE_READ, address, value, 4, flags);
    return value;
}

void sh2_divu_write(struct sh2 *cpu, uint32_t address, unsigned flags, uint32_t value)
{
    struct sh2_units *units = &cpu->state->units;
    await_unit(cpu->state, ON_CHIP_WIDE);
    sh2_trace(cpu, TRACE_WRITE, address, value, 4, flags);
    uint32_t dvcr = units->divu.dvcr;
    divu_write(&units->divu, address, value, cpu->state->now);
    if (units->divu.dvcr != dvcr)
        sh2_review_units(cpu);
}

NEVER_INLINE void write_dmac(struct sh2 *cpu, uint32_t address, unsigned size, uint32_t value)
{
    struct sh2_dmac *dmac = &cpu->state->units.dmac;
    if (dmac->step)
        sh2_dma_finish_unit(cpu);
    const struct sh2_dmac before = *dmac;
    sh2_units_write(&cpu->state->units, address, size, value, cpu->state->now);
    for (unsigned n = 0; n < SH2_DMA_CHANNELS; n++)
        if (dmac_is_enabled(dmac, n) != dmac_is_enabled(&before, n) ||
            dmac_wanted(dmac, n) != dmac_wanted(&before, n))
            cpu->bus.dma_changed(cpu->bus.context, n);
}

static void trace_absent(struct sh2 *cpu, uint32_t address, uint32_t value)
{
    if ((address == ON_CHIP_WIDE + BBRA || address == ON_CHIP_WIDE + BBRB) && value)
        sh2_trace(cpu, TRACE_ABSENT, address, ABSENT_SH2_USER_BREAK, 0, 0);
    if (address - ON_CHIP_NARROW - WDT_START < WDT_END - WDT_START &&
        wdt_would_reset(&cpu->state->units.wdt))
        sh2_trace(cpu, TRACE_ABSENT, address, ABSENT_SH2_WATCHDOG_RESET, 0, 0);
}

void sh2_on_chip_write(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags,
                       uint32_t value)
{
    struct sh2_state *state = cpu->state;
    if (sh2_is_divu(address) && size == 4) {
        sh2_divu_write(cpu, address, flags, value);
        return;
    }
    await_unit(state, address);
    sh2_trace(cpu, TRACE_WRITE, address, value, size, flags);
    if (address == SH2_CCR_ADDRESS) {
        sh2_set_ccr(state, (uint8_t)value);
        if (value & CCR_CP || !(value & CCR_CE))
            sh2_review_code(cpu);
        return;
    }
    if (address - ON_CHIP_WIDE - DMAC_START < DMAC_END - DMAC_START ||
        address - ON_CHIP_NARROW - DRCR_START < SH2_DMA_CHANNELS)
        write_dmac(cpu, address, size, value);
    else
        sh2_units_write(&state->units, address, size, value, state->now);
    /* Most handlers write this, and it changes no request. */
    if (address == ON_CHIP_NARROW + TOCR)
        return;
    trace_absent(cpu, address, value);
    sh2_review_units(cpu);
}

static void review_requests(struct sh2 *cpu)
{
    struct sh2_units *units = &cpu->state->units;
    unsigned requests = divu_requests(&units->divu) | dmac_requests(&units->dmac) |
                        wdt_requests(&units->wdt) | sci_requests(&units->sci) |
                        frt_requests(&units->frt);
    cpu->on_chip_level = 0;
    units->intc.hidden &= requests;
    for (unsigned left = (requests & ~units->intc.hidden) | units->intc.forced; left;
         left &= left - 1) {
        enum sh2_source source = __builtin_ctz(left);
        unsigned level = intc_level(&units->intc, source);
        if ((requests & ~units->intc.requests) >> source & 1)
            sh2_trace(cpu, TRACE_REQUEST, 0, source, level, 0);
        if (level > cpu->on_chip_level) {
            cpu->on_chip_level = level;
            cpu->on_chip_source = source;
        }
    }
    units->intc.requests = requests;
}

static uint64_t next_timer_request(const struct sh2_units *units)
{
    return time_min(frt_next_request(&units->frt), wdt_next_request(&units->wdt));
}

OUT_OF_LINE void sh2_review_units(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    struct sh2_units *units = &state->units;
    cpu->next_event = next_timer_request(units);
    if (cpu->next_event <= state->now) {
        if (units->frt.tier)
            frt_advance(&units->frt, state->now);
        wdt_advance(&units->wdt, state->now);
        cpu->next_event = next_timer_request(units);
    }
    review_requests(cpu);
    if (units->sci.sent_at)
        cpu->next_event = time_min(cpu->next_event, units->sci.sent_at);
    cpu->dma_active = dmac_next_channel(&units->dmac) >= 0;
    if (!cpu->dma_active)
        units->dmac.had_bus = false;
    sh2_set_deadline(cpu);
}

void sh2_lose_request(struct sh2 *cpu, enum sh2_source source)
{
    struct sh2_units *units = &cpu->state->units;
    units->intc.hidden |= 1U << source;
    if (source == SH2_SOURCE_WDT)
        wdt_clear_request(&units->wdt, cpu->state->now);
    else if (source == SH2_SOURCE_FRT_MATCH || source == SH2_SOURCE_FRT_OVERFLOW)
        frt_clear_request(&units->frt, source, cpu->state->now);
    sh2_review_units(cpu);
}

void sh2_serve_units(struct sh2 *cpu)
{
    struct sh2_sci *sci = &cpu->state->units.sci;
    sh2_forget_loop(cpu);
    if (sci->sent_at && sci->sent_at <= cpu->state->now)
        cpu->bus.serial_sent(cpu->bus.context, sci_finish(sci));
    sh2_review_units(cpu);
}

uint32_t sh2_dma_wanted(const struct sh2 *cpu, unsigned channel)
{
    return dmac_wanted(&cpu->state->units.dmac, channel);
}

void sh2_dma_request(struct sh2 *cpu, unsigned channel, uint32_t units)
{
    units = time_min(units, sh2_dma_wanted(cpu, channel));
    if (!units)
        return;
    cpu->state->units.dmac.channels[channel].requests += units;
    cpu->dma_active = true;
    cpu->deadline = 0;
}

void sh2_serial_receive(struct sh2 *cpu, uint8_t byte)
{
    sci_receive(&cpu->state->units.sci, byte);
    cpu->next_event = cpu->deadline = 0;
}
