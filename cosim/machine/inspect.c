#include "cosim/machine/state.h"
#include "cosim/tap/area.h"

struct adapter_segment *machine_console(const struct machine *machine)
{
    return machine->console;
}

void machine_set_gate(struct machine *machine, struct gate *gate)
{
    *gate = (struct gate){.area = tap_area(machine->console)};
    machine->listener.gate = gate;
}

uint64_t machine_cpu_time(const struct machine *machine, enum cpu cpu)
{
    const struct adapter_segment *console = machine->console;
    return cpu == CPU_M68K ? md_time(&console->m68k.md) : console->sh2[cpu - CPU_MSH2].chip.now;
}

bool machine_show_copy(struct machine *machine, struct error *err)
{
    if (!machine_step_aside(machine, err))
        return false;
    struct adapter_segment *console = machine->console;
    const struct tap_area *area = machine->listener.gate->area;
    const struct tap_copy *copy = &area->copy;
    memcpy((uint8_t *)console + TAP_BOARDS_START, copy->boards, sizeof copy->boards);
    memcpy(bus_memory(&machine->bus, ADAPTER_SDRAM), copy->sdram, sizeof copy->sdram);
    memcpy(bus_memory(&machine->bus, ADAPTER_FRAME), copy->frame, sizeof copy->frame);
    /* The one that is looked at. */
    console->m68k.adapter.shared = copy->shared;
    machine->time = machine_cpu_time(machine, stamp_actor(area->copy_at.stamp));
    return true;
}
