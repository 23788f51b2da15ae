#include "tests/z80/rig.h"

#include "shm/alloc.h"

enum { DEVICE_WAIT_CYCLES = 3 };

static uint8_t bus_read(void *context, uint16_t address)
{
    struct rig *rig = context;
    uint8_t value = polled_read(&rig->device) + address;
    rig->state.cycles += DEVICE_WAIT_CYCLES;
    return value;
}

static void bus_out(void *context, uint16_t address, uint8_t value)
{
    polled_write(&((struct rig *)context)->device, address ^ value);
}

static bool bus_write(void *context, uint16_t address, uint8_t value)
{
    bus_out(context, address, value);
    return false;
}

struct rig *rig_new(const uint8_t *bytes, size_t count)
{
    struct rig *rig = alloc_zeroed(1, sizeof *rig);
    memcpy(rig->ram, bytes, count);
    rig->state.sp = STACK;
    rig->device = (struct polled){.period_cycles = TIME_NEVER, .now = &rig->state.cycles};
    rig->cpu = (struct z80){
        .state = &rig->state,
        .bus = {rig, bus_read, bus_write, bus_read, bus_out, NULL, {0}},
        .journal = &rig->journal,
        .ram = rig->ram,
        .ram_end = sizeof rig->ram,
    };
    return rig;
}

void rig_free(struct rig *rig)
{
    journal_free(&rig->journal);
    free(rig);
}
