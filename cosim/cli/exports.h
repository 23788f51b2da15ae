/* The files that `cosim profile` writes for other viewers. */
#ifndef COSIM_CLI_EXPORTS_H
#define COSIM_CLI_EXPORTS_H

#include "cosim/cli/options.h"
#include "cosim/profile/listing.h"
#include "cosim/profile/perfetto.h"

/* All zeroes is none. */
struct exports {
    struct perfetto *perfetto;
    struct listing *listing;
    struct export_file {
        FILE *stream; /* into memory; NULL if the file is not wanted */
        char *text;
        size_t bytes;
    } files[EXPORT_COUNT];
};

/* Adds to the profiler's set-up and the machine's what the files need. Fails for a bad filter. */
bool exports_begin(struct exports *exports, const struct profile_options *options,
                   struct profile_config *config, struct machine_tuning *tuning, struct error *err);

/* Notes in the report each file, and anything that was left out of it. */
bool exports_write(struct exports *exports, const struct profile_options *options,
                   const struct profile *profile, struct report *report, struct error *err);
void exports_free(struct exports *exports);

#endif
