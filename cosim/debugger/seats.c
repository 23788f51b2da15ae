/* Up to three debuggers share one machine.
 *
 * A stop belongs to the debugger that caused it, and another's `continue` waits for that one. A
 * step, or going back, acts at once and takes the stop over. GDB stops and resumes by itself for
 * `next` or a breakpoint's condition, so the others hear of a stop only once it has lasted. */
#include "cosim/debugger/session.h"

#include <uv.h>

enum { LASTING_STOP_NS = 300000000, AWAIT_NS = 1000000000 };

unsigned seats_running(const struct session *session)
{
    unsigned seats = 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        seats |= (unsigned)session->seats[cpu].is_running << cpu;
    return seats;
}

static bool is_held_by_owner(const struct session *session)
{
    return session->owner != NOBODY && !session->seats[session->owner].is_running;
}

static bool is_moving(struct session *session)
{
    bool is_anyone_attached = false;
    FOR_EACH_SEAT (seat, session)
        is_anyone_attached |= seat->is_attached;
    if (!is_anyone_attached)
        return session->has_left_reset;
    return seats_running(session) && !is_held_by_owner(session) && !session->wait_ns;
}

void seat_stop(struct seat *seat, struct gdb_stop stop)
{
    seat->is_running = seat->is_overtaken = false;
    seat_reply(seat, &(struct gdb_reply){GDB_STOPPED, .stop = stop});
}

void seats_note_stop(struct session *session, unsigned seats, enum cpu cause)
{
    session->owner = seats >> cause & 1 ? cause : (unsigned)__builtin_ctz(seats);
    session->is_searching = false;
    session->tell_ns = uv_hrtime() + LASTING_STOP_NS;
    session->wait_ns = 0;
    FOR_EACH_SEAT (seat, session) {
        seat->is_overtaken = seat->is_running;
        seat->is_awaited |= (seats & seat_alone(seat)) && seat->cpu != session->owner;
    }
}

static void tell_overtaken(struct session *session)
{
    FOR_EACH_SEAT (seat, session) {
        if (!seat->is_overtaken)
            continue;
        fprintf(session->out, "The debugger of %s has stopped the machine.\n",
                cpu_name(session->owner));
        session_flush(session, seat_alone(seat));
        seat_stop(seat, (struct gdb_stop){.signal = GDB_NO_SIGNAL});
        seat->is_awaited = true;
    }
    session->tell_ns = 0;
}

static bool is_anyone_awaited(struct session *session)
{
    bool is_awaited = false;
    FOR_EACH_SEAT (seat, session)
        is_awaited |= seat->is_awaited;
    return is_awaited;
}

bool seats_attend(struct session *session)
{
    uint64_t now = uv_hrtime();
    if (session->tell_ns && now >= session->tell_ns && is_held_by_owner(session))
        tell_overtaken(session);
    if (session->wait_ns && (now >= session->wait_ns || !is_anyone_awaited(session))) {
        FOR_EACH_SEAT (seat, session)
            seat->is_awaited = false;
        session->wait_ns = 0;
    }
    return is_moving(session);
}

static void resume(struct session *session, struct seat *seat, const struct gdb_request *request)
{
    seat->is_running = session->has_left_reset = true;
    seat->is_awaited = false;
    seat->motion = request->kind;
    seat->range_start = request->address;
    seat->range_bytes = request->length;
    if (request->kind != GDB_CONTINUE) {
        session->owner = seat->cpu;
        session->wait_ns = 0;
    } else if (is_held_by_owner(session)) {
        fprintf(session->out, "Waiting for the debugger of %s to continue or detach.\n",
                cpu_name(session->owner));
        session_flush(session, seat_alone(seat));
    } else if (!session->wait_ns && is_anyone_awaited(session)) {
        /* GDB sets its breakpoints only as it resumes. */
        session->wait_ns = uv_hrtime() + AWAIT_NS;
    }
}

static void interrupt(struct session *session, struct seat *seat)
{
    if (!seat->is_running)
        return;
    bool stops_machine = !is_held_by_owner(session);
    seat_stop(seat, (struct gdb_stop){.signal = GDB_SIGINT});
    if (stops_machine)
        seats_note_stop(session, seat_alone(seat), seat->cpu);
}

static void attach(struct session *session, struct seat *seat)
{
    if (is_moving(session)) {
        session->owner = seat->cpu;
        session->tell_ns = 0;
    }
    seat->is_attached = seat->is_awaited = true;
}

/* One that vanishes before anything has moved leaves the machine at reset, for the next. */
static bool leave(struct session *session, struct seat *seat, bool has_detached)
{
    unsigned holds = seat->holds;
    *seat = (struct seat){seat->cpu, .link = seat->link};
    session->has_left_reset |= has_detached;
    if (session->owner == seat->cpu) {
        session->owner = NOBODY;
        session->tell_ns = 0;
    }
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (holds >> cpu & 1 && !access_edit(session, (struct tap_edit){.cpu = cpu, TAP_RELEASE}))
            return false;
    return true;
}

static bool change_seat(struct session *session, struct seat *seat,
                        const struct gdb_request *request)
{
    bool ok = true;
    session->is_searching = false;
    if (gdb_is_motion(request->kind)) {
        resume(session, seat, request);
        return true;
    }
    if (request->kind == GDB_ATTACH)
        attach(session, seat);
    else
        ok = leave(session, seat, request->kind != GDB_VANISH);
    session->is_killed |= request->kind == GDB_KILL;
    seat_answer(seat, ok);
    return ok;
}

bool seats_take_request(struct session *session, struct seat *seat,
                        const struct gdb_request *request)
{
    switch (request->kind) {
    case GDB_READ_REGISTERS:
        return access_read_registers(session, seat, request);
    case GDB_WRITE_REGISTERS:
        return access_write_registers(session, seat, request);
    case GDB_READ_MEMORY:
        return access_read_memory(session, seat, request);
    case GDB_WRITE_MEMORY:
        return access_write_memory(session, seat, request);
    case GDB_MONITOR:
        return monitor_run(session, seat, (const char *)request->data);
    case GDB_INSERT_POINT:
    case GDB_REMOVE_POINT:
        access_set_point(session, seat, request);
        return true;
    case GDB_INTERRUPT:
        interrupt(session, seat);
        return true;
    default:
        return change_seat(session, seat, request);
    }
}
