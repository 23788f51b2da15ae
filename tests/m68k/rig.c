#include "tests/m68k/rig.h"

#include "shm/alloc.h"

enum { VECTORS = 64, DEVICE_WAIT_CYCLES = 1 };

static uint16_t bus_read(void *context, uint32_t address, unsigned access)
{
    struct rig *rig = context;
    rig->last_access = access;
    if (address / M68K_PAGE_BYTES != DEVICE / M68K_PAGE_BYTES)
        return 0;
    uint16_t value = polled_read(&rig->device);
    rig->state.cycles += DEVICE_WAIT_CYCLES;
    return value;
}

static void bus_write(void *context, uint32_t address, unsigned access, uint16_t value)
{
    struct rig *rig = context;
    rig->last_access = access;
    polled_write(&rig->device, value ^ address);
}

static void acknowledge(void *context, unsigned level)
{
    struct rig *rig = context;
    rig->acknowledged = level;
    if (level != M68K_LEVELS)
        m68k_set_level(&rig->cpu, 0);
}

void rig_put(struct rig *rig, uint32_t address, const uint16_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store16(&rig->ram[address + 2 * i], words[i]);
}

struct rig *rig_new(const uint16_t *words, size_t count)
{
    struct rig *rig = alloc_zeroed(1, sizeof *rig);
    for (unsigned vector = 0; vector < VECTORS; vector++) {
        store32(&rig->ram[4 * vector], handler_of(vector));
        rig_put(rig, handler_of(vector), WORDS(NOP, NOP, NOP, NOP, NOP, NOP, NOP, RTE));
    }
    rig_put(rig, 0, WORDS(0, STACK, 0, PROGRAM));
    rig_put(rig, PROGRAM, words, count);
    rig->device = (struct polled){.period_cycles = TIME_NEVER, .now = &rig->state.cycles};
    rig->cpu = (struct m68k){
        .state = &rig->state,
        .bus = {rig, bus_read, bus_write, acknowledge, NULL, {0}},
        .trace = &rig->trace,
        .handlers = &rig->handlers,
        .journal = &rig->journal,
        .read_pages = {rig->ram},
        .write_pages = {rig->ram},
    };
    m68k_reset(&rig->cpu);
    m68k_set_register(&rig->state, M68K_USP, USER_STACK);
    rig->state.cycles = 0;
    rig->trace.next = rig->trace.events;
    return rig;
}

void rig_free(struct rig *rig)
{
    free(rig->trace.events);
    journal_free(&rig->journal);
    free(rig);
}
