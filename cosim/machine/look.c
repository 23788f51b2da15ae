/* Looking at a machine that stands at a stop. */
#include "cosim/adapter/debug_port.h"
#include "cosim/adapter/m68k_map.h"
#include "cosim/base/bytes.h"
#include "cosim/machine/state.h"

#include <ctype.h>
#include <xxhash.h>

/* At a stop the three CPUs' copies are equal. */
static const struct adapter_shared *shared_of(const struct machine *machine)
{
    return &machine->console->m68k.adapter.shared;
}

static bool peek_register(const struct machine *machine, enum cpu cpu, unsigned offset,
                          uint64_t time, uint32_t *byte)
{
    uint16_t word = mars_read(&shared_of(machine)->mars, cpu, time, offset & ~1u).word;
    if (cpu != CPU_M68K && offset / 2 == MARS_ADAPTER / 2)
        word |= machine->console->sh2[cpu - CPU_MSH2].side.irq.enabled;
    *byte = mars_lanes_value(word, offset, 1);
    return mars_reg(cpu, offset)->name != NULL;
}

/* The frame buffer and the palette are shown whoever has FM. */
static bool peek_place(const struct machine *machine, enum cpu cpu, struct mars_place place,
                       uint32_t *byte)
{
    const struct mars *mars = &shared_of(machine)->mars;
    uint64_t time = machine->time;
    switch (place.target) {
    case MARS_REGISTERS:
        return peek_register(machine, cpu, place.offset, time, byte);
    case MARS_SDRAM:
        *byte = bus_memory(&machine->bus, ADAPTER_SDRAM)[place.offset];
        return true;
    case MARS_FRAME:
    case MARS_OVERWRITE:
        *byte = bus_memory(&machine->bus,
                           ADAPTER_FRAME)[mars_vdp_draw_base(&mars->vdp, time) + place.offset];
        return true;
    case MARS_CARTRIDGE:
        *byte = mars_rom_read(adapter_rom(machine->console),
                              mars_cart_rom_offset(&mars->cart, place.offset), 1);
        return true;
    default:
        return false;
    }
}

static bool peek_byte(const struct machine *machine, enum cpu cpu, uint32_t address, uint32_t *byte)
{
    const struct adapter_segment *console = machine->console;
    if (cpu != CPU_M68K)
        return peek_place(machine, cpu, mars_decode_sh2(address), byte);
    uint16_t own = 0;
    if (!m68k_map_read(console, address, 1, &own))
        return peek_place(machine, cpu, mars_map_m68k(&console->m68k.cart, address), byte);
    *byte = own;
    return true;
}

bool machine_peek(const struct machine *machine, enum cpu cpu, uint32_t address, unsigned size,
                  uint32_t *value)
{
    const struct adapter_segment *console = machine->console;
    if (cpu == CPU_M68K ? md_peek(&console->m68k.md, &console->md_memory, address, size, value)
                        : address % size == 0 &&
                              sh2_peek(&console->sh2[cpu - CPU_MSH2].chip, address, size, value))
        return true;
    *value = 0;
    for (unsigned i = 0; i < size; i++) {
        uint32_t byte = 0;
        if (!peek_byte(machine, cpu, address + i, &byte))
            return false;
        *value = *value << 8 | byte;
    }
    return true;
}

int machine_register_number(enum cpu cpu, const char *name)
{
    char lower[8] = {0};
    if (strlen(name) >= sizeof lower)
        return -1;
    for (size_t i = 0; name[i]; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    return cpu == CPU_M68K ? m68k_find_register(lower) : sh2_register_number(lower);
}

uint32_t machine_register(const struct machine *machine, enum cpu cpu, int number)
{
    const struct adapter_segment *console = machine->console;
    if (machine->models)
        return (uint32_t)machine->models->boards[cpu].values[number];
    return cpu == CPU_M68K ? m68k_get_register(&console->m68k.md.m68k, number)
                           : sh2_get_register(&console->sh2[cpu - CPU_MSH2].chip, (unsigned)number);
}

const struct debug_write *machine_debug_writes(const struct machine *machine, enum cpu cpu,
                                               size_t *count)
{
    struct adapter_segment *console = machine->console;
    const struct adapter_state *state =
        cpu == CPU_M68K ? &console->m68k.adapter : &console->sh2[cpu - CPU_MSH2].adapter;
    *count = state->frames_begun == machine->frames ? state->debug_writes : 0;
    return debug_port_writes(console, cpu);
}

const struct picture *machine_picture(const struct machine *machine)
{
    return machine->view.picture;
}

uint64_t machine_hash(const struct machine *machine)
{
    if (machine->models)
        return models_hash(machine);
    const struct adapter_segment *console = machine->console;
    const struct sh2_board_state *sh2 = console->sh2;
    const uint64_t parts[] = {
        XXH3_64bits(&shared_of(machine)->mars, sizeof(struct mars)),
        XXH3_64bits(bus_memory(&machine->bus, ADAPTER_SDRAM), MARS_SDRAM_BYTES),
        XXH3_64bits(bus_memory(&machine->bus, ADAPTER_FRAME), 2 * MARS_BUFFER_BYTES),
        md_hash(&console->m68k.md, &console->md_memory),
        XXH3_64bits(console->save_ram, sizeof console->save_ram),
        load32(console->m68k.h_vector),
        sh2_hash(&sh2[0].chip),
        sh2_hash(&sh2[1].chip),
        XXH3_64bits(&sh2[0].side.irq, sizeof sh2[0].side.irq),
        XXH3_64bits(&sh2[1].side.irq, sizeof sh2[1].side.irq),
    };
    return XXH3_64bits(parts, sizeof parts);
}
