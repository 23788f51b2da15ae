/* Short cuts for the accesses to devices that programs make thousands of times a frame: those of a
 * sound interrupt, a division, a wait for the VDP, a count in COMM or a read of the pads. Each goes
 * straight to the few checks that checker_take() would give it to. None is inlined, so that the
 * choice between them saves no registers. */
#include "cosim/check/comm.h"
#include "cosim/check/race/devices.h"
#include "cosim/md/map.h"
#include "cosim/sh2/units.h"

enum { M68K_VDP_BYTES = 0x20, M68K_IO_BYTES = 0x20 };

static void note_progress(struct checker *checker, const struct trace_event *event)
{
    if (event->kind == TRACE_WRITE)
        checker->context.progress[event->cpu] = event->time;
}

NEVER_INLINE void take_any(struct checker *checker, const struct trace_event *stamped)
{
    struct trace_event event = lane_event(stamped);
    checker_take(checker, &event);
}

NEVER_INLINE void take_mega_drive(struct checker *checker, const struct trace_event *stamped)
{
    struct trace_event event = lane_event(stamped);
    rules_mega_drive(&checker->rules, &checker->context, &event);
    history_access(&checker->history, &event);
    note_progress(checker, &event);
}

NEVER_INLINE void take_on_chip(struct checker *checker, const struct trace_event *stamped)
{
    struct trace_event event = lane_event(stamped);
    rules_on_chip(&checker->rules, &checker->context, &event);
    note_progress(checker, &event);
}

NEVER_INLINE void take_comm(struct checker *checker, const struct trace_event *stamped,
                            unsigned offset)
{
    struct trace_event event = lane_event(stamped);
    if (checker->counts.parts)
        comm_catch_up(checker, &event, mars_comm_parts(offset, event.size));
    if (event.kind == TRACE_WRITE) {
        comm_write(checker, &event, offset);
    } else {
        rules_comm_read(&checker->rules, event.cpu, offset);
        race_read_shared(&checker->race, &event, check_comm_spot(offset));
    }
}

NEVER_INLINE void take_width(struct checker *checker, const struct trace_event *stamped,
                             unsigned offset)
{
    struct trace_event event = lane_event(stamped);
    struct register_access access = {offset, mars_bits_of(event.cpu, offset, 2, event.value)};
    rules_register(&checker->rules, &checker->context, &event, access);
    if (event.kind == TRACE_WRITE)
        mars_pwm_write(&checker->context.mars.pwm, event.time, offset, access.bits);
    note_progress(checker, &event);
}

NEVER_INLINE void take_clear(struct checker *checker, const struct trace_event *stamped,
                             unsigned offset)
{
    struct trace_event event = lane_event(stamped);
    rules_register(&checker->rules, &checker->context, &event,
                   (struct register_access){.offset = offset});
    note_progress(checker, &event);
}

NEVER_INLINE void take_frame_control(struct checker *checker, const struct trace_event *stamped,
                                     unsigned offset)
{
    struct trace_event event = lane_event(stamped);
    devices_read(&checker->race, &event, offset);
}

static void take_register(struct checker *checker, const struct trace_event *stamped,
                          unsigned offset)
{
    bool is_read = stamped->kind == TRACE_READ, is_word = stamped->size == 2;
    if (mars_is_comm(offset)) {
        take_comm(checker, stamped, offset);
    } else if (is_word && offset >= MARS_PWM_LEFT && offset < MARS_SYSTEM_END) {
        /* A test of FULL can be wrong only while PWM is stopped. */
        if (!is_read || !mars_pwm_period(&checker->context.mars.pwm))
            take_width(checker, stamped, offset);
    } else if (is_word && (offset == MARS_CLEAR_PWM || offset == MARS_CLEAR_H)) {
        take_clear(checker, stamped, offset);
    } else if (is_read && offset / 2 == MARS_FRAME_CONTROL / 2 && checker->context.mars.fm) {
        take_frame_control(checker, stamped, offset);
    } else {
        take_any(checker, stamped);
    }
}

static bool is_divider_or_timer(uint32_t address)
{
    return sh2_is_divu(address) || address - (ON_CHIP_NARROW + FRT_START) < FRT_END - FRT_START ||
           address - (ON_CHIP_NARROW + WDT_START) < WDT_END - WDT_START;
}

static bool is_vdp_or_pad(uint32_t address)
{
    address &= M68K_ADDRESS_MASK;
    return address - MAP_VDP < M68K_VDP_BYTES || address - MAP_IO < M68K_IO_BYTES;
}

void checker_take_stamped(struct checker *checker, const struct trace_event *stamped)
{
    bool is_plain = stamped->kind <= TRACE_WRITE && !(stamped->flags & ~TRACE_LONG);
    bool is_sh2 = stamped->cpu != CPU_M68K;
    uint32_t offset = stamped->address - MARS_SH2_THROUGH - MARS_SH2_REGISTERS;
    if (is_plain && !is_sh2 && is_vdp_or_pad(stamped->address))
        take_mega_drive(checker, stamped);
    else if (is_plain && is_sh2 && offset < MARS_OFFSET_END)
        take_register(checker, stamped, offset & -stamped->size);
    else if (is_plain && is_sh2 && is_divider_or_timer(stamped->address))
        take_on_chip(checker, stamped);
    else
        take_any(checker, stamped);
}
