/* Finding a system's model, and having it describe itself. */
#ifndef COSIM_SCENARIO_MODEL_FILE_H
#define COSIM_SCENARIO_MODEL_FILE_H

#include "cosim/base/error.h"
#include "cosim/model/system.h"

/* The models that come with cosim. NULL follows the last. */
extern const char *const model_file_names[];

/* Starts the program `given`, or if that is NULL the installed model of this name. So a name that
 * comes from a file can start nothing else. The caller frees `system->program` whatever the result.
 * The error names no place. */
bool model_file_read(struct system *system, const char *name, const char *given, struct error *err);

#endif
