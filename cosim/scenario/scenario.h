/* A scenario, read and checked: all that a run needs, with every file loaded and every symbol
 * resolved. A bare ROM is a scenario of defaults. docs/scenarios.md has the format. */
#ifndef COSIM_SCENARIO_SCENARIO_H
#define COSIM_SCENARIO_SCENARIO_H

#include "cosim/input/json.h"
#include "cosim/report/pattern.h"
#include "cosim/scenario/attachments.h"

enum {
    SCENARIO_DEFAULT_FRAMES = 600,
    SCENARIO_MAX_FRAMES = 100000000,
    SCENARIO_MAX_SOUND_FRAMES = 108000, /* the sound is held in memory */
    SCENARIO_MAX_DUMP_BYTES = 16 << 20,
};

/* As the frame of an expectation or an output: when the run ends. */
#define FRAME_END UINT32_MAX

enum probe_kind { PROBE_CONSTANT, PROBE_MEMORY, PROBE_REGISTER, PROBE_PIXEL };

/* Where a value comes from. */
struct probe {
    enum probe_kind kind;
    enum cpu cpu;
    unsigned size;    /* in bytes */
    uint32_t number;  /* the constant, the address or the register's number */
    unsigned x, y;    /* of a pixel */
    const char *text; /* the address or register as it was written, or NULL */
};

enum comparison { EQUALS, NOT_EQUALS, AT_LEAST, AT_MOST, COMPARISON_COUNT };

struct condition {
    struct probe subject;
    uint32_t mask;
    bool compares[COMPARISON_COUNT];
    struct probe operands[COMPARISON_COUNT];
};

enum measure_kind {
    MEASURE_NONE,
    MEASURE_FRAME_RATE,
    MEASURE_LEAST_FRAME_RATE,
    MEASURE_LOAD,
    MEASURE_PEAK_LOAD
};

/* A figure of the run's profile. */
struct measure {
    enum measure_kind kind;
    enum cpu cpu;                    /* of a load */
    uint32_t first_frame, end_frame; /* the latter may be FRAME_END */
};

/* A number to report. */
struct value {
    const char *name;
    const char *formula; /* or NULL, if it is read by the probe */
    struct probe probe;
    struct measure measure; /* stands in for the probe, if it is of any kind */
    bool is_signed;
    uint32_t frame;
};

enum expectation_kind {
    EXPECT_CONDITION,
    EXPECT_PICTURE,
    EXPECT_FINDING,
    EXPECT_NO_FINDING,
    EXPECT_VALUE,
    EXPECT_EXIT,
    EXPECT_PRINTS,
};

struct expectation {
    enum expectation_kind kind;
    const char *name; /* or NULL */
    const char *file;
    unsigned line;
    uint32_t first_frame, last_frame; /* either may be FRAME_END */
    bool once_is_enough;              /* else it must hold at each of those frames */

    struct condition condition;
    uint64_t picture_hash;
    const char *picture_path; /* or NULL, if only the hash was given */
    struct blob picture_file; /* among the attachments */
    struct pattern pattern;
    uint32_t exit_status;
    const char *printed;
    const char *value_name;
    double bounds[COMPARISON_COUNT]; /* of the value, where the condition compares */
};

static inline bool expectation_is_on_findings(const struct expectation *expectation)
{
    return expectation->kind == EXPECT_FINDING || expectation->kind == EXPECT_NO_FINDING;
}

enum step_action { STEP_PRESS, STEP_DOWN, STEP_UP, STEP_RESET, STEP_WAIT };

struct step {
    enum step_action action;
    bool follows; /* the step before it, by `frame` frames; else it happens at `frame` */
    uint32_t frame;
    uint32_t length; /* of a press; a wait's timeout, or 0 */
    uint16_t buttons;
    uint8_t port;
    const char *file;
    unsigned line;
    struct condition *condition; /* of a wait; owned */
};

enum output_kind { OUTPUT_SCREENSHOT, OUTPUT_DUMP, OUTPUT_SOUND };

struct output {
    enum output_kind kind;
    const char *path; /* in the output folder, unless an option gave it */
    uint32_t frame;
    enum cpu cpu;
    uint32_t address, bytes;
};

struct suppression {
    struct pattern pattern;
    const char *reason;
    const char *file;
    unsigned line;
};

/* The texts that a recording holds, since they are not built along with the ROM. */
enum carried {
    CARRIED_SCENARIO,
    CARRIED_SCENARIO_INPUT,
    CARRIED_OPTION_INPUT,
    CARRIED_BASES,
    CARRIED_SETTINGS,
    CARRIED_COUNT
};
extern const char *const carried_names[];

struct scenario {
    const char *path, *rom_path;
    const struct overrides *overrides;
    char *carried[CARRIED_COUNT];    /* each owned, or NULL */
    struct system *system;           /* NULL for the 32X; any other has no ROM and no input */
    struct finding_type *rule_types; /* for each of that system's rules */
    struct blob rom;
    struct symbols *symbols[ACTOR_LIMIT];
    uint32_t frames;
    bool cut_short; /* by an option or an exit, so the guest is not to blame for what is undone */
    bool pal, checks;
    enum pad_kind pads[PAD_PORTS];
    struct wiring wiring;
    struct paths what_if; /* that wiring, in words */
    enum machine_schedule schedule;
    enum fail_on fail_on;

    struct figures parameters;
    struct figures names; /* that a formula may use */
    struct value *values;
    size_t value_count;

    struct expectation *expectations;
    struct step *steps;
    struct output *outputs;
    struct suppression *suppressions;
    size_t expectation_count, step_count, output_count, suppression_count;
    size_t step_capacity, output_capacity;
    struct fault *faults; /* sorted */
    size_t fault_count, fault_capacity;
    bool uses_output_folder;

    struct attachments attachments;
    struct paths inputs; /* every file that was read */
    struct paths output_paths;
    struct paths measure_names; /* of the values that expectations have added */
    struct json json;           /* holds the strings that the above point to */
};

/* Turns FRAME_END into a number. */
static inline uint32_t scenario_frame(const struct scenario *scenario, uint32_t frame)
{
    return frame == FRAME_END ? scenario->frames : frame;
}

static inline uint64_t scenario_frame_start(const struct scenario *scenario, uint64_t frame)
{
    return system_frame_start(scenario->system, frame, scenario->pal);
}

/* Puts a fault at the named point of a model, if it has a meaning there. `actor` may be NULL where
 * only one passes the point. The error names no place. */
bool scenario_place_fault(const struct system *system, const char *actor, const char *point,
                          struct fault *fault, struct error *err);

/* One of a few values that an option may set. */
struct choice {
    bool given;
    int value;
};

enum { SCENARIO_MAX_SYMBOL_OPTIONS = 16, SCENARIO_MAX_REPEATS = 64 };

/* The values of an option that may be repeated. */
struct repeats {
    const char *items[SCENARIO_MAX_REPEATS];
    size_t count;
};

/* What the command line sets over a scenario. All zeroes sets nothing. */
struct overrides {
    uint32_t frames;
    struct choice pal, checks, schedule, fail_on, pads[PAD_PORTS];
    const char *patch, *input_csv, *presses;
    const char *screenshot, *sound;
    const char *model;                                     /* never from a file, since it is run */
    const char *symbol_files[SCENARIO_MAX_SYMBOL_OPTIONS]; /* each "CPU=FILE" */
    size_t symbol_file_count;
    struct repeats settings; /* of parameters, each "NAME=VALUE" */
    const char *swept;       /* the same, for one point of a sweep; or NULL */

    /* For a replay. */
    const char *rom;
    bool only_these_symbols;
    const char *carried[CARRIED_COUNT]; /* each stands in for its file */
    const struct attachments *attached; /* likewise; or NULL */
    bool is_rebuilt; /* then those stand in only for a patch or a picture that is gone */
};

/* As scenarios and options spell them. */
extern const char *const region_names[];
extern const char *const pad_names[];
extern const char *const button_names[]; /* in the order of enum pad_button */

/* `path` is a scenario or a ROM. It and `overrides` must outlive the scenario, which needs
 * scenario_free() whatever the result. Nothing is written or made. */
bool scenario_load(struct scenario *scenario, const char *path, const struct overrides *overrides,
                   const char *output_folder, struct error *err);
void scenario_free(struct scenario *scenario);

#endif
