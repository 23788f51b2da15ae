/* Holds the chip to R2, R3, R4 and R6, from what the host meant and when its wires moved. */
#ifndef COSIM_SYSTEMS_RAYBOX_MONITOR_H
#define COSIM_SYSTEMS_RAYBOX_MONITOR_H

#include "cosim/systems/raybox/receiver.h"

/* A payload that the host sent whole. */
struct sent_payload {
    uint64_t final_edge; /* which first samples what completes it */
    uint32_t serial;     /* 0 for the view at reset */
    uint32_t bits;
};

struct monitor {
    struct sent_payload sent[2]; /* the newest last */
    uint64_t blank;              /* in which a payload's first direct write fell */
    uint64_t cut_ends_at;        /* the edge by which a cut transfer has had any effect; or 0 */
    uint32_t completed_by_cut;   /* before that transfer */
    uint32_t newest_serial, shown_serial;
    uint32_t lost_serial; /* to a reset */
};

/* The receiver has just been loaded with a stretch of the wires. */
void monitor_wires(const struct model *model, struct monitor *monitor,
                   const struct receiver *receiver);

/* The receiver has come to `cut_ends_at`. */
void monitor_cut(struct model *model, struct monitor *monitor, const struct receiver *receiver);

void monitor_direct_write(struct model *model, struct monitor *monitor,
                          const struct port_write *write, uint64_t edge);

void monitor_latch(struct model *model, struct monitor *monitor, const struct view *live,
                   uint64_t edge);

/* Whether it is the view at reset, or one of the host's. */
bool monitor_knows(const struct model *model, const struct monitor *monitor,
                   const struct view *view);

#endif
