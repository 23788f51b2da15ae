/* A run under GDB, as this folder's files see it. A call that returns false has found that the
 * simulator failed. */
#ifndef COSIM_DEBUGGER_SESSION_H
#define COSIM_DEBUGGER_SESSION_H

#include "cosim/debugger/news.h"
#include "cosim/gdb/message.h"

#include <stdio.h>

enum {
    SEAT_POINTS = TAP_MAX_POINTS / CPU_COUNT,
    NOBODY = CPU_COUNT,
    STOP_ON_NOTHING = SEVERITY_ERROR + 1,
};

/* One CPU's debugger. */
struct seat {
    enum cpu cpu;
    int link;
    bool is_attached;
    bool is_running; /* it awaits the end of `motion` */
    enum gdb_request_kind motion;
    uint32_t range_start, range_bytes;
    bool is_overtaken; /* it runs, and has yet to hear of another's stop */
    bool is_awaited;   /* another's `continue` gives it a moment to do the same */
    uint8_t holds;     /* the set of CPUs that it has held */
    uint32_t point_count;
    struct tap_point points[SEAT_POINTS];
};

struct session {
    struct timeline timeline;
    struct news news;
    struct seat seats[CPU_COUNT];
    struct position position;
    unsigned stop_on; /* the least enum severity, or STOP_ON_NOTHING */
    uint64_t stop_at; /* the stamp of a frame's start, or STAMP_NEVER */

    unsigned owner;      /* the seat whose stop it is, or NOBODY */
    bool has_left_reset; /* so the machine runs when no debugger is attached */
    uint64_t tell_ns;    /* the host's time at which the overtaken hear of the stop, or 0 */
    uint64_t wait_ns;    /* and at which the awaited are left behind */
    bool is_searching;   /* for what the running seats want */
    struct search search;
    bool is_killed, is_over;

    FILE *out; /* text for a debugger, which session_flush() sends */
    char *text;
    size_t text_bytes;
};

#define FOR_EACH_SEAT(name, session) \
    for (struct seat * (name) = (session)->seats; (name) < (session)->seats + CPU_COUNT; (name)++)

/* A set of seats has a bit for each CPU. This is the set of one. */
static inline unsigned seat_alone(const struct seat *seat)
{
    return 1u << seat->cpu;
}

/* replies.c */

void seat_reply(const struct seat *seat, const struct gdb_reply *reply);
void seat_answer(const struct seat *seat, bool is_done);

/* Sends all that has been written to `out` to this set of seats. */
void session_flush(struct session *session, unsigned seats);

/* Each writes to `out`, with no line end. */
void session_say_address(struct session *session, enum cpu cpu, uint32_t address);
void session_say_time(struct session *session, uint64_t time);
void session_say_access(struct session *session, const struct tap_hit *hit);

/* seats.c: who may move the machine. */

bool seats_take_request(struct session *session, struct seat *seat,
                        const struct gdb_request *request);

/* Does what the host's clock has made due, and returns whether the machine is to move. */
bool seats_attend(struct session *session);

/* The set of those that are running. */
unsigned seats_running(const struct session *session);

/* The machine has stopped for this set of seats, which have been told. */
void seats_note_stop(struct session *session, unsigned seats, enum cpu cause);
void seat_stop(struct seat *seat, struct gdb_stop stop);

/* motion.c */

/* Moves the machine by one stretch. */
bool motion_go_on(struct session *session);

/* access.c. Those with a request also answer it. */

/* Makes the machine show the position. */
bool access_show(struct session *session);
bool access_read_registers(struct session *session, struct seat *seat,
                           const struct gdb_request *request);
bool access_write_registers(struct session *session, struct seat *seat,
                            const struct gdb_request *request);
bool access_read_memory(struct session *session, struct seat *seat,
                        const struct gdb_request *request);
bool access_write_memory(struct session *session, struct seat *seat,
                         const struct gdb_request *request);
void access_set_point(const struct session *session, struct seat *seat,
                      const struct gdb_request *request);

/* The run is about to differ from the position on. */
void access_note_change(struct session *session);

/* At the position. */
bool access_edit(struct session *session, struct tap_edit edit);

/* Keeps room for the release that a debugger's leaving may call for. */
bool access_has_room(const struct session *session, enum cpu cpu, size_t edits);

/* monitor.c */

bool monitor_run(struct session *session, struct seat *seat, const char *line);

#endif
