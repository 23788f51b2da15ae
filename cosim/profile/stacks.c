#include "cosim/profile/stacks.h"

#include <inttypes.h>

static void print_costs(FILE *stream, const struct split *split)
{
    fprintf(stream, " %" PRIu64, split_busy(split));
    for (enum use use = 0; use < USE_COUNT; use++)
        fprintf(stream, " %" PRIu64, split->cycles[use]);
    fputc('\n', stream);
}

/* A name that began with a bracket and a digit would be read as a reference to another. */
static void print_name(FILE *stream, const char *prefix, const struct function *function)
{
    fprintf(stream, "%sfl=%s\n%sfn=%s%s\n", prefix, cpu_name(function->cpu), prefix,
            function->address != NO_ADDRESS && function->name[0] == '(' ? "_" : "", function->name);
}

void stacks_print_callgrind(FILE *stream, const struct profile *profile)
{
    struct split sum = {0};
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        split_add(&sum, &profile->cpus[cpu].split);
    fputs("# callgrind format\nversion: 1\ncreator: cosim\npositions: instr\n"
          "events: Busy Work Misses BusWaits Interrupts Polling Idle\nsummary:",
          stream);
    print_costs(stream, &sum);

    const struct function *current = NULL;
    for (size_t i = 0; i < profile->stretch_count; i++) {
        const struct stretch *stretch = &profile->stretches[i];
        if (stretch->place->function != current)
            print_name(stream, "", current = stretch->place->function);
        fprintf(stream, "0x%08x", stretch->start);
        print_costs(stream, &stretch->split);
    }
    for (size_t i = 0; i < profile->place_count; i++) {
        const struct place *place = profile->places[i];
        if (!place->parent || !split_total(&place->total))
            continue;
        print_name(stream, "", place->parent->function);
        print_name(stream, "c", place->function);
        /* With a count of 0, viewers would add the cost to the caller's own. */
        fprintf(stream, "calls=%" PRIu64 " 0x%08x\n0x%08x", time_max(place->calls, 1),
                place->function->address,
                place->call_pc ? place->call_pc : place->parent->function->address);
        print_costs(stream, &place->total);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): a place's depth is limited */
static void print_stack(FILE *stream, const struct place *place)
{
    if (place->parent)
        print_stack(stream, place->parent);
    else
        fputs(cpu_name(place->function->cpu), stream);
    fputc(';', stream);
    for (const char *c = place->function->name; *c; c++)
        fputc(*c == ';' ? ':' : *c, stream);
}

void stacks_print_folded(FILE *stream, const struct profile *profile)
{
    for (size_t i = 0; i < profile->place_count; i++) {
        uint64_t cycles = split_busy(&profile->places[i]->self);
        if (!cycles)
            continue;
        print_stack(stream, profile->places[i]);
        fprintf(stream, " %" PRIu64 "\n", cycles);
    }
}
