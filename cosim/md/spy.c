#include "cosim/md/spy.h"

#include "cosim/base/bytes.h"
#include "cosim/md/board.h"

static void tell(struct md *md, struct spy_event event)
{
    const struct md_state *state = md->state;
    event.time = md_time(state);
    event.began = md->spying.began;
    event.pc = event.flags & TRACE_Z80 ? state->z80.instruction_pc : state->m68k.pc;
    md->spying.spy->tell(md->spying.spy->context, &event);
}

void md_spy_cycle(struct md *md, struct bus_cycle cycle, bool is_write, uint16_t value)
{
    if (is_write ? md->spying.spy->wants_writes : md->spying.spy->wants_reads)
        tell(md, (struct spy_event){.address = cycle.address,
                                    .value = value & size_mask(cycle.size),
                                    .size = cycle.size,
                                    .flags = cycle.flags,
                                    .is_write = is_write});
}

/* While the CPU's page tables are empty, each of its accesses comes to the two calls below. */
static void hide_pages(struct md *md)
{
    struct m68k *cpu = &md->m68k;
    if (md->spying.spy->wants_reads) {
        memcpy(md->spying.read_pages, cpu->read_pages, sizeof cpu->read_pages);
        memset(cpu->read_pages, 0, sizeof cpu->read_pages);
        md->spying.vector_count = cpu->vector_count;
        cpu->vector_count = 0;
    }
    for (unsigned page = MAP_WORK_RAM / M68K_PAGE_BYTES; page < M68K_PAGES; page++)
        cpu->write_pages[page] = NULL;
}

static void show_pages(struct md *md)
{
    struct m68k *cpu = &md->m68k;
    if (md->spying.spy->wants_reads) {
        memcpy(cpu->read_pages, md->spying.read_pages, sizeof cpu->read_pages);
        cpu->vector_count = md->spying.vector_count;
    }
    for (unsigned page = MAP_WORK_RAM / M68K_PAGE_BYTES; page < M68K_PAGES; page++)
        cpu->write_pages[page] = md->memory->work_ram;
}

static uint8_t size_of(unsigned access)
{
    return access & M68K_BYTE ? 1 : 2;
}

static uint16_t read_cycle(void *context, uint32_t address, unsigned access)
{
    struct md *md = context;
    if (!(access & M68K_FETCH))
        md_spy_cycle(md, (struct bus_cycle){.address = address, .size = size_of(access)}, false, 0);
    const uint8_t *page = md->spying.read_pages[address / M68K_PAGE_BYTES];
    if (page)
        return (uint16_t)load_sized(page + address % M68K_PAGE_BYTES, size_of(access));
    show_pages(md);
    uint16_t value = md->spying.plain_bus.read(md, address, access);
    hide_pages(md);
    return value;
}

static void store(struct md *md, uint8_t *place, unsigned size, uint16_t value)
{
    journal_save(md->options.journal, place);
    store_sized(place, size, value);
}

static void write_cycle(void *context, uint32_t address, unsigned access, uint16_t value)
{
    struct md *md = context;
    md_spy_cycle(md, (struct bus_cycle){.address = address, .size = size_of(access)}, true, value);
    if (address >= MAP_WORK_RAM && !(access & M68K_TAS)) {
        store(md, &md->memory->work_ram[address % MD_WORK_RAM_BYTES], size_of(access), value);
        return;
    }
    show_pages(md);
    md->spying.plain_bus.write(md, address, access, value);
    hide_pages(md);
}

static void tell_boundary(struct md *md)
{
    const struct spy *spy = md->spying.spy;
    const struct m68k_state *s = &md->state->m68k;
    md->spying.began = md_time(md->state);
    if (s->trace_due || s->activity == M68K_HALTED)
        return;
    if (m68k_is_interrupted(s))
        spy->interrupted(spy->context, md->spying.began, s->pc);
    else if (s->activity == M68K_RUNNING && spy->code_filter[spy_filter_index(s->pc)])
        tell(md, (struct spy_event){.address = s->pc});
}

static void step_until_stopped(struct md *md)
{
    struct m68k *cpu = &md->m68k;
    const struct m68k_state *s = cpu->state;
    for (cpu->until = md->stretch_end_cycles; s->cycles < cpu->until;) {
        uint64_t cycles = s->cycles;
        tell_boundary(md);
        m68k_step(cpu);
        if (s->cycles == cycles)
            m68k_run(cpu, cpu->until, cpu->until);
    }
}

void md_spy_run(struct md *md)
{
    struct m68k *cpu = &md->m68k;
    if (!md->spying.spy->wants_reads && !md->spying.spy->wants_writes) {
        step_until_stopped(md);
        return;
    }
    md->spying.plain_bus = cpu->bus;
    cpu->bus.read = md->spying.spy->wants_reads ? read_cycle : cpu->bus.read;
    cpu->bus.write = write_cycle;
    hide_pages(md);
    step_until_stopped(md);
    show_pages(md);
    cpu->bus = md->spying.plain_bus;
    md->spying.began = md_time(md->state);
}

void md_set_spy(struct md *md, const struct spy *spy)
{
    md->spying.spy = spy;
    md->spying.began = md_time(md->state);
}

void md_store_at_once(struct md *md, uint32_t address, unsigned size, uint16_t value)
{
    uint64_t cycles = md->state->m68k.cycles;
    address &= M68K_ADDRESS_MASK;
    enum map_device device = map_decode(address);
    if (device == MAP_IS_WORK_RAM)
        store(md, &md->memory->work_ram[address % MD_WORK_RAM_BYTES], size, value);
    else if (device == MAP_IS_Z80)
        store(md, &md->memory->z80_ram[address % MD_Z80_RAM_BYTES], size, value);
    else
        bus_write(md, (struct bus_cycle){.address = address, .size = (uint8_t)size}, value);
    md->state->m68k.cycles = cycles;
}
