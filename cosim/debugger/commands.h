/* The monitor commands. Each writes its result to the session's `out`. */
#ifndef COSIM_DEBUGGER_COMMANDS_H
#define COSIM_DEBUGGER_COMMANDS_H

#include "cosim/debugger/session.h"

enum { COMMAND_MAX_WORDS = 12 };

struct command {
    struct session *session;
    struct seat *seat;
    char *words[COMMAND_MAX_WORDS + 1]; /* after its name; ends with NULL */
    char *rest;                         /* all of those, as they were typed */
    struct error complaint;             /* empty unless it was refused */
};

/* The machine shows the position at each call. False means that the simulator failed. */

/* looks.c */
bool command_time(struct command *command);
bool command_comm(struct command *command);
bool command_interrupts(struct command *command);
bool command_cache(struct command *command);
bool command_screenshot(struct command *command);
bool command_findings(struct command *command);

/* acts.c */
bool command_hold(struct command *command);
bool command_release(struct command *command);
bool command_inject(struct command *command);
bool command_stop_on(struct command *command);
bool command_stop_at(struct command *command);

#endif
