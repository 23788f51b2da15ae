/* What the readers of a scenario's parts share. The reader of a whole part, or of a
 * number, accepts a NULL node. */
#ifndef COSIM_SCENARIO_LOADER_H
#define COSIM_SCENARIO_LOADER_H

#include "cosim/scenario/scenario.h"
#include "cosim/scenario/source.h"

struct loader {
    struct scenario *scenario;
    const struct json *json;
    uint32_t last_frame;      /* the latest that the scenario may name */
    size_t model_value_count; /* so many of the scenario's values, the first, are its model's */
    struct error *err;
};

/* files.c */

/* Finds the file that `node` names, and lists it among the inputs. */
bool loader_path(struct loader *loader, const cJSON *node, const char **path);
/* As file_read(), unless a recording has carried the text. */
bool loader_read(struct loader *loader, enum carried which, const char *path, const char *what,
                 size_t limit_mib, struct blob *blob);

struct loader_file {
    const char *path;     /* NULL if none was named */
    struct blob contents; /* the scenario's */
};

enum attached_sort { ATTACHED_SYMBOLS, ATTACHED_PATCH, ATTACHED_PICTURE };

/* Reads the file that an option names, or else `node`, or what a recording has carried of it, into
 * the scenario's attachments. */
bool loader_attach(struct loader *loader, enum attached_sort sort, const char *option,
                   const cJSON *node, struct loader_file *file);
bool loader_symbols(struct loader *loader, const cJSON *node, const struct overrides *overrides);

/* values.c */

/* Reads the object's "cpu", which it must have. */
bool loader_cpu(struct loader *loader, const cJSON *object, enum cpu *cpu);
/* A number or symbol that fits in `size` bytes. */
bool loader_value(struct loader *loader, const cJSON *node, enum cpu cpu, unsigned size,
                  uint32_t *value);
/* An address at which `cpu` can access `size` bytes at once. */
bool loader_address(struct loader *loader, const cJSON *node, enum cpu cpu, unsigned size,
                    uint32_t *address);
bool loader_frame(struct loader *loader, const cJSON *node, uint32_t least, uint32_t *frame);

/* condition.c */

#define PROBE_KEYS "read8", "read16", "read32", "register"
#define COMPARISON_KEYS "equals", "not_equals", "at_least", "at_most"

/* The caller has checked the object's keys. */
bool loader_probe(struct loader *loader, const cJSON *object, struct probe *probe);
bool loader_condition(struct loader *loader, const cJSON *object, struct condition *condition);

/* figures.c */

/* Settles the parameters, and puts their values into the document. */
bool loader_parameters(struct loader *loader);
bool loader_values(struct loader *loader, const cJSON *object);
bool loader_bounds(struct loader *loader, const cJSON *object, struct expectation *expectation);
bool loader_value_bounds(struct loader *loader, const cJSON *object,
                         struct expectation *expectation);

/* measures.c */

bool loader_measure(struct loader *loader, const cJSON *object, struct value *value);
bool loader_measure_bounds(struct loader *loader, const cJSON *object,
                           struct expectation *expectation);

/* expect.c */

bool loader_expectations(struct loader *loader, const cJSON *list);
bool loader_suppressions(struct loader *loader, const cJSON *list);

/* steps.c, csv.c */

bool loader_steps(struct loader *loader, const cJSON *node);
bool loader_presses(struct loader *loader, const char *text);
bool loader_csv(struct loader *loader, enum carried which, const char *path);
/* Names joined by '+'. The error names no place. */
bool loader_buttons(const char *text, uint16_t *buttons, struct error *err);
void loader_add_step(struct loader *loader, struct step step);

/* faults.c */

bool loader_faults(struct loader *loader, const cJSON *list);

/* system.c. The first four do nothing for the 32X, and the rest are not for it. */

bool loader_system(struct loader *loader);
bool loader_system_declare(struct loader *loader, struct parameters *table);
void loader_system_settle(struct loader *loader, const struct parameters *table);
/* Adds the model's values to the scenario's, which have room. */
void loader_system_values(struct loader *loader);
/* The error names no place. */
bool loader_system_rule(const struct system *system, const char *name, struct error *err);
bool loader_system_probe(struct loader *loader, const cJSON *object, struct probe *probe);
/* The fault has its kind, and the time of its frame. */
bool loader_system_fault(struct loader *loader, const cJSON *object, struct fault *fault);

/* wiring.c */

bool loader_wiring(struct loader *loader, const cJSON *what_if, const cJSON *debug_port);

/* outputs.c */

bool loader_outputs(struct loader *loader, const cJSON *list, const char *folder,
                    const struct overrides *overrides);

#endif
