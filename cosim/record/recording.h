/* A run in a file: its scenario, input, faults and ROM's hash, and what it came to.
 * docs/replay.md has the format. */
#ifndef COSIM_RECORD_RECORDING_H
#define COSIM_RECORD_RECORDING_H

#include "cosim/scenario/scenario.h"

/* The faults, the strikes and the hashes along the way are the report's. A run that began from a
 * snapshot replays from power-on. */
bool recording_write(const char *path, const struct scenario *scenario, const struct report *report,
                     struct error *err);

struct recorded_fault {
    struct fault fault;
    const char *pc_symbol, *where_symbol; /* each as "name+4", or NULL */
    const char *actor, *point;            /* NULL, or the names that place it in a model */
    /* Of its first strike. */
    bool struck;
    uint64_t struck_time;
    const char *struck_symbol;
};

/* Its strings are those of `json`. */
struct recording {
    const char *path, *release;
    const char *scenario_path, *rom_path;
    const char *scenario_way; /* its path from the recording's folder, or NULL */
    uint64_t rom_hash;
    struct attachments attachments;
    struct overrides overrides; /* with the carried files */
    struct recorded_fault *faults;
    size_t fault_count;
    const char *turns; /* of a free run, or NULL */
    bool lacks_measures;

    uint64_t state_hash, waypoints[REPORT_WAYPOINTS];
    size_t waypoint_count;
    const cJSON *findings; /* the first of a list of recording_finding(), or NULL */
    struct json json;
};

/* `path` and `err` must outlive the recording. Call recording_free() whatever the result. */
bool recording_read(struct recording *recording, const char *path, struct error *err);
void recording_free(struct recording *recording);

uint64_t recording_rom_hash(const struct scenario *scenario);

/* A finding as it is recorded, which leaves out its wording. A new string. */
char *recording_finding(const struct report_entry *entry);

#endif
