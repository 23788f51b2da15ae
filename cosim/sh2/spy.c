#include "cosim/sh2/spy.h"

#include "cosim/sh2/access.h"

enum { TAS_BIT = 0x80 };

static void tell(struct sh2 *cpu, struct spy_event event)
{
    const struct sh2_spying *spying = &cpu->spying;
    event.time = cpu->state->now;
    event.began = spying->began;
    event.pc = cpu->state->pc;
    event.in_slot = spying->in_slot;
    if (spying->spy->tell(spying->spy->context, &event))
        sh2_forget_loop(cpu);
}

static inline void begin_instruction(struct sh2 *cpu, bool in_slot)
{
    struct sh2_spying *spying = &cpu->spying;
    spying->began = cpu->state->now;
    spying->in_slot = in_slot;
    if (spying->spy->code_filter[spy_filter_index(cpu->state->pc)])
        tell(cpu, (struct spy_event){.address = cpu->state->pc});
}

void sh2_spy_slot(struct sh2 *cpu)
{
    begin_instruction(cpu, true);
}

void sh2_spy_execute(struct sh2 *cpu)
{
    begin_instruction(cpu, false);
    sh2_execute(cpu, sh2_fetch(cpu, cpu->state->pc));
    cpu->spying.in_slot = false;
}

static void run(struct sh2 *cpu)
{
    do
        sh2_spy_execute(cpu);
    while (cpu->state->now < cpu->deadline);
}

/* A hit on a line that is marked comes to the port, which may clear the mark. */
static void mark_line(struct sh2 *cpu, uint32_t address)
{
    const struct spy *spy = cpu->spying.spy;
    if (spy->covers(spy->context, sh2_line_of(address), SH2_LINE_BYTES))
        sh2_watch_line(cpu, address);
}

static uint32_t read_data(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags)
{
    if (cpu->spying.spy->wants_reads)
        tell(cpu, (struct spy_event){.address = address, .size = (uint8_t)size});
    uint32_t value = sh2_memory_port.read(cpu, address, size, flags);
    if (cpu->spying.spy->wants_reads)
        mark_line(cpu, address);
    if (flags & TRACE_TAS && !(value & TAS_BIT))
        tell(cpu, (struct spy_event){.address = address,
                                     .value = value | TAS_BIT,
                                     .size = 1,
                                     .flags = TRACE_TAS,
                                     .is_write = true});
    return value;
}

static uint16_t fetch(struct sh2 *cpu, uint32_t address)
{
    uint16_t opcode = sh2_memory_port.fetch(cpu, address);
    if (cpu->spying.spy->wants_reads)
        mark_line(cpu, address);
    return opcode;
}

/* An external write is told from the bus, where its time is known; a TAS's, with its read. */
static void write_data(struct sh2 *cpu, uint32_t address, unsigned size, unsigned flags,
                       uint32_t value)
{
    if (sh2_partition(address) > PARTITION_THROUGH)
        tell(cpu, (struct spy_event){.address = address,
                                     .value = value & size_mask(size),
                                     .size = (uint8_t)size,
                                     .is_write = true});
    cpu->spying.storing_to = address & ~(size - 1);
    cpu->spying.is_in_tas = flags & TRACE_TAS;
    sh2_memory_port.write(cpu, address, size, flags, value);
    cpu->spying.is_in_tas = false;
}

void sh2_spy_bus(struct sh2 *cpu, uint32_t address, unsigned size, bool is_write, uint32_t value)
{
    const struct sh2_dmac *dmac = &cpu->state->units.dmac;
    const struct sh2_dma_channel *channel = &dmac->channels[dmac->channel];
    uint32_t dma_address = is_write ? channel->dar : channel->sar;
    bool is_dma = cpu->dma_active && dmac->had_bus && (dma_address & BUS_ADDRESS_MASK) == address;
    if (is_dma || (is_write && !cpu->spying.is_in_tas))
        tell(cpu, (struct spy_event){.address = is_dma ? dma_address : cpu->spying.storing_to,
                                     .value = value,
                                     .size = (uint8_t)size,
                                     .flags = is_dma ? TRACE_DMA : 0,
                                     .is_write = is_write});
}

void sh2_set_spy(struct sh2 *cpu, const struct spy *spy, const struct sh2_bus *bus)
{
    struct sh2_spying *spying = &cpu->spying;
    if (!spy && !spying->spy)
        return;
    if (!spying->spy) {
        spying->plain_run = cpu->run;
        sh2_forget_loop(cpu);
    }
    spying->spy = spy;
    cpu->bus = *bus;
    cpu->run = spy ? run : spying->plain_run;
    cpu->has_other_port = spy && (spy->wants_reads || spy->wants_writes);
    cpu->port =
        cpu->has_other_port ? (struct sh2_port){read_data, write_data, fetch} : sh2_memory_port;
    for (unsigned slot = 0; spy && spy->wants_reads && slot < SH2_CACHE_SLOTS; slot++)
        mark_line(cpu, cpu->state->cache.tags[slot]);
}

void sh2_store_at_once(struct sh2 *cpu, uint32_t address, unsigned size, uint32_t value)
{
    struct sh2_state *state = cpu->state;
    uint64_t now = state->now, bus_cycles = state->bus_cycles, bus_free_at = state->bus_free_at;
    struct sh2_fault fault = state->fault;
    bool dma_waits = cpu->dma_active && sh2_partition(address) <= PARTITION_THROUGH;
    state->bus_free_at = now;
    cpu->dma_active &= !dma_waits;
    sh2_memory_port.write(cpu, address, size, 0, value);
    cpu->dma_active |= dma_waits;
    state->now = now;
    state->bus_cycles = bus_cycles;
    state->bus_free_at = bus_free_at;
    state->fault = fault;
}
