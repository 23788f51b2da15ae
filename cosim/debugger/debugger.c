/* The life of a session: the links to the servers, the loop that serves them, and the end. */
#include "cosim/debugger/debugger.h"

#include "cosim/debugger/session.h"
#include "shm/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { IDLE_MS = 100, FAREWELL_MS = 2000 };

static bool receive(const struct seat *seat, struct gdb_request *request)
{
    return recv(seat->link, request, sizeof *request, MSG_DONTWAIT) == sizeof *request;
}

static bool check_ports(struct debugger *debugger, const struct session *session, struct error *err)
{
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        /* It was sent before the process first stepped aside. */
        struct gdb_request first = {0};
        receive(&session->seats[cpu], &first);
        debugger->lacks_port = first.address != 0;
        if (debugger->lacks_port)
            return error_set(err,
                             "--gdb %u: cannot listen on port %u, for %s: %s. It takes three free "
                             "ports in a row",
                             debugger->first_port, debugger->first_port + cpu, cpu_name(cpu),
                             strerror((int)first.address));
    }
    return true;
}

static bool take_requests(struct session *session, int timeout_ms)
{
    struct pollfd links[CPU_COUNT];
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        links[cpu] = (struct pollfd){session->seats[cpu].link, POLLIN, 0};
    poll(links, CPU_COUNT, timeout_ms);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        struct gdb_request request;
        if (links[cpu].revents && receive(&session->seats[cpu], &request) &&
            !seats_take_request(session, &session->seats[cpu], &request))
            return false;
    }
    return machine_supervise(session->timeline.machine, session->timeline.err);
}

static bool serve(struct session *session)
{
    while (!session->is_over && !session->is_killed) {
        bool is_moving = seats_attend(session);
        if ((is_moving && !motion_go_on(session)) ||
            (!session->is_over && !take_requests(session, is_moving ? 0 : IDLE_MS)))
            return false;
    }
    return true;
}

/* Ends the run with the present frame. */
static bool end_early(struct session *session)
{
    struct timeline *timeline = &session->timeline;
    struct run *run = timeline->run;
    uint64_t reached = stamp_max(session->position.moment.stamp, timeline->gate.heard);
    uint64_t frames = time_min(run->now.scenario->frames, timeline_frame_of(timeline, reached) + 1);
    run_shorten(run, (uint32_t)frames);
    while (!timeline->is_finished)
        if (!timeline_seek(timeline, timeline_frame_of(timeline, timeline->gate.heard)) ||
            !timeline_advance(timeline, timeline_next_due(timeline)))
            return false;
    /* They were spaced for the whole run. */
    run->now.report->waypoint_count = 0;
    return true;
}

/* The processes are about to be killed, so each gets the time to pass on its last replies. */
static void say_farewell(struct session *session, unsigned exit_status)
{
    FOR_EACH_SEAT (seat, session) {
        seat_reply(seat, &(struct gdb_reply){GDB_ENDED, .exit_status = exit_status});
        struct pollfd link = {seat->link, POLLIN, 0};
        struct gdb_request request = {0};
        while (request.kind != GDB_FAREWELL && poll(&link, 1, FAREWELL_MS) > 0)
            receive(seat, &request);
    }
}

static bool run_session(struct debugger *debugger, struct session *session, struct run *run,
                        struct error *err)
{
    if (!timeline_init(&session->timeline, run, err) || !check_ports(debugger, session, err))
        return false;
    struct machine_stats processes = machine_stats(run->now.machine);
    debugger->on_ready(debugger, run->now.scenario, &processes);
    if (!serve(session))
        return false;
    debugger->has_cut_run = !session->timeline.is_finished;
    if (debugger->has_cut_run && !end_early(session))
        return false;
    debugger->has_changed_run = session->timeline.is_edited;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        debugger->has_edits |= session->timeline.area->edits[cpu].count > 0;

    struct report *report = run->now.report;
    if (debugger->has_changed_run)
        paths_add_copy(&report->remarks, "the run was changed from a debugger");
    if (debugger->has_cut_run)
        paths_add_copy(&report->remarks, "the run was ended from a debugger");
    say_farewell(session, !report_passed(report));
    return true;
}

static bool finish(void *context, struct run *run, struct error *err)
{
    struct debugger *debugger = context;
    struct session *session = alloc_zeroed(1, sizeof *session);
    session->out = alloc_checked(open_memstream(&session->text, &session->text_bytes));
    session->stop_on = (unsigned)time_min(run->now.scenario->fail_on, FAIL_ON_ERROR);
    session->stop_at = STAMP_NEVER;
    session->owner = NOBODY;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        session->seats[cpu] = (struct seat){cpu, .link = debugger->links[cpu]};
    news_init(&session->news, run->now.report);

    bool ok = run_session(debugger, session, run, err);
    timeline_free(&session->timeline);
    news_free(&session->news);
    fclose(session->out);
    free(session->text);
    free(session);
    return ok;
}

/* The processes inherit their ends, which must keep clear of the segment's descriptor. */
static bool open_link(int *ours, int *theirs)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *ours = ends[0];
    *theirs = fcntl(ends[1], F_DUPFD, BUS_SEGMENT_FD + 1);
    close(ends[1]);
    return *theirs >= 0;
}

bool debugger_open(struct debugger *debugger, struct error *err)
{
    debugger->driver = (struct run_driver){&debugger->servers, debugger, finish};
    debugger->servers.first_port = debugger->first_port;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        debugger->links[cpu] = debugger->servers.links[cpu] = -1;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (!open_link(&debugger->links[cpu], &debugger->servers.links[cpu]))
            return error_set(err, "cannot make sockets for the debuggers: %s", strerror(errno));
    return true;
}

void debugger_close(struct debugger *debugger)
{
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        close(debugger->links[cpu]);
        close(debugger->servers.links[cpu]);
    }
}
