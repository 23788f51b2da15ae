/* A model's lanes: its points in the first row, and then each value that is shown as a lane. */
#include "cosim/page/follower.h"
#include "cosim/page/plot.h"
#include "shm/alloc.h"

#include <stdio.h>

/* How many times the room of a percentage a point takes, with its two numbers of any size. */
enum { WIDER = 3 };

struct model_state {
    const struct system *system;
    struct timelines *timelines;
    struct item lanes[ACTOR_LIMIT][MODEL_MAX_VALUES];
    struct plot plots[ACTOR_LIMIT][MODEL_MAX_VALUES];
};

static void describe(const struct report *report, const struct item *item, struct item_words *words)
{
    if (item->kind == ITEM_POINT) {
        snprintf(words->label, sizeof words->label, "%s",
                 system_point(report->system, item->pc)->name);
        return;
    }
    const struct model_value *value = &report->system->info.values[item->address];
    if (item->value < MODEL_MAX_CHOICES && value->choices[item->value][0])
        snprintf(words->label, sizeof words->label, "%s", value->choices[item->value]);
    else
        snprintf(words->label, sizeof words->label, "%d", (int32_t)item->value);
    snprintf(words->detail, sizeof words->detail, "%s", value->name);
}

static bool has_plot(const struct system *system, unsigned actor, unsigned value)
{
    return system->info.values[value].display == MODEL_PLOT &&
           system->info.values[value].actors >> actor & 1;
}

static void *begin(const struct scenario *scenario, struct timelines *timelines, size_t points)
{
    struct model_state *state = alloc_zeroed(1, sizeof *state);
    const struct system *system = state->system = scenario->system;
    state->timelines = timelines;
    size_t plots = 0;
    for (unsigned value = 0; value < system->value_count; value++)
        for (unsigned actor = 0; actor < system->actor_count; actor++)
            plots += has_plot(system, actor, value);
    for (unsigned value = 0; plots && value < system->value_count; value++)
        for (unsigned actor = 0; actor < system->actor_count; actor++)
            if (has_plot(system, actor, value))
                plot_init(&state->plots[actor][value], scenario->frames,
                          points / plots / WIDER + 1);
    return state;
}

static void end_lane(struct model_state *state, struct item *lane, uint64_t time)
{
    lane->end = time;
    if (lane->value)
        timelines_add(state->timelines, lane);
}

static void take(void *context, const struct trace_event *event)
{
    struct model_state *state = context;
    struct item item = {event->time,  event->time,        event->pc,          event->address,
                        event->value, .kind = ITEM_POINT, .actor = event->cpu};
    if (timelines_want(state->timelines, event->time) && event->kind == TRACE_POINT)
        timelines_add(state->timelines, &item);
    if (event->kind != TRACE_VALUE)
        return;

    struct item *lane = &state->lanes[event->cpu][event->address];
    if (has_plot(state->system, event->cpu, event->address)) {
        plot_change(&state->plots[event->cpu][event->address],
                    system_frame_at(state->system, event->time, false), (int32_t)event->value);
    } else if (lane->value != event->value) {
        end_lane(state, lane, event->time);
        *lane = item;
        lane->kind = ITEM_CALL;
        lane->row = (uint8_t)(1 + event->address);
    }
}

static void finish(void *context, uint64_t time, cJSON *plots)
{
    struct model_state *state = context;
    const struct system *system = state->system;
    for (unsigned value = 0; value < system->value_count; value++) {
        for (unsigned actor = 0; actor < system->actor_count; actor++) {
            end_lane(state, &state->lanes[actor][value], time);
            if (has_plot(system, actor, value))
                plot_finish(&state->plots[actor][value], plots, system->info.values[value].name,
                            actor);
        }
    }
    free(state);
}

const struct follower model_follower = {describe, begin, take, finish};
