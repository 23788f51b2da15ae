/* A model's part of the segment: its set-up, the observer's orders and all of its state. Each board
 * is written by its process alone, and the orders by the observer at a stop. */
#ifndef COSIM_MODEL_SEGMENT_H
#define COSIM_MODEL_SEGMENT_H

#include "cosim/fault/cursor.h"
#include "cosim/model/model.h"
#include "shm/status.h"

/* Changes with this file and with struct model_info. */
enum { MODEL_LAYOUT_VERSION = 1 };

/* What a model's program prints when it is given MODEL_DESCRIBE. */
#define MODEL_DESCRIBE "--describe"

struct model_description {
    uint32_t version, segment_bytes;
    struct model_info info;
};

enum {
    MODEL_MESSAGE_WORDS = MODEL_MAX_MESSAGE_BYTES / sizeof(uint32_t),
    MODEL_MAILBOX_SLOTS = 2 * MODEL_MAX_IN_FLIGHT,
};

/* The receiver's end of a channel, which is a fold of the sender's events. */
struct model_mailbox {
    uint32_t count;  /* of whole messages ever */
    uint32_t filled; /* events of the next */
    struct model_letter {
        uint64_t arrival;
        uint32_t words[MODEL_MESSAGE_WORDS];
    } letters[MODEL_MAILBOX_SLOTS];
};

/* How often an actor has broken a rule, and the first time. */
struct model_breach {
    uint64_t count, time;
    char message[MODEL_TEXT_BYTES];
};

/* All zeroes is the state at power-on. */
struct model_board {
    alignas(HOST_LINE_BYTES) uint64_t now; /* all that was due before this is done */
    uint64_t frozen_until;
    uint64_t timers[MODEL_MAX_TIMERS];
    uint64_t deadlines[MODEL_MAX_RULES], first_deadline;
    uint32_t has_started, state_bytes;
    int32_t values[MODEL_MAX_VALUES];
    uint32_t sent[MODEL_MAX_CHANNELS], taken[MODEL_MAX_CHANNELS];
    uint64_t arrivals[MODEL_MAX_CHANNELS][MODEL_MAX_IN_FLIGHT]; /* of the last that were sent */
    struct fault_cursor faults;
    struct model_breach breaches[MODEL_MAX_RULES];
    /* The actor's own state, and after it a mailbox for each channel to the actor. */
    alignas(HOST_LINE_BYTES)
        uint8_t rest[MODEL_MAX_STATE_BYTES + MODEL_MAX_CHANNELS * sizeof(struct model_mailbox)];
};

struct model_segment {
    int32_t parameters[MODEL_MAX_PARAMETERS];
    uint64_t draw_frame; /* an order; counted from 1, or 0 for none */
    struct model_board boards[MODEL_MAX_ACTORS];
    struct picture picture;
    struct fault_list faults; /* an order */
};

#endif
