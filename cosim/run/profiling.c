#include "cosim/run/profiling.h"

#include "cosim/profile/measures.h"

#include <math.h>

struct profile_config profiling_config(const struct scenario *scenario)
{
    return (struct profile_config){.rom = scenario->rom.data,
                                   .rom_bytes = scenario->rom.bytes,
                                   .pal = scenario->pal,
                                   .symbols = scenario->symbols,
                                   .range = {0, scenario->frames}};
}

bool profiling_is_needed(const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->value_count; i++)
        if (scenario->values[i].measure.kind)
            return true;
    return false;
}

double profiling_measure(const struct profiler *profiler, const struct measure *measure)
{
    if (!profiler)
        return NAN;
    const struct profile *profile = profiler_result(profiler);
    struct frame_range range = {measure->first_frame,
                                (uint32_t)time_min(measure->end_frame, profile->frame_count)};
    if (range.first >= range.end)
        return NAN;
    if (measure->kind == MEASURE_LOAD || measure->kind == MEASURE_PEAK_LOAD) {
        struct load load = load_of(profile, measure->cpu, range);
        return measure_rounded(measure->kind == MEASURE_LOAD ? load.mean : load.peak);
    }
    struct pace pace = pace_of(profile, range);
    return measure_rounded(measure->kind == MEASURE_FRAME_RATE ? pace.stalled_mean
                                                               : pace.stalled_least);
}
