#include "shm/image.h"

#include "shm/alloc.h"

void image_init(struct image *image, size_t bytes)
{
    *image = (struct image){
        .bytes = alloc_zeroed(bytes, 1),
        .lines = alloc_zeroed(bytes / BUS_LINE_BYTES, sizeof *image->lines),
    };
}

void image_rewind(struct image *image, size_t bytes)
{
    if (image->read_at)
        memset(image->lines, 0, bytes / BUS_LINE_BYTES * sizeof *image->lines);
    image->undo.count = image->forgotten = image->read_at = image->stores_at_read = 0;
}

void image_undo_to(struct image *image, uint64_t moment)
{
    stores_undo(image->bytes, &image->undo, moment - image->forgotten);
    image->applied_to = 0;
}

void image_forget(struct image *image, uint64_t moment)
{
    struct undo_log *undo = &image->undo;
    size_t dead = moment - image->forgotten;
    size_t live = undo->count - dead;
    if (!dead || dead < 2 * live)
        return;
    memmove(undo->records, undo->records + dead, live * sizeof *undo->records);
    undo->count = live;
    image->forgotten = moment;
}

uint64_t image_mark_stores(struct image *image, const struct bus_event *event,
                           const struct bus_event *end)
{
    uint64_t overtaken = STAMP_NEVER;
    struct image_line *lines = image->lines;
    for (; event < end; event++) {
        uint32_t offset = bus_store_offset(event);
        uint64_t stamp = event->stamp;
        struct image_line *line = &lines[offset / BUS_LINE_BYTES];
        const struct image_line *last = line;
        if (__builtin_expect(!bus_store_lanes(event), 0))
            last = &lines[(offset + bus_store_bytes(event) - 1) / BUS_LINE_BYTES];
        do {
            if (__builtin_expect(line->stored <= stamp, 1))
                line->stored = stamp;
            else
                overtaken = stamp_min(overtaken, stamp);
        } while (line++ < last);
    }
    return overtaken;
}

void image_mark_stores_read(struct image *image, const struct bus_event *event,
                            const struct bus_event *end)
{
    for (; event < end; event++) {
        uint32_t offset = bus_store_offset(event);
        uint64_t *mark = &image_line(image, offset)->read;
        *mark = stamp_max(*mark >> 16, event->stamp) << 16 | (uint16_t)*mark |
                bus_store_lanes(event) << offset % BUS_LINE_BYTES;
        image->read_at = stamp_max(image->read_at, event->stamp);
    }
}

/* `lanes` is a set of bytes, counted from `offset` and all in its line. */
static bool was_read(const struct image *image, uint32_t offset, uint32_t lanes, uint64_t stamp)
{
    uint64_t mark = image_line(image, offset)->read;
    return mark >> 16 > stamp && mark & lanes << offset % BUS_LINE_BYTES;
}

static bool fill_was_read(const struct image *image, const struct bus_event *event)
{
    uint32_t offset = bus_store_offset(event);
    for (uint32_t end = offset + bus_store_bytes(event), bytes; offset < end; offset += bytes) {
        bytes = stamp_min(end - offset, BUS_LINE_BYTES - offset % BUS_LINE_BYTES);
        if (was_read(image, offset, image_lanes(bytes), event->stamp))
            return true;
    }
    return false;
}

const struct bus_event *image_first_read(const struct image *image, const struct bus_event *event,
                                         const struct bus_event *end)
{
    for (; event < end; event++)
        if (bus_store_lanes(event)
                ? was_read(image, bus_store_offset(event), bus_store_lanes(event), event->stamp)
                : fill_was_read(image, event))
            return event;
    return NULL;
}
