/* Short cuts for the accesses to devices that programs make thousands of times a frame: those of a
 * sound interrupt, a division, a wait for the VDP or a read of the pads. Each goes straight to the
 * few checks that checker_take() would give it to. */
#include "cosim/check/checker.h"
#include "cosim/check/race/devices.h"
#include "cosim/md/map.h"
#include "cosim/sh2/units.h"

enum { M68K_VDP_BYTES = 0x20, M68K_IO_BYTES = 0x20 };

static bool take_mega_drive(struct checker *checker, const struct trace_event *event)
{
    uint32_t address = event->address & 0xffffff;
    if (address - MAP_VDP >= M68K_VDP_BYTES && address - MAP_IO >= M68K_IO_BYTES)
        return false;
    rules_mega_drive(&checker->rules, &checker->context, event);
    history_access(&checker->history, event);
    return true;
}

static bool take_on_chip(struct checker *checker, const struct trace_event *event)
{
    if (event->address - ON_CHIP_WIDE >= DIVU_END &&
        event->address - (ON_CHIP_NARROW + FRT_START) >= FRT_END - FRT_START)
        return false;
    rules_on_chip(&checker->rules, &checker->context, event);
    return true;
}

static void take_width(struct checker *checker, const struct trace_event *event, unsigned offset)
{
    struct register_access access = {offset, mars_bits_of(event->cpu, offset, 2, event->value)};
    rules_register(&checker->rules, &checker->context, event, access);
    if (event->kind == TRACE_WRITE)
        mars_pwm_write(&checker->context.mars.pwm, event->time, offset, access.bits);
}

static bool take_register(struct checker *checker, const struct trace_event *event, unsigned offset)
{
    if (offset / 2 == MARS_FRAME_CONTROL / 2 && event->size < 4 && event->kind == TRACE_READ &&
        checker->context.mars.fm) {
        devices_read(&checker->race, event, offset);
    } else if (event->size == 2 && (offset == MARS_CLEAR_PWM || offset == MARS_CLEAR_H)) {
        rules_register(&checker->rules, &checker->context, event,
                       (struct register_access){.offset = offset});
    } else if (event->size == 2 && offset >= MARS_PWM_LEFT && offset < MARS_SYSTEM_END) {
        take_width(checker, event, offset);
    } else {
        return false;
    }
    return true;
}

bool checker_take_routine(struct checker *checker, const struct trace_event *event)
{
    if (event->kind > TRACE_WRITE || event->flags & ~TRACE_LONG)
        return false;
    uint32_t offset = (event->address - MARS_SH2_THROUGH - MARS_SH2_REGISTERS) & -event->size;
    bool is_taken = event->cpu == CPU_M68K     ? take_mega_drive(checker, event)
                    : offset < MARS_OFFSET_END ? take_register(checker, event, offset)
                                               : take_on_chip(checker, event);
    if (is_taken && event->kind == TRACE_WRITE)
        checker->context.progress[event->cpu] = event->time;
    return is_taken;
}
