#include "cosim/check/comm.h"

bool comm_write(struct checker *checker, const struct trace_event *event, unsigned offset)
{
    struct check_context *context = &checker->context;
    uint32_t spot = check_comm_spot(offset);
    bool is_looped = race_is_looped(&checker->race, event, spot);
    if (!is_looped)
        rules_access(&checker->rules, context, event, (struct mars_place){MARS_REGISTERS, offset});
    bool is_quiet = race_write_comm(&checker->race, event, spot, is_looped);
    store_sized(context->mars.comm + (offset - MARS_COMM), event->size, event->value);
    return is_quiet;
}

static void advance(struct count *count, uint64_t passes)
{
    count->next.time += passes * count->period;
    count->next.value = (count->next.value + passes * count->step) & size_mask(count->next.size);
}

/* Of a run of quiet stores, only the last leaves a mark. */
NEVER_INLINE void store_until(struct checker *checker, struct count *count, uint64_t time)
{
    while (count->next.time < time) {
        uint64_t skipped = count->is_quiet ? (time - 1 - count->next.time) / count->period : 0;
        if (skipped) {
            advance(count, skipped - 1);
            race_pass_over_stores(&checker->race, &count->next);
            advance(count, 1);
        }
        count->is_quiet =
            comm_write(checker, &count->next, mars_map_sh2(count->next.address).offset);
        advance(count, 1);
    }
}

void comm_catch_up(struct checker *checker, const struct trace_event *event, uint32_t touched)
{
    struct counts *counts = &checker->counts;
    counts->parts = 0;
    for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++) {
        struct count *count = &counts->cpus[cpu];
        if (count->parts && (!count->is_quiet || cpu == event->cpu || touched))
            store_until(checker, count, event->time + (cpu < event->cpu));
        count->is_quiet &= !touched;
        count->parts = cpu == event->cpu ? 0 : count->parts;
        counts->parts |= count->parts;
    }
}

void comm_begin_count(struct counts *counts, const struct trace_event *event)
{
    unsigned offset = event->address & UINT8_MAX;
    uint32_t period = event->address >> 8;
    if (!period)
        return;
    counts->cpus[event->cpu] = (struct count){
        .next = {event->time, event->pc, MARS_SH2_THROUGH + MARS_SH2_REGISTERS + offset,
                 event->value & size_mask(event->size), TRACE_WRITE, event->size, 0, event->cpu},
        .period = period,
        .step = event->value >> 16,
        .parts = mars_comm_parts(offset, event->size),
    };
    counts->parts |= counts->cpus[event->cpu].parts;
}
