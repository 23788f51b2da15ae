/* The Z80 and its bus.
 *
 * The Z80 runs behind the 68000. It catches up when the 68000 does something that it could notice,
 * and otherwise at times that only the guest decides. What it does on the 68000's bus happens at
 * the time of the catching up, so that time there never goes back. */
#include "cosim/md/beam.h"
#include "cosim/md/board.h"

enum {
    INTERRUPT_MCK = 171 * MCK_PER_Z80, /* how long the VDP holds INT */
    WINDOW_WAIT_STATES = 3,            /* the mean, on a console, is a little more */
    BANK_BITS = 9,
    FLOATING = 0xff,
};

/* A Z80 that talks to the 32X waits for answers, so it may lag by only a share of the time since it
 * last did: a line at the least, and at most a quarter of a frame. */
enum {
    LEAST_LAG_CYCLES = LINE_MCK / MCK_PER_M68K,
    MOST_LAG_CYCLES = 64 * LEAST_LAG_CYCLES,
    LAG_SHARE = 4,
};

static bool running(const struct md_arbiter *arbiter)
{
    return arbiter->released && !arbiter->requested;
}

static uint64_t z80_mck(const struct md *md)
{
    return md->state->z80.cycles * MCK_PER_Z80;
}

static uint64_t z80_cycles_from_mck(uint64_t mck)
{
    return (mck + MCK_PER_Z80 - 1) / MCK_PER_Z80;
}

static void schedule(struct md *md)
{
    struct md_arbiter *arbiter = &md->state->arbiter;
    uint64_t now = md->state->m68k.cycles;
    uint64_t lag = time_min((now - arbiter->talk_cycles) / LAG_SHARE, MOST_LAG_CYCLES);
    arbiter->catch_up_cycles =
        running(arbiter) ? now + time_max(lag, LEAST_LAG_CYCLES) : TIME_NEVER;
    m68k_stop(&md->m68k, arbiter->catch_up_cycles);
}

void arbiter_catch_up(struct md *md)
{
    struct md_state *state = md->state;
    if (!running(&state->arbiter))
        return;
    uint64_t now = map_mck(state);
    while (z80_mck(md) < now) {
        uint64_t mck = z80_mck(md);
        uint64_t rise = beam_v_interrupt_after(&state->vdp, mck - time_min(mck, INTERRUPT_MCK));
        state->z80.interrupt = rise <= mck;
        uint64_t edge = state->z80.interrupt ? rise + INTERRUPT_MCK : rise;
        z80_run(&md->z80, z80_cycles_from_mck(time_min(edge, now)));
    }
    schedule(md);
}

/* The Z80 has caught up. One that was stopped goes on from the present. */
static void lines_changed(struct md *md)
{
    struct z80_state *z80 = &md->state->z80;
    z80->cycles = time_max(z80->cycles, z80_cycles_from_mck(map_mck(md->state)));
    schedule(md);
}

void arbiter_request(struct md *md, bool requested)
{
    md->state->arbiter.requested = requested;
    lines_changed(md);
}

void arbiter_release(struct md *md, bool released)
{
    struct md_state *state = md->state;
    state->arbiter.released = released;
    if (!released) {
        z80_reset(&state->z80);
        state->ym2612 = (struct ym2612_state){0};
    }
    lines_changed(md);
}

static void store(struct md *md, uint8_t *place, uint8_t value)
{
    journal_save(md->options.journal, place);
    *place = value;
}

static uint8_t read_local(const struct md *md, uint64_t mck, uint16_t address)
{
    if (address < MAP_Z80_YM2612)
        return md->memory->z80_ram[address % MD_Z80_RAM_BYTES];
    return address < MAP_Z80_BANK ? ym2612_status(&md->state->ym2612, mck) : FLOATING;
}

static void write_local(struct md *md, uint64_t mck, uint16_t address, uint8_t value, uint8_t flags)
{
    struct md_state *state = md->state;
    if (address < MAP_Z80_YM2612) {
        store(md, &md->memory->z80_ram[address % MD_Z80_RAM_BYTES], value);
    } else if (address < MAP_Z80_BANK) {
        if (ym2612_write(&state->ym2612, mck, address % 4, value))
            bus_note_absent(md, ABSENT_FM_SOUND, flags);
    } else if (address < MAP_Z80_BANK_END) {
        state->arbiter.bank = state->arbiter.bank >> 1 | (value & 1) << (BANK_BITS - 1);
    }
}

uint8_t arbiter_read(struct md *md, uint16_t address)
{
    return read_local(md, map_mck(md->state), address % MAP_Z80_WINDOW);
}

void arbiter_write(struct md *md, uint16_t address, uint8_t value)
{
    write_local(md, map_mck(md->state), address % MAP_Z80_WINDOW, value, 0);
}

static struct bus_cycle z80_cycle(uint32_t address)
{
    return (struct bus_cycle){.address = address, .size = 1, .flags = TRACE_Z80};
}

/* Takes the 68000's bus for a cycle. */
static struct bus_cycle reach_out(struct md *md, uint16_t address)
{
    md->state->z80.cycles += WINDOW_WAIT_STATES;
    if (address < MAP_Z80_WINDOW)
        return z80_cycle(MAP_VDP + address - MAP_Z80_VDP);
    return z80_cycle(md->state->arbiter.bank * MAP_Z80_WINDOW + address % MAP_Z80_WINDOW);
}

/* The arbiter does not let the Z80 at its own bus or lines. */
static bool out_of_reach(enum map_device device)
{
    return device == MAP_IS_Z80 || device == MAP_IS_Z80_REQUEST || device == MAP_IS_Z80_RESET;
}

static void note_talk(struct md *md)
{
    md->state->arbiter.talk_cycles = md->state->m68k.cycles;
}

static void steady_until(struct md *md, uint64_t mck)
{
    md->z80_steady_mck = time_min(md->z80_steady_mck, mck);
}

static uint8_t read_outside(struct md *md, struct bus_cycle cycle)
{
    enum map_device device = map_decode(cycle.address);
    if (md->spying.spy)
        md_spy_cycle(md, cycle, false, 0);
    /* Work RAM does not answer the Z80 in time. */
    if (device == MAP_IS_WORK_RAM)
        return FLOATING;
    const uint8_t *page = md->m68k.read_pages[cycle.address / M68K_PAGE_BYTES];
    if (page)
        return page[cycle.address % M68K_PAGE_BYTES];

    uint8_t value = FLOATING;
    if (device == MAP_IS_HV_COUNTER) {
        steady_until(md, cycle.address & 1 ? 0 : beam_v_counter_change(z80_mck(md)));
        value = map_byte(beam_hv_counter(&md->state->vdp, z80_mck(md)), cycle.address);
    } else if (!out_of_reach(device)) {
        if (cycle.address >= MAP_Z80)
            note_talk(md);
        if (device == MAP_IS_VDP_DATA)
            steady_until(md, 0);
        return bus_read(md, cycle);
    }
    bus_trace(md, TRACE_READ, cycle, value);
    return value;
}

static uint8_t cpu_read(void *context, uint16_t address)
{
    struct md *md = context;
    if (address >= MAP_Z80_VDP)
        return read_outside(md, reach_out(md, address));
    steady_until(md, ym2612_status_change(&md->state->ym2612, z80_mck(md)));
    return read_local(md, z80_mck(md), address);
}

static void write_outside(struct md *md, struct bus_cycle cycle, uint8_t value)
{
    enum map_device device = map_decode(cycle.address);
    if (md->spying.spy)
        md_spy_cycle(md, cycle, true, value);
    if (device != MAP_IS_PSG)
        note_talk(md);
    if (device == MAP_IS_WORK_RAM)
        store(md, &md->memory->work_ram[cycle.address % MD_WORK_RAM_BYTES], value);
    else if (out_of_reach(device))
        bus_trace(md, TRACE_WRITE, cycle, value);
    else
        bus_write(md, cycle, value);
}

/* The journal lets the CPU see that a loop which sets the bank leaves it as it was. */
static bool cpu_write(void *context, uint16_t address, uint8_t value)
{
    struct md *md = context;
    if (address >= MAP_Z80_VDP) {
        write_outside(md, reach_out(md, address), value);
        return false;
    }
    bool sets_bank = address >= MAP_Z80_BANK && address < MAP_Z80_BANK_END;
    if (sets_bank) {
        bus_trace(md, TRACE_WRITE, z80_cycle(MAP_Z80 + address), value);
        loop_finder_save(&md->z80.loops, md->options.journal, &md->state->arbiter.bank);
    }
    write_local(md, z80_mck(md), address, value, TRACE_Z80);
    return sets_bank;
}

static void cpu_begin_loop(void *context)
{
    struct md *md = context;
    md->z80_steady_mck = TIME_NEVER;
}

/* The port is not asked: for it, the whole of one catching up is a single moment. */
static uint64_t cpu_steady_until(void *context, uint64_t limit)
{
    const struct md *md = context;
    return time_min(limit, md->z80_steady_mck / MCK_PER_Z80);
}

void arbiter_connect(struct md *md)
{
    struct z80 *cpu = &md->z80;
    cpu->state = &md->state->z80;
    cpu->bus = (struct z80_bus){.context = md, .read = cpu_read, .write = cpu_write};
    if (md->options.skip_loops)
        cpu->bus.gate = (struct loop_gate){
            .context = md, .begin = cpu_begin_loop, .steady_until = cpu_steady_until};
    cpu->journal = md->options.journal;
    cpu->ram = md->memory->z80_ram;
    cpu->ram_end = MAP_Z80_YM2612;
    cpu->is_traced = md->options.trace;
}
