/* What a behavioural model of a system is written against. docs/add-a-system.md has an example.
 *
 * A system is up to four actors, each a process with state of its own, that share nothing but
 * channels. Time is in nanoseconds since power-on. An actor may be taken back and run again, so all
 * that it remembers must be in its state, which is plain data with no pointers and no padding. */
#ifndef COSIM_MODEL_MODEL_H
#define COSIM_MODEL_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MODEL_NEVER UINT64_MAX

enum {
    MODEL_MAX_ACTORS = 4,
    MODEL_MAX_PARAMETERS = 48,
    MODEL_MAX_CHOICES = 12,
    MODEL_MAX_CHANNELS = 12,
    MODEL_MAX_POINTS = 32,
    MODEL_MAX_RULES = 24,
    MODEL_MAX_VALUES = 32,
    MODEL_MAX_TIMERS = 8,
    MODEL_MAX_MESSAGE_BYTES = 40,
    MODEL_MAX_IN_FLIGHT = 32, /* messages on one channel */
    MODEL_MAX_STATE_BYTES = 32768,
    MODEL_MAX_DELAY_NS = 100000000, /* of a fault */
    MODEL_NAME_BYTES = 24,
    MODEL_TEXT_BYTES = 128,
    MODEL_PICTURE_WIDTH = 320,
    MODEL_PICTURE_HEIGHT = 240,
};

/* The description. Each of its lists ends at the first item with no name, and the calls below take
 * an index into the list. */

/* A whole number from `least` to `most`; or, if there are `choices`, the index of one. */
struct model_parameter {
    char name[MODEL_NAME_BYTES];
    int32_t initial, least, most;
    char about[MODEL_TEXT_BYTES];
    char choices[MODEL_MAX_CHOICES][MODEL_NAME_BYTES];
};

/* Carries messages of one size from one actor to another, in order. An interrupt has 0 bytes. */
struct model_channel {
    char name[MODEL_NAME_BYTES];
    uint32_t from, to, bytes;
    uint32_t latency_ns; /* at least 1 */
};

enum model_fault {
    MODEL_STALL = 1 << 0, /* a delay that a correct system survives */
    MODEL_LATE = 1 << 1,  /* one that it need not */
    MODEL_DROP = 1 << 2,
    MODEL_DOUBLE = 1 << 3,
    MODEL_FLIP = 1 << 4,
    MODEL_FREEZE = 1 << 5, /* the actor's timers wait, and messages to it are lost */
};

/* A place in the code at which a fault can strike. */
struct model_point {
    char name[MODEL_NAME_BYTES];
    uint32_t actors;  /* the set that pass it: 1 << actor */
    uint32_t faults;  /* the set that have a meaning here */
    uint32_t most_ns; /* the longest delay that stress tries */
    uint32_t places;  /* how many bits, bytes or the like a fault can choose among; 0 is 1 */
};

enum model_rule_kind {
    MODEL_INVARIANT,
    MODEL_DEADLINE, /* depends on when messages arrive, so a free run does not judge it */
    MODEL_DEADLOCK, /* likewise; it is reported as a hang */
    MODEL_WARNING,
};

/* Several may have one name, if stress is to tell them apart. */
struct model_rule {
    char name[MODEL_NAME_BYTES];
    uint32_t kind;
    char title[MODEL_TEXT_BYTES]; /* what has gone wrong when it is broken */
};

enum model_display { MODEL_COUNTER, MODEL_LANE, MODEL_PLOT };

/* A number that expectations can judge. The report shows a lane or a plot over time. */
struct model_value {
    char name[MODEL_NAME_BYTES];
    uint32_t actors; /* the set that have one each */
    uint32_t display;
    char choices[MODEL_MAX_CHOICES][MODEL_NAME_BYTES]; /* of a lane; it is blank at 0 */
};

struct model_info {
    char name[MODEL_NAME_BYTES];
    uint32_t frame_ns; /* what scenarios and reports count as a frame */
    char actors[MODEL_MAX_ACTORS][MODEL_NAME_BYTES];
    struct model_parameter parameters[MODEL_MAX_PARAMETERS];
    struct model_channel channels[MODEL_MAX_CHANNELS];
    struct model_point points[MODEL_MAX_POINTS];
    struct model_rule rules[MODEL_MAX_RULES];
    struct model_value values[MODEL_MAX_VALUES];
};

/* The code. */

struct model; /* one running actor */

struct model_picture {
    uint8_t rgb[MODEL_PICTURE_HEIGHT][MODEL_PICTURE_WIDTH][3];
};

/* The state begins as zeroes. Any of the calls may be NULL. Of things that are due at one time,
 * messages come first, by channel, then timers, by number, then deadlines. */
struct model_actor {
    size_t state_bytes;
    void (*start)(struct model *model, void *state);
    void (*receive)(struct model *model, void *state, unsigned channel, const void *message);
    void (*wake)(struct model *model, void *state, unsigned timer);
    /* Makes a screenshot, on black. At most one actor of a system has this. */
    void (*draw)(const void *state, struct model_picture *picture);
};

/* The whole of the model's main(). */
int model_main(int argc, char **argv, const struct model_info *info,
               const struct model_actor actors[]);

uint64_t model_now(const struct model *model);
unsigned model_self(const struct model *model);
int32_t model_parameter(const struct model *model, unsigned parameter);

/* Replaces the timer's time. One that has passed means now, and MODEL_NEVER stops the timer. */
void model_set_timer(struct model *model, unsigned timer, uint64_t time);

/* The message arrives after the channel's latency and `extra_ns`, but never before an earlier one.
 * It is lost, and the result false, if MODEL_MAX_IN_FLIGHT are on their way. */
bool model_send(struct model *model, unsigned channel, const void *message, uint32_t extra_ns);

/* All zeroes if no fault strikes. */
struct model_strike {
    uint32_t fault; /* one enum model_fault */
    uint32_t delay_ns, place;
};

/* Passes a point. The caller does what the fault means there, but for MODEL_FREEZE. */
struct model_strike model_pass(struct model *model, unsigned point);

/* Passes a point and sends a message, which a fault delays, drops or doubles, or in which it flips
 * the bit `place`. */
void model_send_at(struct model *model, unsigned point, unsigned channel, const void *message,
                   uint32_t extra_ns);

/* Reports a broken rule unless `holds`, which it returns. The first message of each is kept. */
bool model_check(struct model *model, unsigned rule, bool holds, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The rule is broken at `time`, unless another call comes first. MODEL_NEVER meets it. */
void model_set_deadline(struct model *model, unsigned rule, uint64_t time);

void model_set_value(struct model *model, unsigned value, int32_t number);
int32_t model_value(const struct model *model, unsigned value);

static inline void model_count(struct model *model, unsigned value)
{
    model_set_value(model, value, model_value(model, value) + 1);
}

/* A crystal. Each edge is worked out from its number, so that rounding never adds up. */
struct model_clock {
    uint64_t phase_ns; /* the time of edge 0 */
    uint32_t hz;
    int32_t ppm; /* above 0 it runs fast */
};

/* The time of an edge, rounded down. */
uint64_t model_clock_time(struct model_clock clock, uint64_t edge);

/* The first edge whose time is `time` or later. */
uint64_t model_clock_edge(struct model_clock clock, uint64_t time);

#endif
