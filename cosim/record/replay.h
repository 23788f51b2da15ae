/* Running a recording again, on its own ROM or on a rebuilt one. */
#ifndef COSIM_RECORD_REPLAY_H
#define COSIM_RECORD_REPLAY_H

#include "cosim/record/recording.h"
#include "cosim/run/run.h"

struct replay {
    struct recording recording;
    struct overrides overrides;
    struct paths places; /* at which its files were looked for */
    struct scenario scenario;
    bool is_rebuilt;         /* the ROM is not the recorded one */
    bool is_edited;          /* by a debugger, so that no divergence counts */
    struct error divergence; /* empty if there was none */
};

/* Of `given`, the ROM and the symbol files count. False for bad input. `path`, `given` and `err`
 * must outlive the replay, which needs replay_free() whatever the result. */
bool replay_load(struct replay *replay, const char *path, const struct overrides *given,
                 struct error *err);

/* As run_scenario(). */
bool replay_run(struct replay *replay, const struct run_options *options, struct report *report,
                struct error *err);

void replay_free(struct replay *replay);

#endif
