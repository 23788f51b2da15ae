/* The 68000's bus, but for the pages that the CPU reaches directly. */
#include "cosim/base/bytes.h"
#include "cosim/md/beam.h"
#include "cosim/md/board.h"

enum {
    Z80_SPACE_WAIT_CYCLES = 1,
    /* An autovector's acknowledge takes this much more than a plain cycle, from an edge of E. */
    AUTOVECTOR_WAIT_CYCLES = 6,
    E_CLOCK_CYCLES = 10,
};

static bool by_m68k(struct bus_cycle cycle)
{
    return !(cycle.flags & (TRACE_Z80 | TRACE_DMA));
}

static void stall(struct md *md, struct bus_cycle cycle, uint64_t cycles)
{
    if (!by_m68k(cycle))
        return;
    md->state->m68k.cycles += cycles;
    bus_note_wait(md, cycles);
}

static uint64_t cycles_until(const struct md *md, uint64_t mck)
{
    return cycles_from_mck(mck) - md->state->m68k.cycles;
}

void bus_note_absent(struct md *md, enum absent_feature feature, uint8_t flags)
{
    uint32_t *noted = &md->state->notes.absent;
    if (!(*noted & 1U << feature))
        bus_trace(md, TRACE_ABSENT, (struct bus_cycle){.flags = flags & TRACE_Z80}, feature);
    *noted |= 1U << feature;
}

void bus_update_vdp(struct md *md)
{
    vdp_advance(&md->vdp, map_mck(md->state));
    unsigned level = beam_interrupt_level(&md->state->vdp, md->state->m68k.level);
    if (md->port.filter_level)
        level = md->port.filter_level(md->port.context, level);
    if (level == md->state->m68k.level)
        return;
    m68k_set_level(&md->m68k, level);
    if (profiling_is_on(md->options.trace))
        bus_trace(md, TRACE_LINES, (struct bus_cycle){0}, level ? 1U << level : 0);
}

static uint16_t end_read(struct md *md, struct bus_cycle cycle, uint16_t value, uint64_t wait)
{
    bus_trace(md, cycle.fetch ? TRACE_FETCH : TRACE_READ, cycle, value);
    stall(md, cycle, wait);
    return value;
}

static uint16_t read_port(struct md *md, struct bus_cycle cycle)
{
    struct md_read read =
        md->port.read(md->port.context, md_time(md->state), cycle.address, cycle.size);
    return end_read(md, cycle, read.value, read.wait_cycles);
}

static uint16_t read_dma_word(struct md *md, uint32_t address)
{
    struct bus_cycle cycle = {.address = address, .size = 2, .flags = TRACE_DMA};
    if (map_decode(address) == MAP_IS_PORT)
        return read_port(md, cycle);
    return end_read(md, cycle, map_open_bus(md->state), 0);
}

void bus_run_dma(struct md *md, const uint64_t *until_cycles)
{
    struct vdp_state *vdp = &md->state->vdp;
    uint64_t *cycles = &md->state->m68k.cycles;
    while (vdp_holds_bus(vdp)) {
        /* The instruction that starts a DMA runs to its end first. */
        vdp->dma_mck = time_max(vdp->dma_mck, *cycles * MCK_PER_M68K);
        uint64_t next = vdp->dma_mck / MCK_PER_M68K;
        if (next >= *until_cycles) {
            *cycles = time_max(*cycles, *until_cycles);
            return;
        }
        *cycles = next;
        if (next * MCK_PER_M68K >= vdp->line_end_mck)
            vdp_advance(&md->vdp, next * MCK_PER_M68K);
        uint32_t source = vdp_dma_source(vdp);
        const uint8_t *page = md->m68k.read_pages[source / M68K_PAGE_BYTES];
        uint64_t end = time_min(*until_cycles, cycles_from_mck(vdp->line_end_mck));
        unsigned offset = source % M68K_PAGE_BYTES;
        uint8_t word[2];
        if (vdp->dma == VDP_DMA_BUS_DONE) {
            vdp->dma = VDP_DMA_IDLE;
        } else if (page) {
            vdp_dma_put(&md->vdp, page + offset, (M68K_PAGE_BYTES - offset) / 2,
                        end * MCK_PER_M68K);
        } else {
            store16(word, read_dma_word(md, source));
            vdp_dma_put(&md->vdp, word, 1, TIME_NEVER);
        }
    }
}

/* The second half of a longword may come after the first has started a DMA, and waits for it. */
static void reach_vdp(struct md *md)
{
    static const uint64_t never = TIME_NEVER;
    uint64_t start = md->state->m68k.cycles;
    if (vdp_holds_bus(&md->state->vdp))
        bus_run_dma(md, &never);
    bus_note_wait(md, md->state->m68k.cycles - start);
    bus_update_vdp(md);
}

/* Returns a word, and sets the 68000's wait. */
static uint16_t read_device(struct md *md, enum map_device device, struct bus_cycle cycle,
                            uint64_t *wait)
{
    struct md_state *state = md->state;
    uint16_t word = map_open_bus(state);
    switch (device) {
    case MAP_IS_Z80:
        *wait = Z80_SPACE_WAIT_CYCLES;
        return map_z80_granted(state) ? map_both_halves(arbiter_read(md, cycle.address)) : word;
    case MAP_IS_VDP_DATA:
        reach_vdp(md);
        *wait = cycles_until(md, vdp_read_data(&md->vdp, &word));
        return word;
    case MAP_IS_VDP_CONTROL:
        reach_vdp(md);
        state->vdp.half_command = false;
        break;
    case MAP_IS_MEGA_CD:
        bus_note_absent(md, ABSENT_MEGA_CD, cycle.flags);
        break;
    default:
        break;
    }
    map_look(state, device, cycle.address, &word);
    return word;
}

uint16_t bus_read(struct md *md, struct bus_cycle cycle)
{
    enum map_device device = map_decode(cycle.address);
    if (device == MAP_IS_PORT) {
        md->loop.storage_read |= bus_storage_bits(md, cycle);
        return read_port(md, cycle);
    }
    uint64_t wait = 0;
    uint16_t word = read_device(md, device, cycle, &wait);
    if (md->m68k.loops.is_trying)
        loops_note_read(md, device, cycle);
    return end_read(md, cycle, cycle.size == 2 ? word : map_byte(word, cycle.address), wait);
}

static void write_vdp_control(struct md *md, struct bus_cycle cycle, uint16_t word)
{
    struct vdp_state *vdp = &md->state->vdp;
    reach_vdp(md);
    bool sets_mode = !vdp->half_command && word >> 14 == 2 &&
                     ((word >> 8 & 0x1f) <= VDP_MODE_2 || (word >> 8 & 0x1f) == VDP_MODE_4);
    vdp_write_control(vdp, word);
    if (vdp_holds_bus(vdp))
        m68k_stop(&md->m68k, 0);
    if (!sets_mode)
        return;

    m68k_stop(&md->m68k, cycles_from_mck(beam_next_interrupt(vdp)));
    if ((vdp->registers[VDP_MODE_2] & (VDP_2_DISPLAY | VDP_2_MODE_5)) == VDP_2_DISPLAY)
        bus_note_absent(md, ABSENT_VDP_MODE_4, cycle.flags);
    if (vdp->registers[VDP_MODE_4] & VDP_4_INTERLACE)
        bus_note_absent(md, ABSENT_VDP_INTERLACE, cycle.flags);
}

/* The journal lets the CPU see that a loop which strobes a pad leaves the registers as they were.
 */
static void write_io(struct md *md, struct bus_cycle cycle, uint8_t value)
{
    struct io_state *io = &md->state->io;
    journal_save(md->options.journal, &io->registers[io_register_at(cycle.address)]);
    enum io_effect effect = io_write(io, map_mck(md->state), cycle.address, value);
    if (effect == IO_STARTS_SERIAL)
        bus_note_absent(md, ABSENT_SERIAL_PORT, cycle.flags);
    if (by_m68k(cycle))
        md->m68k.write_is_idle = effect == IO_ONLY_STORES;
}

/* A byte is on both halves of the bus. */
static void write_device(struct md *md, enum map_device device, struct bus_cycle cycle,
                         uint16_t word)
{
    enum { PSG_VOLUME = 0x90, PSG_SILENT = 0x0f, Z80_CONTROL_BIT = 0x0100 };
    bool low_half = cycle.size == 2 || cycle.address & 1;
    bool high_half = !(cycle.address & 1);
    switch (device) {
    case MAP_IS_Z80:
        if (map_z80_granted(md->state))
            arbiter_write(md, cycle.address, word >> 8);
        stall(md, cycle, Z80_SPACE_WAIT_CYCLES);
        break;
    case MAP_IS_IO:
        if (low_half)
            write_io(md, cycle, (uint8_t)word);
        break;
    case MAP_IS_Z80_REQUEST:
        if (high_half)
            arbiter_request(md, word & Z80_CONTROL_BIT);
        break;
    case MAP_IS_Z80_RESET:
        if (high_half)
            arbiter_release(md, word & Z80_CONTROL_BIT);
        break;
    case MAP_IS_MEGA_CD:
        bus_note_absent(md, ABSENT_MEGA_CD, cycle.flags);
        break;
    case MAP_IS_VDP_DATA:
        reach_vdp(md);
        stall(md, cycle, cycles_until(md, vdp_write_data(&md->vdp, word)));
        break;
    case MAP_IS_VDP_CONTROL:
        write_vdp_control(md, cycle, word);
        break;
    case MAP_IS_PSG:
        if (low_half && (word & PSG_VOLUME) == PSG_VOLUME && (word & PSG_SILENT) != PSG_SILENT)
            bus_note_absent(md, ABSENT_PSG_SOUND, cycle.flags);
        break;
    default:
        break;
    }
}

void bus_write(struct md *md, struct bus_cycle cycle, uint16_t value)
{
    enum map_device device = map_decode(cycle.address);
    bus_trace(md, TRACE_WRITE, cycle, value);
    if (device == MAP_IS_PORT)
        stall(
            md, cycle,
            md->port.write(md->port.context, md_time(md->state), cycle.address, cycle.size, value));
    else
        write_device(md, device, cycle, cycle.size == 1 ? map_both_halves(value) : value);
}

static struct bus_cycle cpu_cycle(const struct md *md, uint32_t address, unsigned access)
{
    return (struct bus_cycle){
        .address = address,
        .size = access & M68K_BYTE ? 1 : 2,
        .flags = (access & M68K_LONG ? TRACE_LONG : 0) | (access & M68K_TAS ? TRACE_TAS : 0),
        .fetch = access & M68K_FETCH,
        .top_byte = md->m68k.top_byte,
    };
}

static uint16_t cpu_read(void *context, uint32_t address, unsigned access)
{
    return bus_read(context, cpu_cycle(context, address, access));
}

/* The Z80 must have done with the old state before it is stopped, and before the mapper's or the
 * 32X's registers change what its window shows. */
static bool affects_z80(uint32_t address)
{
    return address >> 8 == 0xa111 || address >> 8 == 0xa112 || address >> 8 == 0xa130 ||
           address >> 1 == 0xa15104 >> 1 || address >> 1 == 0xa15106 >> 1;
}

/* Writing what is already there is the same as reading it, and a loop that only reads can be
 * skipped. This holds outside loops too, so that a rerun makes the same writes wherever it tries to
 * skip. The checks must see each write, so for them there is loops.c instead. */
static bool rewrites_storage(struct md *md, struct bus_cycle cycle, uint16_t value)
{
    const struct md_port *port = &md->port;
    if (!md->options.skip_loops || md->options.trace || !bus_storage_bits(md, cycle))
        return false;
    struct md_read read = port->read(port->context, md_time(md->state), cycle.address, cycle.size);
    if (read.value != value)
        return false;
    stall(md, cycle, read.wait_cycles);
    return true;
}

/* The only write to work RAM that comes here is a TAS's, which the console loses. */
static void cpu_write(void *context, uint32_t address, unsigned access, uint16_t value)
{
    struct md *md = context;
    struct bus_cycle cycle = cpu_cycle(context, address, access);
    if (access & M68K_BYTE)
        value = (uint8_t)value;
    if (affects_z80(address))
        arbiter_catch_up(md);
    bool is_read = rewrites_storage(md, cycle, value);
    md->m68k.write_is_idle = is_read || (md->m68k.loops.is_trying && loops_will_repeat(md, cycle));
    if (!is_read)
        bus_write(md, cycle, value);
}

static void cpu_acknowledge(void *context, unsigned level)
{
    struct md *md = context;
    struct md_state *state = md->state;
    bus_update_vdp(md);
    if (!md->port.acknowledged || md->port.acknowledged(md->port.context, level))
        beam_acknowledge(&state->vdp);
    bus_update_vdp(md);
    m68k_stop(&md->m68k, cycles_from_mck(beam_next_interrupt(&state->vdp)));
    state->m68k.cycles +=
        AUTOVECTOR_WAIT_CYCLES + E_CLOCK_CYCLES - 1 - (state->m68k.cycles - 1) % E_CLOCK_CYCLES;
}

void bus_connect(struct md *md)
{
    struct m68k *cpu = &md->m68k;
    cpu->state = &md->state->m68k;
    cpu->bus = (struct m68k_bus){
        .context = md, .read = cpu_read, .write = cpu_write, .acknowledge = cpu_acknowledge};
    if (md->options.skip_loops)
        loops_connect(md);
    cpu->trace = md->options.trace;
    cpu->is_profiled = profiling_is_on(cpu->trace);
    cpu->handlers = &md->state->notes.handlers;
    cpu->journal = md->options.journal;
    for (unsigned page = MAP_WORK_RAM / M68K_PAGE_BYTES; page < M68K_PAGES; page++)
        cpu->read_pages[page] = cpu->write_pages[page] = md->memory->work_ram;
}
