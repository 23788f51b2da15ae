#include "cosim/check/rules/scene.h"

#include "cosim/check/rules/subjects.h"

#include <stdarg.h>
#include <stdio.h>

const char *who(const struct scene *scene)
{
    enum actor actor = event_actor(scene->event);
    if (actor != ACTOR_M68K_AIDE)
        return actor_name(actor);
    return scene->event->flags & TRACE_Z80 ? "the Z80" : "the Mega Drive's DMA";
}

const char *verb(const struct scene *scene)
{
    return is_write(scene)                     ? "writes"
           : scene->event->kind == TRACE_FETCH ? "runs code at"
                                               : "reads";
}

struct check_claim blame_event(const struct scene *scene, enum rule_id rule)
{
    static const char *const roles[] = {
        [TRACE_READ] = "read", [TRACE_WRITE] = "written", [TRACE_FETCH] = "fetched"};
    const struct trace_event *event = scene->event;
    if (event->flags & TRACE_Z80)
        return blame_moment(rule, "in the Z80's code",
                            (struct moment){event->time, event->pc, CALL_ROOT, ACTOR_M68K_AIDE, 0},
                            event->address);
    if (event->flags & TRACE_DMA && scene->sh2)
        return blame_moment(rule, "DMA started", scene->sh2->armed[!!(event->flags & TRACE_DMA_1)],
                            event->address);
    if (event->kind <= TRACE_FETCH)
        return blame_moment(rule, roles[event->kind], now(scene), event->address);
    return blame_moment(rule, "here", now(scene), event->pc);
}

struct check_claim blame_routine(const struct scene *scene, enum rule_id rule)
{
    struct check_claim blame = anywhere(blame_event(scene, rule));
    const struct call_stack *stack = stack_of(scene);
    blame.variant = stack->frames[stack->depth].pc;
    return blame;
}

/* What a CPU does once it runs from nowhere means nothing, and Sega's block is not the program's to
 * mend. Its header is. */
static bool is_excused(const struct scene *scene, const struct check_claim *blame)
{
    unsigned rule = blame->type->rule;
    if (rule == RULE_START_UP_BLOCK || rule == RULE_HEADER || rule == RULE_MAPPER_UNSET)
        return false;
    return boot_is_block(scene, blame->at) || map_is_astray(scene, blame->at);
}

struct finding *report(const struct scene *scene, struct check_claim blame, const char *format, ...)
{
    if (is_excused(scene, &blame))
        return NULL;
    struct finding *finding = check_report(scene->context, &blame);
    if (finding) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(finding->message, sizeof finding->message, format, arguments);
        va_end(arguments);
    }
    return finding;
}

struct finding *also(const struct scene *scene, struct finding *finding, const char *role,
                     struct moment moment)
{
    if (finding && moment.time)
        check_add_site(scene->context, finding, role, moment);
    return finding;
}
