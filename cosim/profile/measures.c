#include "cosim/profile/measures.h"

#include "cosim/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* Below this share, video frames that show nothing new are a footnote. */
enum { NOTABLE_PERCENT = 5, MOST_PERCENT = 50 };

double measure_rounded(double number)
{
    return round(number * 100) / 100;
}

static double refresh_rate(bool pal)
{
    return (double)console_mck_hz(pal) / LINE_MCK / console_lines(pal);
}

/* A game that stops flipping must not keep the rate that it had. The time before the first flip of
 * a run is its boot. */
static void add_stalls(const struct profile *profile, struct frame_range range, struct pace *pace,
                       uint32_t *longest)
{
    const struct game_frame *frames = profile->game_frames + pace->first;
    uint32_t gaps[] = {range.first ? frames[-1].shown_in - range.first : 0,
                       range.end - frames[pace->count - 1].shown_in};
    uint32_t usual = *longest;
    for (size_t i = 0; i < 2; i++) {
        pace->stall_frames += gaps[i] > usual + 1 ? gaps[i] : 0;
        *longest = gaps[i] > *longest + 1 ? gaps[i] : *longest;
    }
}

struct pace pace_of(const struct profile *profile, struct frame_range range)
{
    struct pace pace = {0};
    double refresh = refresh_rate(profile->pal), sum = 0, squares = 0;
    uint32_t shortest = UINT32_MAX, longest = 0, span = 0;
    for (size_t i = 1; i < profile->game_frame_count; i++) {
        const struct game_frame *frame = &profile->game_frames[i];
        if (frame[-1].shown_in <= range.first || frame->shown_in > range.end)
            continue;
        pace.first = pace.count++ ? pace.first : i;
        span += frame->video_frames;
        shortest = (uint32_t)time_min(shortest, frame->video_frames);
        longest = (uint32_t)time_max(longest, frame->video_frames);
        sum += refresh / frame->video_frames;
        squares += pow(refresh / frame->video_frames, 2);
    }
    if (!pace.count)
        return pace;
    double count = (double)pace.count;
    pace.mean = refresh * count / span;
    pace.least = refresh / longest;
    add_stalls(profile, range, &pace, &longest);
    pace.stalled_mean = refresh * count / (span + pace.stall_frames);
    pace.stalled_least = refresh / longest;
    pace.most = refresh / shortest;
    pace.deviation = sqrt(fmax(squares / count - pow(sum / count, 2), 0));
    return pace;
}

static struct split split_of(const struct profile *profile, enum cpu cpu, size_t frame)
{
    struct split split;
    for (enum use use = 0; use < USE_COUNT; use++)
        split.cycles[use] = profile->frames[frame].cycles[cpu][use];
    return split;
}

double load_in_frame(const struct profile *profile, enum cpu cpu, size_t frame)
{
    struct split split = split_of(profile, cpu, frame);
    return percent_of(split_busy(&split), split_total(&split));
}

struct load load_of(const struct profile *profile, enum cpu cpu, struct frame_range range)
{
    struct split sum = {0};
    double peak = 0;
    for (size_t frame = range.first; frame < time_min(range.end, profile->frame_count); frame++) {
        struct split split = split_of(profile, cpu, frame);
        split_add(&sum, &split);
        peak = fmax(peak, load_in_frame(profile, cpu, frame));
    }
    return (struct load){percent_of(split_busy(&sum), split_total(&sum)), peak};
}

static char *name_of(const struct function *function)
{
    if (!function)
        return text_format("code that is not known");
    return text_format("%s%s", isdigit((unsigned char)*function->name) ? "the function at " : "",
                       function->name);
}

/* Sets the busiest CPU, and returns a sentence on it. */
static char *name_busiest(const struct profile *profile, struct limit *limit)
{
    const struct cpu_profile *cpus = profile->cpus;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (split_busy(&cpus[cpu].split) > split_busy(&cpus[limit->cpu].split))
            limit->cpu = cpu;
    const struct cpu_profile *busiest = &cpus[limit->cpu];
    uint64_t busy = split_busy(&busiest->split);
    if (!busy)
        return text_format("No CPU is busy.");
    limit->function = busiest->functions[0];
    double share = percent_of(split_busy(&limit->function->self), busy);
    char *name = name_of(limit->function);
    char *text = text_format("The busiest CPU is %s, at %.0f%% load, %.0f%% of that in %s.",
                             cpu_name(limit->cpu), percent_of(busy, split_total(&busiest->split)),
                             share, name);
    free(name);
    return text;
}

static char *name_culprit(const struct profile *profile, const uint64_t path[CPU_COUNT],
                          struct limit *limit)
{
    uint64_t whole = 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        whole += path[cpu];
        limit->cpu = path[cpu] > path[limit->cpu] ? cpu : limit->cpu;
    }
    const struct cpu_profile *own = &profile->cpus[limit->cpu];
    uint64_t most = 0;
    for (size_t i = 0; i < own->function_count; i++) {
        if (own->functions[i]->late_cycles > most) {
            limit->function = own->functions[i];
            most = limit->function->late_cycles;
        }
    }
    char *name = name_of(limit->function);
    char *text = text_format("%.0f%% of the work on the critical path is %s's, and %.0f%% is in %s",
                             percent_of(path[limit->cpu], whole), cpu_name(limit->cpu),
                             percent_of(most, whole), name);
    free(name);
    return text;
}

static char *sum_up(const struct limit *limit, const struct pace *pace, bool is_mostly_late,
                    const char *detail)
{
    const char *cpu = cpu_name(limit->cpu);
    if (limit->kind == LIMIT_NO_FLIPS)
        return text_format("No frame rate: the program does not flip the frame buffers. %s",
                           detail);
    if (limit->kind == LIMIT_CPU && is_mostly_late)
        return text_format("%s limits the frame rate to %.1f fps: %s.", cpu, pace->mean, detail);
    if (limit->kind == LIMIT_CPU)
        return text_format("%s makes %zu of %zu frames late, for %.1f fps: in those, %s.", cpu,
                           limit->late_frames, pace->count, pace->mean, detail);
    if (limit->kind == LIMIT_PACING)
        return text_format("No CPU limits the frame rate of %.1f fps: the program lets whole "
                           "frames go by. %s",
                           pace->mean, detail);
    return text_format("The display limits the frame rate, at %.1f fps. %s", pace->mean, detail);
}

struct limit limit_of(const struct profile *profile)
{
    struct pace pace = pace_of(profile, profile->range);
    struct limit limit = {0};
    uint64_t path[CPU_COUNT] = {0}, span = 0, late_span = 0;
    for (size_t i = pace.first; i < pace.first + pace.count; i++) {
        const struct game_frame *frame = &profile->game_frames[i];
        span += frame->video_frames;
        late_span += frame->is_late ? frame->video_frames : 0;
        limit.late_frames += frame->is_late;
        for (enum cpu cpu = 0; cpu < CPU_COUNT && frame->is_late; cpu++)
            path[cpu] += frame->path_cycles[cpu];
    }
    uint64_t lost_late = late_span - limit.late_frames, lost = span - pace.count;
    if (!pace.count)
        limit.kind = LIMIT_NO_FLIPS;
    else if (percent_of(lost, span) < NOTABLE_PERCENT)
        limit.kind = LIMIT_DISPLAY;
    else
        limit.kind = 2 * lost_late >= lost ? LIMIT_CPU : LIMIT_PACING;

    char *detail = limit.kind == LIMIT_CPU ? name_culprit(profile, path, &limit)
                                           : name_busiest(profile, &limit);
    limit.summary = sum_up(&limit, &pace, percent_of(late_span, span) >= MOST_PERCENT, detail);
    free(detail);
    if (pace.stall_frames) {
        detail = limit.summary;
        limit.summary =
            text_format("%s For %u more video frames there is no flip.", detail, pace.stall_frames);
        free(detail);
    }
    return limit;
}
