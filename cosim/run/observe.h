/* Conditions, as they stand on a stopped machine. */
#ifndef COSIM_RUN_OBSERVE_H
#define COSIM_RUN_OBSERVE_H

#include "cosim/base/text.h"
#include "cosim/scenario/scenario.h"

/* Adds to a finding's message. */
#define say(message, ...) text_append(message, FINDING_MESSAGE_BYTES, __VA_ARGS__)

/* The machine at the start of a frame. */
struct moment {
    const struct scenario *scenario;
    struct machine *machine;
    struct report *report;
    uint32_t frame;
    struct profiler *profiler; /* or NULL */
};

/* False where there is nothing to read. */
bool observe_probe(const struct moment *now, const struct probe *probe, uint32_t *value);

bool observe_holds(const struct moment *now, const struct condition *condition);

/* Adds to `message` what the condition's subject is, and what it should be. */
void observe_describe(const struct moment *now, const struct condition *condition,
                      char message[FINDING_MESSAGE_BYTES]);

/* The same two, for an expectation on one of the report's values. */
bool observe_value_holds(const struct moment *now, const struct expectation *expectation);
void observe_describe_value(const struct moment *now, const struct expectation *expectation,
                            char message[FINDING_MESSAGE_BYTES]);

/* An error that lies with `probe`'s CPU and address, and whose message so far is the place in the
 * scenario. */
struct finding observe_failure(const struct moment *now, const struct finding_type *type,
                               const struct probe *probe, const char *file, unsigned line);

#endif
