#include "tests/rules/rig.h"

#include "cosim/mars/map.h"
#include "tests/check/feed.h"

#include <string.h>

enum { START_CYCLES = 10000, EXTERNAL_VECTORS = 64, M68K_VECTORS = 24 };

struct rig rig;

static uint32_t interrupted[CPU_COUNT];

void rig_reset(void)
{
    static const uint32_t header[] = {0x800, 0, 4, RIG_SH2_CODE, RIG_SH2_CODE, RIG_VBR, RIG_VBR};
    if (rig.checker)
        checker_free(rig.checker);
    memset(&rig, 0, sizeof rig);
    rig.rom_bytes = 0x10000;
    rig.cycles = 40;
    rig.bytes = 0x10;
    rig.time = START_CYCLES;
    rig.pc[M68K] = 0x880800;
    rig.pc[MASTER] = rig.pc[SLAVE] = RIG_SH2_CODE;
    for (unsigned i = 0; i < COUNT_OF(header); i++)
        store32(rig.rom + 0x3d4 + 4 * i, header[i]);
    for (unsigned i = 0; i < 8; i++)
        store32(rig.rom + (RIG_VBR - MARS_SH2_CARTRIDGE) + 4 * (EXTERNAL_VECTORS + i), RIG_HANDLER);
}

static void feed(struct trace_event event)
{
    event.time = rig.time += rig.cycles;
    feed_event(rig.checker, event);
}

void power_on(void)
{
    rig.checker = checker_new(rig.rom, rig.rom_bytes, rig.pal);
    feed((struct trace_event){.pc = 0x3f0, .value = 0xfffffe, .kind = TRACE_START});
}

static void start_all(void)
{
    power_on();
    feed(
        (struct trace_event){0, 0xff0000, 0xa15101, MARS_ADEN | MARS_RES, TRACE_WRITE, 1, 0, M68K});
    feed((struct trace_event){0, RIG_SH2_CODE, RIG_VBR, 0x06040000, TRACE_START, 0, 0, MASTER});
    feed((struct trace_event){0, RIG_SH2_CODE, RIG_VBR, 0x0603f800, TRACE_START, 0, 0, SLAVE});
    rig.time += START_CYCLES;
}

void emit(int cpu, enum trace_kind kind, uint32_t address, uint32_t value, unsigned size,
          unsigned flags)
{
    if (!rig.checker)
        start_all();
    rig.pc[cpu] += rig.bytes;
    if (rig.next_is_guilty)
        rig.guilty_pc = rig.pc[cpu];
    rig.next_is_guilty = false;
    feed((struct trace_event){0, rig.pc[cpu], address, value, kind, size, flags, cpu});
}

void put(int cpu, uint32_t address, unsigned size, uint32_t value)
{
    emit(cpu, TRACE_WRITE, address, value, size, 0);
}

void get(int cpu, uint32_t address, unsigned size)
{
    emit(cpu, TRACE_READ, address, 0, size, 0);
}

uint32_t reg(int cpu, unsigned offset)
{
    if (cpu != M68K)
        return MARS_SH2_THROUGH + MARS_SH2_REGISTERS + offset;
    if (offset >= MARS_PALETTE)
        return 0xa15000 + offset;
    return offset >= MARS_MODE ? 0xa15080 + offset : 0xa15100 + offset;
}

void guilty(void)
{
    rig.next_is_guilty = true;
}

void beam_at(unsigned line, unsigned mck)
{
    uint64_t frame = frame_at_time(rig.time, rig.pal) + 1;
    rig.time = time_from_mck((frame * console_lines(rig.pal) + line) * LINE_MCK + mck) - rig.cycles;
}

void pass_frames(unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        beam_at(0, 0);
        emit(M68K, TRACE_FRAME, frame_at_time(rig.time, rig.pal) + 1, 0xfffffe, 0, 0);
    }
}

void interrupt(int cpu, unsigned level)
{
    unsigned vector = cpu == M68K ? M68K_VECTORS + level : EXTERNAL_VECTORS + level / 2;
    emit(cpu, TRACE_INTERRUPT, cpu == M68K ? 0x8802ae : RIG_HANDLER, vector, level, 0);
    interrupted[cpu] = rig.pc[cpu];
}

void resume(int cpu)
{
    emit(cpu, TRACE_RESUME, interrupted[cpu], cpu == M68K ? 0xfffffe : 0x06040000, 2, 0);
}

static bool peek_nothing(void *context, enum cpu cpu, uint32_t address, unsigned size,
                         uint32_t *value)
{
    (void)context, (void)cpu, (void)address, (void)size;
    *value = 0;
    return false;
}

static uint32_t get_zero(void *context, enum cpu cpu, int number)
{
    (void)context, (void)cpu, (void)number;
    return 0;
}

const struct findings *rig_finish(void)
{
    if (!rig.checker)
        start_all();
    checker_finish(rig.checker, rig.time, &(struct check_probe){NULL, peek_nothing, get_zero});
    return checker_findings(rig.checker);
}
