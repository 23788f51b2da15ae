/* A bounded set of snapshots, dense near the last one taken and ever thinner away from it. */
#ifndef COSIM_DEBUGGER_SNAPSHOTS_H
#define COSIM_DEBUGGER_SNAPSHOTS_H

#include "cosim/machine/machine.h"

enum { SNAPSHOT_LIMIT = 64 };

struct snapshot {
    uint64_t frame;
    uint64_t next_edits[CPU_COUNT];
    struct machine_snapshot *machine; /* owned */
};

/* In order of frame. The first is never dropped. All zeroes is an empty set. */
struct snapshots {
    struct snapshot items[SNAPSHOT_LIMIT + 1];
    size_t count;
};

/* The set has none of that frame. */
void snapshots_add(struct snapshots *snapshots, struct snapshot snapshot);

/* The last that is no later than `frame`. */
const struct snapshot *snapshots_find(const struct snapshots *snapshots, uint64_t frame);

void snapshots_drop_from(struct snapshots *snapshots, uint64_t frame);

#endif
