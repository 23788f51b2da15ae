/* The DMAC on the bus (9.3). A unit is its reads and then its writes. Each access begins at the
 * first boundary between instructions at which the bus is free, or at once if the CPU waits. */
#include "cosim/base/bytes.h"
#include "cosim/sh2/core.h"
#include "cosim/sh2/units.h"

enum { STEP_UP = 1, STEP_DOWN = 2, LINE_LONGWORDS = SH2_LINE_BYTES / 4 };

static uint32_t address_step(const struct sh2_dma_channel *channel, unsigned shift, unsigned size)
{
    unsigned mode = channel->chcr >> shift & 3;
    return mode == STEP_UP ? size : mode == STEP_DOWN ? -size : 0;
}

static unsigned trace_flags(const struct sh2_dmac *dmac)
{
    return TRACE_DMA | (dmac->channel ? TRACE_DMA_1 : 0);
}

static void read_one(struct sh2 *cpu, struct sh2_dma_channel *channel, unsigned size)
{
    struct sh2_dmac *dmac = &cpu->state->units.dmac;
    struct sh2_read read = cpu->bus.read(cpu->bus.context, channel->sar & BUS_ADDRESS_MASK, size);
    sh2_occupy_bus(cpu->state, read.cycles);
    sh2_trace(cpu, TRACE_READ, channel->sar, read.value, size, trace_flags(dmac));
    dmac->held[dmac->step++] = read.value;
}

static void read_line(struct sh2 *cpu, struct sh2_dma_channel *channel)
{
    struct sh2_dmac *dmac = &cpu->state->units.dmac;
    uint8_t line[SH2_LINE_BYTES];
    sh2_occupy_bus(cpu->state,
                   cpu->bus.read_line(cpu->bus.context, channel->sar & BUS_ADDRESS_MASK, line));
    for (; dmac->step < LINE_LONGWORDS; dmac->step++, channel->sar += 4) {
        dmac->held[dmac->step] = load32(&line[dmac->step * 4]);
        sh2_trace(cpu, TRACE_READ, channel->sar, dmac->held[dmac->step], 4, trace_flags(dmac));
    }
}

static void write_one(struct sh2 *cpu, struct sh2_dma_channel *channel, unsigned size,
                      unsigned count)
{
    struct sh2_dmac *dmac = &cpu->state->units.dmac;
    uint32_t address = channel->dar & BUS_ADDRESS_MASK;
    uint32_t value = dmac->held[dmac->step++ - count];
    if (cpu->trace)
        cpu->bus.bypassed(cpu->bus.context, address);
    sh2_occupy_bus(cpu->state, cpu->bus.write(cpu->bus.context, address, size, value));
    sh2_trace(cpu, TRACE_WRITE, channel->dar, value, size, trace_flags(dmac));
    channel->dar += address_step(channel, CHCR_DESTINATION_SHIFT, size);
    channel->tcr = (channel->tcr - 1) & TCR_MASK;
    if (channel->tcr && dmac->step < 2 * count)
        return;
    dmac->step = 0;
    channel->requests -= channel->requests > 0;
    if (!channel->tcr) {
        channel->chcr |= CHCR_TE;
        channel->requests = 0;
    }
    if (!channel->tcr || dmac_next_channel(dmac) < 0)
        sh2_review_units(cpu);
}

/* Stops both channels if the DMAC cannot reach `address`. */
static bool check_address(struct sh2 *cpu, uint32_t address, unsigned size)
{
    struct sh2_dmac *dmac = &cpu->state->units.dmac;
    if (!(address & (size - 1)) && sh2_partition(address) <= PARTITION_THROUGH)
        return true;
    dmac->dmaor |= DMAOR_AE;
    sh2_raise_fault(cpu, VECTOR_DMA_ADDRESS_ERROR, address, size, trace_flags(dmac));
    for (unsigned n = 0; n < SH2_DMA_CHANNELS; n++) {
        dmac->channels[n].requests = 0;
        cpu->bus.dma_changed(cpu->bus.context, n);
    }
    sh2_review_units(cpu);
    return false;
}

void sh2_dma_step(struct sh2 *cpu)
{
    struct sh2_dmac *dmac = &cpu->state->units.dmac;
    int number = dmac_next_channel(dmac);
    if (number < 0)
        return;
    struct sh2_dma_channel *channel = &dmac->channels[number];
    unsigned unit = channel->chcr >> CHCR_UNIT_SHIFT & 3;
    unsigned size = unit == UNIT_16_BYTES ? 4 : 1U << unit;
    unsigned count = unit == UNIT_16_BYTES ? LINE_LONGWORDS : 1;
    dmac->channel = number;
    dmac->had_bus = true;
    if (!dmac->step &&
        !(check_address(cpu, channel->sar, size) && check_address(cpu, channel->dar, size)))
        return;
    if (dmac->step >= count) {
        write_one(cpu, channel, size, count);
    } else if (count > 1 && !dmac->step && !(channel->sar & LINE_OFFSET_MASK)) {
        read_line(cpu, channel);
    } else {
        read_one(cpu, channel, size);
        /* The source of a 16-byte unit always goes up (9.2.4). */
        channel->sar += count > 1 ? size : address_step(channel, CHCR_SOURCE_SHIFT, size);
    }
}

OUT_OF_LINE void sh2_dma_finish_unit(struct sh2 *cpu)
{
    struct sh2_state *state = cpu->state;
    do {
        state->now = time_max(state->now, state->bus_free_at);
        sh2_dma_step(cpu);
    } while (state->units.dmac.step);
}

bool sh2_dma_is_bursting(const struct sh2 *cpu)
{
    const struct sh2_dmac *dmac = &cpu->state->units.dmac;
    int number = dmac_next_channel(dmac);
    return number >= 0 && dmac->channels[number].chcr & CHCR_BURST;
}
