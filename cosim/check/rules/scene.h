/* What the files of this folder share: the event under review, and how to report on it. */
#ifndef COSIM_CHECK_RULES_SCENE_H
#define COSIM_CHECK_RULES_SCENE_H

#include "cosim/check/rules/rules.h"

struct scene {
    struct rules *rules;
    struct check_context *context;
    const struct trace_event *event;
    struct rules_sh2 *sh2; /* that of the event's CPU; NULL for the 68000 */
};

static inline bool is_write(const struct scene *scene)
{
    return scene->event->kind == TRACE_WRITE;
}

static inline struct moment now(const struct scene *scene)
{
    return check_moment(scene->context, scene->event);
}

static inline const struct call_stack *stack_of(const struct scene *scene)
{
    return &scene->context->stacks[scene->event->cpu];
}

/* The record of the SH-2's innermost handler, or of its main code. */
static inline struct rules_handler *handler_of(const struct scene *scene)
{
    return &scene->sh2->handlers[stack_of(scene)->handlers % RULES_NESTING];
}

static inline enum cpu other_sh2(enum cpu cpu)
{
    return cpu == CPU_MSH2 ? CPU_SSH2 : CPU_MSH2;
}

static inline struct rules_sh2 *sh2_of(const struct scene *scene, enum cpu cpu)
{
    return &scene->rules->sh2[cpu - CPU_MSH2];
}

/* For a message: "the master", "the Z80"; "writes", "reads". */
const char *who(const struct scene *scene);
const char *verb(const struct scene *scene);

/* The present event, or an earlier moment, at the rule's own severity. */
struct check_claim blame_event(const struct scene *scene, enum rule_id rule);

static inline struct check_claim blame_moment(enum rule_id rule, const char *role, struct moment at,
                                              uint32_t address)
{
    return (struct check_claim){
        &rule_table[rule].type, rule_table[rule].severity, role, at, address, 0, false};
}

/* The present event, where it is chance which of a routine's instructions meets the fault. */
struct check_claim blame_routine(const struct scene *scene, enum rule_id rule);

static inline struct check_claim as_severe_as(enum severity severity, struct check_claim blame)
{
    blame.severity = severity;
    return blame;
}

/* For a fault that is the same one at whichever instruction it shows. */
static inline struct check_claim anywhere(struct check_claim blame)
{
    blame.at_any_pc = true;
    return blame;
}

/* Returns the new finding, or NULL for a repeat and for what the program is not to blame for. */
__attribute__((cold, format(printf, 3, 4))) struct finding *
report(const struct scene *scene, struct check_claim blame, const char *format, ...);

#define REPORT(scene, rule, ...) report(scene, blame_event(scene, rule), __VA_ARGS__)

/* Adds a site, if there is both a finding and a moment. Returns `finding`. */
struct finding *also(const struct scene *scene, struct finding *finding, const char *role,
                     struct moment moment);

#endif
