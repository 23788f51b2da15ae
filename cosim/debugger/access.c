/* Registers, memory and points. */
#include "cosim/adapter/m68k_map.h"
#include "cosim/base/bytes.h"
#include "cosim/debugger/session.h"
#include "cosim/md/map.h"
#include "cosim/sh2/cache.h"

bool access_show(struct session *session)
{
    return timeline_show(&session->timeline, session->position.moment);
}

bool access_has_room(const struct session *session, enum cpu cpu, size_t edits)
{
    return session->timeline.area->edits[cpu].count + edits < TAP_MAX_EDITS;
}

void access_note_change(struct session *session)
{
    session->is_searching = false;
    news_forget_from(&session->news, session->position.moment.stamp);
}

bool access_edit(struct session *session, struct tap_edit edit)
{
    edit.stamp = session->position.moment.stamp;
    access_note_change(session);
    return timeline_edit(&session->timeline, edit);
}

static bool is_in_slot(const struct session *session, enum cpu cpu)
{
    struct tap_moment moment = session->position.moment;
    return moment.in_slot && stamp_actor(moment.stamp) == cpu;
}

/* Makes this CPU the focus, at the boundary where it is shown, so that its stores are shown too. */
static void focus_on(struct session *session, enum cpu cpu)
{
    uint64_t stamp = bus_stamp(machine_cpu_time(session->timeline.machine, cpu), cpu);
    if (!is_in_slot(session, cpu))
        session->position = (struct position){{stamp, false}, 0};
}

bool access_read_registers(struct session *session, struct seat *seat,
                           const struct gdb_request *request)
{
    if (!access_show(session))
        return false;
    struct gdb_reply reply = {GDB_BYTES, .length = request->length * GDB_REGISTER_BYTES};
    for (uint32_t i = 0; i < request->length; i++)
        store32(
            reply.data + i * GDB_REGISTER_BYTES,
            machine_register(session->timeline.machine, seat->cpu, (int)(request->address + i)));
    seat_reply(seat, &reply);
    return true;
}

bool access_write_registers(struct session *session, struct seat *seat,
                            const struct gdb_request *request)
{
    if (!access_show(session))
        return false;
    struct tap_edit edits[GDB_MAX_REGISTERS];
    size_t count = 0;
    bool in_slot = is_in_slot(session, seat->cpu),
         can = access_has_room(session, seat->cpu, request->length);
    for (uint32_t i = 0; i < request->length; i++) {
        uint32_t number = request->address + i;
        uint32_t value = load32(request->data + i * GDB_REGISTER_BYTES);
        if (value == machine_register(session->timeline.machine, seat->cpu, (int)number))
            continue;
        /* The branch has chosen its target. */
        can &= !in_slot || number != SH2_PC;
        edits[count++] =
            (struct tap_edit){0, number, value, seat->cpu, TAP_SET_REGISTER, .in_slot = in_slot};
    }
    if (can && count)
        focus_on(session, seat->cpu);
    for (size_t i = 0; can && i < count; i++)
        if (!access_edit(session, edits[i]))
            return false;
    seat_answer(seat, can);
    return true;
}

/* The widest access that is aligned and fits, since a register may answer only to its own width. */
static unsigned access_size(enum cpu cpu, uint32_t address, uint32_t left)
{
    unsigned size = cpu == CPU_M68K ? 2 : 4;
    while (size > left || address % size)
        size /= 2;
    return size;
}

bool access_read_memory(struct session *session, struct seat *seat,
                        const struct gdb_request *request)
{
    if (!access_show(session))
        return false;
    struct gdb_reply reply = {.kind = GDB_BYTES};
    while (reply.length < request->length) {
        uint32_t address = request->address + reply.length, value = 0;
        unsigned size = access_size(seat->cpu, address, request->length - reply.length);
        while (size && !machine_peek(session->timeline.machine, seat->cpu, address, size, &value))
            size /= 2;
        if (!size)
            break;
        store_sized(reply.data + reply.length, size, value);
        reply.length += size;
    }
    reply.kind = reply.length || !request->length ? GDB_BYTES : GDB_FAILED;
    seat_reply(seat, &reply);
    return true;
}

static bool can_store(const struct session *session, enum cpu cpu, uint32_t address)
{
    const struct adapter_segment *console = machine_console(session->timeline.machine);
    uint64_t place = timeline_place(&session->timeline, cpu, address);
    uint32_t space = tap_space(place), offset = (uint32_t)place;
    if (space == MARS_FRAME || (space == MARS_REGISTERS && offset >= MARS_MODE))
        return mars_owns_vdp(&console->m68k.adapter.shared.mars, cpu);
    if (space == MARS_SDRAM || space == MARS_REGISTERS)
        return true;
    if (cpu != CPU_M68K)
        return sh2_partition(address) > PARTITION_THROUGH;
    return m68k_map_save_ram(console, address) >= 0 ||
           (space != MARS_CARTRIDGE &&
            (offset >= TAP_WORK_RAM || offset - MAP_Z80 < MD_Z80_RAM_BYTES));
}

bool access_write_memory(struct session *session, struct seat *seat,
                         const struct gdb_request *request)
{
    if (!access_show(session))
        return false;
    bool can = access_has_room(session, seat->cpu, request->length);
    for (uint32_t i = 0; can && i < request->length; i++)
        can = can_store(session, seat->cpu, request->address + i);
    if (can && request->length)
        focus_on(session, seat->cpu);
    for (uint32_t done = 0, size; can && done < request->length; done += size) {
        size = access_size(seat->cpu, request->address + done, request->length - done);
        struct tap_edit edit = {
            0,         request->address + done, load_sized(request->data + done, size), seat->cpu,
            TAP_STORE, (uint8_t)size,           is_in_slot(session, seat->cpu)};
        if (!access_edit(session, edit))
            return false;
    }
    seat_answer(seat, can);
    return true;
}

void access_set_point(const struct session *session, struct seat *seat,
                      const struct gdb_request *request)
{
    static const uint8_t kinds[] = {
        [GDB_BREAK] = TAP_EXECUTE,
        [GDB_HARDWARE_BREAK] = TAP_EXECUTE,
        /* GDB itself passes over a write that changes nothing, but only after a stop for each. */
        [GDB_WATCH] = TAP_CHANGE,
        [GDB_READ_WATCH] = TAP_READ,
        [GDB_ACCESS_WATCH] = TAP_READ | TAP_WRITE,
    };
    struct tap_point point = {timeline_place(&session->timeline, seat->cpu, request->address),
                              request->address,
                              request->type < GDB_WATCH ? 1 : request->length,
                              kinds[request->type],
                              seat->cpu,
                              (uint8_t)request->type};
    struct tap_point *same = seat->points, *end = seat->points + seat->point_count;
    while (same < end && (same->address != point.address || same->bytes != point.bytes ||
                          same->type != point.type))
        same++;
    bool is_new = same == end && request->kind == GDB_INSERT_POINT;
    bool can = !is_new || (seat->point_count < SEAT_POINTS && point.bytes);
    if (is_new && can)
        seat->points[seat->point_count++] = point;
    else if (same < end && request->kind == GDB_REMOVE_POINT)
        *same = seat->points[--seat->point_count];
    seat_answer(seat, can);
}
