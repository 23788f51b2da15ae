/* A running actor, as this folder's files see it. */
#ifndef COSIM_MODEL_STATE_H
#define COSIM_MODEL_STATE_H

#include "cosim/base/trace.h"
#include "cosim/model/segment.h"
#include "shm/actor.h"

struct model {
    struct actor actor;
    const struct model_info *info;
    const struct model_actor *code;
    struct model_segment *segment;
    struct model_board *board;
    struct model_mailbox *mailboxes[MODEL_MAX_CHANNELS]; /* NULL but for those in `incoming` */
    uint32_t incoming;     /* the set of channels to this actor; on the bus each is a part */
    uint32_t lookahead_ns; /* the least of their latencies */
};

/* channel.c */

/* Lays out the mailboxes from `memory` on, and returns their size. */
size_t channels_open(struct model *model, unsigned self, void *memory);

/* As actor_model.apply. */
void channels_fold(void *context, const struct bus_event *events, size_t count, uint32_t parts);

/* Hands over the messages that have arrived by now. */
void channels_deliver(struct model *model);

/* Returns a time after now, and at most `limit`, before which no message arrives. */
uint64_t channels_await(struct model *model, uint64_t limit);

/* watch.c */

/* Tells the observer, if it listens. The time and the actor are filled in. */
void watch_trace(struct model *model, struct trace_event event);

void watch_deadlines(struct model *model);

#endif
