#include "cosim/run/measure.h"

#include "cosim/parameter/expression.h"
#include "cosim/run/profiling.h"

#include <math.h>

static double read_value(const struct moment *now, const struct value *value)
{
    uint32_t bits;
    if (value->measure.kind)
        return profiling_measure(now->profiler, &value->measure);
    if (!observe_probe(now, &value->probe, &bits))
        return NAN;
    double range = ldexp(1, 8 * (int)value->probe.size);
    return value->is_signed && bits >= range / 2 ? bits - range : bits;
}

static double work_out(const struct moment *now, const struct value *value)
{
    struct figures names = {0};
    struct error ignored; /* the formula was checked when it was read */
    double result = NAN;
    figures_add_all(&names, &now->scenario->names);
    figures_set(&names, "frames", now->frame, NULL);
    figures_add_all(&names, &now->report->values);
    expression_evaluate(value->formula, &names, &result, &ignored);
    figures_free(&names);
    return result;
}

uint32_t measure_frame(const struct moment *now)
{
    const struct scenario *scenario = now->scenario;
    uint64_t next = FRAME_END;
    for (size_t i = 0; i < scenario->value_count; i++) {
        const struct value *value = &scenario->values[i];
        uint32_t frame = scenario_frame(scenario, value->frame);
        if (frame == now->frame)
            figures_set(&now->report->values, value->name,
                        value->formula ? work_out(now, value) : read_value(now, value), NULL);
        else if (now->frame == 0)
            figures_set(&now->report->values, value->name, NAN, NULL);
        if (frame > now->frame)
            next = time_min(next, frame);
    }
    return (uint32_t)next;
}
