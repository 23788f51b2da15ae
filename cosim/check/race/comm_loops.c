/* Stores to COMM, and the loops that make them by the thousand. */
#include "cosim/check/race/access.h"

/* Some programs count their idle loop in a word of COMM that nobody reads. Returns whether the
 * store was of that kind, and has been taken. */
static bool count_unread(struct race *race, const struct trace_event *event, uint32_t spot,
                         bool changes)
{
    struct channel_byte *first = race_channel_byte(race, spot);
    struct moment *last = shadow_at(&race->shadow, LAYER_WRITES, spot);
    if (last->pc != event->pc || last->actor != event_actor(event)) {
        first->unread_run = 0;
    } else if (first->unread_run < UNREAD_RUN) {
        first->unread_run++;
    } else if (changes) {
        last->time = event->time;
        store_sized(race->context->memory + spot, event->size, event->value);
        return true;
    }
    return false;
}

static void begin_loop(struct race *race, const struct trace_event *event, uint32_t spot,
                       uint32_t parts)
{
    race->context->progress[event_actor(event)] = event->time;
    if (event->cpu != CPU_M68K && !event->flags && event->size < 4)
        race->comm_loops[event->cpu] =
            (struct comm_loop){event->pc, spot, parts, 0, event->time, event->time, 0};
}

bool race_write_comm(struct race *race, const struct trace_event *event, uint32_t spot,
                     bool is_looped)
{
    struct comm_loop *loop = &race->comm_loops[event->cpu];
    uint32_t value = event->value & size_mask(event->size);
    uint32_t parts = mars_comm_parts(MARS_COMM + spot - SPOT_COMM, event->size);
    bool changes = load_sized(race->context->memory + spot, event->size) != value;
    if (is_looped) {
        loop->until = event->time + 2 * (event->time - loop->time);
        loop->time = event->time;
        loop->silent_run = changes ? 0 : time_min(loop->silent_run + 1, UNREAD_RUN);
    }
    bool is_quiet =
        (is_looped && loop->silent_run == UNREAD_RUN) || count_unread(race, event, spot, changes);
    if (!is_quiet)
        race_write_shared(race, event, spot, event->size, value);
    for (enum cpu cpu = CPU_MSH2; changes && cpu < CPU_COUNT; cpu++) {
        if (cpu != event->cpu && race->comm_loops[cpu].parts & parts)
            race->comm_loops[cpu] = (struct comm_loop){0};
    }
    if (!is_looped)
        begin_loop(race, event, spot, parts);
    return is_looped && is_quiet;
}

void race_pass_over_stores(struct race *race, const struct trace_event *event)
{
    struct comm_loop *loop = &race->comm_loops[event->cpu];
    loop->time = event->time;
    store_sized(race->context->memory + loop->spot, event->size, event->value);
}
