/* Moving the machine for the debuggers that are running, and telling them why it stopped. */
#include "cosim/debugger/session.h"
#include "cosim/report/print.h"

enum { LONG_WAY_FRAMES = 600 };

static bool steps(const struct seat *seat)
{
    return seat->motion == GDB_STEP || seat->motion == GDB_STEP_BACK;
}

static bool goes_back(const struct seat *seat)
{
    return seat->is_running && seat->motion >= GDB_CONTINUE_BACK;
}

/* The set of seats for which the machine moves: all that go on, or one that goes back. */
static unsigned movers(const struct session *session)
{
    unsigned back = 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        back |= (unsigned)goes_back(&session->seats[cpu]) << cpu;
    if (back >> session->owner & 1)
        return 1u << session->owner;
    unsigned on = seats_running(session) & ~back;
    unsigned first_back = back & -back;
    return on ? on : first_back;
}

static bool begin(struct session *session)
{
    struct search *search = &session->search;
    memset(search, 0, sizeof *search);
    FOR_EACH_SEAT (seat, session) {
        if (!(movers(session) & seat_alone(seat)))
            continue;
        search->goes_back = goes_back(seat);
        search->steps[seat->cpu] =
            (struct search_step){steps(seat), seat->range_start, .range_bytes = seat->range_bytes};
        for (uint32_t i = 0; i < seat->point_count; i++)
            search->points[search->point_count++] = seat->points[i];
    }
    uint64_t here = session->position.moment.stamp;
    if (search->goes_back)
        search->limit = session->stop_at < here ? session->stop_at : 0;
    else
        search->limit = session->stop_at > here && movers(session) ? session->stop_at : STAMP_NEVER;
    if (!search->goes_back && here > session->timeline.gate.heard +
                                         timeline_stamp_of(&session->timeline, LONG_WAY_FRAMES)) {
        fputs("After that change to the past, the checks first catch up from power-on.\n",
              session->out);
        session_flush(session, movers(session));
    }
    session->is_searching = true;
    return search_begin(search, &session->timeline, session->position);
}

/* GDB takes a trap in a step for the step's end, and may step on. */
static void stop_movers(struct session *session, enum cpu cause, enum gdb_reason reason)
{
    unsigned seats = movers(session);
    session_flush(session, seats);
    FOR_EACH_SEAT (seat, session) {
        if (!(seats & seat_alone(seat)))
            continue;
        bool traps = !steps(seat) || reason == GDB_AT_BEGINNING;
        seat_stop(seat, (struct gdb_stop){traps ? GDB_SIGTRAP : GDB_NO_SIGNAL, .reason = reason});
    }
    seats_note_stop(session, seats, cause);
}

/* Of several, one that has the very address of the hit. */
static const struct tap_point *find_point(const struct seat *seat, const struct tap_hit *hit)
{
    const struct tap_point *found = NULL;
    for (const struct tap_point *point = seat->points; point < seat->points + seat->point_count;
         point++)
        if (point->kinds & hit->kinds &&
            (hit->event.size || seat->cpu == stamp_actor(hit->stamp)) &&
            tap_point_meets(point, hit->place, hit->event.size ? hit->event.size : 1) &&
            (!found || point->address == hit->event.address))
            found = point;
    return found;
}

/* False if the hit is nothing to this seat. */
static bool stop_at_hit(struct session *session, struct seat *seat, const struct tap_hit *hit)
{
    enum cpu cpu = stamp_actor(hit->stamp);
    const struct tap_point *point = find_point(seat, hit);
    if (!point && !(hit->is_step && seat->cpu == cpu))
        return false;
    struct gdb_stop stop = {.signal = GDB_SIGTRAP};
    if (point && (hit->event.size || point->address == hit->event.address)) {
        stop = (struct gdb_stop){GDB_SIGTRAP, GDB_AT_POINT, point->type, point->address};
    } else if (point) {
        /* GDB passes over a breakpoint that it does not know. */
        fputs("The breakpoint at ", session->out);
        session_say_address(session, cpu, point->address);
        fputs(" was reached by another address.\n", session->out);
    }
    if (hit->event.size) {
        session_say_access(session, hit);
        fputc('\n', session->out);
    }
    session_flush(session, seat_alone(seat));
    seat_stop(seat, stop);
    return true;
}

static void stop_for_hit(struct session *session, const struct tap_hit *hit)
{
    unsigned moving = movers(session), stopped = 0;
    FOR_EACH_SEAT (seat, session)
        if (moving & seat_alone(seat) && stop_at_hit(session, seat, hit))
            stopped |= seat_alone(seat);
    seats_note_stop(session, stopped, stamp_actor(hit->stamp));
}

static bool stop_for_finding(struct session *session, size_t index)
{
    struct news *news = &session->news;
    if (!news_locate(news, index, &session->timeline))
        return false;
    session->position = (struct position){news->items[index].location, 0};
    if (!access_show(session))
        return false;
    print_entry(session->out, &news->report, &news->report.entries[index]);
    enum cpu cpu = stamp_actor(session->position.moment.stamp);
    if (!news->items[index].is_of_frame && !(movers(session) >> cpu & 1))
        fprintf(session->out, "The machine stands at that instruction of %s's, whose port is %u.\n",
                cpu_name(cpu), session->timeline.area->servers.first_port + cpu);
    stop_movers(session, cpu, GDB_NO_REASON);
    return true;
}

/* One that has been told stops a `continue` again, but no step. */
static ptrdiff_t finding_to_stop_for(struct session *session)
{
    const struct search *search = &session->search;
    struct tap_span again = {search->origin.moment.stamp + 1,
                             session->position.moment.stamp + !search->has_hit};
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (search->steps[cpu].is_wanted)
            again.to = 0;
    news_gather(&session->news, &session->timeline);
    news_pass_over(&session->news, movers(session) ? session->stop_on : STOP_ON_NOTHING);
    return news_next(&session->news, session->stop_on, again,
                     search->has_hit ? search->hit.stamp : STAMP_NEVER);
}

static void stop_at_limit(struct session *session)
{
    bool is_asked = session->search.limit == session->stop_at;
    if (is_asked) {
        fputs("Stopped at ", session->out);
        session_say_time(session, stamp_time(session->stop_at));
        fputs(".\n", session->out);
        session->stop_at = STAMP_NEVER;
    }
    stop_movers(session, CPU_M68K, is_asked ? GDB_NO_REASON : GDB_AT_BEGINNING);
}

bool motion_go_on(struct session *session)
{
    struct search *search = &session->search;
    FOR_EACH_SEAT (seat, session)
        seat->is_overtaken = false;
    if ((!session->is_searching && !begin(session)) || !search_go_on(search))
        return false;
    session->position = search_result(search);

    ptrdiff_t finding = search->goes_back ? -1 : finding_to_stop_for(session);
    if (finding >= 0 && movers(session))
        return stop_for_finding(session, (size_t)finding);
    if (!search->has_hit && !(search->is_over && search->position.moment.stamp == search->limit)) {
        session->is_over = search->is_over;
        return true;
    }
    /* Now, while GDB waits without a limit. */
    if (!access_show(session))
        return false;
    if (search->has_hit)
        stop_for_hit(session, &search->hit);
    else
        stop_at_limit(session);
    return true;
}
