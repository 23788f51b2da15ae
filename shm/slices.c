#include "shm/slices.h"

#include "shm/turns.h"

static uint64_t place_in(const struct bus *bus, const struct slice *slice, uint64_t time)
{
    if (time >= slice->first_write)
        return turn_write_time(bus, time, slice->first_write, slice->write_start);
    uint64_t place = stamp_max(turn_history_time(bus, time), slice->earliest);
    return time < slice->reads_end ? stamp_min(place, slice->latest_read) : place;
}

void slices_restamp(const struct bus *bus, const struct queue *slices, struct queue *notes)
{
    const struct slice *slice = (const struct slice *)slices->start;
    const struct slice *last = (const struct slice *)slices->next - 1;
    uint64_t ceiling = stamp_time(shared_get(&bus->segment->stop)) - 1;
    for (uint8_t *note = notes->start; note < notes->next; note += notes->item_bytes) {
        uint64_t time = stamp_time(item_stamp(note));
        while (slice < last && time >= slice->end)
            slice++;
        uint64_t stamp = bus_stamp(stamp_min(place_in(bus, slice, time), ceiling), bus->self);
        memcpy(note, &stamp, sizeof stamp);
    }
}
