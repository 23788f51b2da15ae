/* What one run came to: its findings, named and judged, and its figures. */
#ifndef COSIM_REPORT_REPORT_H
#define COSIM_REPORT_REPORT_H

#include "cosim/check/check.h"
#include "cosim/machine/machine.h"
#include "cosim/output/output.h"
#include "cosim/parameter/figure.h"
#include "cosim/symbols/symbols.h"

/* The least that fails a run. The first three are the severities. */
enum fail_on { FAIL_ON_NOTE, FAIL_ON_WARNING, FAIL_ON_ERROR, FAIL_ON_EXPECTATION };
extern const char *const fail_on_names[];

enum standing { STANDING_ACTIVE, STANDING_SUPPRESSED, STANDING_KNOWN };

enum {
    FINDING_ID_BYTES = 64,
    REPORT_WAYPOINTS = 256,
    REPORT_STRIKE_LIMIT = 20000,
    REPORT_LINE_LIMIT = 100000
};

struct report_entry {
    struct finding finding;
    char id[FINDING_ID_BYTES];
    enum standing standing;
    const char *reason;   /* of its suppression */
    bool expected;        /* by the scenario */
    bool confirmed;       /* a race that is an error because an injected delay made the run fail */
    bool by_guest;        /* it came through the debug port */
    unsigned expectation; /* which of the scenario's failed, from 1; or 0 */
};

/* What the guest printed on the debug port. */
struct report_line {
    uint64_t time;
    enum cpu cpu;
    char *text;
};

struct report_exit {
    bool happened;
    enum cpu cpu;
    unsigned status;
};

struct report {
    const char *name;               /* the file that was run */
    struct symbols *const *symbols; /* by CPU */
    const struct system *system;    /* NULL for the 32X */
    bool pal, checks;
    bool lacks_measures; /* the scenario has some, but the run had no profile, as under stress */
    enum machine_schedule schedule;
    enum fail_on fail_on;

    uint64_t frames, state_hash, picture_hash;
    double seconds;
    struct machine_stats stats;

    struct report_entry *entries; /* in the order of their first occurrence */
    size_t entry_count, entry_capacity;
    uint64_t dropped; /* findings past the limit of the checks */
    struct handshake *handshakes;
    size_t handshake_count;

    struct fault *faults; /* all that the run was given, sorted */
    struct fault_strike *strikes;
    size_t fault_count, strike_count, strike_capacity;
    uint64_t waypoints[REPORT_WAYPOINTS]; /* state hashes, each report_waypoint_frames() */
    size_t waypoint_count;
    char *turns; /* of a free run, or NULL: see machine_turns() */

    unsigned expectations_held, expectations_failed, expectations_not_judged;
    struct report_line *lines;
    size_t line_count, line_capacity;
    uint64_t dropped_lines;
    struct report_exit exit;

    struct paths what_if; /* what the console had that a real one lacks; the scenario owns it */
    struct figures parameters, values;
    struct paths written;
    struct paths remarks; /* on the scenario rather than on the guest */
};

extern const char *const schedule_names[];

/* Adds a copy, `detail` included. */
void report_add(struct report *report, const struct finding *finding);
void report_free(struct report *report);

/* Only the first REPORT_STRIKE_LIMIT are kept. */
void report_add_strike(struct report *report, struct fault_strike strike);

/* Only the first REPORT_LINE_LIMIT are kept. */
void report_add_line(struct report *report, enum cpu cpu, uint64_t time, const char *text);

/* Of a run that is under way, and less its list of faults. */
void report_copy(struct report *to, const struct report *from);

static inline uint64_t report_frame_at(const struct report *report, uint64_t time)
{
    return system_frame_at(report->system, time, report->pal);
}

static inline const char *report_actor(const struct report *report, unsigned actor)
{
    return system_actor_name(report->system, actor);
}

static inline uint32_t report_waypoint_frames(uint32_t frames)
{
    return (frames + REPORT_WAYPOINTS - 1) / REPORT_WAYPOINTS;
}

/* A free run has the order of its accesses, but not their times, which some rules go by. */
bool report_can_find(const struct report *report, const struct finding_type *type);

bool report_entry_fails(const struct report *report, const struct report_entry *entry);
bool report_passed(const struct report *report);

size_t report_count(const struct report *report, enum standing standing, enum severity least,
                    enum severity most);

/* Gives each entry an id, "type:hash", that does not depend on where code and data were linked. */
void report_assign_ids(struct report *report);

#endif
