#include "cosim/run/observe.h"

#include "cosim/input/word.h"
#include "cosim/output/picture.h"

#include <math.h>
#include <string.h>

static const char *const phrases[] = {"", "anything but ", "at least ", "at most "};

bool observe_probe(const struct moment *now, const struct probe *probe, uint32_t *value)
{
    switch (probe->kind) {
    case PROBE_MEMORY:
        return machine_peek(now->machine, probe->cpu, probe->number, probe->size, value);
    case PROBE_REGISTER:
        *value = machine_register(now->machine, probe->cpu, (int)probe->number);
        return true;
    case PROBE_PIXEL:
        *value = picture_pixel(machine_picture(now->machine), probe->x, probe->y);
        return probe->y < machine_picture(now->machine)->height;
    default:
        *value = probe->number;
        return true;
    }
}

static bool compare(enum comparison comparison, double value, double operand)
{
    return comparison == EQUALS       ? value == operand
           : comparison == NOT_EQUALS ? value != operand
           : comparison == AT_LEAST   ? value >= operand
                                      : value <= operand;
}

bool observe_holds(const struct moment *now, const struct condition *condition)
{
    uint32_t value, operand;
    if (!observe_probe(now, &condition->subject, &value))
        return false;
    for (enum comparison i = 0; i < COMPARISON_COUNT; i++)
        if (condition->compares[i] && !(observe_probe(now, &condition->operands[i], &operand) &&
                                        compare(i, value & condition->mask, operand)))
            return false;
    return true;
}

static void say_name(const struct moment *now, char *message, const struct probe *probe)
{
    static const char *const units[] = {[1] = "byte", [2] = "word", [4] = "long"};
    int64_t number;

    if (probe->kind == PROBE_PIXEL)
        say(message, "pixel (%u, %u)", probe->x, probe->y);
    else if (probe->kind == PROBE_REGISTER)
        say(message, "%s's %s", report_actor(now->report, probe->cpu), probe->text);
    else if (probe->text && !word_number(probe->text, &number))
        say(message, "%s's %s at %s (0x%08X)", cpu_name(probe->cpu), units[probe->size],
            probe->text, probe->number);
    else
        say(message, "%s's %s at 0x%08X", cpu_name(probe->cpu), units[probe->size], probe->number);
}

static void say_value(const struct moment *now, char *message, const struct probe *probe,
                      uint32_t mask, bool decimal_too)
{
    uint32_t value;
    if (!observe_probe(now, probe, &value)) {
        say(message, "not there to be read");
        return;
    }
    value &= mask;
    say(message, "0x%0*X", 2 * (int)probe->size, value);
    if (decimal_too && value >= 10 && value <= UINT16_MAX)
        say(message, " (%u)", value);
}

void observe_describe(const struct moment *now, const struct condition *condition,
                      char message[FINDING_MESSAGE_BYTES])
{
    bool decimal_too = condition->subject.kind != PROBE_PIXEL;

    say_name(now, message, &condition->subject);
    if (condition->mask != UINT32_MAX)
        say(message, ", masked by 0x%X,", condition->mask);
    say(message, " is ");
    say_value(now, message, &condition->subject, condition->mask, decimal_too);

    const char *joint = "; expected";
    for (enum comparison i = 0; i < COMPARISON_COUNT; i++) {
        const struct probe *operand = &condition->operands[i];
        if (!condition->compares[i])
            continue;
        say(message, "%s %s", joint, phrases[i]);
        joint = " and";
        if (operand->kind != PROBE_CONSTANT) {
            say_name(now, message, operand);
            say(message, ", which is ");
        }
        say_value(now, message, operand, UINT32_MAX, decimal_too);
    }
}

static const struct figure *value_of(const struct moment *now,
                                     const struct expectation *expectation)
{
    return figures_find(&now->report->values, expectation->value_name);
}

bool observe_value_holds(const struct moment *now, const struct expectation *expectation)
{
    double value = value_of(now, expectation)->value;
    for (enum comparison i = 0; i < COMPARISON_COUNT; i++)
        if (expectation->condition.compares[i] && !compare(i, value, expectation->bounds[i]))
            return false;
    return !isnan(value);
}

void observe_describe_value(const struct moment *now, const struct expectation *expectation,
                            char message[FINDING_MESSAGE_BYTES])
{
    const struct figure *figure = value_of(now, expectation);
    if (isnan(figure->value))
        say(message, "%s has no value", figure->name);
    else
        say(message, "%s is %.10g", figure->name, figure->value);
    const char *joint = "; expected";
    for (enum comparison i = 0; i < COMPARISON_COUNT; i++) {
        if (expectation->condition.compares[i]) {
            say(message, "%s %s%.10g", joint, phrases[i], expectation->bounds[i]);
            joint = " and";
        }
    }
}

struct finding observe_failure(const struct moment *now, const struct finding_type *type,
                               const struct probe *probe, const char *file, unsigned line)
{
    enum cpu cpu = probe->cpu;
    struct finding finding = {
        .type = type,
        .severity = SEVERITY_ERROR,
        .address = probe->kind == PROBE_MEMORY ? probe->number : 0,
        .count = 1,
        .site_count = 1,
        .sites = {{
            .role = "judged",
            .cpu = cpu,
            .time = scenario_frame_start(now->scenario, now->frame),
            .pc = now->scenario->system
                      ? 0
                      : machine_register(now->machine, cpu, machine_register_number(cpu, "pc")),
        }},
    };
    say(finding.message, "%s:%u: ", basename(file), line);
    return finding;
}
