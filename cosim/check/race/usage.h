/* What the code after a read does with the value. */
#ifndef COSIM_CHECK_RACE_USAGE_H
#define COSIM_CHECK_RACE_USAGE_H

#include "cosim/check/flow/walk.h"

struct read_place {
    enum cpu cpu;
    uint32_t pc;
    uint32_t address; /* that it was seen to read, or 0 */
    uint32_t caller;  /* the call of its function, or 0 */
};

struct usage {
    uint8_t size;   /* of the operand; 0 if the code could not be followed */
    bool is_dummy;  /* the instruction only writes, as CLR does after its read cycle */
    bool branches;  /* on the value */
    bool addresses; /* with it */
    bool escapes;   /* it may be a result, for a caller that was not followed */
    bool updates;   /* stores what it made of the value back in its place */
    bool polls;     /* a loop that does nothing else reads it until it suits */
    bool has_loop;  /* usage_verdict() can tell something */
    uint16_t loop_stores;
    uint32_t expected; /* the first number that the value is compared with, or 0 */
};

enum verdict { VERDICT_UNKNOWN, VERDICT_STAYS, VERDICT_LEAVES };

/* Reads the guest's code for a walk. */
struct code_source {
    void *context;
    bool (*read)(void *context, enum cpu cpu, uint32_t address, unsigned size, uint32_t *value);
    struct flow_walk *walk; /* scratch */
};

struct usage usage_of(const struct code_source *code, struct read_place place);

/* Whether the loop round the read goes on waiting when it gets `value`. */
enum verdict usage_verdict(const struct code_source *code, struct read_place place,
                           const struct usage *usage, uint32_t value);

#endif
