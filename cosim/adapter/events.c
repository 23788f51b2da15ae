#include "cosim/adapter/events.h"

#include "cosim/base/bytes.h"

void adapter_shared_init(struct adapter_shared *shared, bool pal)
{
    memset(shared, 0, sizeof *shared);
    mars_init(&shared->mars, pal);
}

uint64_t comm_count_add(const struct comm_count *count, uint8_t comm[MARS_COMM_BYTES],
                        uint64_t stamp)
{
    uint64_t period = bus_stamp(count->period, 0);
    uint64_t steps = (stamp_max(stamp, count->stamp) - count->stamp + period - 1) / period;
    uint8_t *place = comm + __builtin_ctz(count->parts);
    unsigned size = count->parts & (count->parts - 1) ? 2 : 1;
    store_sized(place, size, load_sized(place, size) + (uint32_t)steps * count->step);
    return stamp_time(count->stamp + steps * period);
}

/* Any event on its bytes ends a count. */
static void end_counts(struct adapter_shared *shared, const struct bus_event *event)
{
    for (struct comm_count *count = shared->counts; count < shared->counts + 2; count++) {
        if (count->parts & event->tag) {
            comm_count_add(count, shared->mars.comm, event->stamp);
            *count = (struct comm_count){0};
        }
    }
}

static void apply(struct adapter_shared *shared, const struct bus_event *event)
{
    enum cpu cpu = stamp_actor(event->stamp);
    enum event_kind kind = event->value >> EVENT_KIND_SHIFT;
    uint32_t rest = event->value & ((1u << EVENT_KIND_SHIFT) - 1);
    if (adapter_counted_parts(shared) & event->tag)
        end_counts(shared, event);
    switch (kind) {
    case EVENT_WRITE_8:
    case EVENT_WRITE_16:
        mars_write(&shared->mars, cpu, stamp_time(event->stamp), event_offset(event), kind,
                   (uint16_t)rest);
        break;
    case EVENT_FIFO_POP:
        mars_fifo_pop(&shared->mars.fifo);
        break;
    case EVENT_FIFO_ARM:
        mars_fifo_arm(&shared->mars.fifo, cpu, rest);
        break;
    case EVENT_SERIAL:
        shared->serial_counts[cpu == CPU_MSH2]++;
        shared->serial_bytes[cpu == CPU_MSH2] = (uint8_t)rest;
        break;
    case EVENT_RESET_BUTTON:
        shared->resets++;
        break;
    case EVENT_BUS_LOAD:
        shared->bus_loads[cpu - CPU_MSH2][rest >> 8] = (uint8_t)rest;
        break;
    case EVENT_FILL_DELAY:
        shared->mars.vdp.fill_end += rest;
        break;
    case EVENT_COUNT:
        shared->counts[cpu - CPU_MSH2] =
            (struct comm_count){event->stamp, event->tag, (uint16_t)(rest >> 16), (uint16_t)rest};
        break;
    case EVENT_COUNT_END:
    case EVENT_INTERRUPT:
        break;
    }
}

void adapter_shared_apply(struct adapter_shared *shared, const struct bus_event *events,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        apply(shared, &events[i]);
}
