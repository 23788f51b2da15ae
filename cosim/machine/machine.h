/* A running console or model, as the command line sees it: its processes and their segment.
 *
 * The machine runs only inside machine_run(). In between it stands at the start of a frame, with
 * everything before that committed, and can be looked at. Looking changes nothing. */
#ifndef COSIM_MACHINE_MACHINE_H
#define COSIM_MACHINE_MACHINE_H

#include "cosim/base/console.h"
#include "cosim/base/error.h"
#include "cosim/base/lanes.h"
#include "cosim/base/profiling.h"
#include "cosim/base/wiring.h"
#include "cosim/model/system.h"

enum machine_schedule { MACHINE_EXACT, MACHINE_LOCKSTEP, MACHINE_FREE };

/* None of these changes a result. Zero is the default of each. */
struct machine_tuning {
    uint32_t window_cycles; /* how far a CPU may run past committed time */
    uint32_t log_bytes;     /* of each log in the segment */
    bool interpret;         /* leave the recompiler out */
    bool run_loops;         /* skip no loop */
};

/* Any of the calls may be NULL. They are made from inside machine_run(), for committed time. */
struct machine_observer {
    void *context;
    /* The trace as it arrives, and then merged. Without either the CPUs trace nothing. */
    void (*lanes)(void *context, const struct lanes *lanes);
    void (*trace)(void *context, const struct trace_event *events, size_t count);
    /* PWM output: from `time` on, the two sides stand at these levels. */
    void (*sound)(void *context, uint64_t time, int16_t left, int16_t right);
    /* About ten times a second. */
    void (*progress)(void *context, uint64_t frames);
    /* A process has been stopped by a signal, or has gone on. */
    void (*paused)(void *context, const char *process, int pid, bool paused);
};

enum { MACHINE_MAX_ROM_BYTES = 32 << 20, MACHINE_TURNS_BYTES = 32 << 20 };

struct tap_servers;

struct machine_config {
    const struct system *system; /* NULL for the 32X; else the next four are not looked at */
    const uint8_t *rom;          /* in the console's byte order */
    size_t rom_bytes;
    bool pal;
    enum pad_kind pads[PAD_PORTS];
    struct wiring wiring;
    enum machine_schedule schedule;
    const char *turns; /* NULL, or the machine_turns() of a free run to repeat; must outlive it */
    struct machine_tuning tuning;
    struct profiling profiling[CPU_COUNT]; /* needs the observer's `lanes` */
    struct machine_observer observer;
    const struct tap_servers *servers; /* NULL unless the console is to serve debuggers */
};

struct machine_stats {
    int busd_pid, pids[ACTOR_LIMIT];
    uint64_t history_events;
    uint64_t hand_offs[ACTOR_LIMIT];     /* times that the process waited for another */
    uint64_t reruns[ACTOR_LIMIT];        /* rollbacks */
    uint64_t rerun_cycles[ACTOR_LIMIT];  /* guest time that they threw away */
    uint64_t parked_cycles[ACTOR_LIMIT]; /* guest time that was skipped, not run */
};

struct machine;
struct model_breach;

/* A failure of either is the simulator's, not the guest's or the user's. */
struct machine *machine_start(const struct machine_config *config, struct error *err);

/* Runs until `frames` frames have passed since power-on. With `draw`, the last of them is left in
 * machine_picture(). */
bool machine_run(struct machine *machine, uint64_t frames, bool draw, struct error *err);

/* Ends and reaps the processes. */
void machine_stop(struct machine *machine);

/* These act at the start of the next frame. `buttons` is a set of enum pad_button. */
void machine_set_pad(struct machine *machine, unsigned port, uint16_t buttons);
void machine_press_reset(struct machine *machine);

/* Replaces the list of faults with one that is sorted, within FAULT_LIST_LIMIT, free of
 * system_fault_problem(), and the same as before up to this stop. The run is then the one that the
 * list gives from power-on. Each strike is traced as TRACE_FAULT. */
void machine_set_faults(struct machine *machine, const struct fault *faults, size_t count);

/* The order in which the CPUs of a free run reached busd: as text (turns.c). It stops growing
 * once it is longer than MACHINE_TURNS_BYTES. */
const char *machine_turns(const struct machine *machine);

/* All of the console at a stop, with its pads and faults. Before the first frame, see inspect.h. */
struct machine_snapshot;

/* The caller frees it with free(). */
struct machine_snapshot *machine_snapshot(const struct machine *machine);

/* Takes the same processes back to a snapshot of theirs. machine_picture() is left as it is, and
 * machine_turns() is cut back. */
bool machine_restore(struct machine *machine, const struct machine_snapshot *snapshot,
                     struct error *err);

/* What this CPU would read, its cache included. False where it has nothing. */
bool machine_peek(const struct machine *machine, enum cpu cpu, uint32_t address, unsigned size,
                  uint32_t *value);

/* A register's number from its name in any case ("d0", "sp", "r15", "pc"), or -1. */
int machine_register_number(enum cpu cpu, const char *name);
/* The registers of a model's actor are its values. */
uint32_t machine_register(const struct machine *machine, enum cpu cpu, int number);

/* A CPU's writes to the debug port in the frame that has just ended. */
const struct debug_write *machine_debug_writes(const struct machine *machine, enum cpu cpu,
                                               size_t *count);

const struct picture *machine_picture(const struct machine *machine);

/* Covers all that the guest can see, and nothing of the host, the schedule or the checks. */
uint64_t machine_hash(const struct machine *machine);

/* Of a model. */
const struct model_breach *machine_breach(const struct machine *machine, unsigned actor,
                                          unsigned rule);

struct machine_stats machine_stats(const struct machine *machine);

#endif
