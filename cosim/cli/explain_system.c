#include "cosim/cli/explain_system.h"

#include "cosim/base/text.h"
#include "cosim/scenario/model_file.h"

#include <stdlib.h>
#include <string.h>

static void print_parameter(const struct model_parameter *parameter)
{
    text_print(stdout, "  %-20s %s\n  %-20s ", parameter->name, parameter->about, "");
    if (!parameter->choices[0][0]) {
        printf("%d; from %d to %d\n", parameter->initial, parameter->least, parameter->most);
        return;
    }
    printf("%s; of", parameter->choices[parameter->initial]);
    for (unsigned i = 0; i < MODEL_MAX_CHOICES && parameter->choices[i][0]; i++)
        printf("%s %s", i ? "," : "", parameter->choices[i]);
    putchar('\n');
}

static void print_row(const struct system *system, const char *name, uint32_t actors)
{
    printf("  %-20s", name);
    for (const char *joint = " "; actors; actors &= actors - 1, joint = ", ")
        printf("%s%s", joint, system->info.actors[__builtin_ctz(actors)]);
}

static void print_point(const struct system *system, const struct model_point *point)
{
    print_row(system, point->name, point->actors);
    const char *joint = ": ";
    for (uint32_t kinds = system_point_kinds(point); kinds; kinds &= kinds - 1, joint = ", ")
        printf("%s%s", joint, fault_kind_names[__builtin_ctz(kinds)]);
    if (point->most_ns)
        printf("; stress delays up to %u ns", point->most_ns);
    if (point->places > 1)
        printf("; %u places", point->places);
    putchar('\n');
}

/* With no `name`, all of them. Returns how many. */
static unsigned print_rules(const struct system *system, const char *name)
{
    static const char *const kinds[] = {"invariant", "deadline", "deadlock", "warning"};
    size_t length = name ? strcspn(name, ":") : 0;
    unsigned count = 0;
    for (unsigned i = 0; i < system->rule_count; i++) {
        const struct model_rule *rule = &system->info.rules[i];
        if (name && (length != strlen(rule->name) || strncasecmp(name, rule->name, length) != 0))
            continue;
        if (count++ == 0)
            printf("Rules of %s, and how each is broken:\n", system->info.name);
        text_print(stdout, "  %-20s %s: %s\n", rule->name, kinds[rule->kind], rule->title);
    }
    return count;
}

static void print_system(const struct system *system)
{
    puts("Parameters, each with its default:");
    for (unsigned i = 0; i < system->parameter_count; i++)
        print_parameter(&system->info.parameters[i]);
    puts("\nPoints, with their actors and faults:");
    for (unsigned i = 0; i < system->point_count; i++)
        print_point(system, &system->info.points[i]);
    puts("\nValues, with their actors:");
    for (unsigned i = 0; i < system->value_count; i++) {
        if (system->info.values[i].display != MODEL_LANE) {
            print_row(system, system->info.values[i].name, system->info.values[i].actors);
            putchar('\n');
        }
    }
    putchar('\n');
    print_rules(system, NULL);
}

/* With no `rule`, all of the system. */
static bool explain_in(const char *name, const char *rule)
{
    struct system system;
    struct error ignored;
    bool found = model_file_read(&system, name, NULL, &ignored);
    if (found && !rule)
        print_system(&system);
    found = found && (!rule || print_rules(&system, rule));
    free(system.program);
    return found;
}

bool explain_system(const char *name)
{
    bool found = explain_in(name, NULL);
    for (const char *const *system = model_file_names; *system && !found; system++)
        found = explain_in(*system, name);
    return found;
}
