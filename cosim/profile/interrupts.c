/* Interrupts: which source each came from, and how long after its request it was taken. An
 * external source goes by its level, and an on-chip one by INTERRUPT_LEVELS + its number. */
#include "cosim/mars/levels.h"
#include "cosim/profile/state.h"

/* An SH-2 notices CMD only at its next sample, which is well within this. */
enum { NOTICE_CYCLES = 64 };

static const char *name_of(enum cpu cpu, unsigned source)
{
    static const char *const m68k_names[INTERRUPT_LEVELS] = {
        [2] = "external", [VDP_H_LEVEL] = "H", [VDP_V_LEVEL] = "V"};
    if (source >= INTERRUPT_LEVELS)
        return sh2_source_name(source - INTERRUPT_LEVELS);
    const char *name = cpu == CPU_M68K ? m68k_names[source] : mars_level_name(source);
    return name ? name : "spurious";
}

void interrupts_request(struct track *track, const struct trace_event *event)
{
    if (event->kind == TRACE_REQUEST) {
        track->requested_at[INTERRUPT_LEVELS + event->value] = event->time;
        track->on_chip_levels[event->value] = event->size;
        return;
    }
    for (uint32_t risen = event->value & ~track->lines; risen; risen &= risen - 1) {
        unsigned level = __builtin_ctz(risen);
        bool is_sent = track->cpu != CPU_M68K && level == MARS_CMD_LEVEL &&
                       event->time - track->command.time < NOTICE_CYCLES;
        track->requested_at[level] = is_sent ? track->command.time : event->time;
    }
    track->lines = event->value;
}

/* Of two requests at one level the external one is taken first, then the lower on-chip source. */
static unsigned source_of(const struct track *track, unsigned level)
{
    unsigned found = level;
    for (unsigned source = SH2_SOURCE_COUNT; source-- && !(track->lines >> level & 1);) {
        bool is_better = found == level || track->requested_at[INTERRUPT_LEVELS + source];
        if (track->on_chip_levels[source] == level && is_better)
            found = INTERRUPT_LEVELS + source;
    }
    return found;
}

static void count(struct interrupt_source *source, uint64_t requested_at, uint64_t time)
{
    source->count++;
    if (!requested_at)
        return;
    uint64_t latency = time - requested_at;
    source->least_latency = source->timed++ ? time_min(source->least_latency, latency) : latency;
    source->most_latency = time_max(source->most_latency, latency);
    source->total_latency += latency;
}

struct news interrupts_enter(struct profiler *profiler, struct track *track,
                             const struct trace_event *event)
{
    if (event->kind != TRACE_INTERRUPT)
        return (struct news){.cause = CAUSE_UNKNOWN};
    unsigned number = source_of(track, event->size % INTERRUPT_LEVELS);
    if (is_in_range(profiler, event->time)) {
        struct interrupt_source *source = &profiler->profile.cpus[track->cpu].interrupts[number];
        source->name = name_of(track->cpu, number);
        count(source, track->requested_at[number], event->time);
    }
    track->requested_at[number] = 0;

    if (track->cpu != CPU_M68K && number == MARS_CMD_LEVEL) {
        accesses_tell(profiler, track->command, event);
        return (struct news){.cause = CAUSE_CPU, .signal = track->command};
    }
    bool is_vertical = number == (track->cpu == CPU_M68K ? VDP_V_LEVEL : MARS_V_LEVEL);
    return (struct news){.cause = is_vertical ? CAUSE_VBLANK : CAUSE_INTERRUPT};
}
